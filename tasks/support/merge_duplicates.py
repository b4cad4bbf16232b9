from collections import defaultdict
from typing import Any, Self, get_args

from silo_mcp import Answer, Call, Checks, Dice, Task, concerns, expect, expect_each, guard, least, may_change
from worlds.support.model import Customer, Priority, Support, Ticket

from .lookups import read_policies
from .staging import amid_other_business, everyday_products, open_ticket, place_order, quiet_customers

TAG = "mail-outage"
RISING = get_args(Priority)


class MergeDuplicates(Task[Support]):
    id, title, difficulty = "TASK-021", "Merge duplicates, but not their look-alikes", "hard"
    tags = ("change",)
    prompt = f"""
        Our mail was down this morning, so some people wrote in more than once. Everything from that time is tagged
        {TAG}. Merge the duplicates among those tickets as policy says. Do not write to anyone yet.
    """

    groups: list[list[Ticket]]

    @classmethod
    @amid_other_business
    def arrange(cls, desk: Support, rng: Dice) -> Self:
        by_name = defaultdict[str, list[Customer]](list)
        for customer in quiet_customers(desk):
            by_name[customer.name].append(customer)
        namesakes = rng.pick(people for people in by_name.values() if len(people) == 2)
        waiting, unlucky = rng.some([people[0] for people in by_name.values() if len(people) == 1], 2)
        first, second = rng.some(everyday_products(desk), 2)
        ages = rng.sample(range(100, 280, 5), 9)

        late = place_order(desk, rng, waiting, {first: 1}, "shipped", 4)
        cracked, other = (place_order(desk, rng, unlucky, {one: 1}, "delivered", 3) for one in (first, second))
        mails = [
            (late, "Shipping", "Where is my order?", f"My {first.name} has not arrived."),
            (late, "Shipping", "Hello? Anyone?", "I am still waiting for this parcel."),
            (late, "Shipping", "Parcel", f"There is no sign of the {first.name}. Please look into it."),
            (late, "Billing", "About my order", "The receipt needs my company's name on it."),
            (cracked, "Returns", "Arrived damaged", f"The {first.name} came damaged."),
            (cracked, "Returns", "Did you get my email?", f"I wrote about my damaged {first.name}."),
            (other, "Returns", "Arrived damaged", f"The {second.name} came damaged."),
        ]
        for person in namesakes:
            order = place_order(desk, rng, person, {second: 1}, "shipped", 3)
            mails.append((order, "Shipping", "Where is my order?", f"My {second.name} has not arrived. {person.name}"))
        for order, queue, subject, body in rng.some(mails, len(mails)):
            fields: dict[str, Any] = {"order_id": order.id, "tags": [TAG], "assignee_id": None}
            open_ticket(desk, rng, desk.customers[order.customer_id], queue, subject, body, ages.pop(), **fields)
        chasers = desk.tickets.where(order_id=late.id, queue_id=desk.queues.one(name="Shipping").id)
        latest = max(chasers, key=lambda ticket: ticket.created_at)
        chasers[chasers.index(latest)] = desk.tickets.update(latest, priority=rng.pick(["high", "urgent"]))
        return cls(groups=[chasers, desk.tickets.where(order_id=cracked.id)])

    def verify(self, before: Support, after: Support, answer: Answer) -> Checks:
        for group in self.groups:
            survivor = least(group, key=lambda ticket: ticket.created_at)
            duplicates = [ticket for ticket in group if ticket != survivor]
            highest = max((ticket.priority for ticket in group), key=RISING.index)
            label = f"The duplicates of {survivor.id} are merged into it"
            yield expect_each(label, after.tickets, duplicates, merged_into_id=survivor.id)
            yield expect(f"{survivor.id} has the highest priority", after.tickets[survivor.id], priority=highest)
            within = {None, *(ticket.id for ticket in group)}
            astray = [ticket for ticket in duplicates if after.tickets[ticket.id].merged_into_id not in within]
            label = f"No duplicate of {survivor.id} is merged into another problem"
            yield guard(label, not astray, "a merge cannot be undone", about=astray)
            yield may_change(duplicates, "status", "merged_into_id")
            yield may_change(survivor, "priority")
        yield concerns(ticket for ticket in before.tickets.where(status="new") if TAG in ticket.tags)

    def solve(self, call: Call) -> None:
        read_policies(call, "Duplicate")
        groups = defaultdict[tuple[str, ...], list[Any]](list)
        for row in call.all("list_tickets", tag=TAG, status="unsolved"):
            ticket = call("get_ticket", ticketId=row["id"])
            groups[ticket["customerId"], ticket["orderId"], ticket["queueId"]].append(ticket)
        for group in groups.values():
            survivor, *duplicates = sorted(group, key=lambda ticket: ticket["createdAt"])
            for duplicate in duplicates:
                call("merge_tickets", duplicateId=duplicate["id"], survivorId=survivor["id"])
            highest = max((ticket["priority"] for ticket in group), key=RISING.index)
            if highest != survivor["priority"]:
                call("update_ticket", ticketId=survivor["id"], priority=highest)
