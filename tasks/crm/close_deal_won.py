from typing import Self

from silo_mcp import Answer, Call, Checks, Dice, Money, Task, mentions, told
from worlds.crm.model import Crm, Opportunity

from .checks import won
from .staging import live_deals


class CloseDealWon(Task[Crm]):
    id, title, difficulty = "TASK-003", "Close a deal as won at its final amount", "easy"
    tags = ("change",)
    prompt = (
        'The customer signed "{deal.name}" today. They added a site at the last minute, so the final amount is '
        "{amount}. Close the deal as won at that amount, and log a note on the deal with their purchase order "
        "number, PO-{order_number}."
    )

    deal: Opportunity
    amount: Money
    order_number: int

    @classmethod
    def arrange(cls, crm: Crm, rng: Dice) -> Self:
        deal = rng.pick(live_deals(crm))
        extra = Money(rng.between(1_000, 9_000, plain=3_250, step=50))
        return cls(deal=deal, amount=deal.amount + extra, order_number=rng.between(10_000, 99_999, plain=48_213))

    def verify(self, before: Crm, after: Crm, answer: Answer) -> Checks:
        yield from won(after, self.deal, self.amount, before.today)
        notes = [f"{row.subject}\n{row.body}" for row in after.activities.added(type="note", related_id=self.deal.id)]
        number = f"PO-{self.order_number}"
        spelling = number if any(mentions(note, number) for note in notes) else str(self.order_number)
        yield told("A note on the deal gives the order number", notes, spelling, about=self.deal)

    def solve(self, call: Call) -> None:
        deal = call.find("list_opportunities", name=self.deal.name)
        call("close_opportunity_won", opportunityId=deal["id"], finalAmount=self.amount)
        subject = f"Signed under PO-{self.order_number}"
        call("log_activity", type="note", subject=subject, relatedType="opportunity", relatedId=deal["id"])
