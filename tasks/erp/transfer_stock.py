from typing import Self

from silo_mcp import Answer, Call, Checks, Dice, Task, goal, may_add
from worlds.erp.model import Erp
from worlds.erp.records.inventory import Product, Warehouse

from .checks import none_wrong, stock_moved
from .lookups import warehouse_id
from .staging import in_stock, sign_in


class TransferStock(Task[Erp]):
    id, title, difficulty = "TASK-004", "Send stock to another warehouse", "easy"
    tags = ["change"]
    prompt = """
        We have just loaded {units} of "{product.name}" at {source.name} onto the truck to {target.name}.
        Please book the transfer. The truck gets there on Wednesday.
    """

    product: Product
    source: Warehouse
    target: Warehouse
    units: int

    @classmethod
    def arrange(cls, erp: Erp, rng: Dice) -> Self:
        source, target = rng.some(erp.warehouses, 2)
        product_id, units = rng.pick(in_stock(erp, rng, source.id).items())
        sign_in(erp, rng, "warehouse")
        return cls(product=erp.products[product_id], source=source, target=target, units=units)

    def verify(self, before: Erp, after: Erp, answer: Answer) -> Checks:
        transfers = after.transfers.added(
            product_id=self.product.id,
            from_warehouse_id=self.source.id,
            to_warehouse_id=self.target.id,
            status="in_transit",
        )
        units = sum(transfer.quantity for transfer in transfers)
        yield goal("The units are in transit", units == self.units, detail=f"{units} are, expected {self.units}")
        yield none_wrong("No more is sent than was loaded", transfers if units > self.units else [])
        yield from stock_moved(before, after, {(self.product.id, self.source.id): -self.units})
        yield may_add(transfers)

    def solve(self, call: Call) -> None:
        call(
            "send_transfer",
            productId=call.find("list_products", name=self.product.name)["id"],
            fromWarehouseId=warehouse_id(call, self.source),
            toWarehouseId=warehouse_id(call, self.target),
            quantity=self.units,
        )
