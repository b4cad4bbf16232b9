"""The three-way match: an invoice against its order and what was received. Tolerances are policy, not code."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from decimal import Decimal

from silo_mcp import Model, Money, Number

from .lines import line_for
from .model import Erp
from .records.inventory import Line
from .records.payables import VendorInvoice
from .records.purchasing import PurchaseStatus


class MatchLine(Model):
    product_id: str
    ordered: int
    received: int
    billed_on_approved_invoices: int
    billed: int
    units_over_received: int
    agreed_price: Money
    billed_price: Money
    price_variance: Money
    price_variance_percent: Number


class Match(Model):
    invoice_id: str
    purchase_order_id: str
    order_status: PurchaseStatus
    lines: list[MatchLine]
    freight_agreed: Money
    freight_on_approved_invoices: Money
    freight_billed: Money
    tax_billed: Money
    other_credits: Money
    other_invoice_ids: list[str]


def accepted_invoices(erp: Erp, order_id: str) -> list[VendorInvoice]:
    return [one for one in erp.vendor_invoices.where(purchase_order_id=order_id) if one.status in ("approved", "paid")]


def billed_units(erp: Erp, invoices: Iterable[VendorInvoice]) -> Counter[str]:
    """Units of each product, net of those that the vendor has credited."""
    units = Counter[str]()
    for invoice in invoices:
        units.update({line.product_id: line.quantity for line in invoice.lines})
        for credit in erp.vendor_credits.where(invoice_id=invoice.id):
            if credit.product_id:
                units[credit.product_id] -= credit.quantity
    return units


def three_way_match(erp: Erp, invoice: VendorInvoice) -> Match:
    order = erp.purchase_orders[invoice.purchase_order_id]
    others = [one for one in accepted_invoices(erp, order.id) if one.id != invoice.id]
    earlier, billed = billed_units(erp, others), billed_units(erp, [invoice])
    credited = defaultdict[str | None, Money](Money)
    for credit in erp.vendor_credits.where(invoice_id=invoice.id):
        credited[credit.product_id] += credit.amount

    def compare(line: Line) -> MatchLine:
        agreed, units = line_for(order.lines, line.product_id, order.id), billed[line.product_id]
        expected = agreed.unit_price * units
        variance = line.amount - credited[line.product_id] - expected
        return MatchLine(
            product_id=line.product_id,
            ordered=agreed.quantity,
            received=agreed.fulfilled,
            billed_on_approved_invoices=earlier[line.product_id],
            billed=units,
            units_over_received=max(earlier[line.product_id] + units - agreed.fulfilled, 0),
            agreed_price=agreed.unit_price,
            billed_price=line.unit_price,
            price_variance=variance,
            price_variance_percent=round(variance.amount / expected.amount * 100, 2) if expected else Decimal(0),
        )

    return Match(
        invoice_id=invoice.id,
        purchase_order_id=order.id,
        order_status=order.status,
        lines=[compare(line) for line in invoice.lines],
        freight_agreed=order.freight,
        freight_on_approved_invoices=Money.total(one.freight for one in others),
        freight_billed=invoice.freight,
        tax_billed=invoice.tax,
        other_credits=credited[None],
        other_invoice_ids=[
            one.id for one in erp.vendor_invoices.where(purchase_order_id=order.id) if one.id != invoice.id
        ],
    )
