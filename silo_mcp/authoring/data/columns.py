"""Deciding which field each column of a file fills."""

from collections.abc import Sequence

from silo_mcp.authoring.data.cells import fold
from silo_mcp.errors import UsageError
from silo_mcp.text import did_you_mean, listing, one_line
from silo_mcp.world.blueprint import TableSpec
from silo_mcp.world.records import wire_names


class Matcher:
    """`renames` are `COLUMN=FIELD`. A column that is neither matched nor ignored is an error, so nothing is lost."""

    def __init__(self, spec: TableSpec, renames: Sequence[str], ignored: Sequence[str]) -> None:
        self._table, self._wire = spec.attribute, wire_names(spec.record)
        self._exact = {spelled: name for name, wire in self._wire.items() for spelled in (name, wire)}
        self._folded = {_loosely(spelled): name for spelled, name in self._exact.items()}
        self._told: dict[str, str | None] = dict.fromkeys(ignored)
        for rename in renames:
            column, equals, field = rename.rpartition("=")
            if not equals:
                raise UsageError(f"--map takes COLUMN=FIELD, not '{one_line(rename)}'.")
            if not (name := self._field_called(field)):
                raise UsageError(f"{self._table} has no field '{one_line(field)}'.{self._offer(field)}")
            self._told[column] = name

    def is_column(self, heading: str) -> bool:
        return bool(self._field_called(heading)) or _loosely(heading) in map(_loosely, self._told)

    def match(self, columns: Sequence[str]) -> dict[str, str]:
        """The field for each column that is to be read."""
        fields = {column: self._field_called(column) for column in columns}
        unknown = [column for column in columns if not fields[column]]
        for told, name in self._told.items():
            meant = [told] if told in columns else [one for one in columns if _loosely(one) == _loosely(told)]
            if not meant:
                raise UsageError(f"The file has no column '{one_line(told)}'. Its columns: {_quoted(columns)}.")
            fields |= dict.fromkeys(meant, name)
            unknown = [column for column in unknown if column not in meant]
        if unknown:
            first = one_line(unknown[0])
            raise UsageError(
                f"No field of {self._table} matches {_quoted(unknown)}.{self._offer(unknown[0])} "
                f'Pass --map "{first}=FIELD" to rename a column, or --ignore "{first}" to leave it out.'
            )
        return {column: name for column, name in fields.items() if name}

    def _field_called(self, text: str) -> str | None:
        return self._exact.get(text) or self._folded.get(_loosely(text))

    def _offer(self, text: str) -> str:
        return f"{did_you_mean(text, self._wire.values())} Its fields: {', '.join(self._wire.values())}."


def _loosely(name: str) -> str:
    return fold(name) or name.strip()


def _quoted(columns: Sequence[str]) -> str:
    return listing((f"'{one_line(column, 40)}'" for column in columns), 20)
