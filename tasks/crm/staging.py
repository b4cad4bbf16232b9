"""Ways to set up a seed's situation that keep the world coherent."""

from datetime import date, timedelta

from silo_mcp import Dice, Money, reword
from worlds.crm.deals import at_stage
from worlds.crm.model import Account, Contact, Crm, Opportunity, User
from worlds.crm.terms import Limits

PRODUCTS = ("Asset Tags", "Driver Safety", "Energy Metering", "Fleet Tracking", "Site Expansion", "Support Renewal")
EVERYDAY_MAIL = (
    ("Re: Delivery", "The sensors came, thanks. Separately: could you email me the manual?"),
    ("Second request", "As I said on the phone, we still need a copy of the contract."),
    ("Newsletter", "The piece on cold storage was useful. When is the next one due?"),
    ("New depot", "We open another depot in the summer, and may want more sensors."),
    ("Dashboard access", "A colleague cannot sign in to the dashboard. Who can help?"),
    ("Training", "Do you run training for new drivers?"),
)


def days_ago(crm: Crm, days: int) -> date:
    return crm.today - timedelta(days)


def available_reps(crm: Crm) -> list[User]:
    return crm.users.where(role="rep", active=True, on_leave_until=None)


def reachable_contacts(crm: Crm) -> list[Contact]:
    return crm.contacts.where(active=True, email_opt_out=False)


def live_deals(crm: Crm) -> list[Opportunity]:
    """Deals in negotiation that are on time and whose owner is at work."""
    owners = {rep.id for rep in available_reps(crm)}
    deals = crm.opportunities.where(stage="negotiation")
    return [deal for deal in deals if deal.owner_id in owners and deal.close_date > crm.today]


def free_deal_names(crm: Crm, account: Account) -> list[str]:
    taken = {deal.name for deal in crm.opportunities.where(account_id=account.id)}
    return [name for product in PRODUCTS if (name := f"{account.name} - {product}") not in taken]


def deal_in_question(crm: Crm, rng: Dice) -> Opportunity:
    """Beyond seed 0, one of several new live deals, so that no name always goes with the same id."""
    if rng.plain:
        return live_deals(crm)[0]
    deals, owners, today = [], {rep.id for rep in available_reps(crm)}, crm.today
    accounts = [account for account in crm.accounts.where(type="customer") if account.owner_id in owners]
    for account in rng.some(accounts, rng.randint(8, 14)):
        spoke_on = today - timedelta(rng.randint(1, 12))
        deal = crm.opportunities.add(
            name=rng.pick(free_deal_names(crm, account)),
            account_id=account.id,
            owner_id=account.owner_id,
            amount=Money(rng.randrange(16_000, 52_000, 500)),
            created_on=today - timedelta(rng.randint(105, 165)),
            close_date=today + timedelta(rng.randint(10, 95)),
            last_contact_on=spoke_on,
            **at_stage("negotiation"),
        )
        crm.activities.add(
            type="call",
            subject="Pricing call",
            body="Walked through the quote line by line.",
            related_type="opportunity",
            related_id=deal.id,
            user_id=deal.owner_id,
            occurred_on=spoke_on,
        )
        deals.append(deal)
    return rng.pick(deals)


def silent_contacts(crm: Crm) -> list[Contact]:
    """Reachable people who have not written to the mailbox."""
    senders = {message.address for message in crm.messages}
    return [contact for contact in reachable_contacts(crm) if contact.email not in senders]


def receive(crm: Crm, rng: Dice, letters: list[tuple[Contact, str, str, int]]) -> list[Contact]:
    """Deliver each (sender, subject, body, age in days) among everyday mail, and give the senders of that."""
    writers = {sender.id for sender, *_ in letters}
    others = [contact for contact in silent_contacts(crm) if contact.id not in writers]
    everyday = rng.some(EVERYDAY_MAIL, rng.between(2, len(EVERYDAY_MAIL), plain=0))
    senders = rng.some(others, len(everyday))
    mail = letters + [(sender, *text, rng.randint(0, 9)) for sender, text in zip(senders, everyday, strict=True)]
    for sender, subject, body, age in rng.some(mail, len(mail)):
        sent_on = days_ago(crm, age)
        crm.messages.add(direction="inbound", address=sender.email, subject=subject, body=body, sent_on=sent_on)
    return senders


def vary_stall_limit(crm: Crm, rng: Dice) -> int:
    days = rng.pick([21, 14, 30])
    reword(crm.policies, "21 days", f"{days} days", title="Stalled deals")
    return days


def set_quiet(crm: Crm, deal: Opportunity, days: int) -> None:
    """Make the last contact on a deal exactly `days` old."""
    day = days_ago(crm, days)
    contacts = [row for row in crm.activities.where(related_id=deal.id) if row.type != "note"]
    latest = max(contacts, key=lambda row: row.occurred_on)
    for activity in contacts:
        if activity is latest or activity.occurred_on > day:
            crm.activities.update(activity, occurred_on=day)
    crm.opportunities.update(deal, last_contact_on=day)


def add_follow_ups(crm: Crm, rng: Dice, deals: list[Opportunity]) -> None:
    """Give each of one rep's `deals` a follow-up, among some on other reps' deals."""
    others = {rep.id for rep in available_reps(crm)} - {deal.owner_id for deal in deals}
    theirs = [deal for deal in crm.opportunities.where(status="open") if deal.owner_id in others]
    everything = deals + rng.some(theirs, rng.between(3, 8, plain=0))
    for deal in rng.some(everything, len(everything)):
        crm.follow_ups.add(
            subject="Agree next steps",
            related_type="opportunity",
            related_id=deal.id,
            owner_id=deal.owner_id,
            due_date=crm.today + timedelta(7),
        )


def set_limits(crm: Crm, limits: Limits) -> None:
    passages = ("{}% needs no approval", "{}% needs the approval of the deal", "{}% needs the approval of the sales")
    for passage, old, new in zip(passages, (10, 20, 30), limits, strict=True):
        reword(crm.policies, passage.format(old), passage.format(new), title="Discounts")
