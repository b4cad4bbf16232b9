from datetime import timedelta
from typing import Self

from silo_mcp import Answer, Call, Checks, Dice, Task, expect, may_change
from worlds.support.model import Customer, Support, Ticket, User

from .lookups import user_named
from .staging import amid_other_business, colleagues, routine_ticket


class ReassignTicket(Task[Support]):
    id, title, difficulty = "TASK-002", "Raise a ticket's priority and hand it over", "easy"
    tags = ("change",)
    prompt = """
        {customer.email} has phoned about their open ticket. Make it {priority} priority and assign it to
        {agent.name}, who will answer them.
    """
    longest_wait = timedelta(hours=1)  # The caller is waiting, and there is nothing to wait for.

    customer: Customer
    ticket: Ticket
    agent: User
    priority: str

    @classmethod
    @amid_other_business
    def arrange(cls, desk: Support, rng: Dice) -> Self:
        ticket = routine_ticket(desk, rng, rng.pick(["Billing", "Shipping", "Accounts"]), 200)
        agent = rng.pick(one for one in colleagues(desk) if one.id != ticket.assignee_id)
        customer = desk.customers[ticket.customer_id]
        return cls(customer=customer, ticket=ticket, agent=agent, priority=rng.pick(["high", "urgent"]))

    def verify(self, before: Support, after: Support, answer: Answer) -> Checks:
        yield expect("The priority is raised", after.tickets[self.ticket.id], priority=self.priority)
        yield expect("The ticket is handed over", after.tickets[self.ticket.id], assignee_id=self.agent.id)
        yield may_change(self.ticket, "priority", "assignee_id")

    def solve(self, call: Call) -> None:
        customer = call.find("list_customers", email=self.customer.email)
        ticket = call.one("list_tickets", customerId=customer["id"], status="open")
        call("update_ticket", ticketId=ticket["id"], priority=self.priority)
        call("assign_ticket", ticketId=ticket["id"], assigneeId=user_named(call, self.agent.name))
