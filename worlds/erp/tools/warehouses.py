"""Stock levels, transfers and cycle counts."""

from silo_mcp import Conflict, InvalidInput, Limit, Offset, Page, Ref, page, require_status, tool

from ..controls import Reason, logged, require_role
from ..model import Erp
from ..records.inventory import (
    CountStatus,
    Product,
    StockCount,
    StockLevel,
    StockMovement,
    Transfer,
    TransferStatus,
    Units,
    UnitsOrNone,
    Warehouse,
)
from ..stock import level_of, move_stock


@tool(read_only=True)
def list_warehouses(erp: Erp, limit: Limit = 25, offset: Offset = 0) -> Page[Warehouse]:
    """List the warehouses."""
    return page(erp.warehouses, limit, offset)


@tool(read_only=True)
def list_stock(
    erp: Erp,
    product_id: Ref[Product] | None = None,
    warehouse_id: Ref[Warehouse] | None = None,
    limit: Limit = 40,
    offset: Offset = 0,
) -> Page[StockLevel]:
    """List stock by product and warehouse. Available units are onHand less reserved; neither counts transit."""
    return page(erp.stock_levels.matching(product_id=product_id, warehouse_id=warehouse_id), limit, offset)


@tool(read_only=True)
def list_stock_movements(
    erp: Erp,
    product_id: Ref[Product] | None = None,
    warehouse_id: Ref[Warehouse] | None = None,
    limit: Limit = 40,
    offset: Offset = 0,
) -> Page[StockMovement]:
    """List every change to stock on hand with the document that caused it, latest entry first."""
    return page(erp.stock_movements.matching(product_id=product_id, warehouse_id=warehouse_id)[::-1], limit, offset)


@tool
def set_reorder_point(
    erp: Erp, product_id: Ref[Product], warehouse_id: Ref[Warehouse], reorder_point: UnitsOrNone
) -> StockLevel:
    """Set the level at which a warehouse should restock a product. Needs the buyer or warehouse role.

    Args:
        reorder_point: In available units. Nothing is ordered automatically.
    """
    require_role(erp, "buyer", "warehouse")
    level = erp.stock_levels.update(level_of(erp, product_id, warehouse_id), reorder_point=reorder_point)
    return logged(erp, "set reorder point", level)


@tool
def write_off_stock(
    erp: Erp, product_id: Ref[Product], warehouse_id: Ref[Warehouse], quantity: Units, reason: Reason
) -> StockLevel:
    """Take broken or lost units out of available stock. Needs the warehouse role."""
    require_role(erp, "warehouse")
    return logged(erp, "wrote off", move_stock(erp, product_id, warehouse_id, -quantity, "write-off"), reason)


@tool(read_only=True)
def list_transfers(
    erp: Erp,
    product_id: Ref[Product] | None = None,
    status: TransferStatus | None = None,
    limit: Limit = 25,
    offset: Offset = 0,
) -> Page[Transfer]:
    """List transfers between warehouses.

    Args:
        status: Only transfers in this state.
    """
    return page(erp.transfers.matching(product_id=product_id, status=status), limit, offset)


@tool
def send_transfer(
    erp: Erp,
    product_id: Ref[Product],
    from_warehouse_id: Ref[Warehouse],
    to_warehouse_id: Ref[Warehouse],
    quantity: Units,
) -> Transfer:
    """Send available stock to another warehouse. It leaves at once and stays in transit until it is received.

    Needs the warehouse role.
    """
    require_role(erp, "warehouse")
    if from_warehouse_id == to_warehouse_id:
        raise InvalidInput("The two warehouses must differ.")
    transfer = erp.transfers.add(
        product_id=product_id,
        from_warehouse_id=from_warehouse_id,
        to_warehouse_id=to_warehouse_id,
        quantity=quantity,
        sent_on=erp.today,
    )
    move_stock(erp, product_id, from_warehouse_id, -quantity, transfer.id)
    return logged(erp, "sent", transfer)


@tool
def receive_transfer(erp: Erp, transfer_id: Ref[Transfer]) -> Transfer:
    """Book a transfer into its destination once it has physically arrived. Needs the warehouse role."""
    require_role(erp, "warehouse")
    transfer = erp.transfers[transfer_id]
    require_status(transfer, "in_transit")
    move_stock(erp, transfer.product_id, transfer.to_warehouse_id, transfer.quantity, transfer.id)
    return logged(erp, "received", erp.transfers.update(transfer, status="received"))


@tool(read_only=True)
def list_stock_counts(
    erp: Erp,
    warehouse_id: Ref[Warehouse] | None = None,
    status: CountStatus | None = None,
    limit: Limit = 20,
    offset: Offset = 0,
) -> Page[StockCount]:
    """List cycle counts, each with the book quantity and the standard cost of a unit when it was counted.

    Args:
        status: Only counts in this state. Open ones are waiting for review.
    """
    return page(erp.stock_counts.matching(warehouse_id=warehouse_id, status=status), limit, offset)


@tool
def record_stock_count(
    erp: Erp, product_id: Ref[Product], warehouse_id: Ref[Warehouse], counted_quantity: UnitsOrNone
) -> StockCount:
    """Record a physical count. Stock does not change until it is posted. Needs the warehouse role.

    Args:
        counted_quantity: The units on the shelf, reserved or not.
    """
    require_role(erp, "warehouse")
    if pending := erp.stock_counts.first(product_id=product_id, warehouse_id=warehouse_id, status="open"):
        raise Conflict(f"{pending.id} is still open for this product; post it or ask for a recount first.")
    count = erp.stock_counts.add(
        product_id=product_id,
        warehouse_id=warehouse_id,
        book_quantity=level_of(erp, product_id, warehouse_id).on_hand,
        counted_quantity=counted_quantity,
        standard_cost=erp.products[product_id].standard_cost,
        counted_on=erp.today,
    )
    return logged(erp, "counted", count)


@tool
def post_stock_count(erp: Erp, count_id: Ref[StockCount]) -> StockCount:
    """Accept an open count and adjust stock by its difference. It cannot be undone. Needs the warehouse role."""
    require_role(erp, "warehouse")
    count = erp.stock_counts[count_id]
    require_status(count, "open")
    move_stock(erp, count.product_id, count.warehouse_id, count.counted_quantity - count.book_quantity, count.id)
    return logged(erp, "posted", erp.stock_counts.update(count, status="posted"))


@tool
def request_recount(erp: Erp, count_id: Ref[StockCount]) -> StockCount:
    """Set an open count aside to be counted again, leaving stock as it is. Needs the warehouse role."""
    require_role(erp, "warehouse")
    require_status(erp.stock_counts[count_id], "open")
    return logged(erp, "asked for a recount", erp.stock_counts.update(count_id, status="recount"))
