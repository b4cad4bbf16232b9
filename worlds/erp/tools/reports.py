"""Reports, all as of today."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import date

from silo_mcp import Limit, Model, Money, Offset, Page, Ref, page, tool, within

from ..matching import billed_units
from ..model import Erp
from ..records.inventory import Product, Warehouse
from ..records.payables import VendorInvoice
from ..records.purchasing import Vendor
from ..records.sales import Customer, CustomerInvoice


class Ageing(Model):
    party_id: str
    name: str
    not_overdue: Money
    days_1_to_30: Money
    days_31_to_60: Money
    days_61_to_90: Money
    over_90_days: Money
    total: Money


class Total(Model):
    id: str
    name: str
    amount: Money


class Accrual(Model):
    purchase_order_id: str
    vendor_id: str
    product_id: str
    units: int
    amount: Money


def _ageing(erp: Erp, owed: Iterable[tuple[Vendor | Customer, VendorInvoice | CustomerInvoice]]) -> list[Ageing]:
    buckets = defaultdict[tuple[str, str], list[Money]](lambda: [Money()] * 5)
    for party, invoice in owed:
        late = (erp.today - invoice.due_date).days
        buckets[party.id, party.name][sum(late > edge for edge in (0, 30, 60, 90))] += invoice.balance
    return [
        Ageing(
            party_id=party_id,
            name=name,
            not_overdue=sums[0],
            days_1_to_30=sums[1],
            days_31_to_60=sums[2],
            days_61_to_90=sums[3],
            over_90_days=sums[4],
            total=Money.total(sums),
        )
        for (party_id, name), sums in sorted(buckets.items())
    ]


def _totals(amounts: Iterable[tuple[Vendor | Customer | Product, Money]]) -> list[Total]:
    sums = defaultdict[tuple[str, str], Money](Money)
    for record, amount in amounts:
        sums[record.id, record.name] += amount
    rows = [Total(id=key, name=name, amount=amount) for (key, name), amount in sums.items()]
    return sorted(rows, key=lambda row: -row.amount.amount)


@tool(read_only=True)
def receivables_ageing(
    erp: Erp, customer_id: Ref[Customer] | None = None, limit: Limit = 20, offset: Offset = 0
) -> Page[Ageing]:
    """Each customer's open balances by days past the due date. Disputed invoices count; unapplied payments do not."""
    invoices = erp.customer_invoices.matching(customer_id=customer_id, status="open")
    return page(_ageing(erp, ((erp.customers[one.customer_id], one) for one in invoices)), limit, offset)


@tool(read_only=True)
def payables_ageing(
    erp: Erp, vendor_id: Ref[Vendor] | None = None, limit: Limit = 20, offset: Offset = 0
) -> Page[Ageing]:
    """Each vendor's unpaid balances by days past the due date, whether entered, held or approved."""
    invoices = [one for one in erp.vendor_invoices.matching(vendor_id=vendor_id) if one.balance]
    return page(_ageing(erp, ((erp.vendors[one.vendor_id], one) for one in invoices)), limit, offset)


@tool(read_only=True)
def received_not_invoiced(
    erp: Erp, warehouse_id: Ref[Warehouse] | None = None, limit: Limit = 40, offset: Offset = 0
) -> Page[Accrual]:
    """The month-end accrual: accepted units that no approved or paid invoice covers, at the agreed prices."""
    billed = Counter[tuple[str, str]]()
    for invoice in (*erp.vendor_invoices.where(status="approved"), *erp.vendor_invoices.where(status="paid")):
        for product_id, units in billed_units(erp, [invoice]).items():
            billed[invoice.purchase_order_id, product_id] += units
    accruals = (
        Accrual(
            purchase_order_id=order.id,
            vendor_id=order.vendor_id,
            product_id=line.product_id,
            units=units,
            amount=line.unit_price * units,
        )
        for order in erp.purchase_orders.matching(warehouse_id=warehouse_id)
        for line in order.lines
        if (units := line.fulfilled - billed[order.id, line.product_id]) > 0
    )
    return page(accruals, limit, offset)


@tool(read_only=True)
def stock_valuation(
    erp: Erp, warehouse_id: Ref[Warehouse] | None = None, limit: Limit = 50, offset: Offset = 0
) -> Page[Total]:
    """Each product's stock on hand at standard cost, largest first. Stock in transit is left out."""
    held = ((erp.products[one.product_id], one.on_hand) for one in erp.stock_levels.matching(warehouse_id=warehouse_id))
    return page(_totals((product, product.standard_cost * units) for product, units in held), limit, offset)


@tool(read_only=True)
def spend_by_vendor(
    erp: Erp, start: date | None = None, end: date | None = None, limit: Limit = 50, offset: Offset = 0
) -> Page[Total]:
    """The cash sent to each vendor, largest first. Returned payments are left out.

    Args:
        start: The first payment date to include.
        end: The last payment date to include.
    """
    payments = within(erp.vendor_payments.where(status="sent"), "paid_on", start, end)
    return page(_totals((erp.vendors[one.vendor_id], one.amount) for one in payments), limit, offset)


@tool(read_only=True)
def sales_by_customer(
    erp: Erp, start: date | None = None, end: date | None = None, limit: Limit = 50, offset: Offset = 0
) -> Page[Total]:
    """The goods invoiced to each customer before tax and credit notes, largest first. Fees and voids are left out.

    Args:
        start: The first invoice date to include.
        end: The last invoice date to include.
    """
    invoices = within(erp.customer_invoices, "invoice_date", start, end)
    sales = (one for one in invoices if one.shipment_id and one.status != "void")
    return page(_totals((erp.customers[one.customer_id], one.subtotal) for one in sales), limit, offset)
