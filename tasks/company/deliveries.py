"""A delivery in the making: what came, what was keyed, and the stock, invoice and talk that followed."""

from collections import Counter
from dataclasses import dataclass, field, replace

from worlds.company.wording import Saying
from worlds.company.writing import mailbox
from worlds.erp.lines import fulfil
from worlds.erp.records.inventory import Line, Product, StockLevel
from worlds.erp.records.payables import VendorInvoice
from worlds.erp.records.purchasing import PurchaseOrder, ReceiptLine, Vendor
from worlds.erp.stock import level_of
from worlds.erp.tools.purchase_orders import receiving_status

from .scene import Scene
from .talk import dock as says
from .talk.payments import RELEASED, STOPPED

CLERK = "Receiving Clerk"


@dataclass(frozen=True)
class Load:
    """A delivery, as it came or as it was keyed."""

    note: str
    order_id: str
    units: dict[str, int]


@dataclass
class Delivery:
    """An order and its deliveries in the making. Until a kind says otherwise, it came whole and was keyed so."""

    scene: Scene
    age: int
    vendor: Vendor
    products: list[Product]
    quantity: int
    orders: list[PurchaseOrder] = field(default_factory=list)
    came: list[Load] = field(default_factory=list)
    keyed: list[Load] = field(default_factory=list)
    first_tally: int | None = None
    in_cartons: bool = False
    lost_hyphen: bool = False
    """The last receipt has its note without the hyphen, as the subject of the vendor's advice does."""
    afterword: tuple[Saying, int] | None = None
    """The clerk's reply to their own tally."""
    damaged: int = 0
    is_paid: bool = False
    is_counted: bool = False
    is_covered: bool = False
    write_off: tuple[Saying, int] | None = None
    stop_is_lifted: bool | None = None
    rules: list[str] = field(default_factory=list)

    def place_order(self, quantity: int, days_ago: int) -> PurchaseOrder:
        lines = [Line(product_id=one.id, quantity=quantity, unit_price=one.standard_cost) for one in self.products]
        return self.scene.order(self.vendor, lines, days_ago)

    def load(self, *units: int) -> Load:
        by_product = {product.id: count for product, count in zip(self.products, units, strict=True)}
        return Load(self.scene.number("DN"), self.orders[0].id, by_product)

    def arrives(self, units: int, *, keyed: int) -> None:
        self.came = [self.load(units)]
        self.keyed = [replace(self.came[0], units={self.products[0].id: keyed})]

    def fewer(self) -> int:
        return self.quantity - self.scene.rng.randint(3, self.quantity // 3)

    def miskey(self) -> None:
        """Make sure that something is keyed wrongly."""
        if self.keyed == self.came:
            first, product = self.keyed[0], self.products[0].id
            self.keyed = [replace(first, units=first.units | {product: first.units[product] - 9}), *self.keyed[1:]]


def accepted(loads: list[Load], order: PurchaseOrder) -> dict[str, int]:
    mine = [load for load in loads if load.order_id == order.id]
    return {line.product_id: sum(load.units[line.product_id] for load in mine) for line in order.lines}


def new_product(scene: Scene) -> Product:
    """A pattern of a catalogue product that one vendor supplies, so that its stock belongs to one case."""
    model = scene.company.products[scene.goods()[0].product_id]
    sku = scene.number(model.sku[:3])
    return scene.company.products.add(
        category=model.category,
        list_price=model.list_price,
        standard_cost=model.standard_cost,
        sku=sku,
        name=f"{model.name}, pattern {sku[-4:]}",
    )


def move(scene: Scene, level: StockLevel, change: int, source: str, days_ago: int) -> StockLevel:
    company, place = scene.company, {"product_id": level.product_id, "warehouse_id": level.warehouse_id}
    if change:
        company.stock_movements.add(**place, change=change, source=source, on=scene.ago(days_ago))
    return company.stock_levels.update(level, on_hand=company.stock_levels[level.id].on_hand + change)


def tell_what_came(scene: Scene, draft: Delivery) -> list[str]:
    """The vendor's advice and the dock's tally of each delivery. Gives their ids."""
    clerk, party, ids = scene.person(CLERK), draft.vendor.name, []
    for later, load in enumerate(draft.came):
        day, meant = draft.age - 3 * later, draft.quantity // len(draft.keyed)
        goods = " and ".join(f"{meant} of {product.sku}" for product in draft.products)
        facts = {"note": load.note, "order": load.order_id, "party": party, "goods": goods}
        # So a search finds the advice by the note as it was keyed, as well as by the true one in its text.
        quoted = load.note.replace("-", "") if draft.lost_hyphen and load is draft.came[-1] else load.note
        sender, subject = scene.contact(draft.vendor), f"Dispatch advice {quoted}"
        ids.append(scene.write.mail(sender, mailbox("warehouse"), subject, says.ADVICE, day + 2, **facts).id)
        for product in draft.products:
            units = draft.first_tally or load.units[product.id]
            words = says.CARTONS if draft.in_cartons or (units % 10 == 0 and scene.rng.random() < 0.3) else says.TALLY
            count = {"units": units, "cartons": units // 10, "each": 10, "sku": product.sku}
            tally = scene.write.chat(clerk, "warehouse", words, day, **facts, **count)
            ids.append(tally.id)
            if draft.afterword:
                ids.append(scene.write.chat(clerk, tally, draft.afterword[0], day, units=draft.afterword[1]).id)
    facts = {"order": draft.orders[0].id, "party": party, "sku": draft.products[0].sku}
    scene.talk(says.PUT_AWAY, draft.vendor, draft.age, **facts)
    return ids


def book(scene: Scene, draft: Delivery) -> dict[str, int]:
    """Write the receipts as they were keyed, and the stock since. Gives what is really on each shelf."""
    company, shelves = scene.company, Counter[str]()
    for product in draft.products:
        for warehouse in dict.fromkeys(order.warehouse_id for order in draft.orders):
            opening = draft.quantity + scene.rng.randint(5, 90)
            shelves[move(scene, level_of(company, product.id, warehouse), opening, "opening", 130).id] = opening
    for later, load in enumerate(draft.keyed):
        order, day = company.purchase_orders[load.order_id], draft.age - 3 * later
        lines = [ReceiptLine(product_id=product, accepted=units) for product, units in load.units.items()]
        note = load.note.replace("-", "") if draft.lost_hyphen and later else load.note
        receipt = company.goods_receipts.add(
            purchase_order_id=order.id, delivery_note=note, lines=lines, received_on=scene.ago(day)
        )
        filled = fulfil(order.lines, load.units)
        company.purchase_orders.update(order, lines=filled, status=receiving_status(filled))
        for product_id, units in load.units.items():
            move(scene, level_of(company, product_id, order.warehouse_id), units, receipt.id, day)
    for product_id, units in accepted(draft.came, draft.orders[0]).items():
        shelves[level_of(company, product_id, draft.orders[0].warehouse_id).id] += units
    product, day = draft.products[0], draft.age - scene.rng.randint(6, 14)
    level = level_of(company, product.id, draft.orders[0].warehouse_id)
    if draft.write_off:
        words, units = draft.write_off
        move(scene, level, -units, "write-off", day)
        scene.write.chat(scene.person("Inventory Clerk"), "warehouse", words, day, units=units, sku=product.sku)
        shelves[level.id] -= units if words is says.DROPPED else 0
    if draft.is_counted:
        shelves[level.id] -= scene.rng.randint(0, 2)
        count = company.stock_counts.add(
            product_id=product.id,
            warehouse_id=level.warehouse_id,
            book_quantity=level.on_hand,
            counted_quantity=shelves[level.id],
            standard_cost=product.standard_cost,
            counted_on=scene.ago(day),
            status="posted",
        )
        move(scene, level, count.counted_quantity - count.book_quantity, count.id, day)
    return dict(shelves)


def bill(scene: Scene, draft: Delivery) -> tuple[VendorInvoice, str]:
    """The invoice for what the vendor meant to send, as the keyed receipts left it, and the status that is right."""
    order = draft.orders[0]

    def status(loads: list[Load]) -> str:
        is_whole = min(accepted(loads, order).values()) == draft.quantity
        return "approved" if is_whole and draft.stop_is_lifted is not False else "on_hold"

    reason = "other" if draft.stop_is_lifted is False else "quantity"
    now = status(draft.keyed)
    invoice = scene.bill(order, draft.age - 4, status=now, hold_reason=reason if now == "on_hold" else None)
    if draft.stop_is_lifted is not None:
        names, controller = {"number": invoice.number, "party": draft.vendor.name}, scene.person("Controller")
        first = scene.write.chat(controller, "payables", STOPPED, draft.age - 6, **names)
        if draft.stop_is_lifted:
            scene.write.chat(controller, first, RELEASED, draft.age - 9)
    if draft.is_paid:
        scene.pay(invoice, max(draft.age - 32, 1))
    return invoice, "paid" if draft.is_paid else status(draft.came)
