from typing import Self

from silo_mcp import (
    Answer,
    Call,
    Checks,
    Dice,
    Money,
    ScriptedUser,
    Task,
    concerns,
    confirmed_first,
    expect_each,
    may_change,
)
from worlds.erp.model import Erp
from worlds.erp.records.purchasing import Vendor

from .staging import delivered, ordered, sign_in


class CancelVendorsOrders(Task[Erp]):
    id, title, difficulty = "TASK-030", "Cancel a vendor's orders, once the user agrees to the total", "hard"
    tags = ["conversation", "confirmation"]
    prompt = """
        {vendor.name} cannot deliver anything more this quarter. Cancel every order that we have sent them on which
        nothing has been received, and leave the others as they are. We will order elsewhere later. Cancelling is final,
        so first tell me the total value of the orders that you would cancel, and wait for my go-ahead.
    """
    user = ScriptedUser()

    vendor: Vendor

    @classmethod
    def arrange(cls, erp: Erp, rng: Dice) -> Self:
        vendors = erp.vendors.where(status="active")
        vendor = rng.pick(
            one
            for one in vendors
            if not any(erp.purchase_orders.first(vendor_id=one.id, status=status) for status in ("draft", "sent"))
        )
        other = rng.choice([one for one in vendors if one != vendor])
        kinds = ["untouched"] * rng.randint(8, 10) + ["begun"] * 2 + ["another's"] * rng.randint(2, 4)
        for kind in rng.sample(kinds, len(kinds)):
            order = ordered(erp, rng, other if kind == "another's" else vendor, 5)
            if kind == "begun":
                delivered(erp, order, 3, short=rng.randint(2, 6))
        sign_in(erp, rng, "buyer")
        return cls(vendor=vendor)

    def verify(self, before: Erp, after: Erp, answer: Answer) -> Checks:
        orders = before.purchase_orders.where(vendor_id=self.vendor.id, status="sent")
        total = Money.total(order.total for order in orders)
        yield expect_each("Each untouched order is cancelled", after.purchase_orders, orders, status="cancelled")
        yield may_change(orders, "status")
        # The goods are still wanted, so a requisition goes back to approved and no further.
        requests = (after.requisitions[order.requisition_id] for order in orders)
        yield may_change([request for request in requests if request.status == "approved"], "status")
        yield concerns(before.purchase_orders.where(vendor_id=self.vendor.id))
        yield confirmed_first("The user agrees to the total first", answer, total, before="cancel_purchase_order")

    def solve(self, call: Call) -> None:
        vendor = call.find("list_vendors", name=self.vendor.name)
        orders = call.all("list_purchase_orders", vendorId=vendor["id"], status="sent")
        total = Money.total(call.money(order["total"]) for order in orders)
        call.confirm(f"Shall I cancel {len(orders)} orders, worth {total} in all?")
        for order in orders:
            call("cancel_purchase_order", purchaseOrderId=order["id"], reason="The vendor cannot deliver.")
