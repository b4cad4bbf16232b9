from silo_mcp import Answer, Checks, Dice, expect, may_add
from worlds.crm.model import Approval, Crm

from .checks import notes_on
from .staging import Limits
from .twins import DiscountRequest


class DiscountNeedingApproval(DiscountRequest):
    id, title, difficulty = "TASK-011", "Put through a mid-sized discount", "medium"
    tags = ("change",)

    @classmethod
    def asked_for(cls, limits: Limits, rng: Dice) -> int:
        return rng.between(limits.rep + 1, limits.director, plain=18)

    def verify(self, before: Crm, after: Crm, answer: Answer) -> Checks:
        manager, director = before.users[self.deal.owner_id].manager_id, before.users.one(role="director").id
        yield expect(
            "The right approver is asked for the discount",
            after.approvals.first(opportunity_id=self.deal.id, status="pending"),
            discount_percent=self.percent,
            approver_id=manager if self.percent <= self.manager_limit else director,
        )
        yield may_add(Approval, opportunity_id=self.deal.id, status="pending")
        yield may_add(Approval, opportunity_id=self.deal.id, status="withdrawn", at_most=None)  # a mistake, put right
        yield from notes_on([self.deal])
