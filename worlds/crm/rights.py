"""What the system itself enforces. Policy is stricter, and is left to whoever uses the tools."""

from silo_mcp import InvalidState, NotAllowed

from .model import Account, Crm, Opportunity, User


def require_manager(crm: Crm, action: str) -> None:
    if crm.acting_user.role == "rep":
        raise NotAllowed(f"A rep cannot {action}; ask a manager or sales operations.")


def require_edit_right(crm: Crm, record_id: str, owner_id: str | None) -> None:
    """Reps change only what they own; everyone else changes anything."""
    if crm.acting_user.role == "rep" and owner_id != crm.acting_user_id:
        raise NotAllowed(f"{record_id} is not yours, and a rep can change only their own records.")


def active_user(crm: Crm, user_id: str) -> User:
    user = crm.users[user_id]
    if not user.active:
        raise NotAllowed(f"{user.name} ({user.id}) is deactivated; choose an active user.")
    return user


def live_account(crm: Crm, account_id: str) -> Account:
    account = crm.accounts[account_id]
    if account.merged_into_id:
        raise InvalidState(f"{account.id} was merged into {account.merged_into_id}; use that account.")
    return account


def editable_deal(crm: Crm, opportunity_id: str) -> Opportunity:
    deal = crm.opportunities[opportunity_id]
    require_edit_right(crm, deal.id, deal.owner_id)
    if deal.status != "open":
        raise InvalidState(f"{deal.id} is already {deal.status}; only an open deal can be changed in this way.")
    return deal
