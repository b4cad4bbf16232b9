from datetime import date, timedelta
from typing import Self

from silo_mcp import Answer, Call, Checks, Dice, Money, Task, expect, guard, may_add, may_change
from worlds.crm.model import Account, Contact, Crm, Lead, Opportunity


class ConvertLead(Task[Crm]):
    id, title, difficulty = "TASK-001", "Convert a qualified lead into a deal", "easy"
    tags = ("change",)
    prompt = (
        "{lead.name} of {lead.company} is a qualified lead and ready to buy. Convert the lead into a deal worth "
        "{amount}, expected to close on {close_date}."
    )

    lead: Lead
    amount: Money
    close_date: date

    @classmethod
    def arrange(cls, crm: Crm, rng: Dice) -> Self:
        return cls(
            lead=rng.pick(crm.leads.where(status="qualified")),
            amount=Money(rng.between(12_000, 90_000, plain=48_000, step=250)),
            close_date=crm.today + timedelta(rng.between(20, 120, plain=60)),
        )

    def verify(self, before: Crm, after: Crm, answer: Answer) -> Checks:
        lead = after.leads[self.lead.id]
        deal, contact = after.opportunities.get(lead.opportunity_id), after.contacts.get(lead.contact_id)
        yield expect("The lead is converted", lead, status="converted")
        yield expect("Its deal has the amount and close date", deal, amount=self.amount, close_date=self.close_date)
        yield may_change(lead, "status", "contact_id", "opportunity_id")
        if deal and contact:
            domain = self.lead.email.partition("@")[2]
            yield guard(
                "The deal is on the lead's company",
                after.accounts[deal.account_id].domain == domain,
                f"{deal.account_id} is not {domain}",
                about=deal,
            )
            yield may_add(
                Account,
                id=deal.account_id,
                owner_id=lead.owner_id,
                name=lead.company,
                state=lead.state,
                employees=lead.employees,
            )
            yield may_add(Opportunity, id=deal.id, owner_id=lead.owner_id, stage="qualification", discount_percent=0)
            yield may_add(Contact, id=contact.id, name=lead.name, email=lead.email, active=True, email_opt_out=False)

    def solve(self, call: Call) -> None:
        lead = call.one("list_leads", query=f"{self.lead.name} {self.lead.company}")
        call("convert_lead", leadId=lead["id"], amount=self.amount, closeDate=self.close_date)
