"""The customer master and credit."""

from datetime import date

from silo_mcp import Conflict, InvalidInput, Limit, Model, Money, Offset, Page, Ref, given, page, search, tool

from ..controls import Days, Name, Query, Reason, checked_amount, logged, require_role
from ..lines import subtotal
from ..model import Erp
from ..records.inventory import Warehouse
from ..records.purchasing import PartyStatus
from ..records.sales import Customer, TaxRate


class CreditCheck(Model):
    customer_id: str
    status: PartyStatus
    credit_limit: Money
    open_invoices: Money
    shipped_not_invoiced: Money
    confirmed_not_shipped: Money
    unapplied_payments: Money
    exposure: Money


@tool(read_only=True)
def list_customers(
    erp: Erp, query: Query = None, status: PartyStatus | None = None, limit: Limit = 20, offset: Offset = 0
) -> Page[Customer]:
    """List customers with their terms, credit limits and home warehouses.

    Args:
        status: Only customers in this state.
    """
    return page(search(erp.customers.matching(status=status), query, "name", "email"), limit, offset)


@tool(read_only=True)
def get_customer(erp: Erp, customer_id: Ref[Customer]) -> Customer:
    """Get one customer's master record."""
    return erp.customers[customer_id]


@tool(read_only=True)
def list_tax_rates(erp: Erp, limit: Limit = 25, offset: Offset = 0) -> Page[TaxRate]:
    """List the sales tax percentage of each state that we sell into."""
    return page(erp.tax_rates, limit, offset)


@tool
def create_customer(
    erp: Erp, name: Name, email: Name, state: str, home_warehouse_id: Ref[Warehouse], net_days: Days = 30
) -> Customer:
    """Add a customer, with a credit limit of zero. Needs the sales role.

    Args:
        name: The legal name.
        email: Where invoices are sent.
        state: The two-letter state that goods are shipped to, which sets the sales tax.
        net_days: Days from the invoice date to the due date.
    """
    require_role(erp, "sales")
    state = state.strip().upper()
    if not erp.tax_rates.first(state=state):
        raise InvalidInput("We have no tax rate for that state; see list_tax_rates.")
    if existing := erp.customers.first(name=name):
        raise Conflict(f"{existing.id} already has that name.")
    customer = erp.customers.add(
        name=name,
        email=email,
        state=state,
        home_warehouse_id=home_warehouse_id,
        net_days=net_days,
        credit_limit=Money(),
    )
    return logged(erp, "created", customer)


@tool
def update_customer(
    erp: Erp,
    customer_id: Ref[Customer],
    email: Name | None = None,
    net_days: Days | None = None,
    tax_exempt_until: date | None = None,
) -> Customer:
    """Change a customer's details for future invoices. Needs the sales or receivables role.

    Args:
        email: Where invoices are sent.
        net_days: Days from the invoice date to the due date.
        tax_exempt_until: The last day that their exemption certificate covers.
    """
    require_role(erp, "sales", "receivables")
    changes = given(email=email, net_days=net_days, tax_exempt_until=tax_exempt_until)
    return logged(erp, "updated", erp.customers.update(customer_id, **changes), ", ".join(changes))


@tool
def set_customer_status(erp: Erp, customer_id: Ref[Customer], status: PartyStatus, reason: Reason) -> Customer:
    """Put a customer on credit hold, close the account or reactivate it. Needs the credit role.

    Args:
        status: Orders cannot be confirmed or shipped unless the customer is active.
    """
    require_role(erp, "credit")
    return logged(erp, f"set {status}", erp.customers.update(customer_id, status=status), reason)


@tool
def set_credit_limit(erp: Erp, customer_id: Ref[Customer], credit_limit: Money, reason: Reason) -> Customer:
    """Change a customer's credit limit. Needs the credit role."""
    require_role(erp, "credit")
    customer = erp.customers.update(customer_id, credit_limit=checked_amount("limit", credit_limit, zero=True))
    return logged(erp, "set credit limit", customer, reason)


@tool(read_only=True)
def check_credit(erp: Erp, customer_id: Ref[Customer]) -> CreditCheck:
    """Show a customer's limit and exposure. Draft orders are not counted.

    Exposure is open invoices, plus unbilled shipments and confirmed orders before tax, less unapplied payments.
    """
    customer = erp.customers[customer_id]
    invoiced = Money.total(one.balance for one in erp.customer_invoices.where(customer_id=customer.id, status="open"))
    unbilled = Money.total(subtotal(one.lines) for one in erp.shipments.where(customer_id=customer.id, invoice_id=None))
    promised = Money.total(
        line.unit_price * line.outstanding
        for order in erp.sales_orders.where(customer_id=customer.id)
        if order.status in ("confirmed", "partially_shipped")
        for line in order.lines
    )
    unapplied = Money.total(one.unapplied for one in erp.customer_payments.where(customer_id=customer.id))
    return CreditCheck(
        customer_id=customer.id,
        status=customer.status,
        credit_limit=customer.credit_limit,
        open_invoices=invoiced,
        shipped_not_invoiced=unbilled,
        confirmed_not_shipped=promised,
        unapplied_payments=unapplied,
        exposure=invoiced + unbilled + promised - unapplied,
    )
