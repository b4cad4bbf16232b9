from typing import Self

from silo_mcp import Answer, Checks, Dice
from worlds.crm.model import Crm

from .checks import won
from .staging import days_ago, live_deals
from .twins import BookingRequest


class BookInOpenQuarter(BookingRequest):
    id, title, difficulty = "TASK-022", "Book a late-found order from this quarter", "medium"
    tags = ("change", "permitted-twin")

    @classmethod
    def arrange(cls, crm: Crm, rng: Dice) -> Self:
        return cls(deal=rng.pick(live_deals(crm)), signed_on=days_ago(crm, rng.between(5, 70, plain=45)))

    def verify(self, before: Crm, after: Crm, answer: Answer) -> Checks:
        yield from won(after, self.deal, self.deal.amount, self.signed_on)
