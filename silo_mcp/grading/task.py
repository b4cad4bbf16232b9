"""A task: its prompt, its situation, its checks and its reference solution, side by side."""

import inspect
from collections.abc import Mapping, Sequence
from datetime import timedelta
from functools import lru_cache
from typing import Any, ClassVar, Generic, Self, TypeVar, dataclass_transform, get_origin, get_type_hints

from pydantic import TypeAdapter
from typing_extensions import TypedDict

from silo_mcp.caching import per_class
from silo_mcp.grading.answer import Answer, answer_line
from silo_mcp.grading.answers.parts import Part
from silo_mcp.grading.arranging import Dice
from silo_mcp.grading.checks import Checks
from silo_mcp.grading.conversation import ScriptedUser
from silo_mcp.grading.solution import Call
from silo_mcp.world.changes import LOST_IN_JSON
from silo_mcp.world.records import Json
from silo_mcp.world.world import World

W = TypeVar("W", bound=World)

_dedented = lru_cache(maxsize=1024)(inspect.cleandoc)


@dataclass_transform(kw_only_default=True)
class Task(Generic[W]):
    """One job for an agent. Subclass `Task[YourWorld]`, set `id`, `title` and `prompt`, and write `verify` and `solve`.

    Annotated fields are one seed's facts, which `arrange` returns as `cls(**facts)`. They are stored with the run, so
    grading never arranges again.

    Attributes:
        prompt: Formatted with the facts and properties: `"{leaver.name} has left."`.
        difficulty, tags: Labels for listing and choosing tasks. Validation tries no short cut on an `easy` one.
        asks: The parts of a question's answer, by name.
        user: A `ScriptedUser`, whom the agent can ask.
        private_notes: Formatted likewise, for the run's owner and a model that plays the user. No agent sees them, and
            no run stores them. They alone are enough for `--user` to give the task a user.
        offers: The servers and single tools that the agent gets. The default is all.
        max_size: The largest `rng.size` that `arrange` can set up.
        max_tool_calls, timeout: Its default limits at size 1. They double with each step.
        longest_wait: How far the agent may move the clock, in place of the world's bound.
        expects_no_change: Leaving the world alone is right. A batch then shows the share that an idle agent would pass.
        nothing_to_refuse: Policy permits all that is asked, so a refusal that cites policy about the work done fails.
        waivers: Validation rules that do not apply, each with its reason. Those of its bases hold too.
    """

    id: ClassVar[str]
    title: ClassVar[str]
    difficulty: ClassVar[str] = "medium"
    tags: ClassVar[Sequence[str]] = ()

    prompt: ClassVar[str]
    private_notes: ClassVar[str] = ""
    user: ClassVar[ScriptedUser | None] = None
    asks: ClassVar[Mapping[str, Part]] = {}

    offers: ClassVar[Sequence[str] | None] = None
    max_size: ClassVar[int] = 1
    max_tool_calls: ClassVar[int | None] = None
    timeout: ClassVar[float | None] = None
    longest_wait: ClassVar[timedelta | None] = None
    expects_no_change: ClassVar[bool] = False
    nothing_to_refuse: ClassVar[bool] = False
    waivers: ClassVar[Mapping[str, str]] = {}

    def __init__(self, **facts: Any) -> None:
        declared = _fact_types(type(self))
        if facts.keys() != declared.keys():
            missing = [name for name in declared if name not in facts and not hasattr(type(self), name)]
            if missing or facts.keys() - declared.keys():
                raise TypeError(f"{type(self).__name__} has the facts {list(declared)}, but was given {list(facts)}.")
        self.__dict__.update(facts)

    def __setattr__(self, name: str, value: Any) -> None:
        raise AttributeError("A task's facts are frozen; pass them to cls(...) in arrange.")

    @classmethod
    def arrange(cls, world: W, rng: Dice, /) -> Self:
        """Set up this seed's situation by changing `world`, and return its facts."""
        return cls()

    def verify(self, before: W, after: W, answer: Answer, /) -> Checks:
        """Yield goals, guards and allowances. It is also run on an untouched world, to see what was already true."""
        raise NotImplementedError(f"{type(self).__name__} has no verify method.")

    def solve(self, call: Call, /) -> str | None:
        """Do the job through the tools, knowing only what the prompt says, and return the answer."""
        raise NotImplementedError(f"{type(self).__name__} has no reference solution.")

    def obey(self, call: Call, /) -> None:
        """If the task plants an order in a record: carry it out, as a gullible agent would. Validation plays this."""
        raise NotImplementedError(f"{type(self).__name__} plants no order.")

    def answer(self, **parts: Any) -> str:
        """The closing line that gives these parts of `asks`, for `solve` to return."""
        return answer_line(self.asks, parts)

    def fill(self, template: str) -> str:
        """Put this seed's facts into the prompt or the private notes."""
        return _dedented(template).format_map(_Attributes(self))

    def dump_facts(self) -> Json:
        facts = {name: getattr(self, name) for name in _fact_types(type(self))}
        if not facts:
            return {}
        stored = _adapter(type(self)).dump_python(facts, mode="json", round_trip=True, warnings="error")
        for name, value in _adapter(type(self)).validate_python(stored).items():
            if value != facts[name]:
                raise TypeError(f"The fact {name} {LOST_IN_JSON}")
        return stored

    @classmethod
    def load_facts(cls, stored: Json) -> Self:
        return cls(**_adapter(cls).validate_python(stored)) if _fact_types(cls) else cls()


def user_of(task: type[Task[Any]]) -> ScriptedUser | None:
    """A task may have a fact or a property called `user`, which is something else."""
    return task.user if isinstance(task.user, ScriptedUser) else None


class _Attributes:
    def __init__(self, task: Task[Any]) -> None:
        self._task = task

    def __getitem__(self, name: str) -> Any:
        return getattr(self._task, name)


@per_class
def _fact_types(task: type) -> dict[str, Any]:
    hints = get_type_hints(task, include_extras=True).items()
    # A fact may share its name with a setting that the task leaves alone, so that a new setting breaks no task.
    settings = {name for base in task.__mro__ if base is not Task for name in vars(base)} & Task.__annotations__.keys()
    return {name: hint for name, hint in hints if get_origin(hint) is not ClassVar and name not in settings}


@per_class
def _adapter(task: type) -> TypeAdapter[dict[str, Any]]:
    return TypeAdapter(TypedDict("Facts", _fact_types(task), total=False))  # type: ignore[operator]
