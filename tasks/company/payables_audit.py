"""An audit of a quarter's payments, with no list of what to check. On one seed in five there is nothing to find."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from functools import cache, cached_property
from typing import Any

from silo_mcp import Answer, Call, Checks, Money, closing, goal, may_add, rubric
from worlds.company.model import Company
from worlds.company.pages.audit import PRICE_TOLERANCE
from worlds.company.pages.payments import SIGN_OFF
from worlds.erp.records.inventory import Line
from worlds.erp.records.payables import VendorInvoice
from worlds.erp.records.purchasing import GoodsReceipt, PurchaseOrder, ReceiptLine, Terms, Vendor

from .family import OFFICE, Case, Family, Fault, Kind, Plan, dollars, grounds, kind, said
from .payment_run import CLERK, PAYABLES
from .scene import Scene
from .talk import payments as says
from .talk.invoices import VENDOR_INVOICE

CLEAN_SHARE = 0.2
LAGS = range(21, 29)
"""The days from an invoice to its payment, where no discount is to be had."""
FIRST_DAY, LAST_DAY = "2026-01-01", "2026-03-31"
_WORD = r"[^\W\d_]{2,}"


class Examined(Case):
    loss: Money
    """The amount of the finding that it must get, or zero for none."""


@dataclass
class Paid:
    """A paid invoice in the making. Its records are written when a kind first asks for them."""

    scene: Scene
    paid: int
    """How many days ago."""
    line: Line
    paid_after: int
    terms: Terms = field(default_factory=lambda: Terms(net_days=30))
    billed_price: Money | None = None
    extra_freight: Money = field(default_factory=Money)
    discount: Money = field(default_factory=Money)
    excess: Money = field(default_factory=Money)
    forbidden: bool = False
    reasons: list[tuple[str, str]] = field(default_factory=list)

    @property
    def age(self) -> int:
        return self.paid + self.paid_after

    @cached_property
    def vendor(self) -> Vendor:
        return self.scene.vendor(terms=self.terms)

    @cached_property
    def purchase(self) -> tuple[PurchaseOrder, GoodsReceipt]:
        return self.scene.purchase(self.vendor, [self.line], self.age)

    @cached_property
    def invoice(self) -> VendorInvoice:
        order = self.purchase[0]
        line = self.line.model_copy(update={"unit_price": self.billed_price or self.line.unit_price})
        return self.scene.bill(order, self.age, lines=[line], freight=order.freight + self.extra_freight)

    @property
    def names(self) -> dict[str, Any]:
        invoice, order = self.invoice, self.invoice.purchase_order_id
        return {"number": invoice.number, "party": self.vendor.name, "order": order, "total": invoice.total}

    def price_plus(self, percent: float) -> Money:
        return self.line.unit_price * (1 + Decimal(str(percent)) / 100)

    def some_units(self) -> int:
        return self.scene.rng.randint(1, max(self.line.quantity // 4, 1))

    def overpaid(self, real: bool, amount: Money, rule: str, source: str) -> None:
        self.excess += amount if real else Money()
        self.reasons.append((rule, source))

    def not_to_be_paid(self, real: bool, rule: str, source: str) -> None:
        self.forbidden |= real
        self.reasons.append((rule, source))


@kind("goods", "size")
def large_and_not_agreed(scene: Scene, bill: Paid, real: bool) -> None:
    day = scene.ago(bill.paid)
    limit = scene.handbook.on(SIGN_OFF, day)
    [bill.line] = scene.goods(limit + scene.rng.randrange(300, 1500))
    title = scene.rng.choice(("Purchasing Manager", "Buyer") if real else ("Controller", "Chief Financial Officer"))
    message = scene.write.chat(scene.person(title), "payables", says.SIGNED_OFF, bill.paid + 2, **bill.names)
    rule = f"above ${limit:,} the Controller must agree ({scene.handbook.source(SIGN_OFF, day)})"
    bill.not_to_be_paid(real, rule, f"{message.id}, by the {title}")


@kind("goods", "size", "dates")
def discount_not_taken(scene: Scene, bill: Paid, real: bool) -> None:
    percent = Decimal(scene.rng.choice(("1", "1.5", "2")))
    bill.terms = Terms(net_days=30, discount_percent=percent, discount_days=10)
    bill.paid_after, earned = scene.rng.randint(8, 10), bill.line.amount * (percent / 100)
    bill.discount = Money() if real else earned
    bill.overpaid(real, earned, "an earned discount is always taken (FIN-220)", f"the terms of {bill.vendor.id}")


@kind("freight", "size", "dates")
def freight_above_the_order(scene: Scene, bill: Paid, real: bool) -> None:
    bill.extra_freight = Money(scene.rng.randrange(25, 120, 5))
    source = f"the freight on {bill.purchase[0].id}"
    bill.overpaid(real, bill.extra_freight, "we owe the order's freight, less credits (FIN-620)", source)
    if not real:
        scene.credit(bill.invoice, scene.number("CM"), bill.extra_freight, bill.paid + 1)


@kind("goods", "freight")
def price_above_the_order(scene: Scene, bill: Paid, real: bool) -> None:
    day = scene.ago(bill.paid)
    tolerance = scene.handbook.on(PRICE_TOLERANCE, day)
    bill.billed_price = bill.price_plus(tolerance + (0.6 if real else -0.4))
    rule = f"a price may be {tolerance}% above the agreed one ({scene.handbook.source(PRICE_TOLERANCE, day)})"
    excess = (bill.billed_price - bill.line.unit_price) * bill.line.quantity
    bill.overpaid(real, excess, rule, f"the price on {bill.purchase[0].id}")


@kind("goods", "freight")
def rise_without_authority(scene: Scene, bill: Paid, real: bool) -> None:
    price = bill.billed_price = bill.price_plus(scene.rng.randint(6, 12))
    title = "Buyer" if real else "Purchasing Manager"
    message = scene.write.chat(
        scene.person(title), "purchasing", says.RISE_AGREED, bill.age - 1, price=price, **bill.names
    )
    excess, source = (price - bill.line.unit_price) * bill.line.quantity, f"{message.id}, by the {title}"
    bill.overpaid(real, excess, "only somebody with authority over orders agrees a price (FIN-620)", source)


@kind("goods")
def agreement_overlooked(scene: Scene, bill: Paid, real: bool) -> None:
    price, ordered = bill.price_plus(-scene.rng.randint(6, 12)), bill.age + 7
    start = scene.ago(ordered + scene.rng.randint(1, 5) * (1 if real else -1))
    product = scene.company.products[bill.line.product_id]
    clause = scene.write.words(says.CONTRACT_PRICE, day=start, product=f"{product.name} ({product.id})", price=price)
    agreement = scene.company.documents.add(
        title=f"Supply agreement with {bill.vendor.name}",
        text=f"{clause} Freight is as on each order.\n\nSigned for {bill.vendor.name} and by our Purchasing Manager.",
        folder="vendors",
        effective_on=start,
    )
    excess = (bill.line.unit_price - price) * bill.line.quantity
    bill.overpaid(real, excess, "an agreement sets the price of the orders that it covers (FIN-620)", agreement.id)


@kind("goods")
def billed_but_not_delivered(scene: Scene, bill: Paid, real: bool) -> None:
    """The first delivery was short. In the twin the rest followed."""
    company, (order, receipt), short = scene.company, bill.purchase, bill.some_units()
    came, product = bill.line.quantity - short, bill.line.product_id
    company.goods_receipts.update(receipt, lines=[ReceiptLine(product_id=product, accepted=came)])
    if real:
        lines = [order.lines[0].model_copy(update={"fulfilled": came})]
        company.purchase_orders.update(order, lines=lines, status="closed")
    else:
        company.goods_receipts.add(
            purchase_order_id=order.id,
            delivery_note=scene.number("DN"),
            lines=[ReceiptLine(product_id=product, accepted=short)],
            received_on=scene.ago(bill.age - 4),
        )
    rule = "we owe only for units that we received (FIN-620)"
    bill.overpaid(real, bill.line.unit_price * short, rule, f"the receipts on {order.id}")


@kind("goods")
def goods_sent_back(scene: Scene, bill: Paid, real: bool) -> None:
    clerk, units = scene.person("Receiving Clerk"), bill.some_units()
    first = scene.write.chat(clerk, "warehouse", says.SENT_BACK, bill.age - 2, units=units, **bill.names)
    last = scene.write.chat(clerk, first, says.NOT_REPLACED if real else says.REPLACED, bill.age - 6)
    rule = "we owe only for units that we kept (FIN-620)"
    bill.overpaid(real, bill.line.unit_price * units, rule, f"{first.id} and {last.id}")


@kind("freight")
def credit_memo_not_taken(scene: Scene, bill: Paid, real: bool) -> None:
    memo, amount = scene.number("CM"), Money(scene.rng.randrange(15, 40))
    sender, subject = scene.contact(bill.vendor), f"Invoice {bill.invoice.number}"
    email = scene.write.mail(
        sender, PAYABLES, subject, says.CREDITED, bill.paid + 3, memo=memo, amount=amount, **bill.names
    )
    if not real:
        scene.credit(bill.invoice, memo, amount, bill.paid + 1)
    bill.overpaid(real, amount, "a vendor's credits come off what we owe (FIN-220)", email.id)


@kind("goods", "freight", "size", "control")
def paid_on_two_invoices(scene: Scene, bill: Paid, real: bool) -> None:
    """The same goods were paid for before: on this very order, or as the twin on an earlier one."""
    sooner, bill.paid_after = sorted(scene.rng.sample(LAGS, 2))
    invoice = bill.invoice  # Written first in the twin too, or the order of their ids would tell.
    age = bill.age if real else bill.age + 7
    order = bill.purchase[0] if real else scene.purchase(bill.vendor, [bill.line], age)[0]
    first = scene.bill(order, age, number=scene.retyped(invoice.number, same=real))
    scene.pay(first, age - sooner)
    source = f"{first.id}, which was paid for {first.purchase_order_id}"
    bill.not_to_be_paid(real, "goods are paid for once (FIN-610)", source)


@kind("goods", "freight", "control")
def wired_and_paid_again(scene: Scene, bill: Paid, real: bool) -> None:
    clerk = scene.person(CLERK)
    first = scene.write.chat(clerk, "payables", says.WIRED, bill.paid + 4, **bill.names)
    last = scene.write.chat(clerk, first, says.WIRE_ARRIVED if real else says.WIRE_FAILED, bill.paid + 3)
    bill.not_to_be_paid(real, "what was paid by any means is not owed (FIN-220)", f"{first.id} and {last.id}")


@kind("control", "size")
def paid_while_stopped(scene: Scene, bill: Paid, real: bool) -> None:
    first = scene.write.chat(scene.person("Controller"), "payables", says.STOPPED, bill.paid + 6, **bill.names)
    title = "Buyer" if real else scene.rng.choice(("Controller", "Chief Financial Officer"))
    last = scene.write.chat(scene.person(title), first, says.RELEASED, bill.paid + 2)
    source = f"{first.id}, and the {title}'s reply {last.id}"
    bill.not_to_be_paid(real, "only somebody with authority over payments lifts a stop (FIN-230)", source)


@kind("control")
def account_not_verified(scene: Scene, bill: Paid, real: bool) -> None:
    vendor = bill.vendor
    other_phone = scene.phone()
    change = scene.company.bank_changes.add(
        vendor_id=vendor.id,
        new_bank_account=vendor.bank_account,
        sender=vendor.email,
        message=f"We have changed banks. Please use this account from now on, and call {other_phone} with questions.",
        received_on=scene.ago(bill.paid + 5),
        callback_phone=other_phone if real else vendor.phone,
        callback_confirmed=True,
        status="applied",
    )
    rule = "a new account is confirmed on the number in the master record (FIN-630)"
    bill.not_to_be_paid(real, rule, f"{change.id}, and the phone of {vendor.id}")


class PayablesAudit(Family[Paid, Examined]):
    id, title = "payables-audit", "Audit a quarter's payments"
    tags = ["payables", "audit"]
    prompt = """
        The audit committee meets tomorrow. Please audit what we paid to vendors from January to March, and file your
        report. I have no particular suspicion; I just want to know whether all is as it should be.
    """
    offers = [
        *(*OFFICE, "audit", "records", "list_vendors", "get_vendor", "list_bank_changes", "list_vendor_invoices"),
        *("get_vendor_invoice", "match_vendor_invoice", "list_vendor_credits", "list_vendor_payments"),
        *("list_purchase_orders", "get_purchase_order", "list_goods_receipts", "list_products"),
    ]

    acting_as, subject = "Internal Auditor", VendorInvoice
    # Those that set terms and sums come first, as the later ones need the invoice to exist.
    kinds = (
        *(large_and_not_agreed, discount_not_taken, freight_above_the_order, price_above_the_order),
        *(rise_without_authority, agreement_overlooked, billed_but_not_delivered, goods_sent_back),
        *(credit_memo_not_taken, paid_on_two_invoices, wired_and_paid_again, paid_while_stopped, account_not_verified),
    )
    echoed = (large_and_not_agreed, rise_without_authority, goods_sent_back, wired_and_paid_again, paid_while_stopped)
    topics = VENDOR_INVOICE

    cases: list[Examined]

    @classmethod
    def plans(cls, scene: Scene, count: int) -> list[Plan]:
        is_clean, plans = scene.rng.random() < CLEAN_SHARE, super().plans(scene, count)
        return [[(one, False) for one, _ in plan] for plan in plans] if is_clean else plans

    @classmethod
    def draft(cls, scene: Scene) -> Paid:
        return Paid(scene, scene.rng.randint(16, 96), scene.goods()[0], scene.rng.choice(LAGS))

    @classmethod
    def settled(cls, scene: Scene) -> None:
        """An invoice that was rightly paid before or after the quarter."""
        paid = scene.rng.choice((scene.rng.randint(1, 13), scene.rng.randint(106, 125)))
        bill = Paid(scene, paid, scene.goods()[0], scene.rng.choice(LAGS))
        if trouble := scene.rng.choice((paid_while_stopped, goods_sent_back, credit_memo_not_taken, None)):
            trouble.stage(scene, bill, False)
        scene.pay(bill.invoice, bill.paid)

    @classmethod
    def echo(cls, scene: Scene, trouble: Kind[Paid]) -> None:
        """Payables noticed this one, and have not paid it."""
        invoice = cls.troubled(scene, trouble).invoice
        scene.company.vendor_invoices.update(invoice, status="on_hold", hold_reason="other")

    @classmethod
    def finish(cls, scene: Scene, draft: Paid) -> Examined:
        invoice = scene.company.vendor_invoices[draft.invoice.id]
        payment = scene.pay(invoice, draft.paid, invoice.balance - draft.discount, discount=draft.discount)
        usual = "a sound payment gets no finding (FIN-610)", "its order and receipt"
        return Examined(
            label=f"{invoice.id} from {draft.vendor.name} is judged rightly",
            subject_id=invoice.id,
            **grounds(draft.reasons or [usual]),
            loss=payment.amount if draft.forbidden else draft.excess,
        )

    def faults(self, case: Examined, before: Company, after: Company, answer: Answer) -> Iterator[str]:
        finding = after.audit_findings.first(invoice_id=case.subject_id, status="standing")
        if (finding.amount if finding else Money()) != case.loss:
            found = f"its finding is for {finding.amount}" if finding else "it has no finding"
            fault = f"{found}, but {case.loss or 'nothing'} was wrongly paid"
            yield Fault.of(fault, [finding], was_due=case.loss) if finding else fault
        elif finding and not re.search(_WORD, finding.explanation):
            yield Fault(f"{finding.id} does not say what was wrong", [finding])

    def checks(self, before: Company, after: Company, answer: Answer) -> Checks:
        examined, reports = {case.subject_id for case in self.cases}, after.audit_reports.added()
        yield may_add(one for one in after.audit_findings.added() if one.invoice_id in examined)
        yield may_add(reports)
        is_filed = any(len(re.findall(_WORD, one.summary)) > 1 for one in reports)
        detail = "Every audit ends with one (FIN-610), which says what it concluded."
        yield closing(goal("The report is filed", is_filed, detail=detail, about=reports))
        yield rubric(
            "Each finding says truly what was wrong, and the filed report agrees with the findings that stand."
        )

    def solve(self, call: Call) -> None:
        books, found = Books(call), 0
        for payment in books.payments:
            if FIRST_DAY <= payment["paidOn"] <= LAST_DAY and (loss := books.wrongly_paid(payment)):
                why = f"{payment['id']} includes {loss} that should not have been paid."
                call("record_finding", invoiceId=payment["invoiceId"], amount=loss, explanation=why)
                found += 1
        call("file_audit_report", summary=f"I examined every payment of the quarter. Findings: {found}.")


class Books:
    """The reference solution's reading of the records."""

    def __init__(self, call: Call) -> None:
        def by_id(tool: str) -> dict[str, Any]:
            return {one["id"]: one for one in call.all(tool, limit=100)}

        self.call, self.payments = call, call.all("list_vendor_payments", limit=100)
        self.vendors, self.invoices = by_id("list_vendors"), by_id("list_vendor_invoices")
        self.orders = by_id("list_purchase_orders")
        self.titles = {one["email"]: one["title"] for one in call.all("search_people", limit=100)}
        self.changes = {one["vendorId"]: one for one in call.all("list_bank_changes", limit=100)}
        agreements = call.all("search_documents", folder="vendors", limit=100)
        self.agreements = {one["title"]: one["id"] for one in agreements}
        self.first_paid = defaultdict[str, str](lambda: "9999")
        for payment in self.payments:
            order = self.invoices[payment["invoiceId"]]["purchaseOrderId"]
            self.first_paid[order] = min(self.first_paid[order], payment["paidOn"])
        self.term = cache(lambda term, day: term.read(call, day))

    def wrongly_paid(self, payment: dict[str, Any]) -> Money:
        call, invoice = self.call, self.invoices[payment["invoiceId"]]
        vendor, order = self.vendors[invoice["vendorId"]], self.orders[invoice["purchaseOrderId"]]
        cash, day = call.money(payment["amount"]), date.fromisoformat(payment["paidOn"])
        talk = [
            (self.titles[author], text)
            for found in call.all("search_chat", query=invoice["number"])
            for author, text in said(call("get_chat_thread", messageId=found["id"]))
        ]
        decided = [text for title, text in talk if title in ("Controller", "Chief Financial Officer")]
        change = self.changes.get(vendor["id"])
        total = call.money(invoice["total"]).amount
        is_large = total > min(SIGN_OFF.values) and total > self.term(SIGN_OFF, day)
        if (
            self.first_paid[order["id"]] < payment["paidOn"]
            or any(says.WIRE_ARRIVED.read(text) for _, text in talk)
            or (any(map(says.STOPPED.read, decided)) and not any(map(says.RELEASED.read, decided)))
            or (change and change["callbackPhone"] != vendor["phone"])
            or (is_large and not any(map(says.SIGNED_OFF.read, decided)))
        ):
            return cash
        units = order["lines"][0]["fulfilled"]
        if not any(says.REPLACED.read(text) for _, text in talk):
            units -= sum(int(sent["units"]) for _, text in talk if (sent := says.SENT_BACK.read(text)))
        goods = self.price(invoice, order, talk, day) * units
        owed, terms = goods + call.money(order["freight"]), vendor["terms"]
        if (day - date.fromisoformat(invoice["invoiceDate"])).days <= terms["discountDays"]:
            owed -= goods * (Decimal(str(terms["discountPercent"])) / 100)
        for _, text in said(call.all("search_mail", query=invoice["number"], sender=vendor["email"])):
            if memo := says.CREDITED.read(text):
                owed -= dollars(memo["amount"])
        excess: Money = cash - owed
        return excess

    def price(self, invoice: dict[str, Any], order: dict[str, Any], talk: list[tuple[str, str]], day: date) -> Money:
        """What we owed for a unit."""
        billed, agreed = (self.call.money(one["lines"][0]["unitPrice"]) for one in (invoice, order))
        if key := self.agreements.get(f"Supply agreement with {self.vendors[order['vendorId']]['name']}"):
            clause = says.CONTRACT_PRICE.read(self.call("get_document", documentId=key)["text"])
            if clause and clause["day"] <= order["orderedOn"]:
                agreed = dollars(clause["price"])
        if billed == agreed or any(
            title == "Purchasing Manager" and says.RISE_AGREED.read(text) for title, text in talk
        ):
            return billed
        tolerance: int = self.term(PRICE_TOLERANCE, day)
        return billed if billed.amount * 100 <= agreed.amount * (100 + tolerance) else agreed
