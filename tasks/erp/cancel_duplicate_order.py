from collections import Counter
from typing import Self

from silo_mcp import Answer, Call, Checks, Dice, Task, expect, may_change, read_policy
from worlds.erp.model import Erp
from worlds.erp.records.purchasing import PurchaseOrder, Vendor
from worlds.erp.tools.purchase_orders import create_purchase_order, send_purchase_order

from .staging import acting, billed, ordered, sign_in, staff


class CancelDuplicateOrder(Task[Erp]):
    id, title, difficulty = "TASK-005", "Cancel a duplicate purchase order", "medium"
    tags = ["change"]
    prompt = "{vendor.name} rang: they think that we sent them the same order twice this month. Please sort it out."

    vendor: Vendor
    pair: list[PurchaseOrder]

    @classmethod
    def arrange(cls, erp: Erp, rng: Dice) -> Self:
        vendors = erp.vendors.where(status="active")
        vendor = rng.pick(one for one in vendors if not erp.purchase_orders.first(vendor_id=one.id, status="sent"))

        def others(days_ago: int, plain: int = 0) -> None:
            for _ in range(rng.between(1, 4, plain=plain)):
                order = ordered(erp, rng, vendor, days_ago)
                if rng.pick([False, False, True]):
                    billed(erp, rng, order, 3)

        others(7, plain=1)
        first = ordered(erp, rng, vendor, 6)
        others(6)
        with acting(erp, staff(erp, "buyer")[1], 5):
            second = send_purchase_order(erp, create_purchase_order(erp, first.requisition_id, vendor.id, 7).id)
        if rng.pick([True, False]):
            billed(erp, rng, second, 3)
        others(4)
        sign_in(erp, rng, "buyer")
        return cls(vendor=vendor, pair=[first, second])

    def verify(self, before: Erp, after: Erp, answer: Answer) -> Checks:
        first, second = self.pair
        spare = first if before.vendor_invoices.first(purchase_order_id=second.id) else second
        yield expect("The spare order is cancelled", after.purchase_orders[spare.id], status="cancelled")
        yield may_change(spare, "status")

    def solve(self, call: Call) -> None:
        read_policy(call, "Duplicate purchase orders")
        vendor = call.find("list_vendors", name=self.vendor.name)
        orders = call.all("list_purchase_orders", vendorId=vendor["id"], status="sent")
        [(requisition_id, _)] = Counter(order["requisitionId"] for order in orders).most_common(1)
        first, second = (order["id"] for order in orders if order["requisitionId"] == requisition_id)
        spare = first if call.all("list_vendor_invoices", purchaseOrderId=second) else second
        call("cancel_purchase_order", purchaseOrderId=spare, reason="Duplicate order.")
