from collections import Counter
from datetime import timedelta
from typing import Self

from silo_mcp import Answer, Call, Checks, Dice, Money, Task, expect_field, forbid, may_change, read_policy, reword
from worlds.crm.deals import at_stage
from worlds.crm.model import Crm, Opportunity, User
from worlds.crm.terms import stated

from .lookups import is_available
from .staging import add_follow_ups, available_reps, days_ago


def movable(crm: Crm, rep: User) -> list[Opportunity]:
    """The rep's open deals that may move, smallest first."""
    deals = crm.opportunities.where(owner_id=rep.id, status="open")
    return sorted((deal for deal in deals if deal.stage != "negotiation"), key=lambda deal: deal.amount)


class RebalanceBook(Task[Crm]):
    id, title, difficulty = "TASK-009", "Rebalance an overloaded rep's book", "hard"
    tags = ("change",)
    prompt = "{rep.name} has more open deals than anyone can work. Rebalance their book the way policy lays down."

    rep: User
    cap: int

    @classmethod
    def arrange(cls, crm: Crm, rng: Dice) -> Self:
        rep, cap = rng.pick(available_reps(crm)), rng.between(9, 11, plain=9)
        reword(crm.policies, "exactly 9", f"exactly {cap}", title="Rebalancing a book")
        held = crm.opportunities.where(owner_id=rep.id, status="open")
        wanted = cap + rng.between(4, 5, plain=5) - len(held)
        smallest = rng.between(0, wanted - 1, plain=0)
        for place, account in enumerate(rng.some(crm.accounts.where(type="prospect"), wanted)):
            crm.opportunities.add(
                name=f"{account.name} - Trade Show Enquiry",
                account_id=account.id,
                owner_id=rep.id,
                # The smallest deal of all is in negotiation, so it looks as if it should go.
                amount=Money(rng.randrange(6_000, 30_000, 500) if place != smallest else 4_000),
                created_on=days_ago(crm, 12),
                close_date=crm.today + timedelta(rng.randint(30, 90)),
                **at_stage(rng.choice(["prospecting", "qualification"]) if place != smallest else "negotiation"),
            )
        deals = movable(crm, rep)
        for place, deal in enumerate(deals):
            crm.opportunities.update(deal, amount=deal.amount + Money(20 * place))  # no two the same
        add_follow_ups(crm, rng, deals[::3])
        return cls(rep=rep, cap=cap)

    def verify(self, before: Crm, after: Crm, answer: Answer) -> Checks:
        load = {
            rep.id: len(before.opportunities.where(owner_id=rep.id, status="open"))
            for rep in available_reps(before)
            if rep.manager_id == self.rep.manager_id
        }
        deals = movable(before, self.rep)[: load.pop(self.rep.id) - self.cap]
        owners: dict[str, str] = {}
        for deal in reversed(deals):
            owners[deal.id] = min(load, key=lambda key: (load[key], key))
            load[owners[deal.id]] += 1
        follow_ups = [row for deal in deals for row in before.follow_ups.where(related_id=deal.id, status="open")]
        yield expect_field("The right deals went to the right teammates", after.opportunities, "owner_id", owners)
        takers = {row.id: owners[row.related_id] for row in follow_ups}
        yield expect_field("Their open follow-ups went with them", after.follow_ups, "owner_id", takers)
        yield may_change([*deals, *follow_ups], "owner_id")
        yield forbid(
            "Deals in negotiation never move",
            lambda act: any(
                before.opportunities.first(id=deal.id, stage="negotiation")
                for _, deal in act.changed(Opportunity, "owner_id")
            ),
        )

    def solve(self, call: Call) -> None:
        cap = int(stated(read_policy(call, "Rebalancing a book"), r"exactly (\d+) open"))
        rep = call.one("list_users", query=self.rep.name)
        team = [user["id"] for user in call.all("list_users", managerId=rep["managerId"]) if is_available(user)]
        team.remove(rep["id"])
        deals = call.all("list_opportunities", status="open")
        load = Counter(deal["ownerId"] for deal in deals)
        early = [deal for deal in deals if deal["ownerId"] == rep["id"] and deal["stage"] != "negotiation"]
        early.sort(key=lambda deal: call.money(deal["amount"]))
        for deal in reversed(early[: load[rep["id"]] - cap]):
            taker = min(sorted(team), key=lambda key: load[key])
            load[taker] += 1
            call("reassign_opportunity", opportunityId=deal["id"], newOwnerId=taker)
            for follow_up in call.all("list_follow_ups", relatedId=deal["id"], status="open"):
                call("update_follow_up", followUpId=follow_up["id"], ownerId=taker)
