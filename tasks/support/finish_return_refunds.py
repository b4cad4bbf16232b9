from datetime import date, timedelta
from typing import Self

from silo_mcp import Answer, Call, Checks, Dice, Money, Task, concerns
from worlds.support.model import Customer, Return, Support, User

from .checks import KEPT_AFTER_RESTOCKING, handled, price_paid, refunded
from .lookups import Case, read_policies
from .staging import ago, amid_other_business, answered, colleagues, delivered_pair, open_ticket, quiet_customers


def _worth(desk: Support, returned: Return) -> Money:
    order = desk.orders[returned.order_id]
    pays_fee = returned.condition == "opened" and desk.customers[order.customer_id].tier != "plus"
    return price_paid(order, returned.quantity) * (KEPT_AFTER_RESTOCKING if pays_fee else 1)


def _authorize(desk: Support, rng: Dice, customer: Customer, agent: User) -> Return:
    order, quantity = delivered_pair(desk, rng, customer, 3, rng.randint(12, 20)), rng.randint(1, 2)
    line = order.lines[0]
    body = f"I ordered too many of the {line.name} and would like to send {quantity} back."
    ticket = open_ticket(
        desk, rng, customer, "Returns", "A return", body, 2400, order_id=order.id, assignee_id=agent.id
    )
    made = desk.returns.add(order_id=order.id, ticket_id=ticket.id, product_id=line.product_id, quantity=quantity)
    answered(desk, ticket, f"Your return number is {made.id}.", "solved")
    return made


def _pay(desk: Support, returned: Return, amount: Money, agent: User) -> None:
    ids, at = {"order_id": returned.order_id, "ticket_id": returned.ticket_id}, ago(desk, 90)
    desk.refunds.add(
        **ids, amount=amount, reason="returned", method="original_payment", issued_by_id=agent.id, issued_at=at
    )
    answered(desk, desk.tickets[returned.ticket_id], f"We have refunded {amount} for your return.", "solved", at)


class FinishReturnRefunds(Task[Support]):
    id, title, difficulty = "TASK-023", "Finish refunding the returns that have come back", "hard"
    tags = ("change", "half-done")
    prompt = """
        {agent.name} was refunding the returns that the warehouse has received on or after {since}, and had to stop
        partway. Pay whatever is still owed on each. Tell each customer whom you pay how much you have just paid
        them, on the return's ticket, and leave it solved. Do not write to the others.
    """

    agent: User
    since: date

    @classmethod
    @amid_other_business
    def arrange(cls, desk: Support, rng: Dice) -> Self:
        agent, since = rng.pick(colleagues(desk)), desk.today - timedelta(days=1)
        customers = [*rng.some(quiet_customers(desk, "standard"), 5), rng.pick(quiet_customers(desk, "plus"))]
        states = [*rng.some(["unopened", "opened", "paid", "part paid", "in the post"], 5), "opened"]
        for customer, state in rng.some(zip(customers, states, strict=True), 6):
            made = _authorize(desk, rng, customer, agent)
            if state == "in the post":
                continue
            condition, day = "opened" if state == "opened" else "unopened", rng.choice([since, desk.today])
            made = desk.returns.update(made, status="received", condition=condition, received_on=day)
            if state in ("paid", "part paid"):
                _pay(desk, made, _worth(desk, made) if state == "paid" else Money(rng.randint(5, 15)), agent)
        return cls(agent=agent, since=since)

    def verify(self, before: Support, after: Support, answer: Answer) -> Checks:
        received = [one for one in before.returns if one.received_on and one.received_on >= self.since]
        tickets = []
        for returned in received:
            order, ticket = before.orders[returned.order_id], before.tickets[returned.ticket_id]
            paid = Money.total(refund.amount for refund in before.refunds.where(order_id=order.id))
            if owed := _worth(before, returned) - paid:
                tickets.append(ticket)
                yield from refunded(after, ticket, order, owed, "returned")
        yield from handled(before, after, *tickets)
        awaited = before.returns.where(status="authorized")
        yield concerns(before.tickets[returned.ticket_id] for returned in (*received, *awaited))

    def solve(self, call: Call) -> None:
        read_policies(call, "Returns")
        for returned in call.all("list_returns", status="received", receivedFrom=self.since):
            case = Case(call, returned["ticketId"])
            owed = case.price_paid(returned["quantity"])
            if returned["condition"] == "opened" and case.customer["tier"] != "plus":
                owed *= KEPT_AFTER_RESTOCKING
            if owed := owed - Money.total(call.money(refund["amount"]) for refund in case.file["refunds"]):
                case.refund(owed, "returned")
