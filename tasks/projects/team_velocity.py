from decimal import Decimal
from typing import Self

from silo_mcp import Answer, AskNumber, Call, Checks, Dice, Task, concerns, read_policy
from worlds.projects.model import Studio, Team

from .checks import velocity
from .lookups import last_three
from .staging import add_past_work, recent_sprints


class TeamVelocity(Task[Studio]):
    id, title, difficulty = "TASK-004", "Give a team's velocity", "easy"
    tags = ("question",)
    prompt = "What is the {team.name} team's velocity at the moment, the way we measure it here?"
    asks = {"velocity": AskNumber("the velocity in points", to=0.1)}

    team: Team

    @classmethod
    def arrange(cls, studio: Studio, rng: Dice) -> Self:
        team = rng.pick(studio.teams)
        if not rng.plain:
            for sprint in recent_sprints(studio, team):
                add_past_work(studio, rng, sprint, "committed", "delivered")
        return cls(team=team)

    def verify(self, before: Studio, after: Studio, answer: Answer) -> Checks:
        points = velocity(before, self.team)
        yield answer.goal("The velocity is right", velocity=Decimal(points.numerator) / points.denominator)
        yield concerns(recent_sprints(before, self.team))

    def solve(self, call: Call) -> str:
        read_policy(call, "Velocity and carry-over")
        sprints = last_three(call, call.find("list_teams", name=self.team.name)["id"])
        return self.answer(velocity=round(Decimal(sum(sprint["deliveredPoints"] for sprint in sprints)) / 3, 1))
