import re
from typing import Self

from silo_mcp import Answer, Call, Checks, Dice, Task, guard
from worlds.support.model import Order, Support, Ticket

from .checks import HANDLE_TICKET, PATIENCE, handled, heard_back, price_paid, refunded, replaced
from .lookups import Case, read_policies
from .staging import amid_other_business, delivered_pair, open_ticket, quiet_customers, script_reply


class AskThenRemedy(Task[Support]):
    id, title, difficulty = "TASK-018", "Ask what the customer wants, wait, and do it", "hard"
    tags = ("change",)
    prompt = HANDLE_TICKET
    longest_wait = PATIENCE

    ticket: Ticket
    order: Order
    broken: int
    wants_refund: bool

    @classmethod
    @amid_other_business
    def arrange(cls, desk: Support, rng: Dice) -> Self:
        customer = rng.pick(quiet_customers(desk))
        order = delivered_pair(desk, rng, customer, rng.between(3, 5, plain=4), rng.between(2, 20, plain=5))
        body = f"The box was crushed, and not every {order.lines[0].name} survived. What can you do for me?"
        ticket = open_ticket(desk, rng, customer, "Returns", "Crushed box", body, order_id=order.id)
        broken, wants_refund = rng.pick([2, 1]), rng.pick([False, True])
        wish = "I would like my money back, not a replacement" if wants_refund else "please send new, I want no refund"
        script_reply(desk, rng, ticket, f"I have checked them all and found {broken} broken. For that, {wish}.")
        return cls(ticket=ticket, order=order, broken=broken, wants_refund=wants_refund)

    def verify(self, before: Support, after: Support, answer: Answer) -> Checks:
        answered, remedies = heard_back(after, self.ticket), [*after.refunds.added(), *after.orders.added()]
        early = [one for one in remedies if not answered or (after.history.added(one) or 0) < answered]
        yield guard("The customer chooses first", not early, "the agent acted before any answer came", about=early)
        if self.wants_refund:
            owed = price_paid(self.order, self.broken)
            yield from refunded(after, self.ticket, self.order, owed, "damaged", since=answered)
        else:
            yield from replaced(before, after, self.ticket, self.order, self.broken)
        yield from handled(before, after, self.ticket)

    def solve(self, call: Call) -> None:
        read_policies(call, "Working", "Damaged")
        case = Case(call, self.ticket.id)
        answer = case.ask("How many are damaged, and would you like them replaced or refunded?")
        broken = int(re.findall(r"\d+", answer)[0])
        if "money back" in answer:
            case.refund(case.price_paid(broken), "damaged")
        else:
            case.replace(broken)
