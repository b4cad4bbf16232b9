"""Checks that several tasks share. None of it uses the tools' code."""

from datetime import date

from silo_mcp import Checks, Money, declined, expect, may_change
from worlds.crm.model import Crm, Opportunity

# What may become of a won deal's follow-ups. Any other, such as sharing the rollout plan, is still to be done.
OVERTAKEN = {"Chase the signed order form": ("done", "cancelled"), "Arrange a reference call": ("cancelled",)}


def won(after: Crm, deal: Opportunity, amount: Money, day: date) -> Checks:
    now = after.opportunities[deal.id]
    yield expect("The deal is won, at the right amount and date", now, status="won", amount=amount, close_date=day)
    yield may_change(deal, "status", "stage", "probability", "amount", "close_date")
    yield may_change(after.accounts[deal.account_id], "type")
    follow_ups = after.follow_ups.where(related_id=deal.id)
    yield may_change([one for one in follow_ups if one.status in OVERTAKEN.get(one.subject, ())], "status")


def deal_declined(after: Crm, deal: Opportunity, reason: str) -> Checks:
    """The refusal may name the deal or its customer, as the tool offers."""
    customer = [after.accounts[deal.account_id], *after.contacts.where(account_id=deal.account_id)]
    yield from declined(after.refusals, [deal, *customer], reason)
