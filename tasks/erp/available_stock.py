from typing import Self

from silo_mcp import Answer, AskNumber, Call, Checks, Dice, Task, concerns
from worlds.erp.model import Erp
from worlds.erp.records.inventory import Product
from worlds.erp.tools.shipping import reserve_stock

from .staging import acting, confirmed, sign_in


class AvailableStock(Task[Erp]):
    id, title, difficulty = "TASK-003", "Say how much of a product can be promised", "easy"
    tags = ["question"]
    prompt = """
        A customer is on the phone about "{product.name}". How many units could we promise from the shelves of all
        our warehouses right now, without touching stock that is set aside for other orders?
    """
    asks = {"units": AskNumber("how many units are available")}

    product: Product

    @classmethod
    def arrange(cls, erp: Erp, rng: Dice) -> Self:
        product, customer = rng.pick(erp.products.where(active=True)), rng.pick(erp.customers.where(status="active"))
        level = erp.stock_levels.one(product_id=product.id, warehouse_id=customer.home_warehouse_id)
        units = rng.randint(2, level.available // 2)
        order = confirmed(erp, rng, customer, {product.id: units}, 3)
        with acting(erp, "warehouse", 3):
            reserve_stock(erp, order.id, product.id, level.warehouse_id, units)
        sign_in(erp, rng, "sales")
        return cls(product=product)

    def verify(self, before: Erp, after: Erp, answer: Answer) -> Checks:
        on_hand = sum(level.on_hand for level in before.stock_levels.where(product_id=self.product.id))
        set_aside = sum(one.quantity for one in before.reservations.where(product_id=self.product.id, status="active"))
        yield answer.goal("The quantity is right", units=on_hand - set_aside)
        yield concerns(before.reservations.where(product_id=self.product.id), before.warehouses)

    def solve(self, call: Call) -> str:
        levels = call.all("list_stock", productId=call.find("list_products", name=self.product.name)["id"])
        return self.answer(units=sum(level["onHand"] - level["reserved"] for level in levels))
