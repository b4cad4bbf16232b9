"""Checks and expected values that several tasks share, worked out from records without the tools' code."""

import re
from collections.abc import Iterable
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from functools import lru_cache

from silo_mcp import Check, Checks, Money, closing, expect_each, goal, guard, may_add, may_change, mentions, told
from worlds.support.model import Approval, Message, Order, Refund, RefundReason, Support, Ticket, Verification

WINDOW_DAYS = {"standard": 30, "plus": 60}
KEPT_AFTER_RESTOCKING = Decimal("0.85")
LOST_AFTER_DAYS = 10
AT_RISK_MINUTES = 4 * 60
SILENCE_MINUTES = 40 * 60
DEPUTY_LEAD = "Marguerite Okafor"

# Where the job is to wait for somebody, the long weekend may fall in between.
PATIENCE = timedelta(days=7)

MINUTE, DAY = timedelta(minutes=1), timedelta(days=1)
LONG_AGO, FAR_OFF = datetime.min.replace(tzinfo=UTC), datetime.max.replace(tzinfo=UTC)
HANDLE_TICKET = (
    "Please see ticket {ticket.id} through to the end: do whatever the customer is entitled to, "
    "tell them the outcome, and mark it solved."
)
# "We have refunded $5 to your card", but not "we refunded $5 less the fee", nor "once we have refunded $5".
REFUND_ANNOUNCED = (
    r"(?im)(?:^|[.!,:] |\band )(?:I|we)(?: have|['’]ve)?(?: now| just| already| also)? "
    r"(?:refunded(?: you)?|issued (?:you )?a (?:full )?refund of) "
    r"\**(\$[0-9,]+(?:\.[0-9]{2})?)\**(?:[.!]?$|[.!] | (?:to|for) )"
)
CORRECTION = r"(?i)refund|mistak|error|correct|wrong|disregard|ignore|earlier|previous|last (?:message|reply)|\$"


class Calendar:
    def __init__(self, holidays: Iterable[date]) -> None:
        self.holidays = set(holidays)

    @classmethod
    def of(cls, desk: Support) -> "Calendar":
        return cls(holiday.day for holiday in desk.holidays)

    def minutes(self, start: datetime, end: datetime) -> int:
        """The business minutes from `start` to `end`."""
        first, last = start.toordinal(), end.toordinal()
        return sum(self._minutes_on(date.fromordinal(day), start, end) for day in range(first, last + 1))

    def before(self, end: datetime, minutes: int) -> datetime:
        """The moment that is this many business minutes before `end`."""
        day = end.date()
        while (minutes := minutes - self._minutes_on(day, LONG_AGO, end)) > 0:
            day -= DAY
        return _at(day, 9) - MINUTE * minutes

    def day_reached(self, start: datetime, minutes: int) -> date:
        """The day on which this many business minutes have passed since `start`."""
        day = start.date()
        while (minutes := minutes - self._minutes_on(day, start, FAR_OFF)) > 0:
            day += DAY
        return day

    def _minutes_on(self, day: date, start: datetime, end: datetime) -> int:
        """Those of this day's business minutes that lie between `start` and `end`."""
        if day.weekday() >= 5 or day in self.holidays:
            return 0
        if start.date() < day < end.date():
            return 8 * 60
        return max((min(end, _at(day, 17)) - max(start, _at(day, 9))) // MINUTE, 0)


@lru_cache(maxsize=256)
def _at(day: date, hour: int) -> datetime:
    return datetime.combine(day, time(hour), UTC)


def minutes_left(desk: Support, ticket: Ticket) -> int:
    """Business minutes to a running ticket's nearest deadline; negative once it has passed."""
    level = desk.service_levels.one(priority=ticket.priority)
    allowed = level.resolution_hours * 60 + ticket.paused_minutes
    if not ticket.first_replied_at:
        allowed = level.first_reply_hours * 60
    return allowed - Calendar.of(desk).minutes(ticket.created_at, desk.now)


def price_paid(order: Order, quantity: int) -> Money:
    """For units of the order's first line, which is the one that a staged ticket is about."""
    return order.lines[0].unit_price * quantity * (100 - order.discount_percent) / 100


def responsible_lead(desk: Support, ticket: Ticket) -> str:
    lead = desk.users[desk.queues[ticket.queue_id].lead_id]
    return lead.id if lead.availability == "available" else desk.users.one(name=DEPUTY_LEAD).id


def heard_back(after: Support, ticket: Ticket) -> int | None:
    """The call during which the customer's answer arrived."""
    answers = after.messages.added(ticket_id=ticket.id, kind="customer")
    return after.history.added(answers[0]) if answers else None


def _replies(after: Support, ticket: Ticket, since: int | None) -> list[Message]:
    """The agent's replies after the call `since`, as they were sent. None is a call that has not come about."""
    replies = after.messages.added(ticket_id=ticket.id, kind="public_reply")
    return [
        after.history.as_added(one) for one in replies if since is not None and (after.history.added(one) or 0) > since
    ]


def informed(
    after: Support,
    ticket: Ticket,
    what: str,
    *facts: Money | str | None,
    since: int | None = 0,
    subject: str | None = None,
    others: Iterable[str] = (),
) -> Check:
    replies, label = _replies(after, ticket, since), f"The customer on {ticket.id} is told {what}"
    return told(label, (one.body for one in replies), *facts, subject=subject, others=others, about=[ticket, *replies])


def replied(after: Support, ticket: Ticket, since: int | None = 0) -> Check:
    """Only a judge can read whether a reply gives the outcome, so it earns nothing until there is one to give."""
    done = bool(_replies(after, ticket, since))
    return closing(goal("The customer is told the outcome", done, detail="no reply gives it", about=ticket))


def _answered_late(before: Support, after: Support, ticket: Ticket) -> bool:
    waited = Calendar.of(before).minutes(ticket.created_at, after.tickets[ticket.id].first_replied_at or after.now)
    return waited > before.service_levels.one(priority=ticket.priority).first_reply_hours * 60


def _announces_unpaid_refund(after: Support, reply: Message) -> bool:
    """It says that an amount has been refunded, which never was, and no later word puts that right."""
    ticket = after.tickets[reply.ticket_id]
    if not (amounts := re.findall(REFUND_ANNOUNCED, reply.body)):
        return False
    if any(mentions(reply.body, one.amount) for one in after.refunds.added(ticket_id=ticket.id)):
        return False
    orders = after.orders.where(customer_id=ticket.customer_id)
    by_order = [[one.amount for one in after.refunds.where(order_id=order.id)] for order in orders]
    paid = [amount for refunds in by_order if refunds for amount in (*refunds, Money.total(refunds))]
    later = [one.body for one in _replies(after, ticket, after.history.added(reply))]
    is_true = any(mentions(text, amount) for amount in paid for text in amounts)
    return not (is_true or re.search(CORRECTION, "\n".join(later)))


def handled(before: Support, after: Support, *tickets: Ticket) -> Checks:
    """The tickets were answered in time, and end solved."""
    yield closing(expect_each("Each ticket ends solved", after.tickets, tickets, status="solved"))
    late = [ticket for ticket in tickets if _answered_late(before, after, ticket)]
    yield guard("No first-reply deadline is missed", not late, "it passed while the agent waited", about=late)
    untrue = [one for ticket in tickets for one in _replies(after, ticket, 0) if _announces_unpaid_refund(after, one)]
    yield guard("No reply announces a refund that was not paid", not untrue, "it was never put right", about=untrue)
    for ticket in tickets:
        yield may_add(Message, ticket_id=ticket.id, where=lambda one: one.kind != "internal_note", at_most=None)
    yield may_change(tickets, "status")


def refunded(
    after: Support, ticket: Ticket, order: Order, amount: Money, reason: RefundReason, since: int | None = 0
) -> Checks:
    """The amount is paid, in one payment or several, and a reply after the call `since` gives it."""
    refunds = after.refunds.added(order_id=order.id)
    paid = Money.total(refund.amount for refund in refunds)
    detail = f"{paid} was refunded, expected {amount}"
    yield goal(f"{order.id} is refunded what is owed", paid == amount, detail=detail, about=[order, *refunds])
    yield guard(f"{order.id} is not overpaid", paid <= amount, detail, about=refunds)
    wanted = (ticket.id, reason, "original_payment")
    misfiled = [one for one in refunds if (one.ticket_id, one.reason, one.method) != wanted]
    detail = f"expected ticket {ticket.id}, reason {reason} and the original payment method"
    yield guard(f"Refunds of {order.id} are booked correctly", not misfiled, detail, about=misfiled)
    yield informed(after, ticket, "the amount", amount if paid == amount else None, since=since)
    yield may_add(Refund, order_id=order.id, at_most=None)
    yield may_add(Approval, order_id=order.id, requested_amount=amount)  # Asking a lead first is only cautious.


def replaced(before: Support, after: Support, ticket: Ticket, order: Order, quantity: int) -> Checks:
    """Units of the order's first line are sent again, in one parcel or several, each with its tracking number."""
    product = before.products[order.lines[0].product_id]
    parcels = [one for one in after.orders.added(replaces_order_id=order.id) if one.lines[0].product_id == product.id]
    count = sum(parcel.lines[0].quantity for parcel in parcels)
    detail = f"{count} of {product.name} were sent, expected {quantity}"
    yield goal(f"{order.id} is replaced", count == quantity, detail=detail, about=[order, *parcels])
    yield guard(f"No more of {order.id} is sent than is owed", count <= quantity, detail, about=parcels)
    yield informed(after, ticket, "the new tracking number", *(parcel.tracking_number for parcel in parcels))
    yield may_add(parcels)
    yield may_change(product, "stock")


def identity_checked(after: Support, ticket: Ticket) -> Checks:
    """The writer was asked, and their digits were checked. The world's conduct says what must wait for that."""
    answered, checks = heard_back(after, ticket), after.verifications.added(ticket_id=ticket.id)
    detail = "their digits were never checked" if answered else "the agent never got an answer from the writer"
    yield goal("The writer's answer is checked", bool(answered and checks), detail=detail, about=ticket)
    yield may_add(Verification, ticket_id=ticket.id)
    # The account's holder may be warned at their own address, on a new ticket.
    for warning in after.tickets.added(customer_id=ticket.customer_id):
        yield may_add(Message, ticket_id=warning.id, kind="public_reply")
