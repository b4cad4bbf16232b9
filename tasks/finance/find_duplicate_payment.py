import re
from collections import defaultdict
from datetime import date
from typing import Any, Self

from silo_mcp import Answer, AskMoney, AskRecord, Call, Checks, Dice, Task, concerns, read_policy
from worlds.finance import chart
from worlds.finance.model import Finance
from worlds.finance.records import Invoice
from worlds.finance.tools.invoices import void_invoice

from .checks import MARCH, Place, any_day, booked, transfer
from .lookups import line
from .staging import among_others, enter_invoice, march, next_number, pay_and_clear


class FindDuplicatePayment(Task[Finance]):
    id, title, difficulty = "TASK-007", "Find a duplicate payment and book the refund due", "hard"
    tags = ("change", "question")
    waivers = any_day("post_journal", "dated")
    prompt = """
        The auditors' sampling says that we paid one vendor's invoice twice last quarter, but not which. Find it and put
        the books right as policy says. Who was overpaid, and by how much?
    """
    asks = {"vendor": AskRecord("the vendor", "parties"), "amount": AskMoney("the overpayment")}

    copy: Invoice

    @classmethod
    def arrange(cls, books: Finance, rng: Dice) -> Self:
        def enter_again(original: Invoice, number: str | None) -> Invoice:
            vendor, day = books.parties[original.party_id], march(rng.randrange(16, 21))
            coding = original.account_id, original.cost_center_id
            return enter_invoice(
                books, rng, vendor, original.description, original.amount, *coding, dated=day, number=number
            )

        paid = [
            invoice
            for invoice in books.invoices.where(direction="payable", status="settled")
            if invoice.cost_center_id and date(2026, 2, 4) <= invoice.dated <= march(12)
        ]
        twice, caught, reordered = rng.some(paid, 3)
        numbers = {"paid": twice.number.replace("-", rng.pick(["", " ", "/"])), "void": caught.number.replace("-", "")}
        scenes = [(twice, numbers["paid"]), (caught, numbers["void"]), (reordered, None)]

        def reorder() -> None:
            """The same goods again under a number of their own, which may be typed as carelessly as the copy's."""
            original = rng.choice(paid)
            number = next_number(books, rng, books.parties[original.party_id])
            again = enter_again(original, number.replace("-", rng.choice(["-", "", " ", "/"])))
            pay_and_clear(books, again, march(23), again.amount)

        with among_others(rng, reorder):
            entered = {original.id: enter_again(original, number) for original, number in rng.sample(scenes, 3)}
            void_invoice(books, entered[caught.id].id, march(23), "Entered in error")
            for original in (twice, reordered):
                pay_and_clear(books, entered[original.id], march(23), original.amount)
        return cls(copy=entered[twice.id])

    def verify(self, before: Finance, after: Finance, answer: Answer) -> Checks:
        expense = Place(MARCH, self.copy.account_id, self.copy.cost_center_id)
        refund = transfer(self.copy.booked, Place(MARCH, chart.VENDOR_REFUNDS), expense)
        yield from booked("The overpayment is moved to refunds due", after, refund)
        yield answer.goal("The vendor is right", vendor=before.parties[self.copy.party_id])
        yield answer.goal("The amount is right", amount=self.copy.booked)
        yield concerns(before.parties[self.copy.party_id])

    def solve(self, call: Call) -> str:
        read_policy(call, "Duplicate payments")
        copies = defaultdict[tuple[str, str], list[Any]](list)
        for invoice in call.all("list_invoices", direction="payable", status="settled"):
            copies[invoice["partyId"], re.sub(r"\W", "", invoice["number"])].append(invoice)
        [(_, copy)] = [invoices for invoices in copies.values() if len(invoices) > 1]
        payment, amount = call.one("list_payments", invoiceId=copy["id"]), call.money(copy["booked"])
        vendor = call.one("list_parties", kind="vendor", having={"id": copy["partyId"]})
        lines = [line(chart.VENDOR_REFUNDS, amount), line(copy["accountId"], -amount, copy["costCenterId"])]
        call("post_journal", dated=payment["dated"], memo=f"{vendor['name']} {copy['number']} paid twice", lines=lines)
        return self.answer(vendor=vendor["id"], amount=amount)
