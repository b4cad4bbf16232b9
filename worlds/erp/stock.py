"""The only code that changes a stock level."""

from silo_mcp import InvalidState

from .model import Erp
from .records.inventory import StockLevel
from .records.sales import Reservation, ReservationStatus


def level_of(erp: Erp, product_id: str, warehouse_id: str) -> StockLevel:
    """The stock record, which is opened if the warehouse has never held the product."""
    place = {"product_id": product_id, "warehouse_id": warehouse_id}
    return erp.stock_levels.first(**place) or erp.stock_levels.add(**place)


def move_stock(erp: Erp, product_id: str, warehouse_id: str, change: int, source: str) -> StockLevel:
    level = level_of(erp, product_id, warehouse_id)
    _require_available(level, -change)
    if change:
        erp.stock_movements.add(
            product_id=product_id, warehouse_id=warehouse_id, change=change, source=source, on=erp.today
        )
    return erp.stock_levels.update(level, on_hand=level.on_hand + change)


def hold_stock(erp: Erp, product_id: str, warehouse_id: str, quantity: int) -> None:
    level = level_of(erp, product_id, warehouse_id)
    _require_available(level, quantity)
    erp.stock_levels.update(level, reserved=level.reserved + quantity)


def end_reservation(erp: Erp, reservation: Reservation, status: ReservationStatus) -> Reservation:
    hold_stock(erp, reservation.product_id, reservation.warehouse_id, -reservation.quantity)
    return erp.reservations.update(reservation, status=status)


def _require_available(level: StockLevel, quantity: int) -> None:
    if quantity > level.available:
        raise InvalidState(
            f"{level.warehouse_id} has only {level.available} of {level.product_id} available "
            f"({level.on_hand} on hand, {level.reserved} reserved), not {quantity}."
        )
