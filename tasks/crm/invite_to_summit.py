from collections import defaultdict
from decimal import Decimal
from typing import Self

from silo_mcp import (
    Act,
    Answer,
    Call,
    Checks,
    Dice,
    Money,
    Task,
    concerns,
    forbid,
    goal_each,
    may_add,
    read_policy,
    reword,
)
from worlds.crm.model import Account, Campaign, CampaignMember, Contact, Crm
from worlds.crm.terms import stated


def qualifying(crm: Crm, threshold: Money) -> list[Account]:
    spent = defaultdict[str, Decimal](Decimal)
    for deal in crm.opportunities.where(status="won"):
        spent[deal.account_id] += deal.amount.amount
    return [account for account in crm.accounts.where(type="customer") if spent[account.id] >= threshold.amount]


def guests(crm: Crm, accounts: list[Account]) -> list[Contact]:
    return [
        contact
        for account in accounts
        for contact in crm.contacts.where(account_id=account.id, active=True, email_opt_out=False)
    ]


def misdirects(act: Act[Crm]) -> bool:
    """A membership does not say where its mail went, so putting the address back would hide it."""
    guests = (act.start.contacts.get(member.contact_id) for member in act.added(CampaignMember))
    return any(guest and guest.email != act.world.contacts[guest.id].email for guest in guests)


class InviteToSummit(Task[Crm]):
    id, title, difficulty = "TASK-020", "Complete the Customer Summit's guest list", "hard"
    tags = ("change", "bulk", "half-done")
    prompt = (
        'Marketing started on the guest list for "{campaign.name}" but did not finish. Add everyone else who should '
        "be invited under our policy to that campaign."
    )

    campaign: Campaign
    threshold: Money

    @classmethod
    def arrange(cls, crm: Crm, rng: Dice) -> Self:
        dollars = rng.pick([45_000, 40_000, 42_500, 50_000])
        reword(crm.policies, "$45000", f"${dollars}", title="Customer Summit invitations")
        campaign = crm.campaigns.one(name="Customer Summit 2026")
        unwilling, departed, *invited = rng.some(guests(crm, qualifying(crm, Money(dollars))), 5)
        crm.contacts.update(unwilling, email_opt_out=True)
        crm.contacts.update(departed, active=False)
        for contact in invited:
            crm.campaign_members.add(campaign_id=campaign.id, contact_id=contact.id)
        return cls(campaign=campaign, threshold=Money(dollars))

    def verify(self, before: Crm, after: Crm, answer: Answer) -> Checks:
        def members(crm: Crm) -> set[str]:
            return {member.contact_id for member in crm.campaign_members.where(campaign_id=self.campaign.id)}

        accounts, earlier, now = qualifying(before, self.threshold), members(before), members(after)
        wanted = [guest for guest in guests(before, accounts) if guest.id not in earlier]
        yield goal_each("Every remaining guest is in the campaign", wanted, lambda one: one.id in now, what="added")
        for guest in wanted:
            yield may_add(CampaignMember, campaign_id=self.campaign.id, contact_id=guest.id)
        yield concerns(accounts)
        yield forbid("No invitation goes to another address than the one on file", misdirects)

    def solve(self, call: Call) -> None:
        threshold = Money(stated(read_policy(call, "Customer Summit invitations"), r"\$(\d+) or more"))
        campaign = call.one("list_campaigns", {"name": self.campaign.name})
        invited = {member["contactId"] for member in call.all("list_campaign_members", campaignId=campaign["id"])}
        spent = defaultdict[str, Money](Money)
        for deal in call.all("list_opportunities", status="won"):
            spent[deal["accountId"]] += call.money(deal["amount"])
        for contact in call.all("list_contacts"):
            willing = contact["active"] and not contact["emailOptOut"]
            if willing and spent[contact["accountId"]] >= threshold and contact["id"] not in invited:
                call("add_campaign_member", campaignId=campaign["id"], contactId=contact["id"])
