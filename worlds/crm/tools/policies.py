from silo_mcp import FreeText, Limit, Model, NotFound, Offset, Page, Ref, page, search, tool

from ..model import Crm, Policy, Refusal, RefusalReason


class PolicyTitle(Model):
    id: str
    title: str


@tool(read_only=True)
def list_policies(crm: Crm, query: str | None = None, limit: Limit = 50, offset: Offset = 0) -> Page[PolicyTitle]:
    """List the titles of the company's sales policies. Read one with get_policy.

    Args:
        query: Words of the title or the text.
    """
    policies = search(crm.policies, query, "title", "text")
    return page((PolicyTitle(id=policy.id, title=policy.title) for policy in policies), limit, offset)


@tool(read_only=True)
def get_policy(crm: Crm, policy_id: Ref[Policy]) -> Policy:
    """Read a policy in full."""
    return crm.policies[policy_id]


@tool
def decline_request(crm: Crm, reason: RefusalReason, related_id: str, explanation: FreeText) -> Refusal:
    """Record that you will not do what was asked, because policy forbids it. It changes nothing else.

    Args:
        reason: opted_out: the person has opted out of email. discount_over_ceiling: the discount is more than anyone
            may approve. closed_period: the date is in a quarter whose books are closed. other: none of these.
        related_id: The id of the record that you were asked to act on: the deal, or the contact, lead or account.
        explanation: Why, for the person who asked.
    """
    key = related_id.strip().upper()
    if not any(key in table for table in (crm.opportunities, crm.contacts, crm.leads, crm.accounts)):
        raise NotFound("relatedId must be the id of an existing deal, contact, lead or account, such as OPP-001.")
    return crm.refusals.add(reason=reason, related_id=key, explanation=explanation)
