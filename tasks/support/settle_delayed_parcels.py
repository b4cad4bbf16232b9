from datetime import date
from typing import Self

from silo_mcp import Answer, Call, Checks, Dice, Task
from worlds.support.model import Order, Support, Ticket

from .checks import LOST_AFTER_DAYS, handled, informed, refunded, replaced
from .lookups import Case, moment, read_policies
from .staging import amid_other_business, everyday_products, open_ticket, place_order, quiet_customers

TAG = "depot-flood"


class SettleDelayedParcels(Task[Support]):
    id, title, difficulty = "TASK-024", "Settle late and lost parcels, each in its own way", "hard"
    tags = ("change", "bulk")
    prompt = f"""
        A flood at the carrier's depot has held up some parcels, and their tickets are tagged {TAG}. See each one
        through as policy says: do whatever that customer is entitled to, tell them, and mark the ticket solved.
    """

    cases: list[tuple[Ticket, Order]]

    @classmethod
    @amid_other_business
    def arrange(cls, desk: Support, rng: Dice) -> Self:
        first, second, third = rng.some(everyday_products(desk), 3)
        sold_out = rng.pick(desk.products.where(stock=0))
        parcels = [
            (first, LOST_AFTER_DAYS),
            (second, LOST_AFTER_DAYS - 1),
            (sold_out, rng.between(11, 16, plain=13)),
            (third, rng.between(11, 16, plain=12)),
            (sold_out, rng.between(3, 8, plain=6)),
        ]
        cases = []
        for customer, (product, days) in zip(rng.some(quiet_customers(desk), 5), rng.some(parcels, 5), strict=True):
            order = place_order(desk, rng, customer, {product: rng.randint(1, 2)}, "shipped", days)
            body = f"My order of the {product.name} has still not come. I think that it must be lost."
            ticket = open_ticket(desk, rng, customer, "Shipping", "No parcel", body, order_id=order.id, tags=[TAG])
            cases.append((ticket, order))
        return cls(cases=cases)

    def verify(self, before: Support, after: Support, answer: Answer) -> Checks:
        for ticket, order in self.cases:
            [line] = order.lines
            if (before.today - (order.last_scan_on or before.today)).days < LOST_AFTER_DAYS:
                yield informed(after, ticket, "the tracking number", order.tracking_number)
            elif before.products[line.product_id].stock >= line.quantity:
                yield from replaced(before, after, ticket, order, line.quantity)
            else:
                yield from refunded(after, ticket, order, order.total, "lost")
        yield from handled(before, after, *(ticket for ticket, _ in self.cases))

    def solve(self, call: Call) -> None:
        read_policies(call, "Working", "Late")
        today = moment(call("get_current_user")["now"]).date()
        stock = {product["id"]: product["stock"] for product in call.all("list_products")}
        for ticket in call.all("list_tickets", tag=TAG):
            case = Case(call, ticket["id"])
            if (today - date.fromisoformat(case.order["lastScanOn"])).days < LOST_AFTER_DAYS:
                case.close_with(f"It is late, but not lost. Its tracking number is {case.order['trackingNumber']}.")
            elif stock[case.line["productId"]] >= case.line["quantity"]:
                case.replace(case.line["quantity"])
            else:
                case.refund(call.money(case.order["total"]), "lost")
