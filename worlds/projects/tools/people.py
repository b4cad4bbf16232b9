"""Members and teams."""

from datetime import date

from silo_mcp import InvalidInput, InvalidState, Limit, Model, Number, Offset, Page, Ref, given, page, search, tool

from ..model import WEEKDAYS, Member, Office, Skill, Studio, Team, Weekday
from ..rules import active_member, change, quarter_hours, require_manager

LONGEST_CONTRACTED_DAY = 12


class CurrentUser(Model):
    user: Member
    today: date
    weekday: str


class TeamDetail(Model):
    team: Team
    members: list[Member]


@tool(read_only=True)
def get_current_user(studio: Studio) -> CurrentUser:
    """Get the member you are acting as, and today's date."""
    weekday = (*WEEKDAYS, "sat", "sun")[studio.today.weekday()]
    return CurrentUser(user=studio.acting_user, today=studio.today, weekday=weekday)


@tool(read_only=True)
def list_members(
    studio: Studio,
    query: str | None = None,
    team_id: Ref[Team] | None = None,
    skill: Skill | None = None,
    active: bool | None = None,
    limit: Limit = 25,
    offset: Offset = 0,
) -> Page[Member]:
    """List people, including those who have left, with their offices, skills and working patterns.

    Args:
        query: Words of a name or email address.
        skill: Only people who have this skill.
        active: True for current staff, false for people who have left.
    """
    members = search(studio.members.matching(team_id=team_id, active=active), query, "name", "email")
    return page([member for member in members if skill is None or skill in member.skills], limit, offset)


@tool(read_only=True)
def get_member(studio: Studio, member_id: Ref[Member]) -> Member:
    """Get one person."""
    return studio.members[member_id]


@tool
def update_member(
    studio: Studio,
    member_id: Ref[Member],
    office: Office | None = None,
    skills: list[Skill] | None = None,
    work_days: list[Weekday] | None = None,
    hours_per_day: Number | None = None,
) -> Member:
    """Change a person's office, skills or working pattern. Capacity reports follow at once.

    Args:
        office: The office whose public holidays they take.
        skills: Replaces all of their skills.
        work_days: Replaces the days of the week that they work.
        hours_per_day: Contracted hours on a working day, in steps of 0.25.
    """
    member = active_member(studio, member_id)
    require_manager(studio, "change a member", member.team_id)
    if work_days == []:
        raise InvalidInput("A member works at least one day a week; record a long absence as leave.")
    fields = given(
        office=office,
        skills=skills and sorted(set(skills)),
        work_days=work_days and [day for day in WEEKDAYS if day in work_days],
        hours_per_day=None if hours_per_day is None else quarter_hours(hours_per_day, LONGEST_CONTRACTED_DAY),
    )
    return change(studio, studio.members, member, **fields)


@tool
def move_member(studio: Studio, member_id: Ref[Member], team_id: Ref[Team]) -> Member:
    """Move a person to another team. Their capacity goes with them; their work items stay assigned to them."""
    require_manager(studio, "move people between teams")
    return change(studio, studio.members, _replaceable(studio, member_id), team_id=team_id)


@tool
def deactivate_member(studio: Studio, member_id: Ref[Member]) -> Member:
    """Deactivate someone who has left. This cannot be undone, and it leaves their work items and leave as they are."""
    require_manager(studio, "deactivate a member")
    if member_id == studio.acting_user_id:
        raise InvalidState("You cannot deactivate yourself.")
    return change(studio, studio.members, _replaceable(studio, member_id), active=False)


@tool(read_only=True)
def list_teams(studio: Studio, query: str | None = None, limit: Limit = 25, offset: Offset = 0) -> Page[Team]:
    """List teams, with their leads and the percentage of working hours that they have for sprint work.

    Args:
        query: Words of a team's name.
    """
    return page(search(studio.teams, query, "name"), limit, offset)


@tool(read_only=True)
def get_team(studio: Studio, team_id: Ref[Team]) -> TeamDetail:
    """Get a team and its active members."""
    return TeamDetail(team=studio.teams[team_id], members=studio.members.where(team_id=team_id, active=True))


@tool
def set_team_lead(studio: Studio, team_id: Ref[Team], member_id: Ref[Member]) -> Team:
    """Make one of a team's active members its lead."""
    require_manager(studio, "appoint a team lead")
    if active_member(studio, member_id).team_id != team_id:
        raise InvalidState(f"{member_id} is not in {team_id}; move them there first.")
    return change(studio, studio.teams, studio.teams[team_id], lead_id=member_id)


def _replaceable(studio: Studio, member_id: str) -> Member:
    if team := studio.teams.first(lead_id=member_id):
        raise InvalidState(f"{member_id} leads {team.name}; appoint another lead with set_team_lead first.")
    return active_member(studio, member_id)
