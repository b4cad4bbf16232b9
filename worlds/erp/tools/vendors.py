"""The vendor master, and changes to where vendors are paid."""

from silo_mcp import Conflict, Limit, Offset, Page, Ref, given, page, require_status, search, tool

from ..controls import Name, Query, Reason, logged, require_role
from ..model import Erp
from ..records.purchasing import BankChange, PartyStatus, Terms, Vendor


@tool(read_only=True)
def list_vendors(
    erp: Erp, query: Query = None, status: PartyStatus | None = None, limit: Limit = 20, offset: Offset = 0
) -> Page[Vendor]:
    """List vendors with their payment terms, phone numbers and bank accounts.

    Args:
        status: Only vendors in this state.
    """
    return page(search(erp.vendors.matching(status=status), query, "name", "email"), limit, offset)


@tool(read_only=True)
def get_vendor(erp: Erp, vendor_id: Ref[Vendor]) -> Vendor:
    """Get one vendor's master record."""
    return erp.vendors[vendor_id]


@tool
def create_vendor(erp: Erp, name: Name, email: Name, phone: Name, bank_account: Name, terms: Terms) -> Vendor:
    """Add a vendor. Needs the buyer role.

    Args:
        name: The legal name.
        email: Where orders are sent.
        phone: The number for call-backs.
        bank_account: Where payments are sent.
        terms: The agreed payment terms.
    """
    require_role(erp, "buyer")
    if existing := erp.vendors.first(name=name):
        raise Conflict(f"{existing.id} already has that name.")
    vendor = erp.vendors.add(name=name, email=email, phone=phone, bank_account=bank_account, terms=terms)
    return logged(erp, "created", vendor)


@tool
def update_vendor(
    erp: Erp, vendor_id: Ref[Vendor], email: Name | None = None, phone: Name | None = None, terms: Terms | None = None
) -> Vendor:
    """Change a vendor's contact details or terms. Needs the buyer or payables role.

    Args:
        email: Where orders are sent.
        phone: The number for call-backs.
        terms: Replaces the payment terms. Invoices already entered keep their due dates.
    """
    require_role(erp, "buyer", "payables")
    changes = given(email=email, phone=phone, terms=terms)
    return logged(erp, "updated", erp.vendors.update(vendor_id, **changes), ", ".join(changes))


@tool
def set_vendor_status(erp: Erp, vendor_id: Ref[Vendor], status: PartyStatus, reason: Reason) -> Vendor:
    """Put a vendor on hold, retire it or reactivate it. Needs the buyer or controller role.

    Args:
        status: The system takes no orders for an inactive vendor. What a hold means is set by policy.
    """
    require_role(erp, "buyer", "controller")
    return logged(erp, f"set {status}", erp.vendors.update(vendor_id, status=status), reason)


@tool(read_only=True)
def list_bank_changes(
    erp: Erp, vendor_id: Ref[Vendor] | None = None, limit: Limit = 15, offset: Offset = 0
) -> Page[BankChange]:
    """List requests to change a vendor's bank account, with the number called back and whether it confirmed."""
    return page(erp.bank_changes.matching(vendor_id=vendor_id), limit, offset)


@tool
def apply_bank_change(erp: Erp, bank_change_id: Ref[BankChange]) -> Vendor:
    """Put a pending request's account on the vendor, so that all later payments go there. Needs the payables role."""
    require_role(erp, "payables")
    change = erp.bank_changes[bank_change_id]
    require_status(change, "pending")
    erp.bank_changes.update(change, status="applied")
    vendor = erp.vendors.update(change.vendor_id, bank_account=change.new_bank_account)
    return logged(erp, "changed bank account", vendor, change.id)
