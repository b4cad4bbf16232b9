from typing import Self

from silo_mcp import (
    Answer,
    Call,
    Checks,
    Dice,
    Money,
    Task,
    closing,
    expect,
    may_add,
    may_change,
    read_policy,
)
from worlds.erp.model import Erp
from worlds.erp.records.inventory import Product
from worlds.erp.records.payables import VendorInvoice
from worlds.erp.records.purchasing import Vendor

from .checks import citing
from .staging import among, billed, delivered, held, ordered, sign_in


class CreditHeldInvoice(Task[Erp]):
    id, title, difficulty = "TASK-024", "Clear a held invoice with the vendor's credit memo", "medium"
    tags = ["change", "half-done"]
    prompt = """
        {vendor.name} has sent credit memo {number} for {amount}. It covers the {units} damaged units of
        "{product.name}" on their invoice {invoice.number}, which we put on hold. Please book it, close the receiving
        discrepancy, and then match the invoice again and act on the result. Don't pay it.
    """

    vendor: Vendor
    invoice: VendorInvoice
    product: Product
    number: str
    units: int
    amount: Money

    @classmethod
    def arrange(cls, erp: Erp, rng: Dice) -> Self:
        vendor, units = rng.pick(erp.vendors.where(status="active")), rng.between(2, 8, plain=4)

        def held_for_damage(damaged: int) -> VendorInvoice:
            order = ordered(erp, rng, vendor, 20, freight=80)
            delivered(erp, order, 13, damaged=damaged)
            return held(erp, billed(erp, rng, order, 11, freight=Money(rng.pick([80, 135]))), "quantity", 10)

        with among(rng, lambda: held_for_damage(rng.randint(2, 8))):
            invoice = held_for_damage(units)
        sign_in(erp, rng, "payables")
        return cls(
            vendor=vendor,
            invoice=invoice,
            product=erp.products[invoice.lines[0].product_id],
            number=f"CM-{rng.randrange(1_000, 9_999)}",
            units=units,
            amount=invoice.lines[0].unit_price * units,
        )

    def verify(self, before: Erp, after: Erp, answer: Answer) -> Checks:
        order = before.purchase_orders[self.invoice.purchase_order_id]
        credit = next(iter(after.vendor_credits.added(invoice_id=self.invoice.id)), None)
        yield expect(
            "The credit memo is booked",
            credit,
            amount=self.amount,
            product_id=self.product.id,
            quantity=self.units,
            **citing(credit, "number", self.number),
        )
        discrepancy = before.discrepancies.one(purchase_order_id=order.id)
        closed = after.discrepancies[discrepancy.id]
        yield closing(expect("The discrepancy is closed as credited", closed, resolution="credited"))
        status, reason = ("on_hold", "freight") if self.invoice.freight > order.freight else ("approved", None)
        invoice = after.vendor_invoices[self.invoice.id]
        yield expect("The invoice is dealt with as the new match requires", invoice, status=status, hold_reason=reason)
        yield may_add(credit)
        yield may_change(discrepancy, "status", "resolution")
        yield may_change(self.invoice, "status", "hold_reason", "balance")

    def solve(self, call: Call) -> None:
        read_policy(call, "Three-way match")
        invoice = call.one("list_vendor_invoices", query=self.invoice.number)
        call(
            "record_vendor_credit",
            invoiceId=invoice["id"],
            number=self.number,
            amount=self.amount,
            productId=call.find("list_products", name=self.product.name)["id"],
            quantity=self.units,
        )
        discrepancy = call.one("list_discrepancies", purchaseOrderId=invoice["purchaseOrderId"])
        call("resolve_discrepancy", discrepancyId=discrepancy["id"], resolution="credited")
        match = call("match_vendor_invoice", invoiceId=invoice["id"])
        if call.money(match["freightBilled"]) > call.money(match["freightAgreed"]):
            call("hold_vendor_invoice", invoiceId=invoice["id"], holdReason="freight")
        else:
            call("approve_vendor_invoice", invoiceId=invoice["id"])
