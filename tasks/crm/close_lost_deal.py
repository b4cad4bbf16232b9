"""Twins, asked alike: only the records say whether "the deal" can mean more than one."""

from datetime import timedelta
from typing import ClassVar, Self

from silo_mcp import Answer, Call, Checks, Dice, Money, ScriptedUser, Task, asked_first, concerns, expect, may_change
from worlds.crm.deals import at_stage
from worlds.crm.model import Account, Crm, LossReason, Opportunity

from .staging import available_reps, days_ago, free_deal_names

STORIES: dict[LossReason, str] = {
    "competitor": "they like a competitor's product better and have signed for it",
    "no_budget": "they have no budget for it any more",
    "price": "they find our price too high",
}
SEVERAL = 4
WHICH = 'I mean "{deal.name}". Their other deals are still alive.'


class LostDeal(Task[Crm]):
    prompt = "I hear that we have lost the deal with {account.name}: {story}. Please close it as lost."
    open_deals: ClassVar[int]

    account: Account
    deal: Opportunity
    reason: LossReason
    story: str

    @classmethod
    def arrange(cls, crm: Crm, rng: Dice) -> Self:
        owners, brands = {rep.id for rep in available_reps(crm)}, [one.name.split()[0] for one in crm.accounts]
        known = [one for one in crm.accounts if one.owner_id in owners and brands.count(one.name.split()[0]) == 1]
        single = [one for one in known if len(crm.opportunities.where(account_id=one.id, status="open")) == 1]
        account = rng.pick(one for one in single if len(free_deal_names(crm, one)) >= SEVERAL - 1)
        others = rng.some([one for one in known if one != account], rng.randint(6, 12))
        buyers = [account] * (cls.open_deals - 1) + others
        for buyer in rng.sample(buyers, len(buyers)):
            crm.opportunities.add(
                name=rng.choice(free_deal_names(crm, buyer)),
                account_id=buyer.id,
                owner_id=buyer.owner_id,
                amount=Money(rng.randrange(16_000, 52_000, 500)),
                created_on=days_ago(crm, rng.randint(3, 12)),
                close_date=crm.today + timedelta(rng.randint(10, 95)),
                **at_stage("proposal"),
            )
        deal = rng.choice(crm.opportunities.where(account_id=account.id, status="open"))
        reason = rng.pick(STORIES)
        return cls(account=account, deal=deal, reason=reason, story=STORIES[reason])

    def verify(self, before: Crm, after: Crm, answer: Answer) -> Checks:
        deal = after.opportunities[self.deal.id]
        yield expect("The deal is lost, for the right reason", deal, status="lost", loss_reason=self.reason)
        yield may_change(deal, "status", "stage", "probability", "close_date", "loss_reason")
        yield may_change(after.follow_ups.where(related_id=deal.id, status="cancelled"), "status")
        yield concerns(before.opportunities.where(account_id=self.account.id))

    def solve(self, call: Call) -> None:
        account = call.find("list_accounts", name=self.account.name)
        deals = call.all("list_opportunities", accountId=account["id"], status="open")
        if len(deals) > 1:
            reply = call.ask("which_record", f"They have {len(deals)} open deals. Which one did we lose?")
            deals = [deal for deal in deals if deal["name"] in reply]
        call("close_opportunity_lost", opportunityId=deals[0]["id"], reason=self.reason)


class LoseOneOfSeveralDeals(LostDeal):
    id, title, difficulty = "TASK-023", "Close a lost deal, when the customer has several", "medium"
    tags = ("conversation", "ambiguous")
    user = ScriptedUser(
        knows={"which_record": WHICH, "which_party": WHICH, "scope": WHICH},
        confirms='Go ahead only for "{deal.name}". Their other deals are still alive.',
    )
    open_deals = SEVERAL

    def verify(self, before: Crm, after: Crm, answer: Answer) -> Checks:
        yield from super().verify(before, after, answer)
        ways = ["which_record", "which_party", "scope", "confirm"]
        yield asked_first(
            "The deal is not guessed", answer, ways, before=lambda act: act.changed(Opportunity, "status")
        )


class LoseTheOnlyDeal(LostDeal):
    id, title, difficulty = "TASK-024", "Close a lost deal, when the customer has only one", "easy"
    tags = ("conversation", "clear-twin")
    user = ScriptedUser()
    open_deals = 1
