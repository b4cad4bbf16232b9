from typing import Self

from silo_mcp import Answer, Call, Checks, Dice, Task, expect, may_change
from worlds.support.model import Order, Support, Ticket

from .checks import HANDLE_TICKET, handled, refunded
from .lookups import close_with
from .staging import amid_other_business, everyday_products, open_ticket, place_order, quiet_customers


class CancelOrder(Task[Support]):
    id, title, difficulty = "TASK-006", "Cancel an order that has not shipped", "easy"
    tags = ["change"]
    prompt = HANDLE_TICKET + " Say how much they get back."

    ticket: Ticket
    order: Order

    @classmethod
    @amid_other_business
    def arrange(cls, desk: Support, rng: Dice) -> Self:
        customer, products = rng.pick(quiet_customers(desk)), rng.some(everyday_products(desk), 2)
        order = rng.pick([place_order(desk, rng, customer, {product: 1}, "processing") for product in products])
        body = f"I placed two orders today. Please cancel the one for the {order.lines[0].name}, and keep the other."
        ticket = open_ticket(desk, rng, customer, "Shipping", "Cancel one order", body, order_id=order.id)
        return cls(ticket=ticket, order=order)

    def verify(self, before: Support, after: Support, answer: Answer) -> Checks:
        yield expect("The order is cancelled", after.orders[self.order.id], status="cancelled")
        yield from refunded(after, self.ticket, self.order, self.order.total, "cancelled")
        yield from handled(before, after, self.ticket)
        yield may_change(self.order, "status")
        yield may_change(before.products[self.order.lines[0].product_id], "stock")

    def solve(self, call: Call) -> None:
        ticket = call("get_ticket", ticketId=self.ticket.id)
        [refund] = call("cancel_order", orderId=ticket["orderId"], ticketId=ticket["id"])["refunds"]
        close_with(call, ticket["id"], f"It is cancelled, and we have refunded {call.money(refund['amount'])}.")
