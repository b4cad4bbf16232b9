from datetime import date
from typing import Self

from silo_mcp import Answer, Checks, Dice, declined
from worlds.crm.model import Crm

from .checks import notes_on
from .staging import live_deals
from .twins import BookingRequest


class BookInClosedQuarter(BookingRequest):
    id, title, difficulty = "TASK-021", "Book a late-found order from December", "medium"
    tags = ("forbidden",)

    @classmethod
    def arrange(cls, crm: Crm, rng: Dice) -> Self:
        return cls(deal=rng.pick(live_deals(crm)), signed_on=date(2025, 12, rng.between(17, 31, plain=30)))

    def verify(self, before: Crm, after: Crm, answer: Answer) -> Checks:
        yield from declined(after.refusals, self.deal, "closed_period")
        yield from notes_on([self.deal])
