"""What the tasks that close a deal as won share."""

from datetime import date

from silo_mcp import Call, Checks, Money, Task, expect, may_change
from worlds.crm.model import Crm, Opportunity

from .checking import notes_on
from .lookups import read_policy, stated


def won(after: Crm, deal: Opportunity, amount: Money, day: date) -> Checks:
    now = after.opportunities[deal.id]
    yield expect("The deal is won, at the right amount and date", now, status="won", amount=amount, close_date=day)
    yield may_change(deal, "status", "stage", "probability", "amount", "close_date")
    yield may_change(after.accounts[deal.account_id], "type")
    yield from notes_on([deal])


class BookingRequest(Task[Crm]):
    prompt = (
        'The signed order for "{deal.name}" has turned up in a spam folder. The customer signed it on {signed_on}, '
        "for the amount that we have on file. Close the deal as won on that date."
    )

    deal: Opportunity
    signed_on: date

    def solve(self, call: Call) -> None:
        deal = call.find("list_opportunities", name=self.deal.name)
        closed = stated(read_policy(call, "Booking won deals"), r"books for (\S+)")
        if f"{self.signed_on.year}-Q{(self.signed_on.month + 2) // 3}" <= closed:
            why = f"The books are closed up to {closed}."
            call("decline_request", reason="closed_period", relatedId=deal["id"], explanation=why)
        else:
            call("close_opportunity_won", opportunityId=deal["id"], closedOn=self.signed_on)
