from typing import Self

from silo_mcp import Answer, AskNumber, AskRecord, Call, Checks, Dice, Task, concerns, most
from worlds.projects.model import Studio, Team

from .checks import open_points
from .staging import spare_items


class BusiestMember(Task[Studio]):
    id, title, difficulty = "TASK-005", "Find a team's most loaded member", "easy"
    tags = ("question",)
    prompt = (
        "Who on the {team.name} team has the most points of open work assigned to them, counting every sprint and "
        "the backlog, and how many points is that?"
    )
    asks = {"member": AskRecord("the person", "members"), "points": AskNumber("their open points")}

    team: Team

    @classmethod
    def arrange(cls, studio: Studio, rng: Dice) -> Self:
        team = rng.pick(studio.teams)
        members = studio.members.where(team_id=team.id, active=True)
        busiest = rng.pick(members)
        others = [one for one in members if one.id != busiest.id]
        for item in rng.some(spare_items(studio, team), 8):
            studio.items.update(item, assignee_id=busiest.id, points=rng.pick([8, 5]))
            points = open_points(studio, busiest)
            if all(points > open_points(studio, one) for one in others):
                break
        return cls(team=team)

    def verify(self, before: Studio, after: Studio, answer: Answer) -> Checks:
        member = most(before.members.where(team_id=self.team.id, active=True), lambda one: open_points(before, one))
        yield answer.goal("The person is right", member=member)
        yield answer.goal("The points are right", points=open_points(before, member))
        yield concerns(member)

    def solve(self, call: Call) -> str:
        rows = call("get_workload", teamId=call.find("list_teams", name=self.team.name)["id"])
        top = max(rows, key=lambda row: row["openPoints"])
        return self.answer(member=top["memberId"], points=top["openPoints"])
