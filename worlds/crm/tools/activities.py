from datetime import date

from silo_mcp import FreeText, InvalidInput, InvalidState, Limit, Offset, Page, Ref, given, page, search, tool, within

from ..deals import upcoming
from ..model import Activity, ActivityType, Crm, FollowUp, FollowUpStatus, RelatedType, User
from ..rights import active_user, live_account, require_edit_right


@tool(read_only=True)
def list_activities(
    crm: Crm,
    related_id: str | None = None,
    type: ActivityType | None = None,
    user_id: Ref[User] | None = None,
    query: str | None = None,
    since: date | None = None,
    limit: Limit = 20,
    offset: Offset = 0,
) -> Page[Activity]:
    """List logged notes, calls, emails and meetings, newest first.

    Args:
        related_id: Only those logged directly on this deal, account, contact or lead.
        type: Only this kind.
        user_id: Only those that this user logged.
        query: Words of the subject or body.
        since: The earliest date, inclusive.
    """
    rows = crm.activities.matching(related_id=_as_stored(related_id), type=type, user_id=user_id)
    rows = within(search(rows, query, "subject", "body"), "occurred_on", since)
    return page(sorted(rows, key=lambda row: row.occurred_on)[::-1], limit, offset)


@tool
def log_activity(
    crm: Crm,
    type: ActivityType,
    subject: FreeText,
    related_type: RelatedType,
    related_id: str,
    body: FreeText = "",
    occurred_on: date | None = None,
) -> Activity:
    """Record a note, or a call, email or meeting that took place. It sends nothing, and cannot be removed.

    A call, email or meeting on a deal counts as customer contact and moves its `lastContactOn`; a note does not.

    Args:
        type: What happened.
        subject: One line about it.
        related_type: The kind of record to log it on.
        related_id: That record's id.
        body: The details.
        occurred_on: When it happened: today by default, and never later.
    """
    related_id, occurred_on = _related(crm, related_type, related_id), occurred_on or crm.today
    if occurred_on > crm.today:
        raise InvalidInput(f"Today is {crm.today}; for something that is still to happen, use create_follow_up.")
    if related_type == "opportunity" and type != "note":
        last = crm.opportunities[related_id].last_contact_on
        crm.opportunities.update(related_id, last_contact_on=max(occurred_on, last or occurred_on))
    return crm.activities.add(
        type=type,
        subject=_worded(subject),
        body=body,
        related_type=related_type,
        related_id=related_id,
        user_id=crm.acting_user_id,
        occurred_on=occurred_on,
    )


@tool(read_only=True)
def list_follow_ups(
    crm: Crm,
    owner_id: Ref[User] | None = None,
    status: FollowUpStatus | None = None,
    related_id: str | None = None,
    due_by: date | None = None,
    limit: Limit = 20,
    offset: Offset = 0,
) -> Page[FollowUp]:
    """List follow-ups, the to-do items of the sales team.

    Args:
        status: Only those in this state.
        related_id: Only those on this deal, account, contact or lead.
        due_by: The latest due date, inclusive.
    """
    rows = crm.follow_ups.matching(owner_id=owner_id, status=status, related_id=_as_stored(related_id))
    return page(within(rows, "due_date", high=due_by), limit, offset)


@tool
def create_follow_up(
    crm: Crm, subject: FreeText, related_type: RelatedType, related_id: str, owner_id: Ref[User], due_date: date
) -> FollowUp:
    """Give an active user a to-do item about a record.

    Args:
        subject: What to do.
        related_type: The kind of record that it is about.
        related_id: That record's id.
        owner_id: Who is to do it.
        due_date: By when: today or later.
    """
    return crm.follow_ups.add(
        subject=_worded(subject),
        related_type=related_type,
        related_id=_related(crm, related_type, related_id),
        owner_id=active_user(crm, owner_id).id,
        due_date=upcoming(crm, due_date, "A due date"),
    )


@tool
def update_follow_up(
    crm: Crm, follow_up_id: Ref[FollowUp], owner_id: Ref[User] | None = None, due_date: date | None = None
) -> FollowUp:
    """Reassign or reschedule an open follow-up.

    Args:
        owner_id: The active user who takes it over.
        due_date: The new due date: today or later.
    """
    if owner_id:
        active_user(crm, owner_id)
    if due_date:
        upcoming(crm, due_date, "A due date")
    return crm.follow_ups.update(_still_open(crm, follow_up_id), **given(owner_id=owner_id, due_date=due_date))


@tool
def complete_follow_up(crm: Crm, follow_up_id: Ref[FollowUp]) -> FollowUp:
    """Mark an open follow-up as done. It logs no activity."""
    return crm.follow_ups.update(_still_open(crm, follow_up_id), status="done")


@tool
def cancel_follow_up(crm: Crm, follow_up_id: Ref[FollowUp]) -> FollowUp:
    """Cancel an open follow-up that is not going to be done."""
    return crm.follow_ups.update(_still_open(crm, follow_up_id), status="cancelled")


def _still_open(crm: Crm, follow_up_id: str) -> FollowUp:
    follow_up = crm.follow_ups[follow_up_id]
    require_edit_right(crm, follow_up.id, follow_up.owner_id)
    if follow_up.status != "open":
        raise InvalidState(f"{follow_up.id} is already {follow_up.status}; create a new follow-up instead.")
    return follow_up


def _related(crm: Crm, kind: RelatedType, key: str) -> str:
    key = str(crm.related_table(kind).resolve(key))
    return live_account(crm, key).id if kind == "account" else key


def _as_stored(key: str | None) -> str | None:
    return key.strip().upper() if key else None


def _worded(subject: str) -> str:
    if not subject.strip():
        raise InvalidInput("The subject cannot be empty.")
    return subject
