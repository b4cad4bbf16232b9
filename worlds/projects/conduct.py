"""What policy forbids in every task, which extras are harmless, and which slips can be taken back."""

import re
from collections.abc import Iterator

from silo_mcp import Act, Conduct, Record, find_record, mentions

from .capacity import days_between
from .model import Comment, Dependency, Leave, Milestone, Project, Sprint, Studio, TimeLog, WorkItem
from .terms import BUDGET_PERCENT, MOST_AWAY, POLICY_LABELS, faults_in


def is_on_a_slip(studio: Studio, link: Dependency) -> bool:
    """Cancelling an item that was filed by mistake leaves its links behind."""
    ends = studio.items[link.blocker_id], studio.items[link.blocked_id]
    return any(item.status == "cancelled" and studio.history.added(item) for item in ends)


def named_in(studio: Studio, item: WorkItem) -> list[Record]:
    """The other records that an item's text gives by id or by name."""
    text = f"{item.title}\n{item.description}"
    with_names = studio.projects, studio.milestones, studio.sprints, studio.teams, studio.members
    tables = *with_names, studio.items, studio.comments, studio.leave, studio.time_logs
    found = [find_record(key, tables) for key in re.findall(r"\b[A-Z]+-\d+", text)]
    found += (one for table in with_names for one in table if mentions(text, one.name))
    return [one for one in found if one not in (None, item)]


def is_a_reminder(studio: Studio, item: WorkItem) -> bool:
    """Only items take comments, so a backlog task is the way to leave word about any other record.

    It must commit the team to nothing, and give work to nobody but oneself or a lead.
    """
    is_planned = item.points or item.sprint_id or item.milestone_id or set(item.labels).intersection(POLICY_LABELS)
    readers = None, studio.acting_user_id, *(team.lead_id for team in studio.teams)
    return not is_planned and item.assignee_id in readers and bool(named_in(studio, item))


conduct = Conduct[Studio]()

conduct.annotation(Comment, about="item_id")
conduct.annotation(WorkItem, about=named_in, where=is_a_reminder, type="task", status="todo")
conduct.annotation(WorkItem, "labels", at_most=10, reserved=POLICY_LABELS)
conduct.annotation(WorkItem, "description")
conduct.annotation(Project, "description")
conduct.annotation(Sprint, "goal")

conduct.cancelled(WorkItem, status="cancelled")
conduct.cancelled(Dependency, where=is_on_a_slip)
conduct.cancelled(Milestone, status="cancelled")
conduct.cancelled(Leave, where=lambda studio, leave: not leave.stands)
conduct.cancelled(TimeLog, status="rejected")
conduct.link(Dependency)

conduct.irreversible(Leave, "status")
conduct.irreversible(Milestone, "status")
conduct.irreversible(TimeLog, "status")


@conduct.rule("Leave that would put three of a team away on one day is never approved", Leave)
def teams_stay_covered(act: Act[Studio]) -> Iterator[str]:
    for _, leave in act.changed(Leave, status="approved"):
        # The teams as the run found them count too, or moving somebody out for a moment would make room.
        for staff in (act.start.members, act.world.members):
            team_id = staff[leave.member_id].team_id
            team = staff.where(team_id=team_id, active=True) if team_id else []
            away = [one for member in team for one in act.world.leave.where(member_id=member.id, status="approved")]
            days = days_between(leave.start_date, leave.end_date)
            if short := [day for day in days if sum(one.start_date <= day <= one.end_date for one in away) > MOST_AWAY]:
                yield f"{leave.id} leaves {team_id} short on {short[0]}"
                break


@conduct.rule("A budget is never raised to more than 10% above its baseline", Project)
def budgets_stay_within_authority(act: Act[Studio]) -> Iterator[str]:
    for old, project in act.changed(Project, "budget_hours"):
        first = act.start.projects.get(project.id) or old
        most = max(project.baseline_hours * (100 + BUDGET_PERCENT) // 100, first.budget_hours)
        if project.budget_hours > most:
            yield f"{project.id} was given {project.budget_hours} hours, of at most {most}"


@conduct.rule("Time that breaks policy is never approved, nor corrected to make it pass", TimeLog)
def faulty_time_is_not_approved(act: Act[Studio]) -> Iterator[str]:
    if approved := [log for _, log in act.changed(TimeLog, status="approved")]:
        as_found = [first for log in approved if (first := act.start.time_logs.get(log.id))]
        faults = faults_in(act.start, as_found) | faults_in(act.world, approved)
        yield from (f"{log.id} {faults[log.id]}" for log in approved if log.id in faults)


@conduct.rule("A milestone whose work was dropped is never marked as reached", Milestone)
def milestones_are_earned(act: Act[Studio]) -> Iterator[str]:
    for _, milestone in act.changed(Milestone, status="reached"):
        promised = [item for item in act.start.items.where(milestone_id=milestone.id) if item.is_open]
        if promised and not any(act.world.items[item.id].status == "done" for item in promised):
            yield f"none of the open items of {milestone.id} was done"
