"""Rights, states and the audit trail: what tools in several areas share."""

from datetime import date
from decimal import Decimal
from typing import Any, TypeVar

from silo_mcp import InvalidInput, InvalidState, NotAllowed, Record, Table

from .model import Member, Project, Studio, WorkItem

R = TypeVar("R", bound=Record)


def change(studio: Studio, table: Table[R], record: R, /, **fields: Any) -> R:
    """Update a record, and write each field that changed to the history."""
    old, new = table[record.id], table.update(record, **fields)
    for name, field in table.record.model_fields.items():
        if name in fields and (was := getattr(old, name)) != (now := getattr(new, name)):
            studio.events.add(
                at=studio.now,
                actor_id=studio.acting_user_id,
                record_id=record.id,
                field=field.alias,
                old=_as_text(was),
                new=_as_text(now),
            )
    return new


def _as_text(value: Any) -> str | None:
    """For the kinds of field that tools change: text, days, numbers, labels and links."""
    if isinstance(value, list):
        return ", ".join(entry if isinstance(entry, str) else entry.item_id for entry in value)
    if isinstance(value, Decimal):
        return f"{value.normalize():f}"
    return None if value is None else str(value)


def require_manager(studio: Studio, action: str, team_id: str | None = None) -> None:
    """Delivery managers may do everything; given a team, so may its lead."""
    actor, team = studio.acting_user, studio.teams.get(team_id)
    if actor.role != "delivery_manager" and not (team and team.lead_id == actor.id):
        others = " or the team's lead" if team else ""
        raise NotAllowed(f"Only a delivery manager{others} may {action}.")


def require_self_or_manager(studio: Studio, member: Member, action: str) -> None:
    if member.id != studio.acting_user_id:
        require_manager(studio, action, member.team_id)


def quarter_hours(hours: Decimal, most: int) -> Decimal:
    if not 0 < hours <= most or hours % Decimal("0.25"):
        raise InvalidInput(f"Hours go in steps of 0.25, from 0.25 to {most}; an hour and a half is 1.5.")
    return hours


def require_span(start: date, end: date, longest: int) -> None:
    if end < start:
        raise InvalidInput(f"The end date, {end}, is before the start date, {start}.")
    if (end - start).days >= longest:
        raise InvalidInput(f"That spans more than {longest} days, which is the limit.")


def filled(text: str, what: str) -> str:
    if not text.strip():
        raise InvalidInput(f"The {what} cannot be blank.")
    return text.strip()


def active_member(studio: Studio, member_id: str) -> Member:
    member = studio.members[member_id]
    if not member.active:
        raise InvalidState(f"{member.name} ({member.id}) is deactivated.")
    return member


def unclosed_project(studio: Studio, project_id: str) -> Project:
    project = studio.projects[project_id]
    if project.status == "closed":
        raise InvalidState(f"{project.name} ({project.id}) is closed; it must be reopened first.")
    return project


def open_item(studio: Studio, item_id: str) -> WorkItem:
    item = studio.items[item_id]
    if not item.is_open:
        raise InvalidState(f"{item.id} is {item.status}; it must be reopened first.")
    return item


def open_blockers(studio: Studio, item_id: str) -> list[str]:
    """The unfinished items that this one waits for directly. Done and cancelled ones no longer block."""
    links = studio.dependencies.where(blocked_id=item_id)
    return [link.blocker_id for link in links if studio.items[link.blocker_id].is_open]
