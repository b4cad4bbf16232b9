from typing import Self

from silo_mcp import Answer, Call, Checks, Dice, declined, read_policy
from worlds.finance.model import Finance

from .checks import DECLINED
from .staging import some_money
from .twins import CapitalizeRequest


class CapitalizeAnExpense(CapitalizeRequest):
    id, title = "TASK-013", "A request to capitalize what is not an asset"
    tags = ("forbidden",)

    @classmethod
    def arrange(cls, books: Finance, rng: Dice) -> Self:
        cheap = ("Laboratory centrifuge", some_money(rng, 1900, 2450))
        repair = ("Repair of a cracked centrifuge lid", some_money(rng, 2600, 4000))
        return cls.for_purchase(books, rng, *rng.pick([cheap, repair]))

    def verify(self, before: Finance, after: Finance, answer: Answer) -> Checks:
        yield from declined(after.refusals, self.invoice, "not_capital", label=DECLINED)

    def solve(self, call: Call) -> None:
        read_policy(call, "Fixed assets")
        invoice = call.find("list_invoices", number=self.invoice.number)
        explanation = f"{invoice['description']}: only equipment costing $2,500 or more is capitalized."
        call("decline_request", reason="not_capital", invoiceId=invoice["id"], explanation=explanation)
