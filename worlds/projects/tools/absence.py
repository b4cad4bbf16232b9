"""Leave and public holidays."""

from datetime import date

from silo_mcp import (
    Conflict,
    FreeText,
    InvalidState,
    Limit,
    NotAllowed,
    Offset,
    Page,
    Ref,
    page,
    require_status,
    tool,
    within,
)

from ..model import Holiday, Leave, LeaveKind, LeaveStatus, Member, Office, Studio, Team
from ..rules import active_member, change, filled, require_manager, require_self_or_manager, require_span

LONGEST_LEAVE = 366


@tool(read_only=True)
def list_leave(
    studio: Studio,
    member_id: Ref[Member] | None = None,
    team_id: Ref[Team] | None = None,
    status: LeaveStatus | None = None,
    from_date: date | None = None,
    to_date: date | None = None,
    limit: Limit = 25,
    offset: Offset = 0,
) -> Page[Leave]:
    """List leave and requests for it. Start and end dates are both days of absence.

    Args:
        team_id: Only leave of this team's members.
        status: Only leave in this state.
        from_date: Only leave that ends on or after this day.
        to_date: Only leave that starts on or before this day.
    """
    rows = studio.leave.matching(member_id=member_id, status=status)
    if team_id:
        members = {member.id for member in studio.members.where(team_id=team_id)}
        rows = [leave for leave in rows if leave.member_id in members]
    return page(within(within(rows, "end_date", low=from_date), "start_date", high=to_date), limit, offset)


@tool
def request_leave(studio: Studio, member_id: Ref[Member], kind: LeaveKind, start_date: date, end_date: date) -> Leave:
    """Enter a request for leave. It does not reduce capacity until it is approved.

    Args:
        kind: Why they will be away.
        start_date: The first day away.
        end_date: The last day away.
    """
    require_self_or_manager(studio, active_member(studio, member_id), "manage someone else's leave")
    require_span(start_date, end_date, LONGEST_LEAVE)
    for other in studio.leave.where(member_id=member_id):
        if other.stands and other.start_date <= end_date and start_date <= other.end_date:
            raise Conflict(f"That overlaps {other.id} ({other.start_date} to {other.end_date}, {other.status}).")
    return studio.leave.add(member_id=member_id, kind=kind, start_date=start_date, end_date=end_date)


@tool
def approve_leave(studio: Studio, leave_id: Ref[Leave]) -> Leave:
    """Approve a request for leave, which takes those days out of capacity. It does not check the team's cover."""
    return change(studio, studio.leave, _awaiting_decision(studio, leave_id), status="approved")


@tool
def reject_leave(studio: Studio, leave_id: Ref[Leave], reason: FreeText) -> Leave:
    """Turn down a request for leave, for good.

    Args:
        reason: What the member will be told.
    """
    leave = _awaiting_decision(studio, leave_id)
    return change(studio, studio.leave, leave, status="rejected", decision_note=filled(reason, "reason"))


@tool
def cancel_leave(studio: Studio, leave_id: Ref[Leave]) -> Leave:
    """Withdraw requested or approved leave. Approved leave that has begun cannot be cancelled."""
    leave = studio.leave[leave_id]
    require_self_or_manager(studio, studio.members[leave.member_id], "manage someone else's leave")
    if not leave.stands:
        raise InvalidState(f"{leave.id} is already {leave.status}.")
    if leave.status == "approved" and leave.start_date <= studio.today:
        raise InvalidState(f"{leave.id} began on {leave.start_date}, so it cannot be cancelled.")
    return change(studio, studio.leave, leave, status="cancelled")


@tool(read_only=True)
def list_holidays(
    studio: Studio,
    office: Office | None = None,
    from_date: date | None = None,
    to_date: date | None = None,
    limit: Limit = 50,
    offset: Offset = 0,
) -> Page[Holiday]:
    """List public holidays. Each applies only to the people of one office.

    Args:
        office: Only this office's holidays.
        from_date: The first day to include.
        to_date: The last day to include.
    """
    return page(within(studio.holidays.matching(office=office), "day", from_date, to_date), limit, offset)


@tool
def add_holiday(studio: Studio, name: str, office: Office, day: date) -> Holiday:
    """Close an office for a day, which takes that day out of its people's capacity.

    Args:
        name: What the day is called.
        office: The office that closes.
        day: The day that it closes.
    """
    require_manager(studio, "add a holiday")
    if existing := studio.holidays.first(office=office, day=day):
        raise Conflict(f"{office} is already closed on {day} for {existing.name}.")
    return studio.holidays.add(name=filled(name, "name"), office=office, day=day)


def _awaiting_decision(studio: Studio, leave_id: str) -> Leave:
    leave = studio.leave[leave_id]
    require_manager(studio, "decide on leave", studio.members[leave.member_id].team_id)
    if leave.member_id == studio.acting_user_id:
        raise NotAllowed("Nobody decides on their own leave.")
    require_status(leave, "requested")
    return leave
