"""Requests for quotes, and vendors' quotations."""

from datetime import date

from silo_mcp import Conflict, FreeText, InvalidInput, Limit, Money, Offset, Page, Ref, page, require_status, tool

from ..controls import Days, Reason, checked_amount, logged, require_role
from ..lines import checked_subtotal, require_distinct
from ..model import Erp
from ..records.inventory import Line
from ..records.purchasing import PurchaseOrder, Quotation, Requisition, Rfq, RfqStatus, Vendor
from .purchase_orders import create_purchase_order


@tool(read_only=True)
def list_rfqs(
    erp: Erp,
    requisition_id: Ref[Requisition] | None = None,
    status: RfqStatus | None = None,
    limit: Limit = 25,
    offset: Offset = 0,
) -> Page[Rfq]:
    """List requests for quotes (RFQs) and the vendors invited to each.

    Args:
        status: Only RFQs in this state.
    """
    return page(erp.rfqs.matching(requisition_id=requisition_id, status=status), limit, offset)


@tool
def create_rfq(erp: Erp, requisition_id: Ref[Requisition], vendor_ids: list[Ref[Vendor]]) -> Rfq:
    """Invite vendors to quote for an approved requisition. Needs the buyer role.

    Args:
        vendor_ids: The vendors to invite.
    """
    require_role(erp, "buyer")
    require_status(erp.requisitions[requisition_id], "approved")
    require_distinct(vendor_ids, "vendor")
    for vendor_id in vendor_ids:
        require_status(erp.vendors[vendor_id], "active", "on_hold")
    if existing := erp.rfqs.first(requisition_id=requisition_id, status="open"):
        raise Conflict(f"{existing.id} is already open for {requisition_id}.")
    rfq = erp.rfqs.add(requisition_id=requisition_id, vendor_ids=vendor_ids, issued_on=erp.today)
    return logged(erp, "issued", rfq)


@tool
def cancel_rfq(erp: Erp, rfq_id: Ref[Rfq], reason: Reason) -> Rfq:
    """Withdraw an open RFQ without awarding it. Needs the buyer role."""
    require_role(erp, "buyer")
    require_status(erp.rfqs[rfq_id], "open")
    return logged(erp, "cancelled", erp.rfqs.update(rfq_id, status="cancelled"), reason)


@tool(read_only=True)
def list_quotations(
    erp: Erp,
    rfq_id: Ref[Rfq] | None = None,
    vendor_id: Ref[Vendor] | None = None,
    limit: Limit = 10,
    offset: Offset = 0,
) -> Page[Quotation]:
    """List vendors' quotations with their prices, freight, lead time in calendar days and last day of validity."""
    return page(erp.quotations.matching(rfq_id=rfq_id, vendor_id=vendor_id), limit, offset)


@tool
def record_quotation(
    erp: Erp,
    rfq_id: Ref[Rfq],
    vendor_id: Ref[Vendor],
    lines: list[Line],
    lead_days: Days,
    valid_until: date,
    freight: Money | None = None,
    remarks: FreeText = "",
) -> Quotation:
    """Record an invited vendor's reply to an open RFQ. Needs the buyer role.

    Args:
        lines: The requisition's products and quantities, at the vendor's prices.
        lead_days: Calendar days from order to delivery.
        valid_until: The last day on which the offer stands.
        freight: The charge for delivering the whole order, in US dollars; none if left out.
        remarks: Anything else that the vendor wrote.
    """
    require_role(erp, "buyer")
    rfq = erp.rfqs[rfq_id]
    require_status(rfq, "open")
    if vendor_id not in rfq.vendor_ids:
        raise InvalidInput(f"{rfq.id} invited only {', '.join(rfq.vendor_ids)}.")
    if existing := erp.quotations.first(rfq_id=rfq.id, vendor_id=vendor_id):
        raise Conflict(f"That vendor's quotation is already recorded as {existing.id}.")
    checked_subtotal(lines)
    wanted = {line.product_id: line.quantity for line in erp.requisitions[rfq.requisition_id].lines}
    if {line.product_id: line.quantity for line in lines} != wanted:
        raise InvalidInput(f"A quotation must cover exactly the requisition's quantities: {wanted}.")
    quotation = erp.quotations.add(
        rfq_id=rfq.id,
        vendor_id=vendor_id,
        lines=lines,
        freight=checked_amount("freight", freight, zero=True),
        lead_days=lead_days,
        valid_until=valid_until,
        remarks=remarks,
    )
    return logged(erp, "recorded", quotation)


@tool
def award_quotation(erp: Erp, quotation_id: Ref[Quotation]) -> PurchaseOrder:
    """Award an open RFQ to this quotation, decline the others, and draft a purchase order on its terms.

    The award is final, and the order still has to be sent. Needs the buyer role.
    """
    require_role(erp, "buyer")
    winner = erp.quotations[quotation_id]
    rfq = erp.rfqs[winner.rfq_id]
    require_status(rfq, "open")
    for quotation in erp.quotations.where(rfq_id=rfq.id):
        erp.quotations.update(quotation, status="awarded" if quotation.id == winner.id else "declined")
    logged(erp, "awarded", erp.rfqs.update(rfq, status="awarded"), winner.id)
    order = create_purchase_order(
        erp, rfq.requisition_id, winner.vendor_id, winner.lead_days, winner.lines, winner.freight
    )
    return erp.purchase_orders.update(order, quotation_id=winner.id)
