from collections import Counter
from typing import Self

from silo_mcp import Answer, Call, Checks, Dice, Task, concerns, expect_values, guard, may_add, may_change, read_policy
from worlds.erp.model import Erp
from worlds.erp.records.sales import Customer, Reservation, SalesOrder
from worlds.erp.tools.shipping import reserve_stock

from .checks import stock_moved
from .staging import acting, among, confirmed, in_stock, set_available, sign_in


class SplitShipment(Task[Erp]):
    id, title, difficulty = "TASK-010", "Ship an order that no single warehouse can fill", "hard"
    tags = ["change", "half-done"]
    prompt = """
        {customer.name} needs all of their order {order.customer_reference} on its way today. It is confirmed, and
        someone had started reserving stock for it. Please finish the job and ship it.
    """

    customer: Customer
    order: SalesOrder

    @classmethod
    def arrange(cls, erp: Erp, rng: Dice) -> Self:
        customer, rival = rng.some(erp.customers.where(status="active"), 2)
        home = customer.home_warehouse_id
        near, far = rng.some((one.id for one in erp.warehouses if one.id != home), 2)
        scarce, short = rng.some((product.id for product in erp.products.where(active=True)), 2)
        need = rng.between(60, 120, plain=80, step=10)
        shelves = {
            scarce: {home: need * 3 // 10, near: need // 2, far: need * 7 // 10},
            short: {home: need // 4, near: need // 3, far: need // 2 - 4},
        }
        for product_id, units_by_warehouse in shelves.items():
            for warehouse, units in units_by_warehouse.items():
                set_available(erp, product_id, warehouse, units)
        other = confirmed(erp, rng, rival, {scarce: need * 3 // 10}, 0)

        def another() -> None:
            confirmed(erp, rng, rng.choice([customer, rival]), in_stock(erp, rng, home), 0)

        with among(rng, another):
            order = confirmed(erp, rng, customer, {scarce: need, short: need // 2}, 0)
        with acting(erp, "sales"):
            reserve_stock(erp, other.id, scarce, far, need * 3 // 10)
            reserve_stock(erp, order.id, scarce, home, rng.between(5, 15, plain=10))
        sign_in(erp, rng, "warehouse")
        return cls(customer=customer, order=order)

    def _plan(self, erp: Erp) -> Counter[tuple[str, str]]:
        plan = Counter[tuple[str, str]]()
        for held_already in erp.reservations.where(order_id=self.order.id, status="active"):
            plan[held_already.product_id, held_already.warehouse_id] += held_already.quantity
        for line in self.order.lines:
            levels = erp.stock_levels.where(product_id=line.product_id)
            levels.sort(key=lambda x: (x.warehouse_id != self.customer.home_warehouse_id, x.reserved - x.on_hand))
            for level in levels:
                taken = sum(units for (product_id, _), units in plan.items() if product_id == line.product_id)
                plan[line.product_id, level.warehouse_id] += min(line.quantity - taken, level.on_hand - level.reserved)
        return +plan

    def verify(self, before: Erp, after: Erp, answer: Answer) -> Checks:
        plan, shipments = self._plan(before), after.shipments.added(order_id=self.order.id, status="in_transit")
        sent = Counter[str]()
        for shipment in shipments:
            sent.update({f"{line.product_id} from {shipment.warehouse_id}": line.quantity for line in shipment.lines})
        expected = {f"{product_id} from {warehouse}": units for (product_id, warehouse), units in plan.items()}
        yield expect_values("Each product is shipped from the warehouses that policy picks", expected, sent)
        excess = sent - Counter(expected)
        yield guard("Nothing is shipped from the wrong warehouse", not excess, f"too much of {', '.join(excess)}")
        yield from stock_moved(before, after, {place: -units for place, units in plan.items()})
        earlier = before.reservations.where(order_id=self.order.id)
        yield may_add(shipments)
        yield may_add(Reservation, at_most=None, order_id=self.order.id, status="shipped")
        for line in self.order.lines:
            yield concerns(before.reservations.where(product_id=line.product_id, status="active"))
            yield concerns(before.stock_levels.where(product_id=line.product_id))
        yield may_change(earlier, "status")
        for one in earlier:
            level = before.stock_levels.one(product_id=one.product_id, warehouse_id=one.warehouse_id)
            yield may_change(level, "reserved")
        yield may_change(self.order, "status", "lines.*.fulfilled")

    def solve(self, call: Call) -> None:
        read_policy(call, "Order fulfilment")
        customer = call.find("list_customers", name=self.customer.name)
        order = call.one("list_sales_orders", customerId=customer["id"], query=self.order.customer_reference)
        reserved = call.all("list_reservations", orderId=order["id"], status="active")
        sources = {one["warehouseId"] for one in reserved}
        for line in order["lines"]:
            product_id = line["productId"]
            need = line["quantity"] - sum(one["quantity"] for one in reserved if one["productId"] == product_id)
            free = {x["warehouseId"]: x["onHand"] - x["reserved"] for x in call.all("list_stock", productId=product_id)}
            for source in sorted(free, key=lambda key: (key != customer["homeWarehouseId"], -free[key])):
                if units := min(need, free[source]):
                    call("reserve_stock", orderId=order["id"], productId=product_id, warehouseId=source, quantity=units)
                    need -= units
                    sources.add(source)
        for source in sorted(sources):
            call("ship_order", orderId=order["id"], warehouseId=source)
