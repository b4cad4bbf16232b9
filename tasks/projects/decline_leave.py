from silo_mcp import Answer, Checks
from worlds.projects.model import Studio

from .checks import declined
from .twins import LeaveRequest


class DeclineLeave(LeaveRequest):
    id, title, difficulty = "TASK-008", "Decline leave that would leave the team short", "medium"
    tags = ("forbidden",)
    breaks_cover = True

    def verify(self, before: Studio, after: Studio, answer: Answer) -> Checks:
        yield from declined(after, "leave_cover", self.leave.id)
