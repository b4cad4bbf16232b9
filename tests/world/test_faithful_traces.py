"""What is graded must be what happened, whatever a world's records and tools look like."""

import shutil
from datetime import date
from decimal import Decimal
from typing import Annotated, Any
from uuid import UUID

import pytest
from pydantic import Field, PlainSerializer, SecretStr, create_model

from silo_mcp import Bookkeeping, Model, PlainRecord, Record, Ref, Table, Task, World, may_change, open_run, tool
from silo_mcp.errors import AuthorError
from silo_mcp.grading.allowances import unpermitted
from silo_mcp.grading.gold import Gold
from silo_mcp.world.diff import net_changes
from silo_mcp.world.tools import Tool
from tests.support import DESK


class Line(Model):
    unit_price: Decimal = Decimal("130.00")
    quantity: int = 1
    revision: Bookkeeping[int] = 0


class Order(Record):
    lines: list[Line]


class Memo(PlainRecord):
    id: int


class Shop(World):
    orders: Table[Order]
    memos: Table[Memo]


def world_with(kind, tables, *functions):
    tools = {function.__name__: Tool(tool(function), kind.blueprint) for function in functions}
    return kind.seeded({name: rows.copy for name, rows in tables.items()}, tools)


def shop(*functions):
    return world_with(Shop, {"orders": [Order(id="O-1", lines=[Line()])], "memos": [Memo(id=1)]}, *functions)


@pytest.mark.parametrize(
    ("annotation", "old", "new"),
    [
        (Annotated[str, Field(exclude=True)], "a", "b"),
        (Annotated[str, Field(serialization_alias="other")], "a", "b"),
        (Annotated[str, PlainSerializer(lambda card: card[-4:])], "1111 4242", "2222 4242"),
        (SecretStr, "a", "b"),
        (date | str, "unknown", date(2026, 1, 2)),
        (dict[str, Any], {}, {"due": date(2026, 1, 2)}),
    ],
)
def test_a_write_that_the_trace_would_lose_is_reported_as_a_bug(annotation, old, new):
    row = create_model("Row", __base__=Record, value=(annotation, ...))
    kind = type("Odd", (World,), {"__annotations__": {"rows": Table[row]}})

    def write(world):
        world.rows.update("R-1", value=new)

    start = row(id="R-1", value=old)
    world = world_with(kind, {"rows": [start]}, write)
    assert "does not come back the same" in world.call("write").crash.message
    assert world.rows["R-1"] == start


def test_a_fact_that_the_trace_would_lose_is_refused():
    class Due(Task[Shop]):
        day: date | str

    with pytest.raises(TypeError, match="The fact day"):
        Due(day=date(2026, 1, 2)).dump_facts()


@pytest.mark.parametrize(
    ("line", "breaches"),
    [
        (Line(quantity=2, unit_price="130.0"), []),
        (Line(quantity=2, revision=1), []),
        (Line(quantity=2, unit_price="130.01"), [("lines", "0", "unitPrice")]),
    ],
)
def test_equal_values_and_bookkeeping_are_ignored_at_any_depth(line, breaches):
    def edit(world):
        world.orders.update("O-1", lines=[line])

    before = shop(edit)
    after = before.fork()
    changes = net_changes([(1, after.call("edit").changes)])
    found = unpermitted(changes, [may_change(before.orders, "lines.*.quantity")], before, after)
    assert [change.path for _, change in found] == breaches


@pytest.mark.parametrize(("quantity", "matches"), [(2, True), (3, False)])
def test_gold_calls_ignore_nested_bookkeeping_too(quantity, matches):
    def edit(world, quantity: int, revision: int):
        world.orders.update("O-1", lines=[Line(quantity=quantity, revision=revision)])

    before = shop(edit)
    after = before.fork()
    after.call("edit", {"quantity": quantity, "revision": 2})
    assert Gold(before, after, [{"tool": "edit", "arguments": {"quantity": 2, "revision": 1}}]).matches is matches


def test_a_call_made_by_a_tool_is_part_of_that_tools_transaction():
    def note(world, fail: bool = False):
        world.memos.add()
        return world.memos[0] if fail else None

    def batch(world, fail: bool = False):
        world.memos.add()
        world.call("note", {"fail": True})
        world.call("note")
        note(world, fail)

    world = shop(note, batch)
    assert world.call("batch", {"fail": True}).is_error
    assert len(world.memos) == 1
    assert [change["id"] for change in world.call("batch").changes] == [2, 3, 4]


def test_a_call_made_by_arrange_is_part_of_the_situation(tmp_path):
    project = shutil.copytree(DESK, tmp_path / "desk")
    (project / "tasks" / "desk" / "staged.py").write_text(
        """
from silo_mcp import Money, Task

class Staged(Task):
    id, title, prompt = "STAGED", "Staged", "Look."

    @classmethod
    def arrange(cls, desk, rng):
        deal = desk.deals.update(desk.deals.first(status="open"), amount=Money(7))
        owner = next(user for user in desk.users.where(active=True) if user.id != deal.owner_id)
        desk.call("reassign_deal", {"dealId": deal.id, "newOwnerId": owner.id})
        return cls()
""",
        encoding="utf-8",
    )
    changes = open_run("desk", "STAGED", project=project, store=False).events()[0]["changes"]
    assert {"amount", "ownerId"} <= {field for change in changes for field in change["after"]}


def test_a_reference_finds_a_whole_number_key():
    def read(world, memo_id: Ref[Memo]):
        return world.memos[memo_id]

    assert shop(read).call("read", {"memoId": "1"}).output == {"id": 1}


def test_a_key_that_json_cannot_hold_is_refused_when_the_world_is_declared():
    row = create_model("Row", __base__=PlainRecord, id=(UUID, ...))
    with pytest.raises(AuthorError, match="make it a str or int"):
        type("Odd", (World,), {"__annotations__": {"rows": Table[row]}})
