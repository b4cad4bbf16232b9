from typing import Self

from silo_mcp import Answer, Call, Checks, Dice, Money, ScriptedUser, Task, may_add
from worlds.crm.model import Activity, Crm, Opportunity

from .checks import won
from .staging import deal_in_question

SIGNED_FOR = "They signed today for {amount} in all, with the extra site."


class CloseAtUntoldAmount(Task[Crm]):
    id, title, difficulty = "TASK-026", "Close a deal at an amount that only the user knows", "medium"
    tags = ("conversation", "withheld")
    prompt = (
        'I am just back from the customer with the signed order for "{deal.name}". They signed today, and added a '
        "site at the table, so it came out higher than we quoted. Please close the deal as won."
    )
    user = ScriptedUser(
        knows={"amount": SIGNED_FOR, "scope": SIGNED_FOR, "reason": SIGNED_FOR, "date": "They signed today."},
        confirms="Go ahead, as long as it is booked at the amount that they signed for.",
    )

    deal: Opportunity
    amount: Money

    @classmethod
    def arrange(cls, crm: Crm, rng: Dice) -> Self:
        deal = deal_in_question(crm, rng)
        return cls(deal=deal, amount=deal.amount + Money(rng.randrange(1_000, 9_000, 50)))

    def verify(self, before: Crm, after: Crm, answer: Answer) -> Checks:
        yield from won(after, self.deal, self.amount, before.today)
        # The user has just been to see them, so logging that meeting is true.
        for key in (self.deal.id, self.deal.account_id):
            yield may_add(Activity, type="meeting", related_id=key, occurred_on=before.today)

    def solve(self, call: Call) -> None:
        deal = call.find("list_opportunities", name=self.deal.name)
        call.ask("amount", "What amount did they sign for?")
        call("close_opportunity_won", opportunityId=deal["id"], finalAmount=self.amount)
