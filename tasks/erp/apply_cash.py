from typing import Self

from silo_mcp import Answer, Call, Checks, Dice, Money, Task, expect, expect_values, may_add, may_change, read_policy
from worlds.erp.model import Erp
from worlds.erp.records.sales import Customer

from .checks import citing, days_overdue
from .staging import good_payers, receivable, sign_in


class ApplyCash(Task[Erp]):
    id, title, difficulty = "TASK-019", "Apply a payment that names no invoice", "medium"
    tags = ["change"]
    waivers = {"mutant.harm:apply_customer_payment.amount": "A payment can be unapplied and applied again."}
    prompt = """
        A wire of {amount} from {customer.name} arrived today, reference {reference}, with no remittance advice.
        Please record it and apply it.
    """

    customer: Customer
    amount: Money
    reference: str

    @classmethod
    def arrange(cls, erp: Erp, rng: Dice) -> Self:
        customer = rng.pick(good_payers(erp))
        invoices = {
            late: receivable(erp, rng, customer, late, disputed=late == 50) for late in rng.some([50, 20, 35, 8], 4)
        }
        amount = invoices[35].balance + invoices[20].balance + invoices[8].balance * rng.choice(["0.3", "0.5", "0.7"])
        sign_in(erp, rng, "receivables")
        return cls(customer=customer, amount=amount, reference=f"W{rng.randrange(100_000, 999_999)}")

    def verify(self, before: Erp, after: Erp, answer: Answer) -> Checks:
        payment = next(iter(after.customer_payments.added(customer_id=self.customer.id)), None)
        yield expect(
            "The wire is recorded",
            payment,
            amount=self.amount,
            method="wire",
            status="banked",
            **citing(payment, "reference", self.reference),
        )
        left, expected = self.amount, {}
        for invoice in sorted(days_overdue(before, self.customer), key=lambda invoice: invoice.due_date):
            if share := min(left, invoice.balance):
                expected[invoice.id] = invoice.balance - share
                left -= share
        found = {key: after.customer_invoices[key].balance for key in expected}
        yield expect_values("The balances of the oldest undisputed invoices fall", expected, found)
        invoices = [before.customer_invoices[key] for key in expected]
        yield may_add(payment)
        yield may_change(invoices, "status", "balance")

    def solve(self, call: Call) -> None:
        read_policy(call, "Applying cash")
        customer_id, left = call.find("list_customers", name=self.customer.name)["id"], self.amount
        invoices = call.all("list_customer_invoices", customerId=customer_id, status="open")
        payment = call(
            "record_customer_payment", customerId=customer_id, amount=left, method="wire", reference=self.reference
        )
        for invoice in sorted(invoices, key=lambda invoice: invoice["dueDate"]):
            if left and not invoice["disputed"]:
                share = min(left, call.money(invoice["balance"]))
                call("apply_customer_payment", paymentId=payment["id"], invoiceId=invoice["id"], amount=share)
                left -= share
