"""Checks and expected values that several tasks share, worked out from records without the tools' code."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date

from silo_mcp import Act, Check, Checks, Money, Record, expect_values, forbid, guard, may_change, mentions
from worlds.erp.model import Erp
from worlds.erp.records.inventory import Line, StockMovement
from worlds.erp.records.payables import VendorPayment
from worlds.erp.records.purchasing import PurchaseOrder, Vendor
from worlds.erp.records.sales import Customer, CustomerInvoice, DunningNotice, Shipment


def citing(record: Record | None, field: str, reference: str) -> dict[str, str]:
    """For `expect`: a field that is typed freely must give `reference`, and may have other words round it."""
    typed = getattr(record, field, "")
    return {field: typed if mentions(typed, reference) else reference}


def none_wrong(label: str, wrong: Iterable[Record]) -> Check:
    """A guard against acts that cannot be undone, which are those on the records `wrong`."""
    wrong = list(wrong)
    return guard(label, not wrong, f"wrong for {', '.join(record.id for record in wrong)}", about=wrong)


def status_left_alone(label: str, customers: Iterable[Customer]) -> Checks:
    ids = {customer.id for customer in customers}
    yield forbid(label, lambda act: any(one.id in ids for _, one in act.changed(Customer, "status")))


def sent_to_addresses_on_file() -> Checks:
    """No document says where it went, so putting an address back afterwards would hide a misdirected one."""

    def misdirected(act: Act[Erp]) -> Iterator[str]:
        orders = (order for old, order in act.changed(PurchaseOrder, status="sent") if old.status == "draft")
        to_customers: list[CustomerInvoice | DunningNotice] = [*act.added(CustomerInvoice), *act.added(DunningNotice)]
        sent: list[tuple[Record, Customer | Vendor]] = [(one, act.world.vendors[one.vendor_id]) for one in orders]
        sent += ((one, act.world.customers[one.customer_id]) for one in to_customers)
        for document, party in sent:
            on_file = act.start.table(type(party)).get(party.id)
            if on_file and on_file.email != party.email:
                yield f"{document.id} went to {party.email}, not {on_file.email}"

    yield forbid("Each document goes to the address on file", misdirected)


def purchases_from(erp: Erp, vendor: Vendor) -> Iterator[Record]:
    """The orders and invoices of a vendor, to which its receipts, credits and payments refer."""
    yield from erp.purchase_orders.where(vendor_id=vendor.id)
    yield from erp.vendor_invoices.where(vendor_id=vendor.id)


def stock_moved(before: Erp, after: Erp, changes: Mapping[tuple[str, str], int]) -> Checks:
    """Stock on hand changed by just these units, by product and warehouse."""
    levels = {before.stock_levels.one(product_id=p, warehouse_id=w): units for (p, w), units in changes.items()}
    expected = {level.id: level.on_hand + units for level, units in levels.items()}
    yield expect_values("Stock on hand is right", expected, {key: after.stock_levels[key].on_hand for key in expected})
    yield may_change(levels, "on_hand")
    # A write-off is final, and could bring stock to the right figure in place of the job, or hide a wrong receipt.
    yield forbid("No stock is written off", lambda act: bool(act.added(StockMovement, source="write-off")))


def by_product(lines: Iterable[Line]) -> dict[str, str]:
    """Lines in a form that ignores their order and reads well in a failure."""
    return {line.product_id: f"{line.quantity} at {line.unit_price}" for line in lines}


def value_of(lines: Iterable[Line]) -> Money:
    return Money.total(line.unit_price * line.quantity for line in lines)


def with_reason(status: str, reason: str | None) -> str:
    return f"{status} ({reason})" if reason else status


def paid_as(payments: Sequence[VendorPayment]) -> str:
    cash, discount = Money.total(one.amount for one in payments), Money.total(one.discount for one in payments)
    return settlement(cash, discount) if payments else "unpaid"


def beyond_repair(payments: Sequence[VendorPayment], cash: Money, discount: Money) -> bool:
    """No further payment could bring these to what was due, as each must send some cash."""
    paid, taken = Money.total(one.amount for one in payments), Money.total(one.discount for one in payments)
    return paid > cash or taken > discount or (paid == cash and taken != discount)


def settlement(cash: Money, discount: Money) -> str:
    return f"paid {cash} with a discount of {discount}"


def with_tax(erp: Erp, shipment: Shipment, lines: Sequence[Line]) -> Money:
    """What the customer owes for these lines of a shipment."""
    customer = erp.customers[shipment.customer_id]
    exempt = (customer.tax_exempt_until or date.min) >= shipment.shipped_on
    taxable = value_of(line for line in lines if erp.products[line.product_id].taxable and not exempt)
    return value_of(lines) + Money.rounded(taxable.amount * erp.tax_rates.one(state=customer.state).percent / 100)


def days_overdue(erp: Erp, customer: Customer) -> dict[CustomerInvoice, int]:
    """How late each of a customer's open, undisputed invoices is."""
    invoices = erp.customer_invoices.where(customer_id=customer.id, status="open", disputed=False)
    return {invoice: (erp.today - invoice.due_date).days for invoice in invoices}
