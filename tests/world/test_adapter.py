"""Tools that were written with no thought of silo-mcp, run through the adapter and on their own data."""

import copy
import json
from typing import Any

import pytest
from pydantic import BaseModel

from silo_mcp import Adapter, PlainRecord, Table, World
from silo_mcp.world.tools import Tool
from tests.authoring.pages import follow

DATA = {
    "orders": {
        "#W1": {"order_id": "#W1", "status": "open", "items": [{"sku": "pen", "count": 2}]},
        "#W2": {"order_id": "#W2", "status": "sent", "items": [], "reason": "late"},
    },
    "users": {"ava": {"balance": 5}},
    "log": [{"text": "opened"}],
    "issued": 2,
}


class Order(PlainRecord, key="order_id"):
    order_id: str
    status: str
    items: list[dict[str, Any]]
    reason: str | None = None


class User(PlainRecord):
    id: str
    balance: int


class Line(PlainRecord):
    id: int
    text: str


class Shop(World, camel_case=False):
    orders: Table[Order]
    users: Table[User]
    log: Table[Line]
    issued: int = 2


def shop_with(adapter, *functions, **declared):
    rows = {
        "orders": [Order(**order) for order in DATA["orders"].values()],
        "users": [User(id="ava", balance=5)],
        "log": [Line(id=1, text="opened")],
    }
    tools = {one.__name__: Tool(adapter.tool(one, **declared), Shop.blueprint) for one in functions}
    return Shop.seeded({name: table.copy for name, table in rows.items()}, tools)


def cancel(data: dict[str, Any], order_id: str, reason):
    order = data["orders"].get(order_id)
    if order is None:
        return "Error: order not found"
    order["status"], order["reason"] = "cancelled", reason
    order["items"][0]["count"] = 0
    data["users"]["ava"]["balance"] += 3
    data["log"].append({"text": f"cancelled {order_id}"})
    return json.dumps(order)


def place(data):
    data["issued"] += 1
    key = f"#W{data['issued']}"
    return data["orders"].setdefault(key, {"order_id": key, "status": "open", "items": []})


def tidy(data):
    del data["orders"]["#W2"]["reason"]
    data["log"].pop(0)
    data["users"] = {"bo": data["users"].pop("ava")}


def purge(data):
    for order in list(data["orders"].values()):
        if order["status"] == "cancelled":
            del data["orders"][order["order_id"]]


def as_text(data):
    return json.dumps(data)


def as_copies(data):
    return [data["users"], {**data["orders"]}, copy.deepcopy(data["orders"])]


ON_DICTS = Adapter(lists=["log"], keyless=["users", "log"])


def test_functions_on_a_dict_give_what_they_give_on_their_own_data():
    world, own = shop_with(ON_DICTS, cancel, place, tidy, purge, as_text, as_copies), copy.deepcopy(DATA)
    untouched = world.fork()
    calls = [(cancel, {"order_id": key, "reason": "no need"}) for key in ("#W9", "#W1")]
    for function, arguments in [*calls, (place, {}), (tidy, {}), (purge, {})]:
        for one, given in ((function, arguments), (as_text, {}), (as_copies, {})):
            outcome = world.call(one.__name__, given)
            assert (outcome.output, outcome.crash) == (one(own, **given), None)
            assert one is function or not outcome.changes
    assert [order.order_id for order in world.orders] == ["#W2", "#W3"]
    assert json.loads(untouched.call("as_text").output) == DATA


def test_only_what_changed_is_written():
    changes = shop_with(ON_DICTS, cancel).call("cancel", {"order_id": "#W1", "reason": "r"}).changes
    assert [(one["table"], one["id"], one["op"], list(one["after"])) for one in changes] == [
        ("orders", "#W1", "update", ["status", "items", "reason"]),
        ("users", "ava", "update", ["balance"]),
        ("log", 2, "add", ["id", "text"]),
    ]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda data: data["orders"]["#W1"].update(colour="red"), "declare each as a field of Order"),
        (lambda data: data.update(carts={}), "declare it as a table or a scalar of Shop"),
        (lambda data: data["orders"]["#W1"].update(order_id="#W7"), "holds the order_id '#W7'"),
    ],
)
def test_a_change_that_the_world_cannot_hold_is_never_lost_in_silence(change, words):
    assert words in shop_with(ON_DICTS, change).call("<lambda>").crash.message


def test_a_read_only_tool_cannot_write():
    assert "read-only" in shop_with(ON_DICTS, place, read_only=True).call("place").crash.message


class TheirUser(BaseModel):
    balance: int


class TheirOrder(BaseModel):
    order_id: str
    status: str
    items: list[dict[str, Any]]
    reason: str | None = None
    tracking: str | None = None


class Database(BaseModel):
    orders: dict[str, TheirOrder]
    users: dict[str, TheirUser]
    issued: int


class Toolkit:
    def __init__(self, db):
        self.db = db

    def charge(self, user_id: str, amount: int) -> TheirOrder:
        """Charge a user for a new order."""
        user = self.db.users[user_id]
        user.balance -= amount
        if user.balance < 0:
            raise ValueError("Not enough money")
        self.db.issued += 1
        key = f"#W{self.db.issued}"
        self.db.orders[key] = TheirOrder(order_id=key, status="paid", items=[])
        return self.db.orders[key]


def test_methods_on_a_pydantic_object_write_refuse_and_crash():
    world = shop_with(Adapter(Database, toolkit=Toolkit, refusals=ValueError), Toolkit.charge)
    own = Toolkit(Database.model_validate(DATA))
    assert world.call("charge", {"user_id": "ava", "amount": 2}).output == own.charge("ava", 2).model_dump()
    refused = world.call("charge", {"user_id": "ava", "amount": 4})
    assert (refused.is_error, refused.output["message"], refused.crash) == (True, "Not enough money", None)
    assert "KeyError" in world.call("charge", {"user_id": "bo", "amount": 1}).crash.message
    assert (world.users["ava"].balance, world.issued, world.orders["#W3"].status) == (3, 3, "paid")


def test_the_manuals_example_runs(tmp_path):
    follow("mirroring.md", tmp_path, "Start from the data")
    assert "total 59.9 → 0" in follow("mirroring.md", tmp_path, "Start from Python tools")[-1]
