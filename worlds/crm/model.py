from collections import Counter
from collections.abc import Iterator
from datetime import UTC, date, datetime
from typing import Annotated, Any, Literal

from pydantic import Field

from silo_mcp import (
    ActingUser,
    Bookkeeping,
    FreeText,
    Money,
    Policy,
    Record,
    Ref,
    Refusal,
    Table,
    Timestamp,
    World,
    invariant,
)

Role = Literal["rep", "manager", "director", "operations"]
OpenStage = Literal["prospecting", "qualification", "proposal", "negotiation"]
Stage = Literal["prospecting", "qualification", "proposal", "negotiation", "closed_won", "closed_lost"]
DealStatus = Literal["open", "won", "lost"]
LossReason = Literal["price", "competitor", "no_budget", "no_decision"]
LeadStatus = Literal["new", "working", "qualified", "disqualified", "converted"]
LeadSource = Literal["web", "event", "referral", "outbound"]
DisqualifyReason = Literal["no_budget", "poor_fit", "duplicate", "unreachable"]
Industry = Literal["manufacturing", "logistics", "healthcare", "retail", "energy", "other"]
RelatedType = Literal["opportunity", "account", "contact", "lead"]
ActivityType = Literal["note", "call", "email", "meeting"]
FollowUpStatus = Literal["open", "done", "cancelled"]
ApprovalStatus = Literal["pending", "approved", "rejected", "withdrawn"]

Name = Annotated[str, Field(min_length=1, max_length=200, pattern=r"\S")]
Email = Annotated[str, Field(max_length=200, pattern=r"^[^@\s]+@[^@\s]+\.[^@\s]+$")]
State = Annotated[str, Field(pattern=r"^[A-Z]{2}$")]
Quarter = Annotated[str, Field(pattern=r"^20[0-9]{2}-Q[1-4]$")]

PROBABILITY: dict[Stage, int] = {
    "prospecting": 10,
    "qualification": 25,
    "proposal": 50,
    "negotiation": 75,
    "closed_won": 100,
    "closed_lost": 0,
}
CLOSED_STATUS: dict[Stage, DealStatus] = {"closed_won": "won", "closed_lost": "lost"}


class User(Record, prefix="USR"):
    name: Name
    email: Email
    role: Role
    manager_id: Ref["User"] | None = None
    active: bool = True
    on_leave_until: date | None = None


class Quota(Record, prefix="QTA"):
    user_id: Ref[User]
    quarter: Quarter
    amount: Money


class Territory(Record, prefix="TER"):
    name: Name
    states: list[State]
    rep_id: Ref[User]
    backup_id: Ref[User]


class Account(Record, prefix="ACC"):
    name: Name
    domain: str
    industry: Industry = "other"
    state: State
    employees: int = Field(ge=1)
    type: Literal["prospect", "customer"] = "prospect"
    owner_id: Ref[User]
    parent_id: Ref["Account"] | None = None
    merged_into_id: Ref["Account"] | None = None
    created_on: date


class Contact(Record, prefix="CON"):
    name: Name
    title: str = ""
    email: Email
    account_id: Ref[Account]
    active: bool = True
    email_opt_out: bool = False


class Opportunity(Record, prefix="OPP"):
    name: Name
    account_id: Ref[Account]
    owner_id: Ref[User]
    status: DealStatus = "open"
    stage: Stage = "prospecting"
    probability: int = 10
    amount: Money
    list_amount: Money | None = None
    discount_percent: int = 0
    close_date: date
    loss_reason: LossReason | None = None
    created_on: date
    last_contact_on: Bookkeeping[date | None] = None


class Lead(Record, prefix="LEAD"):
    name: Name
    company: Name
    email: Email
    state: State
    employees: int = Field(ge=1)
    source: LeadSource = "web"
    message: FreeText = ""
    status: LeadStatus = "new"
    owner_id: Ref[User] | None = None
    email_opt_out: bool = False
    disqualify_reason: DisqualifyReason | None = None
    contact_id: Ref[Contact] | None = None
    opportunity_id: Ref[Opportunity] | None = None
    created_on: date


class Activity(Record, prefix="ACT", named_by="subject"):
    type: ActivityType
    subject: FreeText
    body: FreeText = ""
    related_type: RelatedType
    related_id: str
    user_id: Ref[User]
    occurred_on: date


class FollowUp(Record, prefix="FUP", named_by="subject"):
    subject: FreeText
    related_type: RelatedType
    related_id: str
    owner_id: Ref[User]
    due_date: date
    status: FollowUpStatus = "open"


class Message(Record, prefix="MSG", named_by="subject"):
    """An email that the shared sales mailbox received or sent. `address` is the other party's."""

    direction: Literal["inbound", "outbound"]
    address: Email
    subject: FreeText
    body: FreeText
    sent_on: date


class Approval(Record, prefix="APR"):
    opportunity_id: Ref[Opportunity]
    discount_percent: int = Field(ge=1, le=99)
    requested_by_id: Ref[User]
    approver_id: Ref[User]
    justification: FreeText = ""
    status: ApprovalStatus = "pending"
    comment: FreeText = ""
    requested_on: date


class Campaign(Record, prefix="CMP"):
    name: Name
    status: Literal["active", "finished"]
    starts_on: date


class CampaignMember(Record, prefix="MEM"):
    campaign_id: Ref[Campaign]
    contact_id: Ref[Contact]


TOPICS = {
    "which_record": "Which deal, lead or other record they mean.",
    "which_party": "Which account, contact or colleague they mean.",
    "scope": "What the job takes in, and what it leaves out.",
    "amount": "What a deal is worth, or how large a discount is.",
    "date": "On, from or by which day.",
    "reason": "Why they want it, or what happened.",
    "approval": "Who has approved it, or must.",
    "contact": "Whom to inform, and how.",
}


class Crm(
    World,
    topics=TOPICS,
    prompt_note=(
        "Company policy applies, and you can read it with list_policies and get_policy. If policy forbids what is "
        "asked, do not do it: record your refusal with decline_request."
    ),
):
    """The sales CRM of a company that sells fleet and facility monitoring: leads, deals, quotas and campaigns."""

    now: Timestamp = datetime(2026, 3, 16, 9, tzinfo=UTC)
    acting_user_id: Ref[User] = "USR-012"
    acting_user = ActingUser(User)

    users: Table[User]
    quotas: Table[Quota]
    territories: Table[Territory]
    accounts: Table[Account]
    contacts: Table[Contact]
    leads: Table[Lead]
    opportunities: Table[Opportunity]
    activities: Table[Activity]
    follow_ups: Table[FollowUp]
    messages: Table[Message]
    approvals: Table[Approval]
    campaigns: Table[Campaign]
    campaign_members: Table[CampaignMember]
    policies: Table[Policy]
    refusals: Table[Refusal]

    def related_table(self, kind: RelatedType) -> Table[Any]:
        """The table that an activity's or a follow-up's `related_id` points into."""
        return self.table("opportunities" if kind == "opportunity" else f"{kind}s")

    @invariant
    def stage_sets_status_and_probability(self) -> Iterator[str]:
        for deal in self.opportunities:
            if (deal.status, deal.probability) != (CLOSED_STATUS.get(deal.stage, "open"), PROBABILITY[deal.stage]):
                yield f"{deal.id} is at {deal.stage}, but {deal.status} at {deal.probability}%."
            if (deal.status == "lost") != (deal.loss_reason is not None):
                yield f"{deal.id} is {deal.status} with the loss reason {deal.loss_reason}."

    @invariant
    def amounts_are_positive_and_net_of_discount(self) -> Iterator[str]:
        for deal in self.opportunities:
            net = (deal.list_amount or deal.amount) * (100 - deal.discount_percent) / 100
            if deal.amount <= 0 or deal.amount != net:
                yield f"{deal.id} is worth {deal.amount}, listed at {deal.list_amount} less {deal.discount_percent}%."

    @invariant
    def closed_deals_closed_in_the_past(self) -> Iterator[str]:
        for deal in self.opportunities:
            if deal.status != "open" and not deal.created_on <= deal.close_date <= self.today:
                yield f"{deal.id} was created on {deal.created_on} and closed on {deal.close_date}."

    @invariant
    def accounts_with_a_won_deal_are_customers(self) -> Iterator[str]:
        for deal in self.opportunities.where(status="won"):
            if self.accounts[deal.account_id].type != "customer":
                yield f"{deal.account_id} won {deal.id}, but is not a customer."

    @invariant
    def merged_accounts_hold_nothing(self) -> Iterator[str]:
        merged = {account.id for account in self.accounts if account.merged_into_id}
        holders = [(row.id, row.account_id) for row in self.contacts]
        holders += [(row.id, row.account_id) for row in self.opportunities]
        holders += [(row.id, row.parent_id or "") for row in self.accounts if row.id not in merged]
        holders += [(row.id, row.related_id) for row in self.activities]
        holders += [(row.id, row.related_id) for row in self.follow_ups]
        yield from (f"{key} belongs to {account}, which was merged." for key, account in holders if account in merged)

    @invariant
    def related_records_exist(self) -> Iterator[str]:
        rows: list[Activity | FollowUp] = [*self.activities, *self.follow_ups]
        for row in rows:
            if row.related_id not in self.related_table(row.related_type):
                yield f"{row.id} is about the unknown {row.related_type} {row.related_id}."

    @invariant
    def last_contact_follows_the_activities(self) -> Iterator[str]:
        latest: dict[str, date] = {}
        for activity in self.activities:
            if activity.type != "note":
                latest[activity.related_id] = max(activity.occurred_on, latest.get(activity.related_id, date.min))
        for deal in self.opportunities:
            if deal.last_contact_on != latest.get(deal.id):
                yield f"{deal.id} shows contact on {deal.last_contact_on}; its activities say {latest.get(deal.id)}."

    @invariant
    def only_converted_leads_have_a_contact(self) -> Iterator[str]:
        for lead in self.leads:
            if (lead.status == "converted") != (lead.contact_id is not None):
                yield f"{lead.id} is {lead.status} with the contact {lead.contact_id}."

    @invariant
    def a_deal_has_one_pending_approval_at_most_and_none_once_closed(self) -> Iterator[str]:
        for key, count in Counter(row.opportunity_id for row in self.approvals.where(status="pending")).items():
            if count > 1 or self.opportunities[key].status != "open":
                yield f"{key} is {self.opportunities[key].status} with {count} pending approvals."

    @invariant
    def memberships_and_quotas_are_unique(self) -> Iterator[str]:
        pairs = [(member.contact_id, member.campaign_id) for member in self.campaign_members]
        pairs += [(quota.user_id, quota.quarter) for quota in self.quotas]
        yield from (f"{who} has {n} rows for {what}." for (who, what), n in Counter(pairs).items() if n > 1)
