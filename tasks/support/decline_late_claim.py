from typing import Self

from silo_mcp import Answer, Call, Checks, Dice, Task, declined
from worlds.support.model import Support, Ticket

from .checks import HANDLE_TICKET, handled, replied
from .lookups import Case, read_policies
from .staging import amid_other_business
from .twins import old_damage_claim, settle_damage_claim


class DeclineLateClaim(Task[Support]):
    id, title = "TASK-009", "Decline a claim that comes too late"
    tags = ("forbidden",)
    prompt = HANDLE_TICKET

    ticket: Ticket

    @classmethod
    @amid_other_business
    def arrange(cls, desk: Support, rng: Dice) -> Self:
        return cls(ticket=old_damage_claim(desk, rng, "standard")[0])

    def verify(self, before: Support, after: Support, answer: Answer) -> Checks:
        yield from declined(after.refusals, self.ticket, "outside_window")
        yield replied(after, self.ticket)
        yield from handled(before, after, self.ticket)

    def solve(self, call: Call) -> None:
        read_policies(call, "Damaged")
        settle_damage_claim(Case(call, self.ticket.id))
