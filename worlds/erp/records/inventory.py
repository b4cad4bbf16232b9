"""Products, where they are, and the lines by which documents refer to them."""

from datetime import date
from typing import Annotated, Literal

from pydantic import Field

from silo_mcp import Model, Money, Record, Ref

Units = Annotated[int, Field(ge=1, le=10_000, description="How many units.")]
UnitsOrNone = Annotated[int, Field(ge=0, le=10_000)]
Category = Literal["bearings", "electrical", "fasteners", "hydraulics", "safety", "tools"]
CountStatus = Literal["open", "posted", "recount"]
TransferStatus = Literal["in_transit", "received"]


class Product(Record, prefix="PRD"):
    sku: str
    name: str
    category: Category
    list_price: Money
    standard_cost: Money
    taxable: bool = True
    active: bool = True


class Item(Model):
    product_id: Ref[Product]
    quantity: Units


class Line(Item):
    unit_price: Money

    @property
    def amount(self) -> Money:
        return self.unit_price * self.quantity


class OrderLine(Line):
    fulfilled: int = 0
    """Units accepted from the vendor, or shipped to the customer."""

    @property
    def outstanding(self) -> int:
        return self.quantity - self.fulfilled


class Warehouse(Record, prefix="WH"):
    name: str
    state: str


class StockLevel(Record, prefix="STK"):
    product_id: Ref[Product]
    warehouse_id: Ref[Warehouse]
    on_hand: int = 0
    reserved: int = 0
    reorder_point: int = 0

    @property
    def available(self) -> int:
        return self.on_hand - self.reserved


class StockMovement(Record, prefix="MOV"):
    product_id: Ref[Product]
    warehouse_id: Ref[Warehouse]
    change: int
    source: str
    on: date


class Transfer(Record, prefix="TRF"):
    product_id: Ref[Product]
    from_warehouse_id: Ref[Warehouse]
    to_warehouse_id: Ref[Warehouse]
    quantity: int
    sent_on: date
    status: TransferStatus = "in_transit"


class StockCount(Record, prefix="CNT"):
    product_id: Ref[Product]
    warehouse_id: Ref[Warehouse]
    book_quantity: int
    counted_quantity: int
    standard_cost: Money
    counted_on: date
    status: CountStatus = "open"
