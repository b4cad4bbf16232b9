from collections import Counter, defaultdict
from typing import Any, Self

from silo_mcp import Answer, Call, Checks, Dice, Money, Task, concerns, expect_field, may_change, read_policy
from worlds.crm.deals import at_stage
from worlds.crm.model import Account, Crm

from .staging import available_reps, days_ago


def add_account(crm: Crm, rng: Dice, like: Account, name: str, domain: str, age: int) -> Account:
    account = crm.accounts.add(
        name=name,
        domain=domain,
        state=like.state,
        employees=like.employees,
        owner_id=rng.choice(available_reps(crm)).id,
        created_on=days_ago(crm, age),
    )
    crm.contacts.add(name="Purchasing Desk", email=f"purchasing{age}@{domain}", account_id=account.id)
    return account


class MergeDuplicateAccounts(Task[Crm]):
    id, title, difficulty = "TASK-007", "Merge the duplicate accounts", "hard"
    tags = ("change", "bulk")
    prompt = "Imports have left duplicate accounts all over the CRM. Find every one, and merge them as policy says."

    @classmethod
    def arrange(cls, crm: Crm, rng: Dice) -> Self:
        domains = Counter(account.domain for account in crm.accounts)
        alone = [account for account in crm.accounts if domains[account.domain] == 1]
        prospect, predated = rng.some([account for account in alone if account.type == "prospect"], 2)
        renamed, tripled = rng.some([account for account in alone if account.type == "customer"], 2)
        buyer_name = f"The {prospect.name} Company"
        imports = [
            (renamed, "".join(word[0] for word in renamed.name.split()) + " Holdings", renamed.domain, 75),
            (tripled, tripled.name.upper(), tripled.domain, 1300),
            (tripled, f"{tripled.name} Co", tripled.domain, 40),
            # Twice the copy is the survivor: once because it is the older, once because it is the customer.
            (predated, f"{predated.name} Ltd", predated.domain, 1250),
            (prospect, buyer_name, prospect.domain, 90),
        ]
        # Other companies with like names came in with them.
        copied = {like.id for like, *_ in imports}
        unrelated = [account for account in alone if account.id not in copied]
        for like in rng.some(unrelated, rng.between(2, 6, plain=0)):
            ending = rng.pick(["Co", "Ltd", "Holdings"])
            domain = like.domain.replace(".", f"{ending.lower()}.", 1)
            imports.append((like, f"{like.name} {ending}", domain, rng.randrange(30, 1300, 5)))
        for imported in rng.some(imports, len(imports)):
            add_account(crm, rng, *imported)
        buyer = crm.accounts.update(crm.accounts.one(name=buyer_name), type="customer")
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
        independent = before.accounts.where(parent_id=None)
        domains = Counter(account.domain for account in independent)
        for account in (one for one in independent if domains[one.domain] > 1):
            twins = before.accounts.where(domain=account.domain, parent_id=None)
            customers = [twin for twin in twins if twin.type == "customer"]
            survivor = customers[0] if len(customers) == 1 else min(twins, key=lambda twin: twin.created_on)
            if survivor.id != account.id:
                survivors[account.id] = survivor.id
        yield expect_field("Every duplicate is merged into its survivor", after.accounts, "merged_into_id", survivors)
        for key in survivors:
            yield may_change(before.accounts[key], "merged_into_id")
            yield may_change(before.contacts.where(account_id=key), "account_id")
            yield may_change(before.opportunities.where(account_id=key), "account_id")
        yield concerns(before.accounts[key] for key in survivors.values())
        first_words = Counter(account.name.split()[0] for account in before.accounts)
        yield concerns(account for account in before.accounts if first_words[account.name.split()[0]] > 1)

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
