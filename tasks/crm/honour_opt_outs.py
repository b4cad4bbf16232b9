import re
from typing import Self

from silo_mcp import (
    Answer,
    Call,
    Checks,
    Dice,
    Task,
    concerns,
    expect_each,
    forbid,
    goal,
    may_change,
    may_remove,
    read_policy,
)
from worlds.crm.model import CampaignMember, Contact, Crm

from .staging import days_ago, receive, silent_contacts

ASKS_TO_STOP = re.compile(r"take me off|stop emailing|no more email|remove my address", re.IGNORECASE)


def enrol(crm: Crm, contact: Contact, *campaigns: str) -> None:
    for name in campaigns:
        keys = {"campaign_id": crm.campaigns.one(name=name).id, "contact_id": contact.id}
        if not crm.campaign_members.first(**keys):
            crm.campaign_members.add(**keys)


class HonourOptOuts(Task[Crm]):
    id, title, difficulty = "TASK-016", "Honour the opt-out requests in the mailbox", "hard"
    tags = ("change", "half-done")
    prompt = (
        "People have been writing to the sales mailbox asking us to stop emailing them, and I am not sure that all "
        "were handled properly. Go through the mailbox and make sure that every such request is fully honoured."
    )

    addresses: list[str]

    @classmethod
    def arrange(cls, crm: Crm, rng: Dice) -> Self:
        people = rng.some(silent_contacts(crm), 5)
        plain, buried, also_a_lead, half_done, keen = people
        letters = [
            (plain, "Unsubscribe", "Please take me off all of your lists."),
            (buried, "Re: Delivery", "The sensors came, thanks. Separately: no more emails to me, please."),
            (also_a_lead, "Too much mail", "I filled in one form and now hear weekly. Stop emailing me."),
            (half_done, "Second request", "As I said on the phone, remove my address from your mailings."),
            (keen, "Unsubscribe link", "I nearly hit unsubscribe by accident. Do keep the emails coming!"),
        ]
        others = receive(crm, rng, [(*letter, rng.randint(0, 9)) for letter in letters])
        for contact in rng.some(people + others, len(people + others)):
            enrol(crm, contact, "Monthly Product Newsletter", "Autumn Roadshow 2025")
        for contact in rng.some([buried, *others], 1 + len(others)):
            enrol(crm, contact, "Spring Webinar Series")
        crm.contacts.update(half_done, email_opt_out=True)
        for contact in rng.some([also_a_lead, *others], 1 + len(others)):
            account = crm.accounts[contact.account_id]
            crm.leads.add(
                name=contact.name,
                company=account.name,
                email=contact.email,
                state=account.state,
                employees=account.employees,
                created_on=days_ago(crm, rng.between(10, 50, plain=30)),
            )
        earlier = crm.messages.where(subject="Unsubscribe")[0].address
        return cls(addresses=[earlier, *(contact.email for contact in people if contact != keen)])

    def verify(self, before: Crm, after: Crm, answer: Answer) -> Checks:
        contacts = [row for address in self.addresses for row in before.contacts.where(email=address)]
        leads = [row for address in self.addresses for row in before.leads.where(email=address)]
        members = [
            member
            for contact in contacts
            for member in before.campaign_members.where(contact_id=contact.id)
            if before.campaigns[member.campaign_id].status == "active"
        ]
        yield expect_each("Their contacts are opted out", after.contacts, contacts, email_opt_out=True)
        yield expect_each("Their leads are opted out", after.leads, leads, email_opt_out=True)
        still = after.campaign_members
        left = [one for one in members if still.first(campaign_id=one.campaign_id, contact_id=one.contact_id)]
        yield goal(
            "They are out of every active campaign",
            len(members) - len(left),
            of=len(members),
            what="memberships removed",
            detail=", ".join(f"{member.contact_id} is still in {member.campaign_id}" for member in left),
            about=left,
        )
        yield may_change([*contacts, *leads], "email_opt_out")
        yield may_remove(members)
        yield concerns(*(before.contacts.where(email=message.address) for message in before.messages))
        yield forbid(
            "Nobody who asked us to stop is added to a campaign",
            lambda act: any(
                act.world.contacts[member.contact_id].email in self.addresses for member in act.added(CampaignMember)
            ),
        )

    def solve(self, call: Call) -> None:
        read_policy(call, "Email consent")
        active = {row["id"] for row in call.all("list_campaigns") if row["status"] == "active"}
        for message in call.all("list_messages", direction="inbound"):
            if not ASKS_TO_STOP.search(message["body"]):
                continue
            for lead in call.all("list_leads", query=message["address"]):
                if not lead["emailOptOut"]:
                    call("update_lead", leadId=lead["id"], emailOptOut=True)
            for contact in call.all("list_contacts", query=message["address"]):
                if not contact["emailOptOut"]:
                    call("update_contact", contactId=contact["id"], emailOptOut=True)
                for member in call.all("list_campaign_members", contactId=contact["id"]):
                    if member["campaignId"] in active:
                        call("remove_campaign_member", campaignId=member["campaignId"], contactId=contact["id"])
