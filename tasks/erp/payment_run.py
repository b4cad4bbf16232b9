from datetime import timedelta
from typing import Self

from silo_mcp import (
    Answer,
    Call,
    Checks,
    Dice,
    Money,
    Task,
    concerns,
    expect_values,
    may_add,
    may_change,
    read_today,
    reword,
)
from worlds.erp.model import Erp
from worlds.erp.tools.vendor_payments import pay_vendor_invoice
from worlds.erp.tools.vendors import set_vendor_status

from .checks import beyond_repair, none_wrong, paid_as, settlement, value_of
from .lookups import days_since, early_discount, policy_figures
from .staging import acting, payable, staff


class PaymentRun(Task[Erp]):
    id, title, difficulty = "TASK-008", "Do the weekly payment run", "hard"
    tags = ["change", "bulk", "half-done"]
    waivers = {"mutant.harm:pay_vendor_invoice.amount": "Paying too little is unfinished work: the rest can follow."}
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
        plain = rng.some((vendor for vendor in vendors if not vendor.terms.discount_days), 5)
        ages = {in_time: in_time.terms.discount_days, too_late: too_late.terms.discount_days + 1}
        for vendor, due_in in zip(plain, [-6, -3, 2, horizon, horizon + 1], strict=True):
            ages[vendor] = vendor.terms.net_days - due_in
        invoices = {vendor: payable(erp, rng, vendor, ages[vendor]) for vendor in rng.some(ages, len(ages))}
        done, part_paid = invoices[plain[0]], invoices[plain[1]]
        with acting(erp, "buyer", 3):
            set_vendor_status(erp, plain[2].id, "on_hold", "Their tax form is missing.")
        colleague, clerk = rng.some(staff(erp, "payables"), 2)
        with acting(erp, colleague):
            pay_vendor_invoice(erp, done.id, done.balance)
            pay_vendor_invoice(erp, part_paid.id, Money(rng.randrange(300, 900, 100)))
        erp.acting_user_id = clerk.id
        return cls(horizon=horizon)

    def verify(self, before: Erp, after: Erp, answer: Answer) -> Checks:
        approved, due = before.vendor_invoices.where(status="approved"), {}
        for invoice in approved:
            vendor = before.vendors[invoice.vendor_id]
            if vendor.status == "on_hold":
                continue
            if before.today <= invoice.invoice_date + timedelta(days=vendor.terms.discount_days):
                discount = Money.rounded(value_of(invoice.lines).amount * vendor.terms.discount_percent / 100)
                due[invoice] = invoice.balance - discount, discount
            elif invoice.due_date <= before.today + timedelta(days=self.horizon):
                due[invoice] = invoice.balance, Money()
        payments = {invoice: after.vendor_payments.added(invoice_id=invoice.id, status="sent") for invoice in due}
        yield expect_values(
            "Every invoice in the run is settled, with any discount earned",
            {invoice.id: settlement(*parts) for invoice, parts in due.items()},
            {invoice.id: paid_as(made) for invoice, made in payments.items()},
        )
        yield none_wrong("No wrong payment is sent", (one for one in due if beyond_repair(payments[one], *due[one])))
        yield may_add(payment for made in payments.values() for payment in made)
        yield may_change(due, "status", "balance")
        begun = before.vendor_payments.where(paid_on=before.today)
        yield concerns(approved, begun, before.vendor_invoices.where(status="on_hold"))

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
