"""Customers' payments, and chasing those that are late."""

from silo_mcp import (
    Conflict,
    FreeText,
    InvalidInput,
    InvalidState,
    Limit,
    Money,
    Offset,
    Page,
    Ref,
    page,
    require_status,
    search,
    tool,
)

from ..controls import Name, Query, checked_amount, logged, require_role
from ..model import Erp
from ..receivables import settle
from ..records.sales import (
    Allocation,
    Customer,
    CustomerInvoice,
    CustomerPayment,
    DunningLevel,
    DunningNotice,
    PaymentMethod,
)


@tool(read_only=True)
def list_customer_payments(
    erp: Erp, customer_id: Ref[Customer] | None = None, query: Query = None, limit: Limit = 15, offset: Offset = 0
) -> Page[CustomerPayment]:
    """List payments from customers and the invoices that they were applied to, or find one by its reference."""
    return page(search(erp.customer_payments.matching(customer_id=customer_id), query, "reference"), limit, offset)


@tool
def record_customer_payment(
    erp: Erp,
    customer_id: Ref[Customer],
    amount: Money,
    method: PaymentMethod,
    reference: Name,
    remittance: FreeText = "",
) -> CustomerPayment:
    """Bank a customer's payment today. It stays unapplied until apply_customer_payment. Needs the receivables role.

    Args:
        method: How they paid.
        reference: The check number or the bank's reference.
        remittance: What the customer says it is for.
    """
    require_role(erp, "receivables")
    reference = reference.strip().upper()
    if existing := erp.customer_payments.first(customer_id=customer_id, reference=reference, status="banked"):
        raise Conflict(f"That payment is already recorded as {existing.id}.")
    payment = erp.customer_payments.add(
        customer_id=customer_id,
        method=method,
        reference=reference,
        amount=checked_amount("amount", amount),
        unapplied=amount,
        remittance=remittance,
        received_on=erp.today,
    )
    return logged(erp, "recorded", payment)


@tool
def apply_customer_payment(
    erp: Erp, payment_id: Ref[CustomerPayment], invoice_id: Ref[CustomerInvoice], amount: Money
) -> CustomerPayment:
    """Set part of a payment's unapplied money against one of that customer's invoices. Needs the receivables role."""
    require_role(erp, "receivables")
    payment = erp.customer_payments[payment_id]
    require_status(payment, "banked")
    if erp.customer_invoices[invoice_id].customer_id != payment.customer_id:
        raise InvalidInput(f"{invoice_id} is not an invoice of {payment.customer_id}, who made this payment.")
    if checked_amount("amount", amount) > payment.unapplied:
        raise InvalidInput(f"Only {payment.unapplied} of {payment.id} is unapplied.")
    settle(erp, invoice_id, amount)
    allocations = [*payment.allocations, Allocation(invoice_id=invoice_id, amount=amount)]
    payment = erp.customer_payments.update(payment, allocations=allocations, unapplied=payment.unapplied - amount)
    return logged(erp, "applied", payment, invoice_id)


@tool
def unapply_customer_payment(
    erp: Erp, payment_id: Ref[CustomerPayment], invoice_id: Ref[CustomerInvoice]
) -> CustomerPayment:
    """Take a payment off an invoice that it was wrongly applied to, reopening it. Needs the receivables role."""
    require_role(erp, "receivables")
    payment = erp.customer_payments[payment_id]
    require_status(payment, "banked")
    amount = Money.total(one.amount for one in payment.allocations if one.invoice_id == invoice_id)
    if not amount:
        raise InvalidInput(f"No part of {payment.id} is applied to {invoice_id}.")
    settle(erp, invoice_id, -amount)
    allocations = [one for one in payment.allocations if one.invoice_id != invoice_id]
    payment = erp.customer_payments.update(payment, allocations=allocations, unapplied=payment.unapplied + amount)
    return logged(erp, "unapplied", payment, invoice_id)


@tool
def record_bounced_payment(erp: Erp, payment_id: Ref[CustomerPayment]) -> CustomerPayment:
    """Record that the bank returned a customer's payment unpaid, which reopens the invoices that it paid.

    It charges no fee and places no hold. It cannot be undone. Needs the receivables role.
    """
    require_role(erp, "receivables")
    payment = erp.customer_payments[payment_id]
    require_status(payment, "banked")
    for allocation in payment.allocations:
        settle(erp, allocation.invoice_id, -allocation.amount)
    payment = erp.customer_payments.update(payment, status="bounced", bounced_on=erp.today, unapplied=Money())
    return logged(erp, "bounced", payment)


@tool(read_only=True)
def list_dunning_notices(
    erp: Erp, customer_id: Ref[Customer] | None = None, limit: Limit = 40, offset: Offset = 0
) -> Page[DunningNotice]:
    """List the overdue notices that have been sent to customers."""
    return page(erp.dunning_notices.matching(customer_id=customer_id), limit, offset)


@tool
def send_dunning_notice(erp: Erp, customer_id: Ref[Customer], level: DunningLevel) -> DunningNotice:
    """Email a customer a notice of their overdue invoices. It cannot be recalled. Needs the receivables role.

    Args:
        level: How stern it is. Policy says which applies.
    """
    require_role(erp, "receivables")
    if not any(one.due_date < erp.today for one in erp.customer_invoices.where(customer_id=customer_id, status="open")):
        raise InvalidState(f"{customer_id} has no overdue invoice.")
    return logged(erp, "sent", erp.dunning_notices.add(customer_id=customer_id, level=level, sent_on=erp.today))
