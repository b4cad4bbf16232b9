from decimal import Decimal
from typing import Any

import pytest
from hypothesis import given as for_any
from hypothesis import strategies as st

from silo_mcp import Conflict, InvalidInput, Model, Money, NotFound, PlainRecord, Record, Table, World
from silo_mcp.world.diff import net_changes, state_diff


class Part(Model):
    unit_count: int


class Item(Record, prefix="IT"):
    colour: str = "red"
    size: int = 0
    parts: list[Part] = []
    extra: dict[str, Any] = {}


class Customer(PlainRecord, key="customer_id"):
    customer_id: str


class Shop(World):
    till: int = 0
    items: Table[Item]
    customers: Table[Customer]


SEED = Shop(items=[Item(id=f"IT-00{n}", colour="red" if n % 2 else "blue", size=n % 3) for n in range(1, 7)])
keys = st.sampled_from([f"IT-00{n}" for n in range(1, 10)])
values = st.fixed_dictionaries({"colour": st.sampled_from(["red", "blue"]), "size": st.integers(0, 2)})


# With more changed rows, a table indexes them, and then keeps its long answers.
@pytest.mark.parametrize("staged", [0, 14, 60])
@for_any(st.lists(st.tuples(st.sampled_from(["put", "remove"]), keys, values), max_size=25))
def test_a_table_behaves_as_an_ordered_dict_and_its_changes_rebuild_it(staged, steps):
    origin = SEED.fork()
    for number in range(staged):
        origin.items.add(id=f"IT-1{number:02}", size=number % 2)
    world = origin.fork()
    start = {row.id: row for row in world.items}
    model = dict(start)
    for op, key, fields in steps:
        if op == "put":
            model[key] = world.items.update(key, **fields) if key in model else world.items.add(id=key, **fields)
        elif key in model:
            assert world.items.remove(key) == model.pop(key)
        assert list(world.items) == list(model.values()) and len(world.items) == len(model)
        wanted = [row for row in model.values() if (row.colour, row.size) == (fields["colour"], fields["size"])]
        assert world.items.where(**fields) == wanted
    rebuilt = origin.fork()
    rebuilt.apply(world.pending_changes())
    assert list(rebuilt.items) == list(model.values())
    assert list(origin.fork().items) == list(start.values())

    net = {row.key: row.op for row in net_changes([(1, world.pending_changes())])}
    assert net == {
        key: "add" if key not in start else "remove" if key not in model else "update"
        for key in start | model
        if start.get(key) != model.get(key)
    }


def test_the_diff_reaches_into_nested_values_and_names_the_call_behind_each():
    world, calls = SEED.fork(), []

    def commit():
        calls.append((len(calls) + 1, world.pending_changes()))
        world.apply([])

    world.items.update("IT-001", parts=[Part(unit_count=1)], size=9)
    commit()
    world.items.update("IT-001", extra={"my_key": {"a": 1}}, size=1)
    world.till = 5
    commit()
    assert state_diff(net_changes(calls)) == {
        "scalars": [{"field": "till", "from": 0, "to": 5}],
        "collections": {
            "items": {
                "added": [],
                "removed": [],
                "changed": [
                    {
                        "id": "IT-001",
                        "fields": [
                            {"field": "parts.0", "from": None, "to": {"unitCount": 1}, "callId": 1},
                            {"field": "extra.my_key", "from": None, "to": {"a": 1}, "callId": 2},
                        ],
                    }
                ],
            }
        },
    }


def test_nothing_shared_can_be_changed_in_place():
    world = SEED.fork()
    item = world.items.update("IT-001", parts=[{"unitCount": 1}], extra={"tags": ["a"]})
    for change in (lambda: item.parts.append(None), lambda: item.extra["tags"].clear(), lambda: item.extra.pop("tags")):
        with pytest.raises(TypeError, match="in place"):
            change()
    with pytest.raises(ValueError, match="frozen"):
        item.parts[0].unit_count = 2
    with pytest.raises(AttributeError, match="Did you mean till"):
        world.til = 3


def test_generated_keys_follow_the_seed_and_are_never_reused():
    world = Shop(customers=[Customer(customer_id="00000048")])
    assert world.customers.remove(world.customers.add()).customer_id == "00000049"
    assert world.customers.add().customer_id == "00000050"
    assert world.items.add().id == "IT-001"
    with pytest.raises(Conflict):
        world.items.add(id="IT-001")
    with pytest.raises(NotFound, match="no item with the id 'IT-002'"):
        world.items["IT-002"]


def test_a_misspelled_field_never_matches_nothing_in_silence():
    for use in (SEED.items.where, SEED.items.matching, SEED.fork().items.add, SEED.items.added):
        with pytest.raises(AttributeError, match="Did you mean colour"):
            use(color="red")


@pytest.mark.parametrize("money", [Money("2.50"), Money(1) + Money("1.50")])
def test_money_and_its_json_cannot_be_changed(money):
    money.to_json()["amount"] = 0
    with pytest.raises(AttributeError):
        money.amount = 0
    assert type(money) is Money
    assert money.to_json() == {"amount": 2.5, "currency": "USD"}
    assert (-money).to_json()["amount"] == -2.5


def test_money_is_exact():
    assert Money("0.10") + Money(0.2) == Money("0.30") == Money.total([Money("0.15")] * 2)
    assert Money(130.0) == Money("130.00") == 130
    assert Money("0.25") * Decimal("0.5") == Money("0.13") and Money(100) / 3 == Money("33.33")
    assert Money(100).allocate([1, 1, 1]) == [Money("33.33"), Money("33.33"), Money("33.34")]
    assert Money(10, "EUR").convert("1.085", "USD") == Money("10.85")
    assert (str(Money(-1250.5)), str(Money(5, "JPY"))) == ("-$1,250.50", "JPY 5")
    for wrong in (
        lambda: Money("1.005"),
        lambda: Money(1) + Money(1, "EUR"),
        lambda: Money("nan"),
        lambda: Money(1e15),
    ):
        with pytest.raises(InvalidInput):
            wrong()


@for_any(st.integers(-(10**14) + 1, 10**14 - 1))
def test_money_survives_json(cents):
    money = Money(Decimal(cents) / 100)
    assert Money(**money.to_json()) == money
    assert type(money.to_json()["amount"]) is (float if cents % 100 else int)
