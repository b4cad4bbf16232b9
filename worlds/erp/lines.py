"""The lines of orders, receipts and invoices. A product appears once on a document."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeVar

from silo_mcp import InvalidInput, InvalidState, Money

from .controls import checked_amount
from .model import Erp
from .records.inventory import Item, Line, OrderLine
from .records.purchasing import PurchaseOrder
from .records.sales import SalesOrder

L = TypeVar("L", bound=Item)


def require_distinct(ids: Sequence[str], what: str = "product") -> None:
    if not ids or len(set(ids)) < len(ids):
        raise InvalidInput(f"Give at least one {what}, and each {what} only once.")


def subtotal(lines: Iterable[Line]) -> Money:
    return Money.total(line.amount for line in lines)


def checked_subtotal(lines: Sequence[Line]) -> Money:
    require_distinct([line.product_id for line in lines])
    for line in lines:
        checked_amount("unit price", line.unit_price)
    return checked_amount("value of the lines", subtotal(lines))


def require_active_products(erp: Erp, lines: Iterable[Item]) -> None:
    for line in lines:
        if not erp.products[line.product_id].active:
            raise InvalidState(f"{line.product_id} is discontinued; look for its successor with list_products.")


def line_for(lines: Sequence[L], product_id: str, document_id: str) -> L:
    for line in lines:
        if line.product_id == product_id:
            return line
    raise InvalidInput(f"{product_id} is not on {document_id}, which has {', '.join(x.product_id for x in lines)}.")


def order_lines(lines: Iterable[Line]) -> list[OrderLine]:
    return [OrderLine(product_id=line.product_id, quantity=line.quantity, unit_price=line.unit_price) for line in lines]


def fulfil(lines: Iterable[OrderLine], units: Mapping[str, int]) -> list[OrderLine]:
    """The lines with `units` more of each product received or shipped."""
    return [line.model_copy(update={"fulfilled": line.fulfilled + units.get(line.product_id, 0)}) for line in lines]


def amended(order: PurchaseOrder | SalesOrder, product_id: str, changes: Mapping[str, Any]) -> list[OrderLine]:
    old = line_for(order.lines, product_id, order.id)
    new = old.model_copy(update=changes)
    if new.outstanding < 0:
        raise InvalidState(f"{new.fulfilled} units are already fulfilled, so the quantity cannot be lower.")
    return [new if line is old else line for line in order.lines]
