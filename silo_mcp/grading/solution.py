"""How a reference solution reaches the tools."""

from collections.abc import Callable, Mapping
from decimal import Decimal
from typing import Any

from silo_mcp.world.money import Money
from silo_mcp.world.records import Json, to_json
from silo_mcp.world.tools import Outcome, Tool

ASK_USER = "ask_user"
_SCALARS = frozenset((str, int, bool, type(None)))


class CallFailed(Exception):
    """A tool refused a call that the solution expected to work."""


class Call:
    """`call("get_deal", dealId="D-1")` gives the tool's JSON, just as an agent gets it. Names are the wire's.

    `Money`, or a result's `{amount, currency}`, is sent in the form that the schema of one of `tools` publishes.

    A refusal raises, unless the call is made with `attempt`. `all`, `one` and `find` read paged lists, and `ask`,
    `confirm` and `report` speak to the user.
    """

    def __init__(self, send: Callable[[str, Json], Outcome], tools: Mapping[str, Tool] | None = None) -> None:
        self._send, self._tools = send, tools or {}

    def __call__(self, tool: str, /, **arguments: Any) -> Any:
        outcome = self.attempt(tool, **arguments)
        if outcome.is_error:
            raise CallFailed(f"{tool} answered {outcome.crash or outcome.output}")
        return outcome.output

    def attempt(self, tool: str, /, **arguments: Any) -> Outcome:
        """A call that is allowed to be refused: look at `.is_error` and `.output`."""
        for value in arguments.values():
            if type(value) not in _SCALARS:
                given = to_json(arguments)
                return self._send(tool, _as_published(given, self._tools[tool]) if tool in self._tools else given)
        return self._send(tool, arguments)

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
        rows = self.all(tool, **arguments)
        for name, value in having.items() if having else ():
            wanted = value if type(value) in _SCALARS else to_json(value)
            rows = [row for row in rows if row[name] == wanted]
        if len(rows) != 1:
            raise CallFailed(f"{tool} gave {len(rows)} results having {having}, not exactly one.")
        return rows[0]

    def find(self, tool: str, /, **fields: str) -> Any:
        """Search a listing tool for the values of `fields`, as its `query`, and give the one result that has them."""
        return self.one(tool, fields, query=" ".join(fields.values()))

    def ask(self, topic: str, message: str) -> str:
        """The user's reply to a question on one of the world's topics."""
        return str(self(ASK_USER, message=message, topic=topic)["reply"])

    def confirm(self, message: str) -> str:
        """The user's reply to a request for their go-ahead."""
        return self.ask("confirm", message)

    def report(self, message: str) -> str:
        """Tell the user the outcome, and hear what they add."""
        return self.ask("report", message)

    @staticmethod
    def money(value: dict[str, Any]) -> Money:
        """A result's `{amount, currency}` as exact money."""
        return Money(Decimal(str(value["amount"])), value["currency"])


def _as_published(value: Json, tool: Tool, route: tuple[str | None, ...] = ()) -> Json:
    """`route` leads to `value` by names, with None for a list's item. The schema is read only where there is money."""
    if isinstance(value, list):
        return [_as_published(item, tool, (*route, None)) for item in value]
    if not isinstance(value, dict):
        return value
    if value.keys() == {"amount", "currency"} and value["currency"] in tool.parameters.currencies:
        schema: Any = tool.input_schema
        for name in route:
            inner = schema.get("properties", {}).get(name) or schema.get("additionalProperties" if name else "items")
            schema = inner if isinstance(inner, dict) else {}
        if schema.get("type") == "number":
            return value["amount"]
    return {name: _as_published(item, tool, (*route, name)) for name, item in value.items()}
