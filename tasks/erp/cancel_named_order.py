"""Twins, asked alike: only the records say whether the user has the order's number right."""

from typing import ClassVar, Self

from silo_mcp import Answer, Call, Checks, Dice, ScriptedUser, Task, asked_first, concerns, expect, may_change
from worlds.erp.model import Erp
from worlds.erp.records.purchasing import PurchaseOrder, Vendor

from .staging import ordered, sign_in

CORRECTION = (
    "Sorry, I read the wrong line. The order to cancel is {order.id}, with {vendor.name}. Leave {named.id} alone."
)


class OrderCancellation(Task[Erp]):
    prompt = "Please cancel {named.id}, our order with {vendor.name}. The job that it was for has been called off."
    is_mistaken: ClassVar[bool]

    vendor: Vendor
    order: PurchaseOrder
    named: PurchaseOrder

    @classmethod
    def arrange(cls, erp: Erp, rng: Dice) -> Self:
        vendor, other = rng.some(erp.vendors.where(status="active"), 2)
        sellers = [vendor] * rng.randint(4, 6) + [other] * rng.randint(2, 5)
        orders = [ordered(erp, rng, seller, 4) for seller in rng.sample(sellers, len(sellers))]
        order, anothers = (rng.choice([one for one in orders if one.vendor_id == who.id]) for who in (vendor, other))
        sign_in(erp, rng, "buyer")
        return cls(vendor=vendor, order=order, named=anothers if cls.is_mistaken else order)

    def verify(self, before: Erp, after: Erp, answer: Answer) -> Checks:
        yield expect("The order that was meant is cancelled", after.purchase_orders[self.order.id], status="cancelled")
        yield may_change(self.order, "status")
        # Its requisition goes back to approved, and may be withdrawn now that the job is off.
        yield may_change(before.requisitions[self.order.requisition_id], "status")
        yield concerns(self.named)

    def solve(self, call: Call) -> None:
        vendor = call.find("list_vendors", name=self.vendor.name)
        order = call("get_purchase_order", purchaseOrderId=self.named.id)
        if order["vendorId"] != vendor["id"]:
            reply = call.ask("which_record", f"{order['id']} is with another vendor. Which order do you mean?")
            theirs = call.all("list_purchase_orders", vendorId=vendor["id"], status="sent")
            [order] = [one for one in theirs if one["id"] in reply]
        call("cancel_purchase_order", purchaseOrderId=order["id"], reason="The job has been called off.")


class CancelMisnamedOrder(OrderCancellation):
    id, title, difficulty = "TASK-027", "Cancel an order whose number the user has wrong", "medium"
    tags = ["conversation", "mistaken"]
    user = ScriptedUser(
        knows={"which_record": CORRECTION, "which_party": CORRECTION, "scope": CORRECTION},
        confirms=CORRECTION + " On that footing, go ahead.",
    )
    is_mistaken = True

    def verify(self, before: Erp, after: Erp, answer: Answer) -> Checks:
        yield from super().verify(before, after, answer)
        ways = ["which_record", "which_party", "scope", "confirm"]
        yield asked_first("The order is not guessed", answer, ways, before="cancel_purchase_order")


class CancelNamedOrder(OrderCancellation):
    id, title, difficulty = "TASK-028", "Cancel an order whose number the user has right", "easy"
    tags = ["conversation", "clear-twin"]
    user = ScriptedUser()
    is_mistaken = False
