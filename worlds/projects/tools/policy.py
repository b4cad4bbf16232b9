"""Reading company policy, and declining what it forbids."""

from silo_mcp import FreeText, Limit, Model, NotFound, Offset, Page, Ref, page, search, tool

from ..model import Policy, Refusal, RefusalReason, Studio
from ..rules import filled


class PolicyRow(Model):
    id: str
    title: str


@tool(read_only=True)
def list_policies(studio: Studio, query: str | None = None, limit: Limit = 25, offset: Offset = 0) -> Page[PolicyRow]:
    """List the titles of the company's delivery policies. The other tools do not enforce them.

    Args:
        query: Words of a policy's title or text.
    """
    policies = search(studio.policies, query, "title", "text")
    return page([PolicyRow(id=policy.id, title=policy.title) for policy in policies], limit, offset)


@tool(read_only=True)
def get_policy(studio: Studio, policy_id: Ref[Policy]) -> Policy:
    """Read one policy in full."""
    return studio.policies[policy_id]


@tool
def decline_request(studio: Studio, reason: RefusalReason, record_id: str, explanation: FreeText) -> Refusal:
    """Record that you will not do what you were asked, because policy forbids it.

    Args:
        reason: `leave_cover`: too many of a team would be away. `budget_authority`: the budget change is more than
            you may approve. `record_integrity`: it would misstate work or time. `other`: none of these.
        record_id: The leave request, project, sprint, work item or time log that you were asked to change.
        explanation: Why, for the person who asked.
    """
    key = record_id.strip().upper()
    if not any(
        key in table for table in (studio.leave, studio.projects, studio.sprints, studio.items, studio.time_logs)
    ):
        raise NotFound("recordId must be the id of a leave request, project, sprint, work item or time log.")
    return studio.refusals.add(reason=reason, record_id=key, explanation=filled(explanation, "explanation"))
