"""The user whom the agent acts as, and the tool that tells it so."""

from collections.abc import Callable
from datetime import date
from typing import Any, Generic, Self, TypeVar, overload

from silo_mcp.grading.solution import Call
from silo_mcp.world.records import Model, PlainRecord
from silo_mcp.world.tools import tool
from silo_mcp.world.world import World

U = TypeVar("U", bound=PlainRecord)


class ActingUser(Generic[U]):
    """`acting_user = ActingUser(User)` in a world gives the record that its scalar `acting_user_id` names."""

    def __init__(self, record: type[U]) -> None:
        self._record = record

    @overload
    def __get__(self, world: None, owner: type) -> Self: ...
    @overload
    def __get__(self, world: World, owner: type) -> U: ...
    def __get__(self, world: Any, owner: type) -> Any:
        return self if world is None else world.table(self._record)[world.acting_user_id]


class CurrentUser(Model):
    user: Any
    today: date


def current_user_tool(
    description: str = "Get the user that you act as, and today's date.",
) -> Callable[[Any], CurrentUser]:
    """The tool `get_current_user`, for a world with an `acting_user`."""

    @tool(read_only=True, description=description)
    def get_current_user(world: Any) -> CurrentUser:
        return CurrentUser(user=world.acting_user, today=world.today)

    return get_current_user


def read_today(call: Call) -> date:
    """In a reference solution: today's date, as `get_current_user` gives it."""
    return date.fromisoformat(call("get_current_user")["today"])
