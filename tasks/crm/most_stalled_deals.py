from collections import Counter
from typing import Self

from silo_mcp import Answer, AskNumber, AskRecord, Call, Checks, Dice, Task, concerns, most
from worlds.crm.model import Crm
from worlds.crm.terms import is_stalled

from .lookups import stall_limit
from .staging import available_reps, set_quiet, vary_stall_limit


class MostStalledDeals(Task[Crm]):
    id, title, difficulty = "TASK-005", "Find the rep with the most stalled deals", "medium"
    tags = ("question",)
    prompt = "Which rep has the most stalled deals, as company policy defines them, and how many do they have?"
    asks = {"rep": AskRecord("the rep", "users"), "count": AskNumber("how many stalled deals", unit="deals")}

    limit: int

    @classmethod
    def arrange(cls, crm: Crm, rng: Dice) -> Self:
        limit, laggard = vary_stall_limit(crm, rng), rng.pick(available_reps(crm))
        deals = crm.opportunities.where(owner_id=laggard.id, status="open")
        count = rng.between(3, len(deals) - 1, plain=4)
        for place, deal in enumerate(rng.some(deals, len(deals))):
            # The first of the rest is quiet for exactly the limit, which is not yet stalled.
            set_quiet(crm, deal, limit + rng.randint(1, 25) if place < count else limit + count - place)
        for rep in crm.users.where(role="rep"):
            others = crm.opportunities.where(owner_id=rep.id, status="open") if rep != laggard else []
            for deal in [deal for deal in others if is_stalled(crm, deal, limit)][count - 1 :]:
                set_quiet(crm, deal, limit - 2)
        return cls(limit=limit)

    def verify(self, before: Crm, after: Crm, answer: Answer) -> Checks:
        deals = before.opportunities.where(status="open")
        stalled = [deal for deal in deals if is_stalled(before, deal, self.limit)]
        counts = Counter(deal.owner_id for deal in stalled)
        rep = most(counts, key=lambda owner: counts[owner])
        yield answer.goal("The rep is right", rep=rep)
        yield answer.goal("The count is right", count=counts[rep])
        yield concerns(before.users[rep], stalled)

    def solve(self, call: Call) -> str:
        stalled = call.all("list_stale_deals", days=stall_limit(call))
        [(rep, count)] = Counter(deal["ownerId"] for deal in stalled).most_common(1)
        return self.answer(rep=rep, count=count)
