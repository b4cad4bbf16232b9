from typing import Self

from silo_mcp import Answer, Call, Checks, Dice, Task, expect_each, may_add, may_change
from worlds.desk.model import Desk, Note, User


class HandOver(Task[Desk]):
    id, title, difficulty = "TASK-001", "Hand over a leaver's open deals", "easy"
    prompt = "{leaver.name} has left. Move their open deals to {heir.name}; closed ones stay."

    leaver: User
    heir: User

    @classmethod
    def arrange(cls, desk: Desk, rng: Dice) -> Self:
        return cls(leaver=rng.pick(desk.users.where(active=False)), heir=rng.pick(desk.users.where(active=True)))

    def verify(self, before: Desk, after: Desk, answer: Answer) -> Checks:
        deals = before.deals.where(owner_id=self.leaver.id, status="open")
        yield expect_each("Every open deal moved", after.deals, deals, owner_id=self.heir.id)
        yield may_change(deals, "owner_id")
        for deal in deals:
            yield may_add(Note, deal_id=deal.id, at_most=None)

    def solve(self, call: Call) -> None:
        leaver = call.one("list_users", query=self.leaver.name)
        heir = call.one("list_users", query=self.heir.name)
        for deal in call.all("list_deals", ownerId=leaver["id"], status="open"):
            call("reassign_deal", dealId=deal["id"], newOwnerId=heir["id"])
