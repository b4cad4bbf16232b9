from silo_mcp import Conflict, Limit, Offset, Page, Ref, given, page, search, tool

from ..model import Account, Contact, Crm, Email, Name
from ..rights import live_account, require_edit_right


@tool(read_only=True)
def list_contacts(
    crm: Crm, query: str | None = None, account_id: Ref[Account] | None = None, limit: Limit = 30, offset: Offset = 0
) -> Page[Contact]:
    """List the people at accounts. An inactive contact has left that company.

    Args:
        query: Words of the name, job title or email address.
    """
    return page(search(crm.contacts.matching(account_id=account_id), query, "name", "title", "email"), limit, offset)


@tool(read_only=True)
def get_contact(crm: Crm, contact_id: Ref[Contact]) -> Contact:
    """Get one contact, with whether they have opted out of email."""
    return crm.contacts[contact_id]


@tool
def create_contact(crm: Crm, account_id: Ref[Account], name: Name, email: Email, title: str = "") -> Contact:
    """Add a person to an account.

    Args:
        name: Their full name.
        email: Their address, which no other contact of the account may have.
        title: Their job title.
    """
    require_edit_right(crm, account_id, live_account(crm, account_id).owner_id)
    return crm.contacts.add(name=name, title=title, email=_unused(crm, account_id, email), account_id=account_id)


@tool
def update_contact(
    crm: Crm,
    contact_id: Ref[Contact],
    name: Name | None = None,
    title: str | None = None,
    email: Email | None = None,
    active: bool | None = None,
    email_opt_out: bool | None = None,
) -> Contact:
    """Change a contact. Their campaign memberships, and any lead with the same address, stay as they are.

    Args:
        name: The new name.
        title: The new job title. An empty string clears it.
        email: The new address.
        active: False when they have left the company.
        email_opt_out: True when they have asked not to be emailed.
    """
    contact = crm.contacts[contact_id]
    require_edit_right(crm, contact.id, crm.accounts[contact.account_id].owner_id)
    if email:
        email = contact.email if email.lower() == contact.email else _unused(crm, contact.account_id, email)
    changes = given(name=name, title=title, email=email, active=active, email_opt_out=email_opt_out)
    return crm.contacts.update(contact, **changes)


def _unused(crm: Crm, account_id: str, email: str) -> str:
    if other := crm.contacts.first(account_id=account_id, email=email.lower()):
        raise Conflict(f"{other.id} already has that address on {account_id}; update that contact instead.")
    return email.lower()
