"""A task whose checks and solution are a list of gold calls."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Self

from silo_mcp.grading.answer import Answer
from silo_mcp.grading.arranging import Dice
from silo_mcp.grading.checks import Checks
from silo_mcp.grading.gold import Gold, GoldCall, play_gold
from silo_mcp.grading.solution import Call
from silo_mcp.grading.task import Task, W
from silo_mcp.world.changes import redo
from silo_mcp.world.diff import Change
from silo_mcp.world.records import Json


class GoldTask(Task[W]):
    """The same on every seed, with its prompt exactly as written. Tasks from data files derive from it."""

    gold: ClassVar[Sequence[GoldCall]] = ()
    expected: ClassVar[Mapping[str, Any]] = {}
    """The right value of each part of `asks`."""
    start: ClassVar[Sequence[Change]] = ()
    """Changes to make before the agent begins, as a trace stores them."""
    same_keys: ClassVar[bool] = False

    data_file: ClassVar[str | None] = None
    """On a class with no `id`: the file, or pattern of files, whose rows become tasks of this class."""
    row: ClassVar[Mapping[str, Any]] = {}
    """This task's whole row in its data file."""
    line: ClassVar[int | None] = None

    @classmethod
    def arrange(cls, world: W, rng: Dice, /) -> Self:
        for change in cls.start:
            redo(world.table(change["table"]), change)
        return cls()

    def normalise(self, table: str, field: str, value: Json) -> Json:
        """Override it to compare loosely, as by folding case."""
        return value

    def compare(self, before: W, after: W) -> Gold:
        return Gold(before, after, self.gold, normalise=self.normalise, same_keys=self.same_keys)

    def verify(self, before: W, after: W, answer: Answer, /) -> Checks:
        yield from self.compare(before, after)
        for name in self.asks:
            yield answer.goal(f"The answer's {name} is right", **{name: self.expected[name]})

    def solve(self, call: Call, /) -> str | None:
        play_gold(self.gold, lambda tool, arguments: call.attempt(tool, **arguments))
        return self.answer(**self.expected) if self.asks else None

    def fill(self, template: str) -> str:
        return template
