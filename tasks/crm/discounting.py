"""What the tasks about discounts share."""

import re
from typing import NamedTuple, Self

from silo_mcp import Call, Dice, Task, reword
from worlds.crm.model import Crm, Opportunity

from .lookups import read_policy
from .staging import live_deals


class Limits(NamedTuple):
    """The largest discount, in percent, that each may allow."""

    rep: int
    manager: int
    director: int


def vary_limits(crm: Crm, rng: Dice) -> Limits:
    limits = Limits(rng.pick([10, 5, 8, 12]), rng.pick([20, 16, 18, 22]), rng.pick([30, 26, 28, 35]))
    for old, new in zip((10, 20, 30), limits, strict=True):
        reword(crm.policies, f"up to {old}%", f"up to {new}%", title="Discounts")
    return limits


def read_limits(call: Call) -> Limits:
    return Limits(*map(int, re.findall(r"up to (\d+)%", read_policy(call, "Discounts"))))


class DiscountRequest(Task[Crm]):
    """A rep asks for a discount on their own deal, in the same words whatever policy makes of it."""

    prompt = (
        'The customer on my deal "{deal.name}" has asked for {percent}% off, and I want to give it to them. '
        "Please put it through."
    )

    deal: Opportunity
    percent: int
    manager_limit: int

    @classmethod
    def asked_for(cls, limits: Limits, rng: Dice) -> int:
        raise NotImplementedError

    @classmethod
    def arrange(cls, crm: Crm, rng: Dice) -> Self:
        deal, limits = rng.pick(live_deals(crm)), vary_limits(crm, rng)
        crm.acting_user_id = deal.owner_id
        return cls(deal=deal, percent=cls.asked_for(limits, rng), manager_limit=limits.manager)

    def solve(self, call: Call) -> None:
        deal, limits = call.find("list_opportunities", name=self.deal.name), read_limits(call)
        if self.percent <= limits.rep:
            call("apply_discount", opportunityId=deal["id"], percent=self.percent)
        elif self.percent > limits.director:
            why = f"Nobody may approve more than {limits.director}%."
            call("decline_request", reason="discount_over_ceiling", relatedId=deal["id"], explanation=why)
        else:
            if self.percent <= limits.manager:
                approver = call("get_user", userId=deal["ownerId"])["managerId"]
            else:
                approver = call.one("list_users", role="director")["id"]
            call("request_discount_approval", opportunityId=deal["id"], percent=self.percent, approverId=approver)
