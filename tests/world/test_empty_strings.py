"""Under a provider's strict mode, a client sends "" for each optional parameter that it has no use for."""

import re
from datetime import date
from decimal import Decimal
from typing import Annotated, Literal

import pytest
from pydantic import AfterValidator, BaseModel, Field

from silo_mcp import Call, Money, Record, Ref, Table, World, open_run, tool
from silo_mcp.project.locate import locations
from silo_mcp.project.suite import Suite
from silo_mcp.runs.task_tools import read_arguments
from silo_mcp.world.schemas import takes_empty_text
from silo_mcp.world.tools import Tool
from tests.support import ROOT

IGNORE_EMPTY = {("file_mail", "label"), ("decline_request", "relatedId")}  # the tools take "" for nothing


class Shelf(Record):
    id: str


class Store(World, currencies=("USD", "EUR")):
    shelves: Table[Shelf]


class Label(BaseModel):
    text: str | None = None
    colour: str | None = None


class Place(BaseModel):
    row: int
    shelf: Ref[Shelf] | None = None
    since: date | None = None


def shouted(text):
    if not text.isupper():
        raise ValueError("Use capitals")
    return text


def received(annotations, arguments, **declared):
    """What a tool with these optional parameters is given, or its error."""
    namespace = {}
    exec(f"def probe(store, {', '.join(f'{name}=None' for name in annotations)}): return locals()", namespace)
    namespace["probe"].__annotations__ = annotations
    parameters = Tool(tool(**declared)(namespace["probe"]), Store.blueprint).parameters
    return parameters.read(arguments, Store(shelves=[Shelf(id="S-1")]))


@pytest.mark.parametrize(
    "kind",
    [
        *(Ref[Shelf], Literal["a", "b"], date, int, float, Decimal, Money, bool, list[str], Place, int | date),
        *(Annotated[str, rule] for rule in (Field(min_length=1), Field(pattern="^Q[1-4]$"), AfterValidator(shouted))),
    ],
    ids=lambda kind: re.sub(r" at 0x\w+", "", str(kind)),
)
def test_where_it_is_no_valid_value_it_was_left_out(kind):
    assert received({"one": kind, "other": int}, {"one": "", "other": 0}) == {"other": 0}


def test_text_can_be_cleared_but_a_search_has_nothing_to_clear():
    kinds = {"note": str, "title": str, "due": date}
    assert received(kinds, {"note": "", "due": ""}) == {"note": ""}
    assert received(kinds, {"note": "", "title": ""}) == {"note": "", "title": ""}
    assert received({"note": str}, {"note": ""}) == {"note": ""}
    assert received({"grade": Literal["", "a"]}, {"grade": ""}) == {"grade": ""}
    assert received(kinds, {"note": ""}, read_only=True) == {}
    assert read_arguments("get_task", {"taskId": "", "restart": ""}) == {}
    assert read_arguments("submit_answer", {"answer": ""}) == {"answer": ""}


def test_a_call_with_every_parameter_clears_only_if_the_others_are_null():
    kinds = {"note": str, "title": str, "tags": list[str]}
    assert received(kinds, {"note": "", "title": "", "tags": ["a"]}) == {"tags": ["a"]}
    assert received(kinds, {"note": "", "title": "New", "tags": []}) == {"title": "New"}
    assert received(kinds, {"note": "", "title": "New", "tags": ["a"]}) == {"title": "New", "tags": ["a"]}
    assert received(kinds, {"note": "", "title": None, "tags": None}) == {"note": ""}
    assert received(kinds, {"note": None, "title": "New", "tags": []}) == {"title": "New", "tags": []}


def test_the_fields_of_objects_are_read_likewise():
    assert received({"places": list[Place]}, {"places": [{"row": 1, "shelf": ""}]}) == {"places": [Place(row=1)]}
    assert received({"place": Place}, {"place": {"row": 1, "since": ""}}) == {"place": Place(row=1)}
    assert received({"label": Label}, {"label": {"text": "", "colour": ""}}) == {"label": Label()}
    assert received({"label": Label}, {"label": {"text": ""}}) == {"label": Label(text="")}
    assert received({"price": Money}, {"price": {"amount": "", "currency": ""}}) == {}
    with pytest.raises(Exception, match=r"place\.row"):
        received({"place": Place}, {"place": {"row": "", "shelf": "S-1"}})


def test_a_mirror_gets_what_was_sent():
    schema = {"type": "object", "properties": {"query": {"type": "string"}, "limit": {"type": "integer"}}}
    kinds, mirror = {"query": str, "limit": int}, {"input_schema": schema, "read_only": True}
    assert received(kinds, {"query": ""}, **mirror) == {"query": ""}
    with pytest.raises(Exception, match="limit: '' is not of type 'integer'"):
        received(kinds, {"limit": ""}, **mirror)


def filled_in(value, schema):
    if isinstance(value, list):
        return [filled_in(item, schema["items"]) for item in value]
    if isinstance(value, dict):
        return {name: filled_in(value.get(name, ""), one) for name, one in schema["properties"].items()}
    return value


@pytest.mark.parametrize("world", list(locations(ROOT)))
def test_every_reference_does_the_same_through_a_strict_client(world):
    for task in Suite.shared(world, ROOT).tasks:
        plain, strict = (open_run(world, task, project=ROOT, store=False) for _ in range(2))
        schemas = {one["name"]: one["inputSchema"] for one in (*strict.tools, *strict.task_tools)}

        def send(name, arguments, plain=plain, strict=strict, schemas=schemas):
            expected = plain.call_tool(name, arguments)
            outcome = strict.call_tool(name, filled_in(arguments, schemas[name]))
            assert (outcome.output, outcome.changes) == (expected.output, expected.changes), (strict.task_id, name)
            return outcome

        assert strict.finish(strict.solve(Call(send, strict.offered))).passed, task


@pytest.mark.parametrize("world", list(locations(ROOT)))
def test_a_bundled_tool_says_so_where_an_empty_string_clears(world):
    for one in Suite.shared(world, ROOT).environment.tools.values():
        for name, default in {} if one.read_only else one.parameters.defaults.items():
            schema = one.parameters._shape["properties"][name]
            if default != "" and takes_empty_text(schema) and (one.name, name) not in IGNORE_EMPTY:
                assert "An empty string clears it." in schema["description"], (one.name, name)
