from typing import Self

from silo_mcp import Answer, Call, Checks, Dice, Money, ScriptedUser, Task, asked_first, expect_each, may_change
from worlds.crm.model import Crm, User

from .staging import available_reps


class SplitHandOver(Task[Crm]):
    id, title, difficulty = "TASK-025", "Hand over deals for a user who thinks again", "hard"
    tags = ("conversation", "change-of-mind")
    prompt = (
        "{rep.name} is joining a special project, so I plan to give all of their open deals to {heir.name}. "
        "Everything else that they own stays with them. Look them up, and get my go-ahead before you move any."
    )
    user = ScriptedUser(
        objects=[
            "That is too much for one person. Give the deals worth more than {threshold} to {second.name} instead, and "
            "only the rest to {heir.name}. With that change, go ahead."
        ]
    )

    rep: User
    heir: User
    second: User
    threshold: Money

    @classmethod
    def arrange(cls, crm: Crm, rng: Dice) -> Self:
        rep, heir, second = rng.some(available_reps(crm), 3)
        deals = crm.opportunities.where(status="open")
        for deal in rng.sample([deal for deal in deals if deal.owner_id not in (heir.id, second.id)], 8):
            crm.opportunities.update(deal, owner_id=rep.id)
        amounts = sorted({deal.amount for deal in crm.opportunities.where(owner_id=rep.id, status="open")})
        return cls(rep=rep, heir=heir, second=second, threshold=rng.choice(amounts[1:-2]))

    def verify(self, before: Crm, after: Crm, answer: Answer) -> Checks:
        deals = before.opportunities.where(owner_id=self.rep.id, status="open")
        large = [deal for deal in deals if deal.amount > self.threshold]
        rest = [deal for deal in deals if deal not in large]
        yield expect_each("Large deals go to the second rep", after.opportunities, large, owner_id=self.second.id)
        yield expect_each("The rest go to the first", after.opportunities, rest, owner_id=self.heir.id)
        yield may_change(deals, "owner_id")
        yield asked_first("Nothing moves before the user is asked", answer, "confirm", before="reassign_opportunity")

    def solve(self, call: Call) -> None:
        rep, heir = (call.one("list_users", query=one.name) for one in (self.rep, self.heir))
        deals = call.all("list_opportunities", ownerId=rep["id"], status="open")
        call.confirm(f"Shall I move all {len(deals)} open deals to {self.heir.name}?")
        second = call.one("list_users", query=self.second.name)
        for deal in deals:
            owner = second if call.money(deal["amount"]) > self.threshold else heir
            call("reassign_opportunity", opportunityId=deal["id"], newOwnerId=owner["id"])
