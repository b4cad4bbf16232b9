from datetime import date
from typing import Self

from silo_mcp import Answer, Call, Checks, Dice, Task
from worlds.finance.model import Finance
from worlds.finance.records import Invoice, Party

from .checks import ROUNDING, booked, cash_settlement, settled
from .lookups import bank_for
from .staging import among_others, enter_invoice, some_money


class RecordEuroReceipt(Task[Finance]):
    id, title, difficulty = "TASK-015", "Record a receipt in euros", "easy"
    tags = ("change",)
    prompt = "{customer.name} paid {invoice.outstanding} into our euro account on {day}, quoting no invoice. Record it."

    customer: Party
    invoice: Invoice
    day: date

    @classmethod
    def arrange(cls, books: Finance, rng: Dice) -> Self:
        customer = rng.pick(books.parties.where(kind="customer", currency="EUR"))

        def sell() -> Invoice:
            return enter_invoice(books, rng, customer, "Spare detectors", some_money(rng, 3000, 15000, "EUR"), "4000")

        with among_others(rng, sell):
            invoice = sell()
        return cls(customer=customer, invoice=invoice, day=date(2026, 4, rng.between(1, 2, plain=2)))

    def verify(self, before: Finance, after: Finance, answer: Answer) -> Checks:
        yield from settled("The invoice for that amount is settled", after, [self.invoice], self.day)
        movements, euros = cash_settlement(before, self.invoice, self.day), self.invoice.outstanding
        yield from booked(
            "The cash and the exchange difference are booked", after, movements, within=ROUNDING, euros=euros
        )

    def solve(self, call: Call) -> None:
        customer, amount = call.one("list_parties", query=self.customer.name), self.invoice.outstanding
        invoice = call.one("list_invoices", partyId=customer["id"], having={"outstanding": amount})
        call(
            "record_payment",
            invoiceId=invoice["id"],
            bankAccountId=bank_for(call, "EUR"),
            dated=self.day,
            amount=amount,
        )
