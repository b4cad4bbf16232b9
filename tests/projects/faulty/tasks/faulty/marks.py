import os
import time

from silo_mcp import Task, goal, may_add
from worlds.faulty.model import Faulty, Mark


class LeaveMark(Task[Faulty]):
    id, title = "SOUND", "Leave a mark"
    prompt = "Leave a mark."

    def verify(self, before, after, answer):
        yield goal("A mark was left", bool(after.marks.added()))
        yield may_add(Mark, at_most=None)

    def solve(self, call):
        call("mark")


class Raises(LeaveMark):
    id = "RAISES"

    def verify(self, before, after, answer):
        yield goal("Never reached", 1 / 0 > 0)


class Hangs(LeaveMark):
    id = "HANGS"

    def verify(self, before, after, answer):
        time.sleep(600)


class Dies(LeaveMark):
    id = "DIES"

    def verify(self, before, after, answer):
        os._exit(7)
