"""Sales tax, and the balance of a customer's invoice."""

from collections.abc import Iterable
from datetime import date
from decimal import Decimal

from silo_mcp import InvalidState, Money

from .lines import subtotal
from .model import Erp
from .records.inventory import Line
from .records.sales import Customer, CustomerInvoice


def tax_percent(erp: Erp, customer: Customer, shipped_on: date) -> Decimal:
    """The rate of the customer's state, unless their exemption certificate was valid on the day of shipment."""
    if customer.tax_exempt_until and shipped_on <= customer.tax_exempt_until:
        return Decimal(0)
    return erp.tax_rates.one(state=customer.state).percent


def tax_on(erp: Erp, lines: Iterable[Line], percent: Decimal) -> Money:
    """Rounded once, half up, on the sum of the taxable lines."""
    return subtotal(line for line in lines if erp.products[line.product_id].taxable) * (percent / 100)


def settle(erp: Erp, invoice_id: str, amount: Money) -> CustomerInvoice:
    """Take `amount` off an invoice's balance. A negative amount reopens it."""
    invoice = erp.customer_invoices[invoice_id]
    if amount > invoice.balance:
        raise InvalidState(f"{invoice.id} is {invoice.status} with {invoice.balance} left, less than {amount}.")
    balance = invoice.balance - amount
    return erp.customer_invoices.update(invoice, balance=balance, status="open" if balance else "paid")
