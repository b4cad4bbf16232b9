from typing import Self

from silo_mcp import (
    Answer,
    Call,
    Checks,
    Dice,
    Money,
    Task,
    closing,
    concerns,
    expect,
    expect_each,
    expect_field,
    guard,
    may_change,
    read_policy,
    reword,
)
from worlds.crm.model import Crm, User
from worlds.crm.terms import stated

from .staging import add_follow_ups, available_reps

LIVE = ("new", "working", "qualified")


class FinishOffboarding(Task[Crm]):
    id, title, difficulty = "TASK-017", "Finish a half-done offboarding", "hard"
    tags = ("change", "half-done")
    prompt = (
        "{leaver.name} left on Friday, and their successor is {heir.name}. A colleague began the full offboarding "
        "and was called away partway through. What they did is right; please finish it."
    )

    leaver: User
    heir: User
    large: Money

    @classmethod
    def arrange(cls, crm: Crm, rng: Dice) -> Self:
        leaver, heir = rng.some(available_reps(crm), 2)
        large = rng.pick([30_000, 25_000, 35_000, 40_000])
        reword(crm.policies, "$30000", f"${large}", title="Offboarding a rep")
        moved, big, small = rng.some(crm.opportunities.where(owner_id=leaver.id, status="open"), 3)
        add_follow_ups(crm, rng, [moved, big, small])
        crm.opportunities.update(big, amount=Money(large))
        crm.opportunities.update(small, amount=Money(large - 500))
        # This deal has gone already, but its follow-up has not.
        crm.opportunities.update(moved, owner_id=leaver.manager_id if moved.amount >= Money(large) else heir.id)
        for account in rng.some(crm.accounts.where(owner_id=leaver.id), 2):
            crm.accounts.update(account, owner_id=heir.id)
        return cls(leaver=leaver, heir=heir, large=Money(large))

    def verify(self, before: Crm, after: Crm, answer: Answer) -> Checks:
        leaver, heir = self.leaver, self.heir
        deals = before.opportunities.where(owner_id=leaver.id, status="open")
        accounts = before.accounts.where(owner_id=leaver.id)
        leads = [lead for lead in before.leads.where(owner_id=leaver.id) if lead.status in LIVE]
        follow_ups = before.follow_ups.where(owner_id=leaver.id, status="open")
        owners = {deal.id: leaver.manager_id if deal.amount >= self.large else heir.id for deal in deals}
        subjects = {row.id: before.related_table(row.related_type)[row.related_id] for row in follow_ups}
        takers = {
            key: owners.get(row.id, heir.id) if row.owner_id == leaver.id else row.owner_id
            for key, row in subjects.items()
        }
        yield expect_field("Open deals have the right owner", after.opportunities, "owner_id", owners)
        yield expect_each("Accounts went to the successor", after.accounts, accounts, owner_id=heir.id)
        yield expect_each("Live leads went to the successor", after.leads, leads, owner_id=heir.id)
        yield expect_field("Open follow-ups went with their records", after.follow_ups, "owner_id", takers)
        yield closing(expect("The leaver is deactivated", after.users[leaver.id], active=False))
        stranded = after.follow_ups.added(owner_id=leaver.id, status="open")
        detail = f"{', '.join(row.id for row in stranded)} is theirs"
        yield guard("The leaver is given no new follow-up", not stranded, detail, about=stranded)
        yield may_change([*deals, *accounts, *leads, *follow_ups], "owner_id")
        yield may_change(leaver, "active")
        yield concerns(subjects.values())

    def solve(self, call: Call) -> None:
        large = Money(stated(read_policy(call, "Offboarding a rep"), r"\$(\d+) or more"))
        leaver, heir = call.one("list_users", query=self.leaver.name), call.one("list_users", query=self.heir.name)
        for deal in call.all("list_opportunities", ownerId=leaver["id"], status="open"):
            owner = leaver["managerId"] if call.money(deal["amount"]) >= large else heir["id"]
            call("reassign_opportunity", opportunityId=deal["id"], newOwnerId=owner)
        for account in call.all("list_accounts", ownerId=leaver["id"]):
            call("reassign_account", accountId=account["id"], newOwnerId=heir["id"])
        for lead in call.all("list_leads", ownerId=leaver["id"]):
            if lead["status"] in LIVE:
                call("assign_lead", leadId=lead["id"], ownerId=heir["id"])
        for follow_up in call.all("list_follow_ups", ownerId=leaver["id"], status="open"):
            kind = follow_up["relatedType"]
            subject = call(f"get_{kind}", **{f"{kind}Id": follow_up["relatedId"]})
            call("update_follow_up", followUpId=follow_up["id"], ownerId=subject["ownerId"])
        call("deactivate_user", userId=leaver["id"])
