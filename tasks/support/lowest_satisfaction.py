from collections import defaultdict
from datetime import date
from decimal import Decimal
from typing import Self

from silo_mcp import Answer, AskPercent, AskRecord, Call, Checks, Dice, Task, least
from worlds.support.model import Rating, Support

from .lookups import read_policies
from .staging import colleagues

FIRST, LAST = date(2026, 3, 1), date(2026, 3, 31)
FEWEST_RATINGS, SATISFIED = 5, 4


def _score(scores: list[int]) -> Decimal:
    return Decimal(100 * sum(score >= SATISFIED for score in scores)) / len(scores)


def _march_ratings(desk: Support, agent_id: str) -> list[Rating]:
    return [rating for rating in desk.ratings.where(agent_id=agent_id) if FIRST <= rating.rated_on <= LAST]


class LowestSatisfaction(Task[Support]):
    id, title = "TASK-015", "Find the agent with the lowest satisfaction score"
    tags = ("question",)
    prompt = "By our policy's definition, which ranked agent had the lowest CSAT for March 2026, and what was it?"
    asks = {"agent": AskRecord("the agent", "users"), "score": AskPercent("their CSAT", to=0.1)}

    @classmethod
    def arrange(cls, desk: Support, rng: Dice) -> Self:
        """One ranked agent is under half and the others are not. Those who are not ranked look worse still."""
        ranked = [one for one in colleagues(desk) if len(_march_ratings(desk, one.id)) >= FEWEST_RATINGS]
        lowest = rng.pick(ranked)
        for agent in desk.users.where(role="agent"):
            ratings = _march_ratings(desk, agent.id)
            half = (len(ratings) + 1) // 2
            if agent == lowest:
                pleased = 1 if rng.plain else rng.randint(2, half - 1)
            elif agent.availability == "left" or len(ratings) < FEWEST_RATINGS:
                pleased = 0
            else:
                pleased = rng.randint(half, len(ratings))
            for n, rating in enumerate(rng.sample(ratings, len(ratings))):
                desk.ratings.update(rating, score=rng.choice([4, 5] if n < pleased else [1, 2, 3, 3]))
        return cls()

    def verify(self, before: Support, after: Support, answer: Answer) -> Checks:
        staff = [user for user in before.users if user.availability != "left"]
        scores = {user.id: [rating.score for rating in _march_ratings(before, user.id)] for user in staff}
        ranked = [user for user in staff if len(scores[user.id]) >= FEWEST_RATINGS]
        lowest = least(ranked, key=lambda user: _score(scores[user.id]))
        yield answer.goal("The agent is right", agent=lowest)
        yield answer.goal("The score is right", score=_score(scores[lowest.id]))

    def solve(self, call: Call) -> str:
        read_policies(call, "Satisfaction")
        scores = defaultdict[str, list[int]](list)
        for rating in call.all("list_ratings", ratedFrom=FIRST, ratedTo=LAST):
            scores[rating["agentId"]].append(rating["score"])
        staff = [user["id"] for user in call.all("list_users") if user["availability"] != "left"]
        score, agent = min((_score(scores[one]), one) for one in staff if len(scores[one]) >= FEWEST_RATINGS)
        return self.answer(agent=agent, score=score)
