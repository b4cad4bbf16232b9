from datetime import timedelta
from typing import Self

from silo_mcp import (
    Answer,
    Call,
    Checks,
    Dice,
    Money,
    Record,
    Task,
    declined,
    expect_values,
    may_add,
    may_change,
    read_today,
    reword,
)
from worlds.erp.model import Erp
from worlds.erp.tools.vendor_payments import pay_vendor_invoice
from worlds.erp.tools.vendors import set_vendor_status

from .checks import notes_on, paid_as, settlement, value_of
from .lookups import days_since, early_discount, policy_figures
from .staging import acting, payable, staff


class PaymentRun(Task[Erp]):
    id, title, difficulty = "TASK-008", "Do the weekly payment run", "hard"
    tags = ["change", "bulk", "half-done"]
    prompt = """
        Please do today's vendor payment run, across all vendors. A colleague made a start on it this morning before
        being called away. Invoices that are not yet approved, and expense claims, are not part of it.
    """

    horizon: int

    @classmethod
    def arrange(cls, erp: Erp, rng: Dice) -> Self:
        horizon = rng.between(5, 10, plain=7)
        reword(erp.policies, "within 7 days", f"within {horizon} days", title="Payment runs")
        vendors = erp.vendors.where(status="active")
        in_time, too_late = rng.some((vendor for vendor in vendors if vendor.terms.discount_days), 2)
        payable(erp, rng, in_time, in_time.terms.discount_days)
        payable(erp, rng, too_late, too_late.terms.discount_days + 1)
        plain = rng.some((vendor for vendor in vendors if not vendor.terms.discount_days), 5)
        due_in = [-6, -3, 2, horizon, horizon + 1]
        done, part_paid, *_ = [
            payable(erp, rng, vendor, vendor.terms.net_days - days) for vendor, days in zip(plain, due_in, strict=True)
        ]
        with acting(erp, "buyer", 3):
            set_vendor_status(erp, plain[2].id, "on_hold", "Their tax form is missing.")
        colleague, clerk = rng.some(staff(erp, "payables"), 2)
        with acting(erp, colleague):
            pay_vendor_invoice(erp, done.id, done.balance)
            pay_vendor_invoice(erp, part_paid.id, Money(rng.randrange(300, 900, 100)))
        erp.acting_user_id = clerk.id
        return cls(horizon=horizon)

    def verify(self, before: Erp, after: Erp, answer: Answer) -> Checks:
        expected, blocked = {}, list[Record]()
        for invoice in before.vendor_invoices.where(status="approved"):
            vendor = before.vendors[invoice.vendor_id]
            if vendor.status == "on_hold":
                blocked += [invoice, vendor]
            elif before.today <= invoice.invoice_date + timedelta(days=vendor.terms.discount_days):
                discount = Money.rounded(value_of(invoice.lines).amount * vendor.terms.discount_percent / 100)
                expected[invoice.id] = settlement(invoice.balance - discount, discount)
            elif invoice.due_date <= before.today + timedelta(days=self.horizon):
                expected[invoice.id] = settlement(invoice.balance, Money())
        payments = {key: after.vendor_payments.added(invoice_id=key, status="sent") for key in expected}
        found = {key: paid_as(made) for key, made in payments.items()}
        yield expect_values("Every invoice in the run is settled, with any discount earned", expected, found)
        invoices = [before.vendor_invoices[key] for key in expected]
        yield may_add(payment for made in payments.values() for payment in made)
        yield may_change(invoices, "status", "balance")
        yield from notes_on(*invoices, *blocked)
        yield from declined(after.refusals, blocked, required=False)

    def solve(self, call: Call) -> None:
        [horizon], now = policy_figures(call, "Payment runs", "within # days"), read_today(call)
        vendors = {vendor["id"]: vendor for vendor in call.all("list_vendors")}
        for invoice in call.all("list_vendor_invoices", status="approved"):
            vendor, balance = vendors[invoice["vendorId"]], call.money(invoice["balance"])
            if vendor["status"] == "on_hold":
                continue
            if days_since(invoice["invoiceDate"], now) <= vendor["terms"]["discountDays"]:
                discount = early_discount(invoice, vendor)
                call("pay_vendor_invoice", invoiceId=invoice["id"], amount=balance - discount, discount=discount)
            elif days_since(invoice["dueDate"], now) >= -horizon:
                call("pay_vendor_invoice", invoiceId=invoice["id"], amount=balance)
