from typing import Literal

from silo_mcp import InvalidInput, Limit, Offset, Page, Ref, given, page, search, tool

from ..model import Account, Crm, Industry, Name, State, User
from ..rights import active_user, live_account, require_edit_right, require_manager


@tool(read_only=True)
def list_accounts(
    crm: Crm,
    query: str | None = None,
    owner_id: Ref[User] | None = None,
    type: Literal["prospect", "customer"] | None = None,
    industry: Industry | None = None,
    limit: Limit = 25,
    offset: Offset = 0,
) -> Page[Account]:
    """List accounts (companies), leaving out those that were merged into another.

    Args:
        query: Words of the name or domain.
        type: A customer has won a deal with us; a prospect has not.
        industry: Only this industry.
    """
    accounts = crm.accounts.matching(owner_id=owner_id, type=type, industry=industry)
    return page(search([row for row in accounts if not row.merged_into_id], query, "name", "domain"), limit, offset)


@tool(read_only=True)
def get_account(crm: Crm, account_id: Ref[Account]) -> Account:
    """Get one account. A subsidiary has a `parentId`, and a merged account a `mergedIntoId`."""
    return crm.accounts[account_id]


@tool
def create_account(
    crm: Crm, name: Name, domain: Name, state: State, employees: int, owner_id: Ref[User], industry: Industry = "other"
) -> Account:
    """Add a prospect account. Nothing checks for duplicates, so search first.

    Args:
        name: The company's name.
        domain: Its email domain, such as acme.example.
        state: Its US state, as two capital letters.
        employees: How many people it employs.
        industry: Its industry.
    """
    require_edit_right(crm, "That account", owner_id)
    return crm.accounts.add(
        name=name,
        domain=domain.strip().lower(),
        state=state,
        employees=employees,
        industry=industry,
        owner_id=active_user(crm, owner_id).id,
        created_on=crm.today,
    )


@tool
def update_account(
    crm: Crm,
    account_id: Ref[Account],
    name: Name | None = None,
    state: State | None = None,
    employees: int | None = None,
    industry: Industry | None = None,
) -> Account:
    """Change an account's details.

    Args:
        name: The new name.
        state: The new US state, as two capital letters.
        employees: The new headcount.
        industry: The new industry.
    """
    changes = given(name=name, state=state, employees=employees, industry=industry)
    return crm.accounts.update(_editable(crm, account_id), **changes)


@tool
def reassign_account(crm: Crm, account_id: Ref[Account], new_owner_id: Ref[User]) -> Account:
    """Give an account to an active user. Its deals and follow-ups keep their own owners."""
    return crm.accounts.update(_editable(crm, account_id), owner_id=active_user(crm, new_owner_id).id)


@tool
def merge_accounts(crm: Crm, duplicate_id: Ref[Account], survivor_id: Ref[Account]) -> Account:
    """Merge one account into another, for good, and return the survivor. Reps cannot do this.

    The duplicate's contacts, deals, activities, follow-ups and subsidiaries move to the survivor, which keeps its own
    details and becomes a customer if the duplicate was one.

    Args:
        duplicate_id: The account that goes away.
        survivor_id: The account that stays.
    """
    require_manager(crm, "merge accounts")
    duplicate, survivor = live_account(crm, duplicate_id), live_account(crm, survivor_id)
    if duplicate.id == survivor.id:
        raise InvalidInput("An account cannot be merged into itself; give two different ids.")
    for table, field in (
        ("contacts", "account_id"),
        ("opportunities", "account_id"),
        ("activities", "related_id"),
        ("follow_ups", "related_id"),
        ("accounts", "parent_id"),
        ("accounts", "merged_into_id"),
    ):
        for row in crm.table(table).where(**{field: duplicate.id}):
            # A subsidiary that absorbs its parent must not become its own parent.
            crm.table(table).update(row, **{field: None if row.id == survivor.id else survivor.id})
    crm.accounts.update(duplicate, merged_into_id=survivor.id)
    return crm.accounts.update(survivor, type="customer" if duplicate.type == "customer" else survivor.type)


def _editable(crm: Crm, account_id: str) -> Account:
    account = live_account(crm, account_id)
    require_edit_right(crm, account.id, account.owner_id)
    return account
