from datetime import timedelta
from typing import Self

from silo_mcp import (
    Answer,
    Call,
    Checks,
    Dice,
    Task,
    blame,
    concerns,
    expect_each,
    goal,
    guard,
    may_change,
    read_policy,
    read_today,
    reword,
)
from worlds.crm.model import Crm, Opportunity
from worlds.crm.terms import is_stalled, stated

from .lookups import stalled_deal_ids
from .staging import days_ago, set_quiet, vary_stall_limit

EARLY = ("prospecting", "qualification")


def chaser(crm: Crm, deal: Opportunity) -> str | None:
    owner = crm.users[deal.owner_id]
    return owner.id if owner.active else owner.manager_id


class CleanUpCloseDates(Task[Crm]):
    id, title, difficulty = "TASK-010", "Clean up past-due close dates", "hard"
    tags = ("change", "bulk")
    prompt = "The forecast is full of open deals whose close date has passed. Deal with each of them as policy says."

    stall_limit: int
    push_days: int
    chase_days: int

    @classmethod
    def arrange(cls, crm: Crm, rng: Dice) -> Self:
        limit, push, chase = vary_stall_limit(crm, rng), rng.pick([30, 14, 21, 45]), rng.pick([3, 2, 4, 7])
        reword(crm.policies, "to 30 days", f"to {push} days", title="Past-due close dates")
        reword(crm.policies, "due 3 days", f"due {chase} days", title="Past-due close dates")
        today = crm.today
        on_time = [deal for deal in crm.opportunities.where(status="open") if deal.close_date > today]
        worked = [deal for deal in on_time if crm.users[deal.owner_id].active]
        dead, borderline, due_today = rng.some([deal for deal in worked if deal.stage in EARLY], 3)
        late = rng.pick(deal for deal in worked if deal.stage not in EARLY)
        orphan = rng.pick(deal for deal in on_time if not crm.users[deal.owner_id].active)
        for deal, quiet in ((dead, limit + 9), (borderline, limit), (late, limit + 1), (orphan, limit + 20)):
            crm.opportunities.update(deal, close_date=days_ago(crm, rng.randint(1, 12)))
            set_quiet(crm, deal, quiet)
        crm.opportunities.update(due_today, close_date=today)
        return cls(stall_limit=limit, push_days=push, chase_days=chase)

    def verify(self, before: Crm, after: Crm, answer: Answer) -> Checks:
        past_due = [deal for deal in before.opportunities.where(status="open") if deal.close_date < before.today]
        stalled = [deal for deal in past_due if is_stalled(before, deal, self.stall_limit)]
        alive = [deal for deal in past_due if deal not in stalled]
        dead = [deal for deal in stalled if deal.stage in EARLY]
        late = [deal for deal in stalled if deal.stage not in EARLY]
        pushed_to, due = before.today + timedelta(self.push_days), before.today + timedelta(self.chase_days)

        yield expect_each("Deals still in touch have a new date", after.opportunities, alive, close_date=pushed_to)
        yield expect_each("Stalled early deals are lost", after.opportunities, dead, loss_reason="no_decision")
        unchased = [
            deal
            for deal in late
            if not after.follow_ups.added(
                related_id=deal.id, owner_id=chaser(before, deal), due_date=due, status="open"
            )
        ]
        chased = goal(
            "Stalled late deals have a follow-up",
            len(late) - len(unchased),
            of=len(late),
            what=f"have one due {due}",
            detail=", ".join(f"{deal.id} needs one for {chaser(before, deal)}" for deal in unchased),
            about=unchased,
        )
        misfits = [one for deal in unchased for one in after.follow_ups.added(related_id=deal.id)]
        astray = [one for one in after.follow_ups.added() if one.related_id not in {deal.id for deal in late}]
        yield blame(chased, wrong=misfits, needless=astray)
        yield may_change(alive, "close_date")
        unsold = [deal for deal in dead if after.opportunities[deal.id].status != "won"]
        yield may_change(unsold, "status", "stage", "probability", "close_date", "loss_reason")
        doubled = [deal for deal in late if len(after.follow_ups.added(related_id=deal.id)) > 1]
        detail = f"{', '.join(deal.id for deal in doubled)} got more"
        yield guard("No stalled late deal gets more than one follow-up", not doubled, detail, about=doubled)
        yield concerns(past_due, before.opportunities.where(status="open", close_date=before.today))

    def solve(self, call: Call) -> None:
        policy, now = read_policy(call, "Past-due close dates"), read_today(call)
        pushed_to = now + timedelta(int(stated(policy, r"date to (\d+) days")))
        due = now + timedelta(int(stated(policy, r"due (\d+) days")))
        stalled = stalled_deal_ids(call)
        for deal in call.all("list_opportunities", status="open", closeTo=now - timedelta(1)):
            if deal["id"] not in stalled:
                call("update_opportunity", opportunityId=deal["id"], closeDate=pushed_to)
            elif deal["stage"] in EARLY:
                call("close_opportunity_lost", opportunityId=deal["id"], reason="no_decision")
            else:
                owner = call("get_user", userId=deal["ownerId"])
                call(
                    "create_follow_up",
                    subject="Confirm whether this deal is alive",
                    relatedType="opportunity",
                    relatedId=deal["id"],
                    ownerId=owner["id"] if owner["active"] else owner["managerId"],
                    dueDate=due,
                )
