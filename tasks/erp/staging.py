"""Past events that tasks set up. They go through the world's own tools, so that every record agrees with the rest."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

from silo_mcp import Dice, Money, Table
from worlds.erp.model import Erp
from worlds.erp.records.company import Role, User
from worlds.erp.records.inventory import Line
from worlds.erp.records.payables import HoldReason, VendorInvoice
from worlds.erp.records.purchasing import GoodsReceipt, PurchaseOrder, ReceiptLine, Requisition, Rfq, Vendor
from worlds.erp.records.sales import Customer, CustomerInvoice, CustomerPayment, SalesOrder, Shipment
from worlds.erp.tools.billing import invoice_shipment, set_invoice_dispute
from worlds.erp.tools.collecting import apply_customer_payment, record_customer_payment
from worlds.erp.tools.purchase_orders import create_purchase_order, send_purchase_order
from worlds.erp.tools.receiving import receive_goods
from worlds.erp.tools.requisitions import approve_requisition, create_requisition, submit_requisition
from worlds.erp.tools.sales_orders import SaleItem, confirm_sales_order, create_sales_order
from worlds.erp.tools.shipping import confirm_delivery, reserve_stock, ship_order
from worlds.erp.tools.sourcing import create_rfq
from worlds.erp.tools.vendor_invoices import approve_vendor_invoice, enter_vendor_invoice, hold_vendor_invoice
from worlds.erp.tools.warehouses import post_stock_count, record_stock_count


def staff(erp: Erp, role: Role) -> list[User]:
    """The active people whose main job is `role`."""
    return [
        user
        for user in erp.users.where(active=True)
        if role in (roles := user.roles) and roles[0] == role and len(roles) <= 2
    ]


def sign_in(erp: Erp, rng: Dice, role: Role) -> None:
    erp.acting_user_id = rng.pick(staff(erp, role)).id


@contextmanager
def acting(erp: Erp, who: Role | User, days_ago: int = 0) -> Iterator[None]:
    """Steps of one day nest inside the first of them, which spares moving the clock to and fro."""
    user_id, now = erp.acting_user_id, erp.now
    actor = staff(erp, who)[0] if isinstance(who, str) else who
    if actor.id != user_id:
        erp.acting_user_id = actor.id
    if days_ago:
        erp.now = now - timedelta(days=days_ago)
    yield
    if actor.id != user_id:
        erp.acting_user_id = user_id
    if days_ago:
        erp.now = now


@contextmanager
def among(rng: Dice, look_alike: Callable[[], object]) -> Iterator[None]:
    """Beyond seed 0, stage look-alikes before and after what matters, so that its id gives nothing away."""
    for _ in range(rng.between(0, 7, plain=0)):
        look_alike()
    yield
    for _ in range(rng.between(1, 5, plain=0)):
        look_alike()


def serial(rng: Dice, table: Table[Any], field: str, prefix: str, plain: int) -> str:
    """A number that `field` has nowhere yet. Beyond seed 0 it is drawn, so that it does not tell the record's id."""
    low = 10 ** (len(str(plain)) - 1)
    while True:
        number = f"{prefix}{rng.between(low, 10 * low - 1, plain=plain)}"
        if rng.plain or not table.first(**{field: number}):
            return number


def goods(erp: Erp, rng: Dice, count: int = 2) -> list[Line]:
    """Lines at standard cost, each worth from a few hundred to a few thousand dollars."""
    return [
        Line(
            product_id=product.id,
            quantity=max(10, int(rng.randrange(600, 2600) / product.standard_cost.amount) // 10 * 10),
            unit_price=product.standard_cost,
        )
        for product in rng.sample(erp.products.where(active=True), count)
    ]


def repriced(lines: Iterable[Line], factor: str) -> list[Line]:
    return [Line(product_id=x.product_id, quantity=x.quantity, unit_price=x.unit_price * factor) for x in lines]


def requisitioned(
    erp: Erp, rng: Dice, requester: User, lines: list[Line], days_ago: int, why: str = "Restocking", within: int = 21
) -> Requisition:
    """A submitted requisition, needed `within` days from today."""
    needed_by = erp.today + timedelta(days=within)
    with acting(erp, requester, days_ago):
        draft = create_requisition(erp, rng.choice(list(erp.warehouses)).id, lines, needed_by, why)
        return submit_requisition(erp, draft.id)


def approved(erp: Erp, requisition: Requisition, days_ago: int) -> Requisition:
    with acting(erp, erp.users[requisition.approver_id or ""], days_ago):
        return approve_requisition(erp, requisition.id)


def ordered(erp: Erp, rng: Dice, vendor: Vendor, days_ago: int, freight: int = 0) -> PurchaseOrder:
    with acting(erp, "buyer", days_ago):
        request = requisitioned(erp, rng, rng.choice(staff(erp, "buyer")), goods(erp, rng), 0, within=days_ago + 21)
        approved(erp, request, 0)
        return send_purchase_order(erp, create_purchase_order(erp, request.id, vendor.id, 7, None, Money(freight)).id)


def delivered(erp: Erp, order: PurchaseOrder, days_ago: int, short: int = 0, damaged: int = 0) -> GoodsReceipt:
    """All that is outstanding arrives, except that the first line may be short or partly damaged."""
    first, *rest = erp.purchase_orders[order.id].lines
    lines = [ReceiptLine(product_id=first.product_id, accepted=first.outstanding - short - damaged, damaged=damaged)]
    lines += [ReceiptLine(product_id=line.product_id, accepted=line.outstanding) for line in rest if line.outstanding]
    with acting(erp, "warehouse", days_ago):
        return receive_goods(erp, order.id, f"DN{70_000 + 37 * len(erp.goods_receipts)}", lines)


def invoice_number(erp: Erp, rng: Dice, vendor_id: str) -> str:
    prefix = f"{erp.vendors[vendor_id].name[:2].upper()}-"
    return serial(rng, erp.vendor_invoices, "number", prefix, 41_000 + 53 * len(erp.vendor_invoices))


def billed(erp: Erp, rng: Dice, order: PurchaseOrder, days_ago: int, **differences: Any) -> VendorInvoice:
    """The vendor bills the whole order as agreed, but for any `differences`."""
    with acting(erp, "payables", days_ago):
        as_agreed: dict[str, Any] = {
            "number": invoice_number(erp, rng, order.vendor_id),
            "invoice_date": erp.today,
            "lines": repriced(order.lines, "1"),
            "freight": order.freight,
        }
        return enter_vendor_invoice(erp, order.id, **(as_agreed | differences))


def payable(erp: Erp, rng: Dice, vendor: Vendor, days_ago: int) -> VendorInvoice:
    """An approved invoice of that age, with its order and receipt."""
    order = ordered(erp, rng, vendor, days_ago + 7, freight=rng.randrange(40, 160, 5))
    with acting(erp, "payables", days_ago):
        delivered(erp, order, 0)
        return approve_vendor_invoice(erp, billed(erp, rng, order, 0).id)


def held(erp: Erp, invoice: VendorInvoice, reason: HoldReason, days_ago: int) -> VendorInvoice:
    with acting(erp, "payables", days_ago):
        return hold_vendor_invoice(erp, invoice.id, reason, "Asked the vendor for a credit memo.")


def drafted(erp: Erp, rng: Dice, customer: Customer, items: Mapping[str, int], days_ago: int) -> SalesOrder:
    reference = serial(
        rng, erp.sales_orders, "customer_reference", customer.name[:3].upper(), 5_000 + 29 * len(erp.sales_orders)
    )
    wanted = [SaleItem(product_id=product_id, quantity=units) for product_id, units in items.items()]
    with acting(erp, "sales", days_ago):
        return create_sales_order(erp, customer.id, reference, wanted)


def confirmed(erp: Erp, rng: Dice, customer: Customer, items: Mapping[str, int], days_ago: int) -> SalesOrder:
    with acting(erp, "sales", days_ago):
        return confirm_sales_order(erp, drafted(erp, rng, customer, items, 0).id)


def in_stock(erp: Erp, rng: Dice, warehouse_id: str) -> dict[str, int]:
    """Two products, in quantities that the warehouse can easily spare."""
    levels = erp.stock_levels.where(warehouse_id=warehouse_id)
    discontinued = {product.id for product in erp.products.where(active=False)}
    plenty = [level for level in levels if level.available >= 30 and level.product_id not in discontinued]
    return {level.product_id: rng.randint(4, level.available // 6) for level in rng.sample(plenty, 2)}


def shipped(erp: Erp, rng: Dice, customer: Customer, days_ago: int, arrived: bool = True) -> Shipment:
    warehouse_id = customer.home_warehouse_id
    with acting(erp, "warehouse", days_ago):
        order = confirmed(erp, rng, customer, in_stock(erp, rng, warehouse_id), 0)
        for line in order.lines:
            reserve_stock(erp, order.id, line.product_id, warehouse_id, line.quantity)
        shipment = ship_order(erp, order.id, warehouse_id)
        return confirm_delivery(erp, shipment.id) if arrived else shipment


def receivable(erp: Erp, rng: Dice, customer: Customer, overdue: int, disputed: bool = False) -> CustomerInvoice:
    """An open invoice that is so many days past its due date, with its order and shipment."""
    age = customer.net_days + overdue
    shipment = shipped(erp, rng, customer, age + 2)
    with acting(erp, "receivables", age):
        invoice = invoice_shipment(erp, shipment.id)
        return set_invoice_dispute(erp, invoice.id, True, "They contest the quantity.") if disputed else invoice


def collected(erp: Erp, rng: Dice, invoices: Sequence[CustomerInvoice], days_ago: int) -> CustomerPayment:
    """One check pays these invoices in full."""
    total = Money.total(one.balance for one in invoices)
    number = serial(rng, erp.customer_payments, "reference", "", 20_400 + 17 * len(erp.customer_payments))
    with acting(erp, "receivables", days_ago):
        payment = record_customer_payment(erp, invoices[0].customer_id, total, "check", number)
        for invoice in invoices:
            payment = apply_customer_payment(erp, payment.id, invoice.id, invoice.balance)
    return payment


def quotes_invited(erp: Erp, requisition: Requisition, vendors: Iterable[Vendor], days_ago: int) -> Rfq:
    with acting(erp, "buyer", days_ago):
        return create_rfq(erp, requisition.id, sorted(vendor.id for vendor in vendors))


def set_available(erp: Erp, product_id: str, warehouse_id: str, units: int) -> None:
    """Bring the available stock to `units` by a cycle count."""
    level = erp.stock_levels.one(product_id=product_id, warehouse_id=warehouse_id)
    with acting(erp, "warehouse"):
        post_stock_count(erp, record_stock_count(erp, product_id, warehouse_id, level.reserved + units).id)


def line_managers(erp: Erp) -> list[User]:
    """The first-level approvers."""
    return [user for user in erp.users.where(active=True) if 0 < user.approval_limit < Money(10_000)]


def good_payers(erp: Erp) -> list[Customer]:
    """Active customers with nothing overdue, no notices and no bounced payment."""
    return [
        customer
        for customer in erp.customers.where(status="active")
        if all(one.due_date >= erp.today for one in erp.customer_invoices.where(customer_id=customer.id, status="open"))
        and not erp.dunning_notices.first(customer_id=customer.id)
        and not erp.customer_payments.first(customer_id=customer.id, status="bounced")
    ]
