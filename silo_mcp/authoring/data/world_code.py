"""Writing a working world for inferred tables, as code that its author will edit."""

import re
from pathlib import Path

from silo_mcp.authoring.data.inferred_tables import InferredField, InferredTable
from silo_mcp.authoring.editing import module_file, table_text
from silo_mcp.authoring.new_world import create_world
from silo_mcp.authoring.source import INDENT, annotated, bracketed, class_name, identifier, literal, module
from silo_mcp.project.environment import TASK_TOOLS
from silo_mcp.project.locate import Location

# Model providers refuse a parameter with any other name.
_PORTABLE = re.compile(r"[A-Za-z0-9_.-]{1,64}")


def write_world(place: Location, tables: list[InferredTable]) -> None:
    world = class_name(place.name, {table.record for table in tables}, "World")
    files = {"model.py": _model(world, tables)}
    for table in tables:
        files[f"data/{table.attribute}.json"] = table_text(table.rows)
        files[module_file(Path("tools"), table.attribute).as_posix()] = _Tools(world, table, tables).source()
    create_world(place, files, {})


def _model(world: str, tables: list[InferredTable]) -> str:
    blocks, defined = [], set[str]()
    for table in tables:
        key = "" if table.key.name == "id" else f', key="{table.key.name}"'
        lines = [f"class {table.record}(PlainRecord{key}):"]
        for field in table.fields:
            kind = field.kind
            if target := field.target:
                kind = f"Ref[{target.record if target.record in defined else literal(target.record)}]"
            kind = _or_none(kind) if field.optional else kind
            kind = kind if field.name == field.column else annotated(kind, alias=field.column)
            lines.append(f"{INDENT}{field.name}: {kind}{' = None' * field.optional}")
        blocks.append("\n".join(lines))
        defined.add(table.record)
    members = "\n".join(f"{INDENT}{table.attribute}: Table[{table.record}]" for table in tables)
    summary = f'{INDENT}"""Say in one line what this world simulates."""'
    return _module(tables, [*blocks, f"class {world}(World, camel_case=False):\n{summary}\n\n{members}"])


def _module(tables: list[InferredTable], blocks: list[str], own_import: str = "") -> str:
    source = module(blocks, own_import)
    if not any(field.kind == "dt.date" for table in tables for field in table.fields):
        return source
    return "import datetime as dt\n" + ("" if source.startswith("from typing") else "\n") + source


def _or_none(kind: str) -> str:
    return kind if kind == "Any" else f"{kind} | None"


class _Tools:
    def __init__(self, world: str, table: InferredTable, tables: list[InferredTable]) -> None:
        self._world, self._table, self._tables = world, table, tables
        self._rows, self._noun = f"world.{table.attribute}", table.noun.replace("_", " ")
        self._others = [field for field in table.fields if field is not table.key]
        self._names: dict[str, str] = {}
        for field in table.fields:
            others = {one.name for one in table.fields if one is not field}
            self._names[field.name] = identifier(field.name, {"world", "dt", *others, *self._names.values()})
        self._key = self._names[table.key.name]

    def source(self) -> str:
        blocks = [self._list(), self._get(), self._create(), *[self._update()] * bool(self._others), self._delete()]
        records = {self._world, self._table.record, *(one.target.record for one in self._others if one.target)}
        return _module([self._table], blocks, f"from ..model import {', '.join(sorted(records, key=str.lower))}")

    def _list(self) -> str:
        filters = [field for field in self._others if field.target]
        texts = [literal(field.name) for field in self._table.fields if field.kind == "str" and not field.target]
        rows = f"list({self._rows})"
        if filters:
            rows = bracketed(f"{self._rows}.matching(", self._keywords(filters), ")", 1, 7)
        parameters = [self._parameter(field, optional=True) for field in filters]
        described = {self._names[field.name]: "Only those with this value." for field in filters}
        body = [f"rows = {rows}"]
        if texts:
            parameters.insert(0, "query: str | None = None")
            described = {"query": "Words to look for in the text fields."} | described
            body.append(bracketed("rows = search(", ["rows", "query", *texts], ")", 1))
        parameters += ["limit: Limit = 20", "offset: Offset = 0"]
        body.append("return page(rows, limit, offset)")
        summary = f"List {self._noun} records."
        return self._tool(f"list_{self._table.attribute}", parameters, summary, described, body)

    def _get(self) -> str:
        return self._by_key("get", f"Get one {self._noun}.", [], [f"return {self._rows}[{self._key}]"])

    def _create(self) -> str:
        fields = sorted(self._others, key=lambda field: field.optional)
        parameters = [self._parameter(field, field.optional) for field in fields]
        body = [bracketed(f"return {self._rows}.add(", self._keywords(fields), ")", 1)]
        summary = f"Create one {self._noun}. Its {self._table.key.name} is generated."
        return self._tool(f"create_{self._table.noun}", parameters, summary, self._described(fields), body)

    def _update(self) -> str:
        changes = bracketed("changes = given(", self._keywords(self._others), ")", 1)
        body = [changes, f"return {self._rows}.update({self._key}, **changes)"]
        return self._by_key("update", f"Change the given fields of one {self._noun}.", self._others, body)

    def _delete(self) -> str:
        body = []
        for other in self._tables:
            for field in other.fields:
                if field.target is self._table:
                    reason = f"{{{self._key}}} is still the {field.name} of some {other.attribute}."
                    body.append(f"if world.{other.attribute}.where({field.name}={self._key}):")
                    body.append(f'{INDENT}raise Conflict(f"{reason}")')
        body.append(f"return {self._rows}.remove({self._key})")
        return self._by_key("delete", f"Delete one {self._noun}, and return it.", [], body)

    def _by_key(self, verb: str, summary: str, optional: list[InferredField], body: list[str]) -> str:
        parameters = [self._parameter(self._table.key), *(self._parameter(field, True) for field in optional)]
        described = self._described([self._table.key, *optional])
        return self._tool(f"{verb}_{self._table.noun}", parameters, summary, described, body)

    def _tool(self, name: str, parameters: list[str], summary: str, described: dict[str, str], body: list[str]) -> str:
        verb, record = name.partition("_")[0], self._table.record
        name = f"{name}_record" if name in TASK_TOOLS else name.rstrip("_")
        entries = "".join(f"\n{INDENT * 2}{parameter}: {text}" for parameter, text in described.items())
        docstring = f'"""{summary}\n\n{INDENT}Args:{entries}\n{INDENT}"""' if entries else f'"""{summary}"""'
        returns = f"Page[{record}]" if verb == "list" else record
        lines = [
            "@tool(read_only=True)" if verb in ("list", "get") else "@tool",
            bracketed(f"def {name}(", [f"world: {self._world}", *parameters], f") -> {returns}:"),
            *(INDENT + line for line in (docstring, *body)),
        ]
        return "\n".join(lines)

    def _parameter(self, field: InferredField, optional: bool = False) -> str:
        kind = f"Ref[{field.target.record}]" if field.target else field.kind
        kind, name = _or_none(kind) if optional else kind, self._names[field.name]
        if name != field.column and _PORTABLE.fullmatch(field.column):
            kind = annotated(kind, alias=field.column)
        return f"{name}: {kind}{' = None' * optional}"

    def _keywords(self, fields: list[InferredField]) -> list[str]:
        return [f"{field.name}={self._names[field.name]}" for field in fields]

    def _described(self, fields: list[InferredField]) -> dict[str, str]:
        words = {field.name: field.name.replace("_", " ").strip().removeprefix(f"{self._noun} ") for field in fields}
        return {self._names[name]: f"The {self._noun}'s {text}." for name, text in words.items()}
