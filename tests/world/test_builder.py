"""A table makes the very records that their class would, however little it validates."""

from datetime import UTC, date, datetime, timedelta, timezone
from decimal import Decimal
from typing import Annotated, Literal

import pytest
from pydantic import AfterValidator, BeforeValidator, Field, ValidationError, create_model, model_validator

from silo_mcp import Model, Money, Number, PlainRecord, Record, Ref, Table, Timestamp, World
from silo_mcp.world.changes import describe
from silo_mcp.world.world import settle


class Shelf(PlainRecord):
    id: int


class Part(Model):
    weight: Number


class HeavyPart(Part):
    crane: bool = True


class Item(Record):
    name: Annotated[str, Field(min_length=1)]
    price: Money = Money(1)
    shelf_id: Ref[Shelf] | None = None
    twin_ids: list[Ref["Item"]] = []
    state: Literal["new", "used"] = "new"
    due: date | None = None
    seen_at: Timestamp = datetime(2026, 1, 1, tzinfo=UTC)
    rate: Number = Decimal(1)
    parts: list[Part] = []


class Span(Record):
    start: int
    end: int

    @model_validator(mode="after")
    def _in_order(self):
        if self.end < self.start:
            raise ValueError("It ends before it starts.")
        return self


class Store(World):
    shelves: Table[Shelf]
    items: Table[Item]
    spans: Table[Span]


VALID = [
    {"price": 12.5},
    {"price": {"amount": "3", "currency": "eur"}},
    {"shelf_id": "7", "twin_ids": ("I-2", 3)},
    {"due": "2026-02-03", "seen_at": datetime(2026, 1, 1, 9, tzinfo=timezone(timedelta(hours=2)))},
    {"rate": "1.50", "parts": [{"weight": 2}]},
]
INVALID = [{"name": ""}, {"price": 0.001}, {"state": "lost"}, {"twin_ids": [None]}, {"parts": [{}]}, {"name": None}]


def ways_to_write(values):
    items = Store(items=[Item(id="I-1", name="Nut")]).items
    yield lambda: items.update("I-1", **values)
    items = Store().items
    yield lambda: items.add(**{"id": "I-1", "name": "Nut"} | values)


@pytest.mark.parametrize("values", VALID)
def test_values_are_converted_as_the_class_converts_them(values):
    expected = Item(**{"id": "I-1", "name": "Nut"} | values)
    for write in ways_to_write(values):
        made = write()
        assert (repr(made), made.model_dump_json(), hash(made)) == (
            repr(expected),
            expected.model_dump_json(),
            hash(expected),
        )
        with pytest.raises(TypeError, match="cannot be changed in place"):
            made.parts.append(None)


@pytest.mark.parametrize("values", INVALID)
def test_bad_values_are_refused_in_the_words_of_the_class(values):
    with pytest.raises(ValidationError) as expected:
        Item(**{"id": "I-1", "name": "Nut"} | values)
    for write in ways_to_write(values):
        with pytest.raises(ValidationError) as refused:
            write()
        assert str(refused.value) == str(expected.value)


def test_an_update_of_one_field_meets_the_rules_about_several():
    with pytest.raises(ValidationError, match="ends before"):
        Store(spans=[Span(id="S-1", start=1, end=2)]).spans.update("S-1", start=3)

    def at_least_low(value, info):
        return max(value, info.data["low"])

    row = create_model("Row", __base__=Record, low=(int, 0), high=(Annotated[int, AfterValidator(at_least_low)], 0))
    kind = type("Odd", (World,), {"__annotations__": {"rows": Table[row]}})
    assert kind(rows=[row(id="R-1")]).rows.update("R-1", low=5).high == 5


def test_a_settled_world_is_the_one_that_its_changes_give():
    world = Store().keep_pending()
    first = world.items.add(name="Nut", rate=Decimal("1.50"), parts=[Part(weight=Decimal("2.0"))])
    second = world.items.add(name="Bolt", rate=Decimal("3.00"))
    world.items.update(first, name="Wing nut")
    world.items.remove(second)
    world.items.insert(Item(id=second.id, name="Screw", rate=Decimal("4.10")))
    writes, settled = settle(world), world.fork()
    changes = list(map(describe, writes))
    rebuilt = Store()
    rebuilt.apply(changes)
    assert [str(item.rate) for item in settled.items] == ["1.5", "4.1"]
    assert [(repr(one), one.model_fields_set) for one in settled.items] == [
        (repr(one), one.model_fields_set) for one in rebuilt.items
    ]
    assert (settled.items.next_key(), settled.items.added()) == (rebuilt.items.next_key(), [])


def test_a_start_stores_each_row_once_however_often_it_was_written():
    nut, bolt = Item(id="I-1", name="Nut"), Item(id="I-2", name="Bolt")
    world = Store(items=[nut, bolt]).keep_pending()
    pin = world.items.add(name="Pin")
    for name in ("Cap", "Washer"):
        world.items.update(nut, name=name)
        world.items.update(pin, name=f"Small {name}")
    world.items.update(bolt, name="Screw")
    world.items.update(bolt, name="Bolt")
    writes, settled = settle(world), world.fork()
    changes = list(map(describe, writes))
    assert [(one["op"], one["after"]["name"]) for one in changes] == [
        ("add", "Small Washer"),
        ("update", "Washer"),
        ("update", "Screw"),
        ("update", "Bolt"),
    ]
    assert changes[1]["before"] == {"name": "Nut"}
    rebuilt = Store(items=[nut, bolt])
    rebuilt.apply(changes)
    assert (list(rebuilt.items), rebuilt.items.edited()) == (list(settled.items), settled.items.edited())


@pytest.mark.filterwarnings("ignore:Pydantic serializer warnings")
@pytest.mark.parametrize(
    "write",
    [
        lambda items: items.add(name="Nut", parts=[HeavyPart(weight=1)]),
        lambda items: items.insert(Item(id="I-1", name="Nut").model_copy(update={"due": "2026-02-03"})),
    ],
)
def test_a_start_that_the_trace_would_lose_is_refused(write):
    world = Store().keep_pending()
    write(world.items)
    with pytest.raises(TypeError, match="does not come back the same"):
        settle(world)


def test_a_validator_may_change_a_default_list_in_place():
    class Shelf(Record):
        tags: Annotated[list[str], BeforeValidator(lambda tags: tags.sort() or tags)] = []

    class Depot(World):
        shelves: Table[Shelf]

    assert Depot().shelves.add().tags == []
