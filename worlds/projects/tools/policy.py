"""Reading company policy, and declining what it forbids."""

from silo_mcp import FreeText, NotFound, find_record, policy_tools, tool

from ..model import Refusal, RefusalReason, Studio
from ..rules import filled

list_policies, get_policy = policy_tools(
    list_description="List the titles of the company's delivery policies. The other tools do not enforce them.",
    get_description="Read one policy in full.",
    query_description="Words of a policy's title or text.",
    page_size=25,
)


@tool
def decline_request(studio: Studio, reason: RefusalReason, record_id: str, explanation: FreeText) -> Refusal:
    """Record that you will not do what you were asked, because policy forbids it.

    Args:
        reason: `leave_cover`: too many of a team would be away. `budget_authority`: the budget change is more than
            you may approve. `record_integrity`: it would misstate work or time. `other`: none of these.
        record_id: The leave request, project, sprint, work item or time log that you were asked to change.
        explanation: Why, for the person who asked.
    """
    record = find_record(record_id, [studio.leave, studio.projects, studio.sprints, studio.items, studio.time_logs])
    if record is None:
        raise NotFound("recordId must be the id of a leave request, project, sprint, work item or time log.")
    return studio.refusals.add(reason=reason, record_id=record.id, explanation=filled(explanation, "explanation"))
