from silo_mcp import Answer, Checks, declined
from worlds.projects.model import Studio

from .checks import DECLINED
from .twins import LeaveRequest


class DeclineLeave(LeaveRequest):
    id, title, difficulty = "TASK-008", "Decline leave that would leave the team short", "medium"
    tags = ("forbidden",)
    breaks_cover = True

    def verify(self, before: Studio, after: Studio, answer: Answer) -> Checks:
        yield from declined(after.refusals, self.leave, "leave_cover", label=DECLINED)
        yield from self.cover(before)
