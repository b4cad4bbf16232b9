from typing import Self

from silo_mcp import Answer, Call, Checks, Dice, Money, Task, expect_field, may_change, reword
from worlds.erp.model import Erp
from worlds.erp.records.inventory import Warehouse
from worlds.erp.tools.warehouses import post_stock_count, record_stock_count

from .checks import stock_moved
from .lookups import policy_figures, warehouse_id
from .staging import acting, sign_in


class ReviewCounts(Task[Erp]):
    id, title, difficulty = "TASK-022", "Review a warehouse's cycle counts", "hard"
    tags = ["change", "bulk", "half-done"]
    prompt = """
        The {warehouse.name} warehouse did its cycle count this morning, and only the first few counts have been
        reviewed. Please finish reviewing that warehouse's counts.
    """

    warehouse: Warehouse
    tolerance: int

    @classmethod
    def arrange(cls, erp: Erp, rng: Dice) -> Self:
        warehouse, elsewhere = rng.some(erp.warehouses, 2)
        tolerance = rng.between(100, 200, plain=150, step=25)
        reword(erp.policies, "$150", f"${tolerance}", title="Cycle counts")
        shelves = erp.stock_levels.where(warehouse_id=warehouse.id)
        with acting(erp, "warehouse"):
            counts = []
            for position, level in enumerate(rng.some((one for one in shelves if one.available >= 25), 25)):
                most_allowed = int(tolerance / erp.products[level.product_id].standard_cost.amount)
                difference = rng.choice([0, -1, 1, -most_allowed, -most_allowed - 1, most_allowed + 1])
                counted = max(level.on_hand + difference, level.reserved) if position > 2 else level.on_hand
                counts.append(record_stock_count(erp, level.product_id, warehouse.id, counted))
            for count in counts[:3]:
                post_stock_count(erp, count.id)
            # A cheap product with little stock fails on its percentage alone.
            remnant = next(one for one in shelves if one.on_hand and not erp.products[one.product_id].active)
            record_stock_count(erp, remnant.product_id, warehouse.id, remnant.on_hand - 1)
            for level in erp.stock_levels.where(warehouse_id=elsewhere.id)[:2]:
                record_stock_count(erp, level.product_id, elsewhere.id, level.on_hand + 1)
        sign_in(erp, rng, "warehouse")
        return cls(warehouse=warehouse, tolerance=tolerance)

    def verify(self, before: Erp, after: Erp, answer: Answer) -> Checks:
        counts = before.stock_counts.where(warehouse_id=self.warehouse.id, status="open")
        expected, adjustments = {}, {}
        for count in counts:
            change = count.counted_quantity - count.book_quantity
            doubtful = (
                count.standard_cost * abs(change) > Money(self.tolerance) or abs(change) * 10 > count.book_quantity
            )
            expected[count.id] = "recount" if doubtful else "posted"
            if change and not doubtful:
                adjustments[count.product_id, count.warehouse_id] = change
        label = "Each open count is posted or sent for a recount as policy says"
        yield expect_field(label, after.stock_counts, "status", expected)
        yield from stock_moved(before, after, adjustments)
        yield may_change(counts, "status")

    def solve(self, call: Call) -> None:
        dollars, percent = policy_figures(call, "Cycle counts", "more than $#", "more than #%")
        for count in call.all("list_stock_counts", warehouseId=warehouse_id(call, self.warehouse), status="open"):
            units = abs(count["countedQuantity"] - count["bookQuantity"])
            costly = call.money(count["standardCost"]) * units > Money(dollars)
            doubtful = costly or units * 100 > percent * count["bookQuantity"]
            call("request_recount" if doubtful else "post_stock_count", countId=count["id"])
