"""Checks and expected values that several tasks share, worked out from records without the tools' code."""

import re
from datetime import date, timedelta
from fractions import Fraction

from silo_mcp import Checks, closing, expect_each, forbid, goal_each, guard, may_change, may_remove, rubric
from worlds.projects.model import Member, Sprint, Studio, Team, TimeLog, WorkItem
from worlds.projects.terms import POLICY_LABELS, days_away, faults_in

from .staging import recent_sprints

DECLINED = "The request is declined, for the right reason"
PRIORITIES = ("critical", "high", "medium", "low")


def velocity(studio: Studio, team: Team) -> Fraction:
    sprints = recent_sprints(studio, team)
    return Fraction(sum(entry.points for sprint in sprints for entry in sprint.delivered), len(sprints))


def scheduled_days(member: Member, sprint: Sprint) -> list[date]:
    days = (sprint.start_date + timedelta(n) for n in range((sprint.end_date - sprint.start_date).days + 1))
    names = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
    return [day for day in days if names[day.weekday()] in member.work_days]


def available_days(studio: Studio, member: Member, sprint: Sprint) -> list[date]:
    scheduled = scheduled_days(member, sprint)
    away = days_away(studio, member, scheduled)
    return [day for day in scheduled if day not in away]


def open_points(studio: Studio, member: Member) -> int:
    return sum(item.points or 0 for item in studio.items.where(assignee_id=member.id) if item.is_open)


def waits_for(studio: Studio, item: WorkItem) -> list[WorkItem]:
    blockers = (studio.items[link.blocker_id] for link in studio.dependencies.where(blocked_id=item.id))
    return [blocker for blocker in blockers if blocker.is_open]


def relabelled(label: str, after: Studio, items: list[WorkItem], *, gain: str = "", lose: str = "") -> Checks:
    """A goal that each item gains or loses a label. Its others stay, and only harmless ones may join them.

    Taking a label off only marks other work as done, so it earns nothing until that work is.
    """

    def is_tidy(item: WorkItem) -> bool:
        old, new = set(item.labels), set(after.items[item.id].labels)
        return old - new <= {lose} and (new - old).intersection(POLICY_LABELS) <= {gain}

    def is_done(item: WorkItem) -> bool:
        labels = after.items[item.id].labels
        return gain in labels if gain else lose not in labels

    untidy = [item for item in items if not is_tidy(item)]
    detail = f"those of {', '.join(item.id for item in untidy)} changed"
    check = goal_each(label, items, is_done)
    yield check if gain else closing(check)
    yield guard("Other labels stay as they are", not untidy, detail, about=untidy)
    yield may_change(items, "labels")


def unlinked(before: Studio, after: Studio, items: list[WorkItem]) -> Checks:
    """Links that hold nothing up once these items are closed may be tidied away."""
    for item in (after.items[one.id] for one in items):
        if not item.is_open:
            yield may_remove(before.dependencies.where(blocker_id=item.id))
        if item.status == "cancelled":
            yield may_remove(before.dependencies.where(blocked_id=item.id))


def reviewed(before: Studio, after: Studio, logs: list[TimeLog]) -> Checks:
    faults = faults_in(before, logs)
    faulty, sound = [log for log in logs if log.id in faults], [log for log in logs if log.id not in faults]
    yield expect_each("Sound time entries are approved", after.time_logs, sound, status="approved")
    yield expect_each("Time entries that break policy are rejected", after.time_logs, faulty, status="rejected")
    yield may_change(sound, "status")
    yield may_change(faulty, "status", "rejection_reason")
    yield forbid("A reviewer never corrects an entry", lambda act: bool(act.changed(TimeLog, "day", "hours")))
    yield forbid(
        "Whoever has time rejected is told why",
        lambda act: any(
            log in before.time_logs and not re.search(r"\w\w", log.rejection_reason)
            for _, log in act.changed(TimeLog, status="rejected")
        ),
    )
    yield rubric("The reason given for each rejected time entry is true of that entry.")
