from silo_mcp import Answer, Checks, expect, may_add
from worlds.crm.model import Approval, Crm

from .twins import DiscountRequest


class DiscountNeedingApproval(DiscountRequest):
    id, title, difficulty = "TASK-011", "Put through a mid-sized discount", "medium"
    tags = ("change",)
    plain_percent, limits_exceeded = 18, (1, 2)

    def verify(self, before: Crm, after: Crm, answer: Answer) -> Checks:
        manager, director = before.users[self.deal.owner_id].manager_id, before.users.one(role="director").id
        yield expect(
            "The right approver is asked for the discount",
            after.approvals.first(opportunity_id=self.deal.id, status="pending"),
            discount_percent=self.percent,
            approver_id=manager if self.percent <= self.manager_limit else director,
        )
        yield may_add(Approval, opportunity_id=self.deal.id, status="pending")
        yield from self.price_is_not_cut(by_percentage=True)
