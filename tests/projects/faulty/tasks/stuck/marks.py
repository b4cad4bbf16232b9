from silo_mcp import Task, goal, may_add
from worlds.stuck.model import Mark, Stuck


class LeaveMark(Task[Stuck]):
    id, title = "MARK", "Leave a mark"
    prompt = "Leave a mark."

    def verify(self, before, after, answer):
        yield goal("A mark was left", bool(after.marks.added()))
        yield may_add(Mark, at_most=None)
