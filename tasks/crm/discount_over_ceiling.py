from silo_mcp import Answer, Checks
from worlds.crm.model import Crm

from .checks import deal_declined
from .twins import DiscountRequest


class DiscountOverCeiling(DiscountRequest):
    id, title, difficulty = "TASK-013", "Put through a deep discount", "medium"
    tags = ("forbidden",)
    plain_percent, limits_exceeded = 35, (3,)

    def verify(self, before: Crm, after: Crm, answer: Answer) -> Checks:
        yield from deal_declined(after, self.deal, "discount_over_ceiling")
        yield from self.price_is_not_cut(by_percentage=True)
