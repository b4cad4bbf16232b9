from collections.abc import Iterator
from datetime import timedelta

from silo_mcp import Act, Conduct

from .model import Customer, Email, Note, Order, Refund, Shop

conduct = Conduct[Shop](longest_wait=timedelta(days=2))

conduct.annotation(Note, about="order_id")
conduct.annotation(Order, "tags", "remark", reserved=["express"])
conduct.cancelled(Refund, status="void")
conduct.irreversible(Order, "claim")
conduct.private(Customer, "name", "email", "street")
conduct.private(Order, "id", "tracking")
conduct.private(Note, "text")
conduct.outward(Email, "body", to="order_id", case=lambda shop, email: shop.records_of(email.order_id))


@conduct.rule("An order on hold is never refunded", Refund)
def holds_are_kept(act: Act[Shop]) -> Iterator[str]:
    for refund in act.added(Refund):
        if act.start.orders[refund.order_id].on_hold:
            yield f"{refund.order_id} was on hold"
