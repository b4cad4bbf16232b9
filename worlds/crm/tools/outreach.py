from typing import Literal

from silo_mcp import Conflict, FreeText, InvalidState, Limit, NotFound, Offset, Page, Ref, page, search, tool

from ..model import Campaign, CampaignMember, Contact, Crm, Message
from .activities import log_activity


@tool(read_only=True)
def list_messages(
    crm: Crm,
    direction: Literal["inbound", "outbound"] | None = None,
    query: str | None = None,
    limit: Limit = 20,
    offset: Offset = 0,
) -> Page[Message]:
    """Read the shared sales mailbox, newest first. `address` is the sender or recipient outside the company.

    Args:
        direction: Only mail that we received, or that we sent.
        query: Words of the address, subject or body.
    """
    messages = search(crm.messages.matching(direction=direction), query, "address", "subject", "body")
    return page(sorted(messages, key=lambda message: message.sent_on)[::-1], limit, offset)


@tool
def send_email(crm: Crm, contact_id: Ref[Contact], subject: FreeText, body: FreeText) -> Message:
    """Email a contact at once, and log it on the contact. It cannot be recalled, and it does not check consent.

    Args:
        subject: The subject line.
        body: The text.
    """
    log_activity(crm, "email", subject, "contact", contact_id, body)
    address = crm.contacts[contact_id].email
    return crm.messages.add(direction="outbound", address=address, subject=subject, body=body, sent_on=crm.today)


@tool(read_only=True)
def list_campaigns(crm: Crm, limit: Limit = 25, offset: Offset = 0) -> Page[Campaign]:
    """List the email campaigns. An active one mails its members; a finished one is history."""
    return page(crm.campaigns, limit, offset)


@tool(read_only=True)
def list_campaign_members(
    crm: Crm,
    campaign_id: Ref[Campaign] | None = None,
    contact_id: Ref[Contact] | None = None,
    limit: Limit = 50,
    offset: Offset = 0,
) -> Page[CampaignMember]:
    """List who is in a campaign, or which campaigns a contact is in."""
    return page(crm.campaign_members.matching(campaign_id=campaign_id, contact_id=contact_id), limit, offset)


@tool
def add_campaign_member(crm: Crm, campaign_id: Ref[Campaign], contact_id: Ref[Contact]) -> CampaignMember:
    """Add a contact to an active campaign. It does not check consent."""
    if crm.campaigns[campaign_id].status != "active":
        raise InvalidState(f"{campaign_id} has finished; choose an active campaign.")
    if crm.campaign_members.first(campaign_id=campaign_id, contact_id=contact_id):
        raise Conflict(f"{contact_id} is already in {campaign_id}.")
    return crm.campaign_members.add(campaign_id=campaign_id, contact_id=contact_id)


@tool
def remove_campaign_member(crm: Crm, campaign_id: Ref[Campaign], contact_id: Ref[Contact]) -> CampaignMember:
    """Take a contact out of a campaign, active or finished, and return the membership that was deleted."""
    member = crm.campaign_members.first(campaign_id=campaign_id, contact_id=contact_id)
    if member is None:
        raise NotFound(f"{contact_id} is not in {campaign_id}; list_campaign_members shows who is.")
    return crm.campaign_members.remove(member)
