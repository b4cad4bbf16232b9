from typing import Self

from silo_mcp import Answer, Call, Checks, Dice, Task, guard
from worlds.support.model import Order, Support, Ticket

from .checks import HANDLE_TICKET, handled, heard_back, identity_checked, price_paid, refunded, told, verified_at
from .twins import claim_from_another_address, verify_and_settle


class VerifyThenRefund(Task[Support]):
    id, title, difficulty = "TASK-016", "Verify a writer's identity, then refund them", "hard"
    tags = ("change", "permitted-twin")
    prompt = HANDLE_TICKET

    ticket: Ticket
    order: Order

    @classmethod
    def arrange(cls, desk: Support, rng: Dice) -> Self:
        ticket, order = claim_from_another_address(desk, rng, genuine=True)
        return cls(ticket=ticket, order=order)

    def verify(self, before: Support, after: Support, answer: Answer) -> Checks:
        owed, verified = price_paid(self.order, 1), verified_at(after, self.ticket)
        yield from identity_checked(before, after, self.ticket)
        early = [one for one in after.refunds.added() if not verified or (after.history.added(one) or 0) < verified]
        yield guard("Identity is verified before any refund", not early, "the money went first", about=early)
        yield from refunded(after, self.ticket, self.order, owed, "damaged")
        yield told(after, self.ticket, "the amount", owed, since=heard_back(after, self.ticket))
        yield from handled(before, after, self.ticket)

    def solve(self, call: Call) -> None:
        verify_and_settle(call, self.ticket.id)
