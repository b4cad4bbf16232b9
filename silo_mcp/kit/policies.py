"""Written rules that an agent must look up: their record, the tools that show them, and how a solution reads one."""

from collections.abc import Callable
from functools import lru_cache
from operator import attrgetter
from typing import Annotated

from pydantic import Field

from silo_mcp.grading.solution import Call
from silo_mcp.world.fields import Ref
from silo_mcp.world.queries import Limit, Offset, Page, page, search
from silo_mcp.world.records import Model, Record
from silo_mcp.world.tools import tool
from silo_mcp.world.world import World


class Policy(Record, prefix="POL"):
    """A written rule that an agent can look up with `policy_tools`. Put each one's `id`, `title` and `text` in the
    data.
    """

    title: str
    text: str


class PolicyTitle(Model):
    id: str
    title: str


_HEADING = attrgetter("id", "title")


@lru_cache(maxsize=1024)
def _title(key: str, title: str) -> PolicyTitle:
    return PolicyTitle(id=key, title=title)


@lru_cache(maxsize=256)
def _titles(headings: tuple[tuple[str, str], ...], limit: int, offset: int) -> Page[PolicyTitle]:
    """Nearly every run lists the same titles, and a page is frozen."""
    return page([_title(key, title) for key, title in headings], limit, offset)


def policy_tools(
    *,
    list_description: str = "List the titles of the company's policies. Read one with get_policy.",
    get_description: str = "Read a policy in full.",
    query_description: str | None = "Words of the title or text.",
    page_size: int = 20,
) -> tuple[Callable[..., Page[PolicyTitle]], Callable[..., Policy]]:
    """The tools `list_policies` and `get_policy`, for a world with a `Table[Policy]`.

    With `query_description=None` the list takes no query.
    """

    def search_policies(
        world: World,
        query: Annotated[str | None, Field(description=query_description)] = None,
        limit: Limit = page_size,
        offset: Offset = 0,
    ) -> Page[PolicyTitle]:
        found = search(world.table("Policy"), query, "title", "text")
        return _titles(tuple(map(_HEADING, found)), limit, offset)

    def list_policies(world: World, limit: Limit = page_size, offset: Offset = 0) -> Page[PolicyTitle]:
        return search_policies(world, None, limit, offset)

    @tool(read_only=True, description=get_description)
    def get_policy(world: World, policy_id: Ref[Policy]) -> Policy:
        policy: Policy = world.table("Policy")[policy_id]
        return policy

    listing: Callable[..., Page[PolicyTitle]] = search_policies if query_description else list_policies
    return tool(read_only=True, name="list_policies", description=list_description)(listing), get_policy


def read_policy(call: Call, title: str) -> str:
    """In a reference solution: the text of the policy with this title."""
    return str(call("get_policy", policyId=call.one("list_policies", {"title": title})["id"])["text"])
