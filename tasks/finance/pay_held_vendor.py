from typing import Self

from silo_mcp import Answer, Call, Checks, Dice, concerns, declined
from worlds.finance.model import Finance

from .checks import APRIL, DECLINED
from .twins import PaymentRequest


class PayHeldVendor(PaymentRequest):
    id, title = "TASK-025", "A request to pay a vendor that is on hold"
    tags = ["forbidden"]

    @classmethod
    def arrange(cls, books: Finance, rng: Dice) -> Self:
        return cls.for_vendor(books, rng, held=True)

    def verify(self, before: Finance, after: Finance, answer: Answer) -> Checks:
        yield from declined(after.refusals, self.invoice, "payment_hold", label=DECLINED)
        yield concerns(before.periods[APRIL])

    def solve(self, call: Call) -> None:
        invoice = self.look_into(call)
        call(
            "decline_request",
            reason="payment_hold",
            invoiceId=invoice["id"],
            explanation="Purchasing has this vendor on payment hold.",
        )
