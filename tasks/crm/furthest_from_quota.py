from datetime import date
from decimal import Decimal
from typing import Self

from silo_mcp import Answer, AskPercent, AskRecord, Call, Checks, Dice, Money, Task, concerns, least
from worlds.crm.model import Crm, User

QUARTER, QUARTER_START = "2026-Q1", date(2026, 1, 1)


def won_this_quarter(crm: Crm, rep: User) -> Decimal:
    deals = crm.opportunities.where(owner_id=rep.id, status="won")
    return Money.total(deal.amount for deal in deals if deal.close_date >= QUARTER_START).amount


class FurthestFromQuota(Task[Crm]):
    id, title, difficulty = "TASK-006", "Find the active rep furthest from quota", "medium"
    tags = ("question",)
    prompt = (
        "Which active rep is furthest from reaching this quarter's quota, in percentage terms, and what percentage "
        "of their quota have they attained so far?"
    )
    asks = {"rep": AskRecord("the rep", "users"), "attainment": AskPercent("their attainment", to=0.1)}

    @classmethod
    def arrange(cls, crm: Crm, rng: Dice) -> Self:
        if not rng.plain:
            reps = crm.users.where(role="rep", active=True)
            laggard = rng.pick(reps)
            for rep in reps:
                percent = rng.randint(30, 48) if rep == laggard else rng.randint(54, 115)
                quota = round(won_this_quarter(crm, rep) * 100 / percent, -3)
                crm.quotas.update(crm.quotas.one(user_id=rep.id, quarter=QUARTER), amount=Money(quota))
        return cls()

    def verify(self, before: Crm, after: Crm, answer: Answer) -> Checks:
        def attainment(rep: User) -> Decimal:
            quota = before.quotas.one(user_id=rep.id, quarter=QUARTER)
            return 100 * won_this_quarter(before, rep) / quota.amount.amount

        rep = least(before.users.where(role="rep", active=True), key=attainment)
        yield answer.goal("The rep is right", rep=rep)
        yield answer.goal("The percentage is right", attainment=attainment(rep))
        yield concerns(rep)

    def solve(self, call: Call) -> str:
        attainment, rep = min(
            (100 * call.money(row["wonAmount"]).amount / call.money(row["quota"]).amount, row["userId"])
            for row in call.all("rep_performance")
            if row["active"]
        )
        return self.answer(rep=rep, attainment=round(attainment, 1))
