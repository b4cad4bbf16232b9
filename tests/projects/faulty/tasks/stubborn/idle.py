from silo_mcp import Task, goal
from worlds.stubborn.model import Stubborn


class Anything(Task[Stubborn]):
    id, title = "ANY", "Do anything"
    prompt = "Do anything."

    def verify(self, before, after, answer):
        yield goal("Always met", True)
