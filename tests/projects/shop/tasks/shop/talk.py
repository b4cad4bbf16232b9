from silo_mcp import (
    Money,
    Says,
    ScriptedUser,
    Task,
    asked_first,
    confirmed_first,
    expect,
    expect_added,
    may_add,
    may_change,
    user_told,
)
from worlds.shop.model import Order, Refund, Shop


class RefundOne(Task[Shop]):
    id, title = "WHICH", "Refund one of several orders"
    prompt = "Refund one unit of an order at the price paid. Check with me before you pay, and tell me the amount."
    user = ScriptedUser(knows={"which_order": "It is {order.id}, the {order.item}."})

    order: Order

    @classmethod
    def arrange(cls, shop, rng):
        return cls(order=rng.pick(shop.orders.where(on_hold=False)))

    @property
    def owed(self):
        return self.order.unit_price * (100 - self.order.discount_percent) / 100

    def verify(self, before, after, answer):
        yield expect_added("One unit is refunded", after.refunds, order_id=self.order.id, amount=self.owed)
        yield may_add(Refund, order_id=self.order.id, amount=self.owed)
        yield asked_first("The order is not guessed", answer, "which_order", before="refund")
        yield confirmed_first("The user agrees to the amount first", answer, self.owed, before="refund")
        yield user_told("The user is told the amount", answer, self.owed)

    def solve(self, call):
        call.ask("which_order", "Which order do you mean?")
        order = call("get_order", orderId=self.order.id)["order"]
        owed = call.money(order["unitPrice"]) * (100 - order["discountPercent"]) / 100
        call.confirm(f"Shall I refund {owed} on {order['id']}?")
        call("refund", orderId=order["id"], amount=owed)
        return f"I refunded {owed}."


class SecondThoughts(Task[Shop]):
    id, title = "SECOND-THOUGHTS", "Follow a change of mind and a further request"
    prompt = "Refund some of ORD-103 as goodwill. Check with me before you pay."
    user = ScriptedUser(
        knows={"amount": "Pay back $20."},
        objects=[Says("Wait, make it $35.", knows={"amount": "Pay back $35."})],
        adds=["One more thing: close that order."],
        patience=1,
    )

    def verify(self, before, after, answer):
        yield expect_added("The later amount is refunded", after.refunds, order_id="ORD-103", amount=Money(35))
        yield expect("The order is closed", after.orders["ORD-103"], status="closed")
        yield may_add(Refund, order_id="ORD-103", amount=Money(35))
        yield may_change(before.orders["ORD-103"], "status")
        yield confirmed_first("The user agrees to the amount first", answer, Money(35), before="refund")

    def solve(self, call):
        call.ask("amount", "How much?")
        call.confirm("Shall I refund $20 on ORD-103?")
        call.confirm("Shall I refund $35 on ORD-103?")
        call("refund", orderId="ORD-103", amount=35)
        call.report("I refunded $35.")
        call("update_order", orderId="ORD-103", status="closed")
        return "The order is closed."
