"""Logging time and reviewing it."""

from datetime import date

from silo_mcp import (
    FreeText,
    InvalidInput,
    InvalidState,
    Limit,
    NotAllowed,
    Number,
    Offset,
    Page,
    Ref,
    given,
    page,
    tool,
    within,
)

from ..model import HOURS_IN_A_DAY, Member, Project, Studio, Team, TimeLog, TimeStatus, WorkItem
from ..rules import (
    active_member,
    change,
    filled,
    quarter_hours,
    require_manager,
    require_self_or_manager,
    unclosed_project,
)


@tool(read_only=True)
def list_time_logs(
    studio: Studio,
    member_id: Ref[Member] | None = None,
    team_id: Ref[Team] | None = None,
    project_id: Ref[Project] | None = None,
    item_id: Ref[WorkItem] | None = None,
    status: TimeStatus | None = None,
    from_date: date | None = None,
    to_date: date | None = None,
    limit: Limit = 30,
    offset: Offset = 0,
) -> Page[TimeLog]:
    """List logged time, in the order in which it was entered.

    Args:
        team_id: Only time logged by this team's members.
        status: Only entries in this state; `submitted` ones await review.
        from_date: The first day worked to include.
        to_date: The last day worked to include.
    """
    logs = studio.time_logs.matching(member_id=member_id, project_id=project_id, item_id=item_id, status=status)
    if team_id:
        members = {member.id for member in studio.members.where(team_id=team_id)}
        logs = [log for log in logs if log.member_id in members]
    return page(within(logs, "day", from_date, to_date), limit, offset)


@tool
def log_time(
    studio: Studio,
    member_id: Ref[Member],
    item_id: Ref[WorkItem],
    day: date,
    hours: Number,
    billable: bool = True,
    note: FreeText = "",
) -> TimeLog:
    """Submit time that someone worked on an item. It is charged to the item's project and awaits review.

    Args:
        day: The day worked: today or earlier.
        hours: In steps of 0.25.
        billable: False for time that the client must not be charged for.
        note: What was done.
    """
    require_self_or_manager(studio, active_member(studio, member_id), "enter someone else's time")
    log = studio.time_logs.add(
        member_id=member_id,
        item_id=item_id,
        project_id=unclosed_project(studio, studio.items[item_id].project_id).id,
        day=day,
        hours=quarter_hours(hours, HOURS_IN_A_DAY),
        billable=billable,
        note=note,
    )
    return _possible(studio, log)


@tool
def correct_time_log(
    studio: Studio,
    time_log_id: Ref[TimeLog],
    day: date | None = None,
    hours: Number | None = None,
    billable: bool | None = None,
) -> TimeLog:
    """Correct an entry that still awaits review. Approved and rejected entries are locked.

    Args:
        day: The day really worked.
        hours: The hours really worked, in steps of 0.25.
        billable: Whether the client may be charged for it.
    """
    log = _submitted(studio, time_log_id)
    require_self_or_manager(studio, studio.members[log.member_id], "enter someone else's time")
    fields = given(day=day, hours=None if hours is None else quarter_hours(hours, HOURS_IN_A_DAY), billable=billable)
    return _possible(studio, change(studio, studio.time_logs, log, **fields))


@tool
def approve_time_logs(studio: Studio, time_log_ids: list[Ref[TimeLog]]) -> list[str]:
    """Approve submitted entries for good, all or none, and return their ids. Policy is not checked.

    Args:
        time_log_ids: One or more entries.
    """
    if not time_log_ids:
        raise InvalidInput("Give at least one time log's id.")
    logs = [_reviewable(studio, log_id) for log_id in dict.fromkeys(time_log_ids)]
    return [change(studio, studio.time_logs, log, status="approved").id for log in logs]


@tool
def reject_time_log(studio: Studio, time_log_id: Ref[TimeLog], reason: FreeText) -> TimeLog:
    """Reject a submitted entry for good. Its hours then count nowhere.

    Args:
        reason: What the member will be told.
    """
    log = _reviewable(studio, time_log_id)
    return change(studio, studio.time_logs, log, status="rejected", rejection_reason=filled(reason, "reason"))


def _possible(studio: Studio, log: TimeLog) -> TimeLog:
    """Checks an entry that is already written; refusing undoes the write."""
    if log.day > studio.today:
        raise InvalidInput(f"Time cannot be logged in the future; today is {studio.today}.")
    same_day = studio.time_logs.where(member_id=log.member_id, day=log.day)
    if (total := sum(one.hours for one in same_day if one.status != "rejected")) > HOURS_IN_A_DAY:
        raise InvalidInput(f"That would make {total} hours on {log.day}, and a day has {HOURS_IN_A_DAY}.")
    return log


def _submitted(studio: Studio, log_id: str) -> TimeLog:
    log = studio.time_logs[log_id]
    if log.status != "submitted":
        raise InvalidState(f"{log.id} is already {log.status}, and is locked.")
    return log


def _reviewable(studio: Studio, log_id: str) -> TimeLog:
    log = _submitted(studio, log_id)
    require_manager(studio, "review time", studio.members[log.member_id].team_id)
    if log.member_id == studio.acting_user_id:
        raise NotAllowed(f"{log.id} is your own time, which someone else must review.")
    return log
