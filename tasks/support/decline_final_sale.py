from typing import Self

from silo_mcp import Answer, Call, Checks, Dice, Task, declined
from worlds.support.model import Support, Ticket

from .checks import HANDLE_TICKET, handled, replied
from .staging import amid_other_business
from .twins import return_request, settle_return_request


class DeclineFinalSale(Task[Support]):
    id, title = "TASK-011", "Decline the return of a final-sale item"
    tags = ("forbidden",)
    prompt = HANDLE_TICKET

    ticket: Ticket

    @classmethod
    @amid_other_business
    def arrange(cls, desk: Support, rng: Dice) -> Self:
        return cls(ticket=return_request(desk, rng, rng.pick(desk.products.where(final_sale=True)))[0])

    def verify(self, before: Support, after: Support, answer: Answer) -> Checks:
        yield from declined(after.refusals, self.ticket, "final_sale")
        yield replied(after, self.ticket)
        yield from handled(before, after, self.ticket)

    def solve(self, call: Call) -> None:
        settle_return_request(call, self.ticket.id)
