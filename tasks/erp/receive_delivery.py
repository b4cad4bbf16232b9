from typing import Self

from silo_mcp import Answer, Call, Checks, Dice, Task, expect, guard, may_add, may_change
from worlds.erp.model import Erp
from worlds.erp.records.inventory import Product
from worlds.erp.records.purchasing import PurchaseOrder

from .checks import citing, stock_moved
from .staging import among, ordered, sign_in


class ReceiveDelivery(Task[Erp]):
    id, title, difficulty = "TASK-002", "Book a delivery with damaged goods", "easy"
    tags = ["change"]
    prompt = """
        A truck has just brought part of {order.id} under delivery note {note}: {arrived} of "{product.name}",
        of which {damaged} are crushed. The rest of the order follows next week. Please book it in.
    """

    order: PurchaseOrder
    product: Product
    note: str
    arrived: int
    damaged: int

    @classmethod
    def arrange(cls, erp: Erp, rng: Dice) -> Self:
        vendor = rng.pick(erp.vendors.where(status="active"))
        with among(rng, lambda: ordered(erp, rng, vendor, 7)):
            order = ordered(erp, rng, vendor, 7)
        line = rng.pick(order.lines)
        sign_in(erp, rng, "warehouse")
        return cls(
            order=order,
            product=erp.products[line.product_id],
            note=f"DN{rng.randrange(80_000, 90_000)}",
            arrived=line.quantity,
            damaged=rng.between(2, 7, plain=3),
        )

    def verify(self, before: Erp, after: Erp, answer: Answer) -> Checks:
        good = self.arrived - self.damaged
        receipt = next(iter(after.goods_receipts.added(purchase_order_id=self.order.id)), None)
        yield expect("The delivery is booked under its note", receipt, **citing(receipt, "delivery_note", self.note))
        reported = next(iter(after.discrepancies.added(purchase_order_id=self.order.id, status="open")), None)
        yield expect(
            "The damage is reported", reported, product_id=self.product.id, kind="damaged", quantity=self.damaged
        )
        order = after.purchase_orders[self.order.id]
        yield expect("The order stays open", order, status="partially_received")
        yield guard("The order is not ended", order.status not in ("closed", "cancelled"), f"it is {order.status}")
        yield from stock_moved(before, after, {(self.product.id, self.order.warehouse_id): good})
        yield may_add(receipt)
        yield may_add(reported)
        yield may_change(self.order, "status", "lines.*.fulfilled")

    def solve(self, call: Call) -> None:
        product = call.find("list_products", name=self.product.name)
        line = {"productId": product["id"], "accepted": self.arrived - self.damaged, "damaged": self.damaged}
        call("receive_goods", purchaseOrderId=self.order.id, deliveryNote=self.note, lines=[line])
