from datetime import date

from silo_mcp import (
    FreeText,
    InvalidState,
    Limit,
    Model,
    Money,
    Offset,
    Page,
    Ref,
    given,
    page,
    require_status,
    search,
    tool,
)

from ..deals import open_deal
from ..model import (
    Account,
    Contact,
    Crm,
    DisqualifyReason,
    Email,
    Lead,
    LeadSource,
    LeadStatus,
    Name,
    Opportunity,
    State,
    User,
)
from ..rights import active_user, require_edit_right
from .accounts import create_account


class Conversion(Model):
    lead: Lead
    account: Account
    contact: Contact
    opportunity: Opportunity


@tool(read_only=True)
def list_leads(
    crm: Crm,
    query: str | None = None,
    status: LeadStatus | None = None,
    owner_id: Ref[User] | None = None,
    limit: Limit = 20,
    offset: Offset = 0,
) -> Page[Lead]:
    """List leads: people who have shown interest. One that has not been routed has no `ownerId`.

    Args:
        query: Words of the name, company or email address.
        status: Only leads in this state.
    """
    leads = crm.leads.matching(status=status, owner_id=owner_id)
    return page(search(leads, query, "name", "company", "email"), limit, offset)


@tool(read_only=True)
def get_lead(crm: Crm, lead_id: Ref[Lead]) -> Lead:
    """Get one lead, with the message that they sent us."""
    return crm.leads[lead_id]


@tool
def create_lead(
    crm: Crm,
    name: Name,
    company: Name,
    email: Email,
    state: State,
    employees: int,
    source: LeadSource,
    message: FreeText = "",
) -> Lead:
    """Add a new lead, with no owner.

    Args:
        name: The person's full name.
        company: Where they work.
        email: Their address.
        state: The company's US state, as two capital letters.
        employees: How many people the company employs.
        source: Where the lead came from.
        message: What they asked for.
    """
    return crm.leads.add(
        name=name,
        company=company,
        email=email.lower(),
        state=state,
        employees=employees,
        source=source,
        message=message,
        created_on=crm.today,
    )


@tool
def update_lead(
    crm: Crm,
    lead_id: Ref[Lead],
    company: Name | None = None,
    state: State | None = None,
    employees: int | None = None,
    email_opt_out: bool | None = None,
) -> Lead:
    """Change a lead's details, in any status. A contact with the same address stays as it is.

    Args:
        company: The new company name.
        state: The new US state, as two capital letters.
        employees: The new headcount.
        email_opt_out: True when they have asked not to be emailed.
    """
    require_edit_right(crm, lead_id, crm.leads[lead_id].owner_id)
    changes = given(company=company, state=state, employees=employees, email_opt_out=email_opt_out)
    return crm.leads.update(lead_id, **changes)


@tool
def assign_lead(crm: Crm, lead_id: Ref[Lead], owner_id: Ref[User]) -> Lead:
    """Give a lead that is not converted to an active user. Its status stays as it is."""
    lead = _lead_in(crm, lead_id, "new", "working", "qualified", "disqualified")
    return crm.leads.update(lead, owner_id=active_user(crm, owner_id).id)


@tool
def start_working_lead(crm: Crm, lead_id: Ref[Lead]) -> Lead:
    """Mark a new lead as being worked by its owner, or revive a disqualified one."""
    lead = _lead_in(crm, lead_id, "new", "disqualified")
    _owner_of(lead)
    return crm.leads.update(lead, status="working", disqualify_reason=None)


@tool
def qualify_lead(crm: Crm, lead_id: Ref[Lead]) -> Lead:
    """Mark a new or working lead that has an owner as qualified, so that it can be converted."""
    lead = _lead_in(crm, lead_id, "new", "working")
    _owner_of(lead)
    return crm.leads.update(lead, status="qualified")


@tool
def disqualify_lead(crm: Crm, lead_id: Ref[Lead], reason: DisqualifyReason) -> Lead:
    """Give up on a lead that is new, working or qualified.

    Args:
        reason: Why it is not worth pursuing.
    """
    lead = _lead_in(crm, lead_id, "new", "working", "qualified")
    return crm.leads.update(lead, status="disqualified", disqualify_reason=reason)


@tool
def convert_lead(
    crm: Crm,
    lead_id: Ref[Lead],
    amount: Money,
    close_date: date,
    account_id: Ref[Account] | None = None,
    opportunity_name: Name | None = None,
) -> Conversion:
    """Turn a qualified lead, for good, into a contact and a deal at qualification that the lead's owner owns.

    Args:
        amount: The deal's amount, in US dollars.
        close_date: When the deal is expected to close: today or later.
        account_id: An existing account to convert into. Without it, a new account is created.
        opportunity_name: The deal's name; by default it is named for the company.
    """
    lead = _lead_in(crm, lead_id, "qualified")
    owner_id = _owner_of(lead)
    if account_id is None:
        domain = lead.email.partition("@")[2]
        account_id = create_account(crm, lead.company, domain, lead.state, lead.employees, owner_id).id
    name = opportunity_name or f"{lead.company} - New Business"
    deal = open_deal(crm, name, account_id, owner_id, amount, close_date, "qualification")
    contact = crm.contacts.first(account_id=account_id, email=lead.email)
    contact = contact or crm.contacts.add(name=lead.name, email=lead.email, account_id=account_id)
    contact = crm.contacts.update(contact, email_opt_out=contact.email_opt_out or lead.email_opt_out)
    lead = crm.leads.update(lead, status="converted", contact_id=contact.id, opportunity_id=deal.id)
    return Conversion(lead=lead, account=crm.accounts[account_id], contact=contact, opportunity=deal)


def _lead_in(crm: Crm, lead_id: str, *statuses: LeadStatus) -> Lead:
    lead = crm.leads[lead_id]
    require_edit_right(crm, lead.id, lead.owner_id)
    return require_status(lead, *statuses)


def _owner_of(lead: Lead) -> str:
    if lead.owner_id is None:
        raise InvalidState(f"{lead.id} has no owner; give it one with assign_lead first.")
    return lead.owner_id
