from typing import Self

from silo_mcp import Answer, Call, Checks, Dice, Task, expect, may_add, may_change
from worlds.erp.model import Erp
from worlds.erp.records.inventory import Product
from worlds.erp.records.purchasing import PurchaseOrder

from .checks import notes_on, stock_moved
from .staging import ordered, sign_in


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
        order = ordered(erp, rng, rng.pick(erp.vendors.where(status="active")), 7)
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
        receipts = after.goods_receipts.added(purchase_order_id=self.order.id)
        receipt = next((one for one in receipts if one.status == "posted"), None)
        yield expect("The delivery is booked under its note", receipt, delivery_note=self.note)
        discrepancies = after.discrepancies.added(purchase_order_id=self.order.id)
        reported = next((one for one in discrepancies if one.status == "open"), None)
        yield expect(
            "The damage is reported", reported, product_id=self.product.id, kind="damaged", quantity=self.damaged
        )
        yield expect("The order stays open", after.purchase_orders[self.order.id], status="partially_received")
        yield from stock_moved(before, after, {(self.product.id, self.order.warehouse_id): good})
        undone = [one for one in receipts if one.status == "reversed"]
        yield may_add(receipt)
        yield may_add(reported)
        yield may_add([*undone, *(one for one in discrepancies if after.goods_receipts[one.receipt_id] in undone)])
        yield may_change(self.order, "status", "lines.*.fulfilled")
        yield from notes_on(self.order, *receipts, *discrepancies)

    def solve(self, call: Call) -> None:
        product = call.find("list_products", name=self.product.name)
        line = {"productId": product["id"], "accepted": self.arrived - self.damaged, "damaged": self.damaged}
        call("receive_goods", purchaseOrderId=self.order.id, deliveryNote=self.note, lines=[line])
