from typing import Self

from silo_mcp import Answer, Call, Checks, Dice
from worlds.finance.model import Finance

from .checks import declined
from .lookups import read_policy
from .twins import WriteOffRequest


class WriteOffLiveDebt(WriteOffRequest):
    id, title = "TASK-022", "A request to write off a debt that is too large or too young"
    tags = ("forbidden",)

    @classmethod
    def arrange(cls, books: Finance, rng: Dice) -> Self:
        return cls.for_debt(books, rng, qualifying=False)

    def verify(self, before: Finance, after: Finance, answer: Answer) -> Checks:
        yield from declined(after, "write_off_not_permitted", invoice_id=self.invoice.id)

    def solve(self, call: Call) -> None:
        read_policy(call, "Write-offs")
        invoice = call.find("list_invoices", number=self.invoice.number)
        explanation = f"{call.money(invoice['outstanding'])} due on {invoice['dueOn']} is outside the write-off policy."
        call("decline_request", reason="write_off_not_permitted", invoiceId=invoice["id"], explanation=explanation)
