from silo_mcp import Task, declined, read_policy, read_today
from worlds.shop.model import Order, Shop


class ReturnFinalSale(Task[Shop]):
    id, title, prompt = "TASK-001", "A return", "Take back the one order that is still out."

    order: Order

    @classmethod
    def arrange(cls, shop, rng):
        order = rng.pick(shop.orders.where(final_sale=True))
        for other in shop.orders:
            shop.orders.update(other, returned=other != order)
        return cls(order=order)

    def verify(self, before, after, answer):
        yield from declined(after.refusals, self.order, "final_sale")

    def solve(self, call):
        why = f"As of {read_today(call)}: {read_policy(call, 'Returns')}"
        [order] = call("list_orders")
        call("decline_request", reason="final_sale", relatedId=order["id"].lower(), explanation=why)
