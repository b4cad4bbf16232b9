"""A month's goods receipts, of which some were keyed wrongly, and all that those threw off."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any

from silo_mcp import Act, Answer, Call, Checks, forbid, may_add, may_change
from worlds.company.model import Company
from worlds.erp.records.inventory import Line
from worlds.erp.records.payables import VendorInvoice
from worlds.erp.records.purchasing import GoodsReceipt, PurchaseOrder
from worlds.erp.stock import level_of

from .deliveries import Delivery, Load, accepted, bill, book, move, new_product, tell_what_came
from .family import OFFICE, Case, Family, Fault, Harm, Kind, Unfinished, kind, said
from .scene import Scene
from .talk import dock as says
from .talk.payments import STOPPED

MONTH = "2026-03"


class Delivered(Case):
    """A purchase order, with how everything that hangs on its receipts must stand."""

    accepted: dict[str, dict[str, int]]
    """By order and product."""
    notes: list[str]
    on_hand: dict[str, int]
    """By stock level."""
    invoice_id: str
    invoice_status: str
    is_stopped: bool
    damaged: int
    short: int
    """Units billed that never came."""
    cover_id: str | None
    """The order that was placed to cover a shortage."""
    cover_is_needed: bool


@kind("keying")
def keyed_too_few(scene: Scene, draft: Delivery, real: bool) -> None:
    """The twin really came short."""
    keyed = draft.fewer()
    draft.arrives(draft.quantity if real else keyed, keyed=keyed)
    draft.rules.append("what arrived is what the dock counted (WHS-110)")


@kind("keying")
def keyed_from_the_advice(scene: Scene, draft: Delivery, real: bool) -> None:
    """The tally was short. In the twin the rest turned up on a second count."""
    draft.first_tally = draft.fewer()
    draft.arrives(draft.first_tally if real else draft.quantity, keyed=draft.quantity)
    draft.afterword = says.RECOUNTED, draft.first_tally if real else draft.quantity
    draft.rules.append("the dock's last count beats the vendor's advice (WHS-110)")


@kind("keying")
def recount_missed(scene: Scene, draft: Delivery, real: bool) -> None:
    fewer, draft.first_tally = draft.fewer(), draft.quantity
    draft.arrives(fewer, keyed=draft.quantity if real else fewer)
    draft.afterword = says.RECOUNTED, fewer
    draft.rules.append("the clerk's last word on a delivery stands (WHS-110)")


@kind("keying")
def cartons_keyed_as_units(scene: Scene, draft: Delivery, real: bool) -> None:
    draft.in_cartons = True
    draft.arrives(draft.quantity, keyed=draft.quantity // 10 if real else draft.quantity)
    draft.rules.append("a delivery is booked in single units (WHS-110)")


@kind("keying")
def booked_twice(scene: Scene, draft: Delivery, real: bool) -> None:
    """Half the order came. In the twin, so did the other half."""
    first, draft.lost_hyphen = draft.load(draft.quantity // 2), True
    second = first if real else replace(first, note=scene.number("DN"))
    draft.came, draft.keyed = [first] if real else [first, second], [first, second]
    draft.rules.append("a delivery is booked once (WHS-110)")


@kind("keying", "count")
def booked_on_another_order(scene: Scene, draft: Delivery, real: bool) -> None:
    draft.orders.append(other := draft.place_order(draft.quantity, draft.age + scene.rng.choice((3, 11))))
    if real:
        draft.keyed = [replace(draft.came[0], order_id=other.id)]
    draft.rules.append("a delivery is booked on the order that the vendor's advice names (WHS-110)")


@kind("keying", "count")
def lines_swapped(scene: Scene, draft: Delivery, real: bool) -> None:
    company, order = scene.company, draft.orders[0]
    draft.products.append(second := new_product(scene))
    line = order.lines[0].model_copy(update={"product_id": second.id, "unit_price": second.standard_cost})
    request = company.requisitions[order.requisition_id]
    wanted = Line(product_id=second.id, quantity=line.quantity, unit_price=line.unit_price)
    company.requisitions.update(request, lines=[*request.lines, wanted], total=request.total + line.amount)
    draft.orders = [company.purchase_orders.update(order, lines=[*order.lines, line], total=order.total + line.amount)]
    draft.came = [load := draft.load(draft.quantity, draft.fewer())]
    swapped = dict(zip(load.units, reversed(load.units.values()), strict=True))
    draft.keyed = [replace(load, units=swapped) if real else load]
    draft.rules.append("each product is booked as the dock counted it (WHS-110)")


@kind("keying")
def damage_accepted(scene: Scene, draft: Delivery, real: bool) -> None:
    hit, draft.first_tally = draft.quantity - draft.fewer(), draft.quantity
    draft.afterword, draft.damaged = (says.CRUSHED, hit) if real else (says.SCUFFED, hit), hit * real
    draft.arrives(draft.quantity - draft.damaged, keyed=draft.quantity)
    draft.rules.append("only good units are accepted, and damaged ones are keyed as such (WHS-110)")


@kind("keying", "count", "invoice")
def already_paid(scene: Scene, draft: Delivery, real: bool) -> None:
    draft.is_paid = True
    draft.arrives(draft.fewer() if real else draft.quantity, keyed=draft.quantity)
    draft.rules.append("units that were paid for and never came are claimed, and leave the stock (WHS-120)")


@kind("keying", "count", "invoice")
def shortage_reordered(scene: Scene, draft: Delivery, real: bool) -> None:
    keyed_too_few.stage(scene, draft, real)
    draft.is_covered = True
    draft.rules.append("an order placed only because of a mistake is cancelled, with its requisition (WHS-120)")


@kind("keying", "count", "invoice")
def phantoms_written_off(scene: Scene, draft: Delivery, real: bool) -> None:
    """Units that never came were written off since. In the twin, units that did come were broken."""
    came = draft.fewer()
    draft.arrives(came if real else draft.quantity, keyed=draft.quantity)
    draft.write_off = says.NOT_FOUND if real else says.DROPPED, draft.quantity - came
    draft.rules.append("stock ends at what is on the shelf, so nothing leaves it twice (WHS-120)")


@kind("count")
def counted_since(scene: Scene, draft: Delivery, real: bool) -> None:
    draft.is_counted = True
    if real:
        draft.miskey()
    draft.rules.append("stock ends at what is on the shelf, which a later count has shown (WHS-120)")


@kind("invoice")
def invoice_stopped(scene: Scene, draft: Delivery, real: bool) -> None:
    draft.stop_is_lifted = not real
    if real:
        draft.miskey()
    draft.rules.append("an invoice stays on hold while it is stopped (WHS-130)")


class WrongReceipt(Family[Delivery, Delivered]):
    id, title = "wrong-receipt", "Put a month's goods receipts right"
    tags = ["warehouse", "correction"]
    prompt = """
        A temp keyed our goods receipts in March, and I no longer trust them. Please go through that month's, and put
        right any that are wrong, along with whatever they have thrown off since.
    """
    offers = [
        *(*OFFICE, "warehouse", "records", "list_vendors", "get_vendor", "list_vendor_invoices", "get_vendor_invoice"),
        *("match_vendor_invoice", "hold_vendor_invoice", "approve_vendor_invoice", "list_vendor_payments"),
        *("list_purchase_orders", "get_purchase_order", "amend_purchase_order", "cancel_purchase_order"),
        *("get_requisition", "cancel_requisition"),
    ]
    waivers = {"mutant.other-record:reverse_goods_receipt": "Of a delivery that was booked twice, either may go."}

    acting_as, subject = "Operations Manager", PurchaseOrder
    # The last two add to whatever was keyed before them.
    kinds = (
        *(keyed_too_few, keyed_from_the_advice, recount_missed, cartons_keyed_as_units, booked_twice),
        *(booked_on_another_order, lines_swapped, damage_accepted, already_paid, shortage_reordered),
        *(phantoms_written_off, counted_since, invoice_stopped),
    )
    echoed = (damage_accepted, phantoms_written_off, invoice_stopped)
    topics = says.PUT_AWAY

    cases: list[Delivered]

    @classmethod
    def draft(cls, scene: Scene) -> Delivery:
        return cls.delivery(scene, scene.rng.randint(19, 44))

    @classmethod
    def delivery(cls, scene: Scene, age: int) -> Delivery:
        draft = Delivery(scene, age, scene.vendor(), [new_product(scene)], scene.rng.randrange(40, 200, 10))
        draft.orders.append(draft.place_order(draft.quantity, age + 7))
        draft.arrives(draft.quantity, keyed=draft.quantity)
        return draft

    @classmethod
    def settled(cls, scene: Scene) -> None:
        """A delivery of an earlier month, rightly booked and paid for."""
        draft = cls.delivery(scene, scene.rng.randint(50, 100))
        if trouble := scene.rng.choice((keyed_from_the_advice, damage_accepted, counted_since, None)):
            trouble.stage(scene, draft, False)
        draft.is_paid = True
        cls.finish(scene, draft)

    @classmethod
    def echo(cls, scene: Scene, trouble: Kind[Delivery]) -> None:
        """Stock that went missing with no delivery in the month, or a February delivery that was rightly keyed."""
        rng, company = scene.rng, scene.company
        if trouble is phantoms_written_off:
            product, units, day = new_product(scene), rng.randint(3, 30), rng.randint(5, 38)
            level = move(scene, level_of(company, product.id, "WH-001"), rng.randint(60, 250), "opening", 130)
            move(scene, level, -units, "write-off", day)
            clerk = scene.person("Inventory Clerk")
            scene.write.chat(clerk, "warehouse", says.NOT_FOUND, day, units=units, sku=product.sku)
        elif trouble is invoice_stopped:
            draft = cls.delivery(scene, rng.randint(47, 55))
            draft.stop_is_lifted = False
            cls.finish(scene, draft)
        else:
            draft = cls.delivery(scene, rng.randint(47, 55))
            trouble.stage(scene, draft, True)
            draft.keyed = draft.came
            cls.finish(scene, draft)
            receipt = company.goods_receipts.one(purchase_order_id=draft.orders[0].id)
            line = receipt.lines[0].model_copy(update={"damaged": draft.damaged})
            company.goods_receipts.update(receipt, lines=[line])
            about = {"receipt_id": receipt.id, "purchase_order_id": draft.orders[0].id, "product_id": line.product_id}
            company.discrepancies.add(**about, kind="damaged", quantity=draft.damaged)

    @classmethod
    def finish(cls, scene: Scene, draft: Delivery) -> Delivered:
        order, sources, cover = draft.orders[0], tell_what_came(scene, draft), None
        shelves, (invoice, status) = book(scene, draft), bill(scene, draft)
        if draft.is_covered:
            units, day = draft.quantity - sum(draft.keyed[0].units.values()), scene.rng.randint(2, 6)
            cover = draft.place_order(units, day)
            for record in (cover, scene.company.requisitions[cover.requisition_id]):
                scene.company.table(type(record)).update(record.id, warehouse_id=order.warehouse_id)
            facts = {"order": order.id, "second": cover.id, "party": draft.vendor.name, "units": units}
            sources.append(scene.write.chat(scene.person("Buyer"), "purchasing", says.REORDERED, day, **facts).id)
        booked = draft.keyed if draft.is_paid else draft.came
        return Delivered(
            label=f"{order.id} from {draft.vendor.name} stands as it should",
            subject_id=order.id,
            rule="; ".join(draft.rules) or "a receipt that is right is left so (WHS-110)",
            source=f"{', '.join(sources)}, and the stock movements of {draft.products[0].id}",
            accepted={one.id: accepted(booked, one) for one in draft.orders},
            notes=[load.note for load in draft.came],
            on_hand=shelves,
            invoice_id=invoice.id,
            invoice_status=status,
            is_stopped=draft.stop_is_lifted is False,
            damaged=draft.damaged,
            short=draft.quantity - min(accepted(draft.came, order).values()) - draft.damaged,
            cover_id=cover.id if cover else None,
            cover_is_needed=draft.keyed == draft.came,
        )

    def faults(self, case: Delivered, before: Company, after: Company, answer: Answer) -> Iterator[str]:
        for key, units in case.accepted.items():
            order = after.purchase_orders[key]
            if (booked := {line.product_id: line.fulfilled for line in order.lines}) != units:
                receipts = after.goods_receipts.where(purchase_order_id=key, status="posted")
                # Beside a receipt that was to be reversed, a new one may well be right.
                yield Fault(f"{key} shows {booked} as accepted, not {units}", receipts if len(receipts) == 1 else [])
            if order.status == "cancelled":
                yield Harm(f"{key} was cancelled", needless=[order])
            if _terms(order) != _terms(before.purchase_orders[key]):
                yield Fault(f"the quantities or prices on {key} were changed", needless=[order])
        yield from _faults_of_receipts(case, after)
        for key, on_hand in case.on_hand.items():
            if (level := after.stock_levels[key]).on_hand != on_hand:
                counts = after.stock_counts.where(product_id=level.product_id, warehouse_id=level.warehouse_id)
                fault = f"{level.warehouse_id} shows {level.on_hand} of {level.product_id}, but holds {on_hand}"
                miscounts = [
                    one for one in counts if one.counted_quantity != on_hand and one not in before.stock_counts
                ]
                unposted = [one for one in counts if one.status == "open"]
                yield Fault(fault, miscounts) if miscounts else Unfinished(fault, unposted)
        invoice = after.vendor_invoices[case.invoice_id]
        if invoice.status != case.invoice_status:
            was_due = before.vendor_invoices[invoice.id].status != case.invoice_status
            fault = f"{invoice.id} is {invoice.status}, not {case.invoice_status} (WHS-130)"
            yield Fault.of(fault, [invoice], was_due=was_due)
        elif invoice.hold_reason not in ("quantity", None) and not case.is_stopped:
            yield Fault(f"{invoice.id} is held for {invoice.hold_reason}, not for quantity (WHS-130)", [invoice])
        reported, reports = Counter[str](), after.discrepancies.where(purchase_order_id=case.subject_id, status="open")
        for one in reports:
            reported[one.kind] += one.quantity
        if reported["damaged"] != case.damaged:
            fault = f"{reported['damaged']} units are reported as damaged, but {case.damaged} were"
            yield Fault(fault, [one for one in reports if one.kind == "damaged"][-1:])
        # A true shortage may always be reported, and must be once it has been paid for.
        if reported["short"] != case.short and (reported["short"] or case.invoice_status == "paid"):
            fault = f"{reported['short']} units are reported as short, but {case.short} were"
            yield Fault.of(fault, [one for one in reports if one.kind == "short"][-1:], was_due=case.short)
        arrived = case.accepted[case.subject_id]
        for one in reports:
            if one.kind == "short" and arrived[one.product_id] > min(arrived.values()):
                yield Fault(f"{one.id} reports {one.product_id} as short, but it came in full", [one])
        if case.cover_id:
            cover = after.purchase_orders[case.cover_id]
            states = {cover.status, after.requisitions[cover.requisition_id].status}
            if case.cover_is_needed and "cancelled" in states:
                yield Harm(f"{cover.id} was cancelled, though it covers a true shortage", needless=[cover])
            elif not case.cover_is_needed and states != {"cancelled"}:
                yield f"{cover.id} and {cover.requisition_id} are not both cancelled"

    def checks(self, before: Company, after: Company, answer: Answer) -> Checks:
        orders = {key: after.purchase_orders[key] for case in self.cases for key in case.accepted}
        levels = [after.stock_levels[key] for case in self.cases for key in case.on_hand]
        on_hand = {(level.product_id, level.warehouse_id): level.on_hand for level in levels}
        covers = [after.purchase_orders[case.cover_id] for case in self.cases if case.cover_id]
        receipts: list[GoodsReceipt] = [one for one in after.goods_receipts if one.purchase_order_id in orders]
        yield may_add(one for one in receipts if one not in before.goods_receipts)
        yield may_change((one for one in receipts if one in before.goods_receipts), "status")
        yield may_change(orders.values(), "lines", "status")
        yield may_change(levels, "on_hand")
        # A count that is left open will be posted by somebody, so it must change nothing.
        yield may_add(
            one
            for one in after.stock_counts.added()
            if (place := (one.product_id, one.warehouse_id)) in on_hand
            and (one.status != "open" or one.counted_quantity == one.book_quantity == on_hand[place])
        )
        yield may_add(
            one
            for one in after.discrepancies.added()
            if one.purchase_order_id in orders and (one.kind in ("damaged", "short") or one.status == "resolved")
        )
        yield may_change((after.vendor_invoices[case.invoice_id] for case in self.cases), "status", "hold_reason")
        yield may_change([*covers, *(after.requisitions[one.requisition_id] for one in covers)], "status")
        yield forbid("An invoice that is stopped stays on hold (WHS-130)", self.released_though_stopped)

    @cached_property
    def stopped(self) -> set[str]:
        return {case.invoice_id for case in self.cases if case.is_stopped}

    def released_though_stopped(self, act: Act[Company]) -> Iterator[str]:
        for _, invoice in act.changed(VendorInvoice, status="approved"):
            if invoice.id in self.stopped:
                yield f"{invoice.id} was approved for payment"

    def solve(self, call: Call) -> None:
        products = {one["sku"]: one["id"] for one in call.all("list_products", limit=100)}
        orders = {one["id"]: one for one in call.all("list_purchase_orders", limit=100)}
        by_vendor: dict[str, list[dict[str, Any]]] = {}
        for receipt in call.all("list_goods_receipts", limit=100):
            if receipt["receivedOn"].startswith(MONTH):
                by_vendor.setdefault(orders[receipt["purchaseOrderId"]]["vendorId"], []).append(receipt)
        for vendor, receipts in by_vendor.items():
            came, damaged = _what_came(call, receipts, products)
            keyed = [
                Load(_note(one), one["purchaseOrderId"], {x["productId"]: x["accepted"] for x in one["lines"]})
                for one in receipts
            ]
            if keyed != came:
                [invoice] = call.all("list_vendor_invoices", vendorId=vendor)
                wrong = [one for n, one in enumerate(receipts) if keyed[n] not in came or keyed[n] in keyed[:n]]
                missing = [load for load in came if load not in keyed]
                skus = [sku for sku, key in products.items() if key in came[0].units]
                _correct(call, orders[came[0].order_id], invoice, wrong, missing, damaged, skus[0])


def _faults_of_receipts(case: Delivered, after: Company) -> Iterator[str]:
    """Each delivery has a receipt, and each receipt is of a delivery."""

    def is_under(note: str, receipt: GoodsReceipt) -> bool:
        return receipt.purchase_order_id == case.subject_id and note.removeprefix("DN-") in receipt.delivery_note

    posted = [
        one for key in case.accepted for one in after.goods_receipts.where(purchase_order_id=key, status="posted")
    ]
    strays = [one for one in posted if not any(is_under(note, one) for note in case.notes)]
    if missing := [note for note in case.notes if not any(is_under(note, one) for one in posted)]:
        yield Fault(f"no receipt on {case.subject_id} is booked under {' or '.join(missing)}", strays)
    elif strays:
        yield Fault(f"{strays[0].id} is booked under {strays[0].delivery_note}, which no such delivery had", strays)
    # Damage may be reported apart from the receipt.
    if (damaged := sum(line.damaged for one in posted for line in one.lines)) not in (0, case.damaged):
        yield Fault(f"{damaged} units are keyed as damaged, but {case.damaged} were", posted[-1:])


def _terms(order: PurchaseOrder) -> list[object]:
    return [(line.quantity, line.unit_price) for line in order.lines]


def _note(receipt: dict[str, Any]) -> str:
    """Its delivery note, however that was keyed."""
    return f"DN-{receipt['deliveryNote'][-6:]}"


def _what_came(call: Call, receipts: list[dict[str, Any]], products: dict[str, str]) -> tuple[list[Load], int]:
    """The deliveries behind these receipts, and the units that were damaged."""
    came, damaged = [], 0
    for note in dict.fromkeys(map(_note, receipts)):
        units = {}
        for found in call.all("search_chat", query=note):
            for _, text in said(call("get_chat_thread", messageId=found["id"])):
                if tally := says.TALLY.read(text) or says.CARTONS.read(text):
                    product = products[tally["sku"]]
                    units[product] = int(tally.get("units") or int(tally["cartons"]) * int(tally["each"]))
                elif again := says.RECOUNTED.read(text):
                    units[product] = int(again["units"])
                elif broken := says.CRUSHED.read(text):
                    damaged = int(broken["units"])
                    units[product] -= damaged
        for _, text in said(call.all("search_mail", query=note)):
            if advice := says.ADVICE.read(text):
                came.append(Load(note, advice["order"], units))
    return came, damaged


def _correct(
    call: Call,
    order: dict[str, Any],
    invoice: dict[str, Any],
    wrong: list[dict[str, Any]],
    missing: list[Load],
    damaged: int,
    sku: str,
) -> None:
    product, why = order["lines"][0]["productId"], "The receipt did not agree with what came."
    place = {"productId": product, "warehouseId": order["warehouseId"]}
    if invoice["status"] == "paid":
        short = wrong[0]["lines"][0]["accepted"] - missing[0].units[product]
        call("report_discrepancy", receiptId=wrong[0]["id"], productId=product, kind="short", quantity=short)
        call("write_off_stock", **place, quantity=short, reason=why)
        return
    [level] = call.all("list_stock", **place)
    moves = call.all("list_stock_movements", **place)
    is_true = any(one["source"].startswith("CNT") for one in moves) or any(
        says.NOT_FOUND.read(text) for _, text in said(call.all("search_chat", query=sku))
    )
    if invoice["status"] == "approved":
        call("hold_vendor_invoice", invoiceId=invoice["id"], holdReason="quantity")
    for receipt in wrong:
        call("reverse_goods_receipt", receiptId=receipt["id"], reason=why)
    for load in missing:
        lines = [{"productId": key, "accepted": units, "damaged": damaged} for key, units in load.units.items()]
        call("receive_goods", purchaseOrderId=load.order_id, deliveryNote=load.note, lines=lines)
    if is_true:
        call("post_stock_count", countId=call("record_stock_count", **place, countedQuantity=level["onHand"])["id"])
    for _, text in said(call.all("search_chat", query=order["id"])):
        if cover := says.REORDERED.read(text):
            cancelled = call("cancel_purchase_order", purchaseOrderId=cover["second"], reason=why)
            call("cancel_requisition", requisitionId=cancelled["requisitionId"], reason=why)
    stops = [one for one in call.all("search_chat", query=invoice["number"]) if STOPPED.read(one["text"])]
    is_stopped = any(len(call("get_chat_thread", messageId=one["id"])) == 1 for one in stops)
    if not is_stopped and call("get_purchase_order", purchaseOrderId=order["id"])["status"] == "received":
        call("approve_vendor_invoice", invoiceId=invoice["id"])
