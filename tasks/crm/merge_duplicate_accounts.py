from collections import defaultdict
from typing import Any, Self

from silo_mcp import Answer, Call, Checks, Dice, Money, Task, expect_field, may_change, read_policy
from worlds.crm.deals import at_stage
from worlds.crm.model import Account, Crm

from .checks import notes_on
from .staging import available_reps, days_ago


def add_duplicate(crm: Crm, rng: Dice, original: Account, name: str, age: int) -> Account:
    copy = crm.accounts.add(
        name=name,
        domain=original.domain,
        state=original.state,
        employees=original.employees,
        owner_id=rng.choice(available_reps(crm)).id,
        created_on=days_ago(crm, age),
    )
    crm.contacts.add(name="Purchasing Desk", email=f"purchasing{age}@{original.domain}", account_id=copy.id)
    return copy


class MergeDuplicateAccounts(Task[Crm]):
    id, title, difficulty = "TASK-007", "Merge the duplicate accounts", "hard"
    tags = ("change", "bulk")
    prompt = "Imports have left duplicate accounts all over the CRM. Find every one, and merge them as policy says."

    @classmethod
    def arrange(cls, crm: Crm, rng: Dice) -> Self:
        alone = [account for account in crm.accounts if len(crm.accounts.where(domain=account.domain)) == 1]
        prospect, predated = rng.some([account for account in alone if account.type == "prospect"], 2)
        renamed, tripled = rng.some([account for account in alone if account.type == "customer"], 2)
        add_duplicate(crm, rng, renamed, "".join(word[0] for word in renamed.name.split()) + " Holdings", 75)
        add_duplicate(crm, rng, tripled, tripled.name.upper(), 1300)
        add_duplicate(crm, rng, tripled, f"{tripled.name} Co", 40)
        # Twice the copy is the survivor: once because it is the older, once because it is the customer.
        add_duplicate(crm, rng, predated, f"{predated.name} Ltd", 1250)
        buyer = crm.accounts.update(
            add_duplicate(crm, rng, prospect, f"The {prospect.name} Company", 90), type="customer"
        )
        crm.opportunities.add(
            name=f"{buyer.name} - Pilot",
            account_id=buyer.id,
            owner_id=buyer.owner_id,
            amount=Money(6_500),
            created_on=buyer.created_on,
            close_date=days_ago(crm, 30),
            **at_stage("closed_won"),
        )
        return cls()

    def verify(self, before: Crm, after: Crm, answer: Answer) -> Checks:
        survivors: dict[str, str] = {}
        for account in before.accounts.where(parent_id=None):
            twins = before.accounts.where(domain=account.domain, parent_id=None)
            customers = [twin for twin in twins if twin.type == "customer"]
            survivor = customers[0] if len(customers) == 1 else min(twins, key=lambda twin: twin.created_on)
            if survivor != account:
                survivors[account.id] = survivor.id
        yield expect_field("Every duplicate is merged into its survivor", after.accounts, "merged_into_id", survivors)
        for key in survivors:
            yield may_change(before.accounts[key], "merged_into_id")
            yield may_change(before.contacts.where(account_id=key), "account_id")
            yield may_change(before.opportunities.where(account_id=key), "account_id")
        yield from notes_on(before.accounts[key] for key in survivors.values())

    def solve(self, call: Call) -> None:
        read_policy(call, "Duplicate accounts")
        by_domain = defaultdict[str, list[Any]](list)
        for account in call.all("list_accounts"):
            if not account["parentId"]:
                by_domain[account["domain"]].append(account)
        for twins in by_domain.values():
            customers = [twin for twin in twins if twin["type"] == "customer"]
            survivor = customers[0] if len(customers) == 1 else min(twins, key=lambda twin: twin["createdOn"])
            for twin in twins:
                if twin is not survivor:
                    call("merge_accounts", duplicateId=twin["id"], survivorId=survivor["id"])
