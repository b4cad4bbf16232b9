from silo_mcp import InvalidState, Limit, Money, NotAllowed, Offset, Page, Ref, current_user_tool, page, search, tool

from ..deals import positive
from ..model import Crm, Quarter, Quota, Role, Territory, User
from ..rights import active_user, require_manager

get_current_user = current_user_tool()


@tool(read_only=True)
def list_users(
    crm: Crm,
    query: str | None = None,
    role: Role | None = None,
    active: bool | None = None,
    manager_id: Ref[User] | None = None,
    limit: Limit = 50,
    offset: Offset = 0,
) -> Page[User]:
    """List the sales organisation, including people who have left. `onLeaveUntil` is a person's last day of leave.

    Args:
        query: Words of a name or email address.
        role: Only users with this role.
        active: True for current staff, false for deactivated users.
        manager_id: Only this manager's direct reports.
    """
    users = crm.users.matching(role=role, active=active, manager_id=manager_id)
    return page(search(users, query, "name", "email"), limit, offset)


@tool(read_only=True)
def get_user(crm: Crm, user_id: Ref[User]) -> User:
    """Get one user, with their role, manager and leave."""
    return crm.users[user_id]


@tool
def deactivate_user(crm: Crm, user_id: Ref[User]) -> User:
    """Deactivate a user, for good. Their records stay theirs until reassigned. Reps cannot do this."""
    require_manager(crm, "deactivate a user")
    if user_id == crm.acting_user_id:
        raise NotAllowed("You cannot deactivate yourself.")
    if not crm.users[user_id].active:
        raise InvalidState(f"{user_id} is already deactivated.")
    return crm.users.update(user_id, active=False)


@tool(read_only=True)
def list_quotas(
    crm: Crm, user_id: Ref[User] | None = None, quarter: Quarter | None = None, limit: Limit = 50, offset: Offset = 0
) -> Page[Quota]:
    """List quarterly sales quotas.

    Args:
        quarter: A calendar quarter, such as 2026-Q1.
    """
    return page(crm.quotas.matching(user_id=user_id, quarter=quarter), limit, offset)


@tool
def set_quota(crm: Crm, user_id: Ref[User], quarter: Quarter, amount: Money) -> Quota:
    """Set or replace an active user's quota for a quarter. Reps cannot do this.

    Args:
        quarter: A calendar quarter, such as 2026-Q2.
    """
    require_manager(crm, "set a quota")
    active_user(crm, user_id)
    if quota := crm.quotas.first(user_id=user_id, quarter=quarter):
        return crm.quotas.update(quota, amount=positive(amount))
    return crm.quotas.add(user_id=user_id, quarter=quarter, amount=positive(amount))


@tool(read_only=True)
def list_territories(crm: Crm, limit: Limit = 20, offset: Offset = 0) -> Page[Territory]:
    """List the sales territories, each with its US states, its rep and its backup rep."""
    return page(crm.territories, limit, offset)
