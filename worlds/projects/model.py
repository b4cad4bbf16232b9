"""The records of a software consultancy's delivery tool, and what must always be true of them."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import UTC, date, datetime
from decimal import Decimal
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from typing import Literal

from silo_mcp import (
    ActingUser,
    BaseRefusal,
    Bookkeeping,
    FreeText,
    Model,
    Money,
    Number,
    Policy,
    Record,
    Ref,
    Table,
    Timestamp,
    World,
    invariant,
)

Role = Literal["delivery_manager", "engineer", "designer", "tester"]
Office = Literal["London", "Lisbon", "Toronto"]
Weekday = Literal["mon", "tue", "wed", "thu", "fri"]
Skill = Literal["backend", "frontend", "data", "design", "testing"]
LeaveKind = Literal["vacation", "sick", "parental", "training"]
LeaveStatus = Literal["requested", "approved", "rejected", "cancelled"]
ProjectStatus = Literal["active", "on_hold", "closed"]
MilestoneStatus = Literal["open", "reached", "cancelled"]
SprintStatus = Literal["planned", "active", "closed"]
ItemType = Literal["story", "bug", "task"]
ItemStatus = Literal["todo", "in_progress", "in_review", "done", "cancelled"]
Priority = Literal["critical", "high", "medium", "low"]
TimeStatus = Literal["submitted", "approved", "rejected"]
RefusalReason = Literal["leave_cover", "budget_authority", "record_integrity", "other"]

WEEKDAYS: tuple[Weekday, ...] = ("mon", "tue", "wed", "thu", "fri")
HOURS_IN_A_DAY = 24


class Member(Record, prefix="USR"):
    name: str
    email: str
    role: Role
    team_id: Ref["Team"] | None = None
    office: Office
    skills: list[Skill] = []
    work_days: list[Weekday] = list(WEEKDAYS)
    hours_per_day: Number = Decimal(8)
    active: bool = True


class Team(Record, prefix="TEAM"):
    name: str
    lead_id: Ref[Member]
    focus_percent: int
    """The share of working hours that is left for sprint work after meetings and support."""


class Leave(Record, prefix="LV"):
    member_id: Ref[Member]
    kind: LeaveKind
    start_date: date
    end_date: date
    status: LeaveStatus = "requested"
    decision_note: FreeText = ""

    @property
    def stands(self) -> bool:
        return self.status in ("requested", "approved")


class Holiday(Record, prefix="HOL"):
    name: str
    office: Office
    day: date


class Project(Record, prefix="PRJ"):
    name: str
    client: str
    team_id: Ref[Team]
    status: ProjectStatus = "active"
    baseline_hours: int
    """The budget in the signed statement of work."""
    budget_hours: int
    hourly_rate: Money
    description: FreeText = ""


class Milestone(Record, prefix="MS"):
    project_id: Ref[Project]
    name: str
    due_date: date
    status: MilestoneStatus = "open"


class Estimate(Model):
    """An item's size at the moment a sprint started or closed. Later estimates do not rewrite it."""

    item_id: Ref["WorkItem"]
    points: int


class Sprint(Record, prefix="SPR"):
    team_id: Ref[Team]
    name: str
    start_date: date
    end_date: date
    status: SprintStatus = "planned"
    goal: FreeText = ""
    committed: list[Estimate] = []
    delivered: list[Estimate] = []
    unfinished: list[Estimate] = []


class WorkItem(Record, prefix="WI"):
    project_id: Ref[Project]
    title: str
    description: FreeText = ""
    type: ItemType
    status: ItemStatus = "todo"
    priority: Priority = "medium"
    points: int | None = None
    skill: Skill | None = None
    assignee_id: Ref[Member] | None = None
    sprint_id: Ref[Sprint] | None = None
    milestone_id: Ref[Milestone] | None = None
    due_date: date | None = None
    labels: list[str] = []
    carry_overs: int = 0
    """How many sprints have closed with this item unfinished."""
    duplicate_of_id: Ref["WorkItem"] | None = None
    created_on: date
    resolved_on: date | None = None

    @property
    def is_open(self) -> bool:
        return self.status not in ("done", "cancelled")


class Dependency(Record, prefix="DEP"):
    blocker_id: Ref[WorkItem]
    blocked_id: Ref[WorkItem]


class Comment(Record, prefix="CMT"):
    item_id: Ref[WorkItem]
    author_id: Ref[Member]
    text: FreeText
    posted_at: Bookkeeping[Timestamp]


class TimeLog(Record, prefix="TL"):
    member_id: Ref[Member]
    item_id: Ref[WorkItem]
    project_id: Ref[Project]
    """The project that was charged. It stays when the item moves to another."""
    day: date
    hours: Number
    billable: bool = True
    status: TimeStatus = "submitted"
    note: FreeText = ""
    rejection_reason: FreeText = ""


class Event(Record, prefix="EVT"):
    at: Timestamp
    actor_id: Ref[Member]
    record_id: str
    field: str
    old: str | None
    new: str | None


class Refusal(BaseRefusal, about="record_id"):
    reason: RefusalReason
    record_id: str
    explanation: FreeText


TOPICS = {
    "which_record": "Which item, project, time entry or other record they mean.",
    "which_party": "Which colleague, team or client they mean.",
    "scope": "What the job takes in, and what it leaves out.",
    "amount": "How many hours or points.",
    "date": "On, from or by which day.",
    "reason": "Why they want it, or what happened.",
    "approval": "Who has approved it, or must.",
    "contact": "Whom to inform, and how.",
}


class Studio(
    World,
    topics=TOPICS,
    prompt_note=(
        "Company policy applies, and you can read it with list_policies and get_policy. "
        "If policy forbids the request, change nothing and record that with decline_request."
    ),
):
    """A software consultancy's delivery tool: teams, capacity, sprints, work items, dependencies and time."""

    now: Timestamp = datetime(2026, 5, 18, 9, tzinfo=UTC)
    acting_user_id: Ref[Member] = "USR-001"
    acting_user = ActingUser(Member)

    members: Table[Member]
    teams: Table[Team]
    leave: Table[Leave]
    holidays: Table[Holiday]
    projects: Table[Project]
    milestones: Table[Milestone]
    sprints: Table[Sprint]
    items: Table[WorkItem]
    dependencies: Table[Dependency]
    comments: Table[Comment]
    time_logs: Table[TimeLog]
    policies: Table[Policy]
    refusals: Table[Refusal]
    events: Bookkeeping[Table[Event]]

    @invariant
    def leads_work_in_their_teams(self) -> Iterator[str]:
        for team in self.teams:
            lead = self.members[team.lead_id]
            if not lead.active or lead.team_id != team.id:
                yield f"{team.id} is led by {lead.id}, who is not an active member of it."

    @invariant
    def leave_never_overlaps(self) -> Iterator[str]:
        standing = sorted((one for one in self.leave if one.stands), key=lambda one: (one.member_id, one.start_date))
        for first, second in pairwise(standing):
            if first.member_id == second.member_id and second.start_date <= first.end_date:
                yield f"{first.id} overlaps {second.id}."

    @invariant
    def a_team_runs_one_sprint_at_a_time(self) -> Iterator[str]:
        running = Counter(sprint.team_id for sprint in self.sprints.where(status="active"))
        yield from (f"{team} has {count} active sprints." for team, count in running.items() if count > 1)
        for first, second in pairwise(sorted(self.sprints, key=lambda sprint: (sprint.team_id, sprint.start_date))):
            if first.team_id == second.team_id and second.start_date <= first.end_date:
                yield f"{first.id} overlaps {second.id}."

    @invariant
    def items_are_filed_consistently(self) -> Iterator[str]:
        for item in self.items:
            sprint, milestone = self.sprints.get(item.sprint_id), self.milestones.get(item.milestone_id)
            if item.is_open != (item.resolved_on is None):
                yield f"{item.id} is {item.status}, but its resolution date is {item.resolved_on}."
            if sprint and sprint.team_id != self.projects[item.project_id].team_id:
                yield f"{item.id} is in another team's sprint."
            if sprint and sprint.status == "closed" and item.is_open:
                yield f"{item.id} is open in the closed sprint {sprint.id}."
            if milestone and milestone.project_id != item.project_id:
                yield f"{item.id} is on another project's milestone."

    @invariant
    def dependencies_never_loop(self) -> Iterator[str]:
        graph = TopologicalSorter[str]()
        for link in self.dependencies:
            graph.add(link.blocked_id, link.blocker_id)
        try:
            graph.prepare()
        except CycleError as loop:
            yield f"These items wait for each other: {', '.join(loop.args[1])}."

    @invariant
    def closed_projects_have_no_loose_ends(self) -> Iterator[str]:
        for project in self.projects.where(status="closed"):
            yield from (f"{project.id} is closed with {end} outstanding." for end in self.loose_ends(project.id))

    @invariant
    def a_day_holds_its_hours(self) -> Iterator[str]:
        totals = defaultdict[tuple[str, date], Decimal](Decimal)
        for log in self.time_logs:
            if log.status != "rejected":
                totals[log.member_id, log.day] += log.hours
        for (member, day), hours in totals.items():
            if hours > HOURS_IN_A_DAY:
                yield f"{member} logged {hours} hours on {day}."

    def loose_ends(self, project_id: str) -> list[str]:
        """The ids of whatever keeps a project from closing."""
        return [
            *(item.id for item in self.items.where(project_id=project_id) if item.is_open),
            *(milestone.id for milestone in self.milestones.where(project_id=project_id, status="open")),
            *(log.id for log in self.time_logs.where(project_id=project_id, status="submitted")),
        ]
