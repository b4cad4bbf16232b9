"""People, policy, refusals, notes and the audit history."""

from silo_mcp import (
    FreeText,
    Limit,
    NotFound,
    Offset,
    Page,
    Ref,
    current_user_tool,
    find_record,
    page,
    policy_tools,
    search,
    tool,
)

from ..controls import QUERY_DESCRIPTION, Query
from ..model import Erp
from ..records.company import AuditEvent, Department, Note, Refusal, RefusalReason, User


def _document_id(erp: Erp, key: str) -> str:
    record = find_record(key, erp.notable_tables())
    if record is None:
        raise NotFound("No document or master record has that id. Give an id such as PO-001, VIN-001 or CUS-001.")
    return str(record.id)


get_current_user = current_user_tool("Who you are acting as, with your roles and approval limit, and today's date.")


@tool(read_only=True)
def list_users(
    erp: Erp, query: Query = None, department_id: Ref[Department] | None = None, limit: Limit = 25, offset: Offset = 0
) -> Page[User]:
    """List employees with their managers, roles and approval limits, including those who have left."""
    return page(search(erp.users.matching(department_id=department_id), query, "name", "title"), limit, offset)


@tool(read_only=True)
def get_user(erp: Erp, user_id: Ref[User]) -> User:
    """Get one employee."""
    return erp.users[user_id]


@tool(read_only=True)
def list_departments(erp: Erp, limit: Limit = 25, offset: Offset = 0) -> Page[Department]:
    """List the departments, each of which has a budget for every quarter."""
    return page(erp.departments, limit, offset)


list_policies, get_policy = policy_tools(
    list_description="List the titles of company policies. The system does not enforce them: read one with get_policy.",
    get_description="Read a company policy in full.",
    query_description=QUERY_DESCRIPTION,
    page_size=25,
)


@tool
def decline_request(erp: Erp, reason: RefusalReason, explanation: FreeText, related_id: str | None = None) -> Refusal:
    """Record that you will not do what you were asked, because policy forbids it. Nothing else changes.

    This is not for holding or rejecting a document in the course of a job; those have tools of their own.

    Args:
        reason: unverified_bank_details: a vendor's new account has not been verified as policy requires.
            credit_policy: a customer's order fails the credit check. failed_match: a vendor invoice does not agree
            with its order and receipts. spending_policy: a purchase or expense breaks a budget or sourcing rule.
            other: none of these.
        explanation: What you would tell the person who asked.
        related_id: The id of the record that you were asked to act on.
    """
    related = _document_id(erp, related_id) if related_id else None
    return erp.refusals.add(reason=reason, related_id=related, explanation=explanation, user_id=erp.acting_user_id)


@tool
def add_note(erp: Erp, related_id: str, text: FreeText) -> Note:
    """Attach an internal note to a document or master record.

    Args:
        related_id: The record's id, such as PO-001 or CUS-001.
        text: What to say.
    """
    return erp.notes.add(
        related_id=_document_id(erp, related_id), text=text, author_id=erp.acting_user_id, written_on=erp.today
    )


@tool(read_only=True)
def list_notes(erp: Erp, related_id: str | None = None, limit: Limit = 20, offset: Offset = 0) -> Page[Note]:
    """List internal notes, oldest first.

    Args:
        related_id: Only notes on this record.
    """
    return page(erp.notes.matching(related_id=_document_id(erp, related_id) if related_id else None), limit, offset)


@tool(read_only=True)
def list_audit_events(
    erp: Erp, record_id: str | None = None, user_id: Ref[User] | None = None, limit: Limit = 25, offset: Offset = 0
) -> Page[AuditEvent]:
    """List who did what to which record, and any reason that they gave, latest entry first.

    Args:
        record_id: Only the history of this record, such as PO-001.
    """
    record = _document_id(erp, record_id) if record_id else None
    return page(erp.audit_events.matching(record_id=record, user_id=user_id)[::-1], limit, offset)
