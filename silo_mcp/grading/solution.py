"""How a reference solution reaches the tools."""

from collections.abc import Callable
from decimal import Decimal
from typing import Any

from silo_mcp.world.money import Money
from silo_mcp.world.records import Json, to_json
from silo_mcp.world.tools import Outcome


class CallFailed(Exception):
    """A tool refused a call that the solution expected to work."""


class Call:
    """`call("get_deal", dealId="D-1")` gives the tool's JSON, just as an agent gets it. Names are the wire's."""

    def __init__(self, send: Callable[[str, Json], Outcome]) -> None:
        self._send = send

    def __call__(self, tool: str, /, **arguments: Any) -> Any:
        outcome = self.attempt(tool, **arguments)
        if outcome.is_error:
            raise CallFailed(f"{tool} answered {outcome.crash or outcome.output}")
        return outcome.output

    def attempt(self, tool: str, /, **arguments: Any) -> Outcome:
        """A call that is allowed to be refused: look at `.is_error` and `.output`."""
        return self._send(tool, to_json(arguments))

    def all(self, tool: str, /, **arguments: Any) -> list[Any]:
        """Every result of a listing tool, page by page."""
        reply = self(tool, **arguments)
        rows = list(reply["results"])
        while len(rows) < reply["total"] and reply["count"]:
            reply = self(tool, **arguments, offset=len(rows))
            rows += reply["results"]
        return rows

    def one(self, tool: str, /, having: dict[str, Any] | None = None, **arguments: Any) -> Any:
        """The only result of a listing tool whose fields equal `having`."""
        wanted = to_json(having or {}).items()
        rows = [row for row in self.all(tool, **arguments) if all(row[name] == value for name, value in wanted)]
        if len(rows) != 1:
            raise CallFailed(f"{tool} gave {len(rows)} results having {having}, not exactly one.")
        return rows[0]

    def find(self, tool: str, /, **fields: str) -> Any:
        """Search a listing tool for the values of `fields`, as its `query`, and give the one result that has them."""
        return self.one(tool, fields, query=" ".join(fields.values()))

    @staticmethod
    def money(value: dict[str, Any]) -> Money:
        """A result's `{amount, currency}` as exact money."""
        return Money(Decimal(str(value["amount"])), value["currency"])
