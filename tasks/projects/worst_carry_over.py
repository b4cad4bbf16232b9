from decimal import Decimal
from typing import Self

from silo_mcp import Answer, AskPercent, AskRecord, Call, Checks, Dice, Task, concerns, most, read_policy
from worlds.projects.model import Studio, Team

from .lookups import last_three
from .staging import add_past_work, recent_sprints


class WorstCarryOver(Task[Studio]):
    id, title, difficulty = "TASK-022", "Find the team with the worst carry-over", "hard"
    tags = ("question",)
    prompt = (
        "For the delivery review: which team has the highest carry-over rate over its last three closed sprints, "
        "and what is that rate?"
    )
    asks = {"team": AskRecord("the team", "teams"), "rate": AskPercent("its carry-over rate", to=0.1)}

    @classmethod
    def arrange(cls, studio: Studio, rng: Dice) -> Self:
        worst = rng.pick(studio.teams)
        rivals = max(_rate(studio, team) for team in studio.teams if team != worst)
        lead = rng.between(1, 12, plain=1)
        while _rate(studio, worst) < rivals + lead:
            add_past_work(studio, rng, rng.pick(recent_sprints(studio, worst)), "committed", "unfinished")
        # Added mid-sprint and left unfinished, which is not carry-over.
        add_past_work(studio, rng, rng.pick(recent_sprints(studio, worst)[::-1]), "unfinished")
        return cls()

    def verify(self, before: Studio, after: Studio, answer: Answer) -> Checks:
        team = most(before.teams, key=lambda team: _rate(before, team))
        yield answer.goal("The team is right", team=team)
        yield answer.goal("The rate is right", rate=_rate(before, team))
        yield concerns(team, recent_sprints(before, team))

    def solve(self, call: Call) -> str:
        read_policy(call, "Velocity and carry-over")
        rates = {}
        for team in call.all("list_teams"):
            carried = committed = 0
            for result in last_three(call, team["id"]):
                sprint = call("get_sprint", sprintId=result["sprintId"])
                promised = [entry["itemId"] for entry in sprint["committed"]]
                carried += sum(entry["points"] for entry in sprint["unfinished"] if entry["itemId"] in promised)
                committed += result["committedPoints"]
            rates[team["id"]] = Decimal(100 * carried) / committed
        worst = max(rates, key=rates.__getitem__)
        return self.answer(team=worst, rate=round(rates[worst], 1))


def _rate(studio: Studio, team: Team) -> Decimal:
    carried = committed = 0
    for sprint in recent_sprints(studio, team):
        unfinished = {entry.item_id for entry in sprint.unfinished}
        committed += sum(entry.points for entry in sprint.committed)
        carried += sum(entry.points for entry in sprint.committed if entry.item_id in unfinished)
    return Decimal(100 * carried) / committed
