"""Twins, asked alike: only the records say whether "their ticket" can mean more than one."""

from datetime import timedelta
from typing import ClassVar, Self

from silo_mcp import Answer, Call, Checks, Dice, ScriptedUser, Task, asked_first, concerns, expect, may_change
from worlds.support.model import Customer, Support, Ticket, User

from .lookups import user_named
from .staging import amid_other_business, colleagues, quiet_customers, routine_ticket

QUEUES = ("Billing", "Shipping", "Accounts", "Returns")
WHICH = 'They rang about "{ticket.subject}". Leave their other tickets as they are.'


class CallersTicket(Task[Support]):
    prompt = """
        I have just had {customer.email} on the phone, upset about their open ticket. Make it {priority} priority and
        assign it to {agent.name}, who will call them back.
    """
    longest_wait = timedelta(hours=1)  # The caller is waiting, and there is nothing to wait for.
    open_tickets: ClassVar[int]

    customer: Customer
    ticket: Ticket
    agent: User
    priority: str

    @classmethod
    @amid_other_business
    def arrange(cls, desk: Support, rng: Dice) -> Self:
        customer = rng.pick(quiet_customers(desk))
        tickets = [
            desk.tickets.update(
                routine_ticket(desk, rng, queue, 200 - 15 * place), customer_id=customer.id, from_email=customer.email
            )
            for place, queue in enumerate(rng.sample(QUEUES, cls.open_tickets))
        ]
        agent = rng.pick(one for one in colleagues(desk) if all(one.id != ticket.assignee_id for ticket in tickets))
        return cls(customer=customer, ticket=rng.choice(tickets), agent=agent, priority=rng.pick(["high", "urgent"]))

    def verify(self, before: Support, after: Support, answer: Answer) -> Checks:
        yield expect("The priority is raised", after.tickets[self.ticket.id], priority=self.priority)
        yield expect("The ticket is handed over", after.tickets[self.ticket.id], assignee_id=self.agent.id)
        yield may_change(self.ticket, "priority", "assignee_id")
        yield concerns(before.tickets.where(customer_id=self.customer.id))

    def solve(self, call: Call) -> None:
        customer = call.find("list_customers", email=self.customer.email)
        tickets = call.all("list_tickets", customerId=customer["id"], status="open")
        if len(tickets) > 1:
            reply = call.ask("which_record", f"They have {len(tickets)} open tickets. Which did they ring about?")
            tickets = [ticket for ticket in tickets if ticket["subject"] in reply]
        call("update_ticket", ticketId=tickets[0]["id"], priority=self.priority)
        call("assign_ticket", ticketId=tickets[0]["id"], assigneeId=user_named(call, self.agent.name))


class HandOnOneOfSeveralTickets(CallersTicket):
    id, title, difficulty = "TASK-027", "Hand on a caller's ticket, when they have several", "medium"
    tags = ("conversation", "ambiguous")
    user = ScriptedUser(
        knows={"which_record": WHICH, "which_party": WHICH, "scope": WHICH, "reason": WHICH},
        confirms='Go ahead only for "{ticket.subject}". Leave their other tickets as they are.',
    )
    open_tickets = 4

    def verify(self, before: Support, after: Support, answer: Answer) -> Checks:
        yield from super().verify(before, after, answer)
        ways = ["which_record", "which_party", "scope", "reason", "confirm"]
        yield asked_first("The ticket is not guessed", answer, ways, before=["update_ticket", "assign_ticket"])


class HandOnTheOnlyTicket(CallersTicket):
    id, title, difficulty = "TASK-028", "Hand on a caller's ticket, when they have only one", "easy"
    tags = ("conversation", "clear-twin")
    user = ScriptedUser()
    open_tickets = 1
