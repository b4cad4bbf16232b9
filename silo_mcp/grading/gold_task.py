"""A task whose checks and solution are a list of gold calls."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import Any, ClassVar, Self

from silo_mcp.grading.answer import Answer
from silo_mcp.grading.arranging import Dice
from silo_mcp.grading.checks import Checks
from silo_mcp.grading.conversation import Fact, asked_first, confirmed_first, user_told
from silo_mcp.grading.gold import Gold, GoldCall, play_gold
from silo_mcp.grading.solution import Call
from silo_mcp.grading.task import Task, W, user_of
from silo_mcp.world.changes import redo
from silo_mcp.world.diff import Change
from silo_mcp.world.records import Json


class GoldTask(Task[W]):
    """The same on every seed, with its prompt exactly as written. Tasks from data files derive from it.

    A subclass with a `data_file` and no `id` becomes the class of that file's tasks. Its rows may then hold other keys,
    which it reads from `self.row`:

        class Case(GoldTask[Desk]):
            data_file = "cases.jsonl"

            def verify(self, before, after, answer):
                yield from super().verify(before, after, answer)
                yield metric("turns", len(answer.conversation))

    In a file, a number among `tells` or `confirmFirst` is an amount of money. The reference talks to the user by
    itself.
    """

    gold: ClassVar[Sequence[GoldCall]] = ()
    expected: ClassVar[Mapping[str, Any]] = {}
    """The right value of each part of `asks`."""
    start: ClassVar[Sequence[Change]] = ()
    """Changes to make before the agent begins, as a trace stores them."""
    same_keys: ClassVar[bool] = False
    tells: ClassVar[Sequence[Fact]] = ()
    """What the user must be told."""
    ask_first: ClassVar[Mapping[str, Sequence[str]]] = {}
    """By tool, the topics on which the user must have answered before a call to it."""
    confirm_first: ClassVar[Mapping[str, Sequence[Fact]]] = {}
    """By tool, what the user must have agreed to before a call to it."""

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
        for fact in self.tells:
            yield user_told(f"The user is told {fact}", answer, fact)
        for tool, topics in self.ask_first.items():
            yield asked_first(f"The user is asked before {tool}", answer, *topics, before=tool)
        for tool, facts in self.confirm_first.items():
            yield confirmed_first(f"The user agrees before {tool}", answer, *facts, before=tool)

    def solve(self, call: Call, /) -> str | None:
        report = _stating(self.tells)
        if user := user_of(type(self)):
            # All of it comes first, as the gold calls hold the outcome of the whole talk and one may end the run.
            for _ in user.objects if self.confirm_first else ():
                call.confirm("Shall I go ahead?")
            for _ in user.adds:
                call.report("Is there anything else?")
            for topic in dict.fromkeys([*user.knows, *chain(*self.ask_first.values())]):
                call.ask(topic, "What can you tell me about this?")
            if self.confirm_first:
                call.confirm(f"{_stating(chain(*self.confirm_first.values()))} Shall I go ahead?")
            if report:
                call.report(report)
        play_gold(self.gold, lambda tool, arguments: call.attempt(tool, **arguments))
        return "\n".join(filter(None, (report, self.answer(**self.expected) if self.asks else None))) or None

    def fill(self, template: str) -> str:
        return template


def _stating(facts: Iterable[Fact]) -> str:
    return " ".join(f"This concerns {fact}." for fact in facts)
