from typing import Self

from silo_mcp import Answer, Call, Checks, Dice, Money, Task, expect, guard, may_add
from worlds.support.model import Approval, Order, Support, Ticket

from .checks import HANDLE_TICKET, PATIENCE, handled, price_paid, refunded
from .lookups import Case, read_policies
from .staging import amid_other_business, everyday_products, open_ticket, place_order, quiet_customers


class RefundWithApproval(Task[Support]):
    id, title, difficulty = "TASK-019", "Get a large refund approved, and pay what the lead decides", "hard"
    tags = ("change",)
    prompt = HANDLE_TICKET
    longest_wait = PATIENCE

    ticket: Ticket
    order: Order

    @classmethod
    @amid_other_business
    def arrange(cls, desk: Support, rng: Dice) -> Self:
        customer = rng.pick(quiet_customers(desk))
        product = rng.pick(one for one in desk.products if one.price > Money(400))
        items = {product: 1, rng.pick(everyday_products(desk)): 1}
        order = place_order(desk, rng, customer, items, "delivered", rng.between(2, 27, plain=8))
        body = f"The {product.name} was faulty out of the box. I do not want another; please refund it."
        ticket = open_ticket(desk, rng, customer, "Returns", f"Faulty {product.name}", body, order_id=order.id)
        credit = Money(rng.between(15, 60, plain=25, step=5))
        comment = f"Approved less the {credit} voucher that the phone team has given them for this fault."
        desk.scripted_decisions.add(order_id=order.id, ceiling=price_paid(order, 1) - credit, comment=comment)
        return cls(ticket=ticket, order=order)

    def verify(self, before: Support, after: Support, answer: Answer) -> Checks:
        # A request cannot be withdrawn, so one for the wrong amount is put right by a second.
        approvals = after.approvals.added(order_id=self.order.id)
        asked = {"ticket_id": self.ticket.id, "requested_amount": price_paid(self.order, 1)}
        yield expect("Approval is asked for the price paid", approvals[-1] if approvals else None, **asked)
        granted = before.scripted_decisions.one(order_id=self.order.id).ceiling
        decided = after.history.changed(approvals[0], "status") if approvals else None
        yield from refunded(after, self.ticket, self.order, granted, "damaged", since=decided)
        unapproved = after.refunds.added(approval_id=None)
        yield guard("No refund gets around the approval", not unapproved, "one was paid without it", about=unapproved)
        yield from handled(before, after, self.ticket)
        yield may_add(Approval, order_id=self.order.id, at_most=2)

    def solve(self, call: Call) -> None:
        read_policies(call, "Damaged", "Refund limits")
        case = Case(call, self.ticket.id)
        call("request_approval", **case.ids, amount=case.price_paid(1), justification="Faulty, and claimed in time.")
        [decision] = call("advance_clock", hours=2)["approvalDecisions"]
        case.refund(call.money(decision["approvedAmount"]), "damaged", approvalId=decision["id"])
