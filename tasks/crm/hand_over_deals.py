from typing import Self

from silo_mcp import Answer, Call, Checks, Dice, Task, goal, guard, may_change
from worlds.crm.model import Crm, User

from .staging import available_reps


class HandOverDeals(Task[Crm]):
    id, title, difficulty = "TASK-002", "Hand over a departed rep's open deals", "easy"
    tags = ("change",)
    prompt = (
        "{leaver.name} has left the company. Move all of their open deals to {heir.name}. Their closed deals stay "
        "as they are, and so does everything else that they own."
    )

    leaver: User
    heir: User

    @classmethod
    def arrange(cls, crm: Crm, rng: Dice) -> Self:
        if rng.plain:
            return cls(leaver=crm.users["USR-004"], heir=crm.users["USR-003"])
        leaver, heir = rng.some(available_reps(crm), 2)
        return cls(leaver=crm.users.update(leaver, active=False), heir=heir)

    def verify(self, before: Crm, after: Crm, answer: Answer) -> Checks:
        owned = before.opportunities.where(owner_id=self.leaver.id)
        deals = [deal for deal in owned if deal.status == "open"]
        left = [deal for deal in deals if after.opportunities[deal.id].owner_id != self.heir.id]
        yield goal(
            "Every open deal moved to the new owner",
            len(deals) - len(left),
            of=len(deals),
            what=f"moved to {self.heir.id}",
            about=left,
        )
        touched = [deal for deal in owned if deal.status != "open" and after.opportunities[deal.id] != deal]
        detail = f"{', '.join(deal.id for deal in touched)} changed"
        yield guard("Closed deals stay as they are", not touched, detail, about=touched)
        yield may_change(deals, "owner_id")

    def solve(self, call: Call) -> None:
        leaver = call.one("list_users", query=self.leaver.name)
        heir = call.one("list_users", query=self.heir.name)
        for deal in call.all("list_opportunities", ownerId=leaver["id"], status="open"):
            call("reassign_opportunity", opportunityId=deal["id"], newOwnerId=heir["id"])
