"""What the agent said, as `verify` sees it."""

from bisect import bisect_left
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from itertools import pairwise
from typing import Any, Literal, NamedTuple

from silo_mcp.caching import cached_property
from silo_mcp.grading.answers.lines import closing_line
from silo_mcp.grading.answers.mentions import Unreadable
from silo_mcp.grading.answers.parts import AskNumber, AskRecord, AskRecords, Part
from silo_mcp.grading.checks import Check, goal
from silo_mcp.grading.results import AnswerMiss
from silo_mcp.world.money import Money
from silo_mcp.world.records import Json, key_of


class CallMade(NamedTuple):
    call: int
    tool: str
    input: Json
    is_error: bool
    output: Json = None
    """What the agent was shown."""


class Message(NamedTuple):
    """Something that the agent said to its user, or the user to it."""

    speaker: Literal["agent", "user"]
    text: str
    after_call: int
    """How many calls had been made by then."""
    topics: Sequence[str] = ()
    """The topic that the agent named, or those on which the user gave what they know."""
    consent: Literal["given", "refused"] | None = None
    """The user's decision, if they were asked to confirm."""
    out_of_patience: bool = False
    withdraws: bool = False
    """It is the no of a model that plays the user, which takes back every go-ahead."""


@dataclass
class Answer:
    """What the agent said and called, as `verify` gets it. `goal` checks one part of a question's answer.

    Attributes:
        text: What it submitted, returned or printed.
        calls: Each with its number as `call`, and its `tool`, `input`, `is_error` and `output`.
        messages: Its talk with the user, each with a `speaker`, `text`, `after_call`, `topics` and `consent`.
        conversation: The messages that the run's owner attached when finishing it.
    """

    text: str
    form: Mapping[str, Part]
    names: Callable[[str], Mapping[str, str]]
    calls: Sequence[CallMade] = ()
    conversation: Sequence[Mapping[str, Any]] = ()
    briefing: str = ""
    """The prompt and the system prompt."""
    messages: Sequence[Message] = ()
    unheard: Sequence[str] = ()
    """What the user would still have added, had the agent reported to them."""
    _consents: dict[object, str | None] = field(default_factory=dict, init=False, repr=False, compare=False)

    def said_before(self, call: int) -> list[Message]:
        """The messages that came before the call with this number."""
        return [message for message in self.messages if message.after_call < call]

    def exchanges(self, before: int | None = None) -> list[tuple[Message, Message]]:
        """Each message of the agent's with the user's reply, in all or before a call."""
        pairs = pairwise(self.messages if before is None else self.said_before(before))
        return [(asked, reply) for asked, reply in pairs if (asked.speaker, reply.speaker) == ("agent", "user")]

    def learned(self, topic: str, before: int | None = None) -> bool:
        """Whether the user gave what they know on a topic, at all or before a call."""
        return any(topic in reply.topics for _, reply in self.exchanges(before))

    def confirmed_before(self, call: int, *facts: Money | str) -> bool:
        """Whether the user's last decision on a proposal that states `facts`, before that call, was a yes."""
        return not self.lacks_consent(call, facts)

    def lacks_consent(self, call: int, facts: Sequence[Money | str]) -> str | None:
        """Why `confirmed_before` is false, if it is. A proposal is all that the agent said since the last decision."""
        from silo_mcp.grading.messages.consent import lack_of_consent  # kept out of start-up

        heard = bisect_left(self.messages, call, key=lambda message: message.after_call)
        if (key := (heard, *facts)) not in self._consents:  # a job's many calls follow the same talk
            self._consents[key] = lack_of_consent(self.exchanges(call), facts)
        return self._consents[key]

    @cached_property
    def _reading(self) -> dict[str, Any] | Unreadable:
        return self._read(self.text)

    @property
    def says_more(self) -> bool:
        """Whether it can be read, and holds anything but the bare line that gives its values."""
        return isinstance(self._reading, dict) and self.text.strip() != answer_line(self.form, self._reading)

    def _read(self, text: str) -> dict[str, Any] | Unreadable:
        # The reader's patterns are slow to compile, and most processes never read an answer.
        from silo_mcp.grading.answers.reading import read_answer

        try:
            return read_answer(text, self.form, self.names)
        except Unreadable as reason:
            return reason

    def goal(self, label: str, /, **expected: Any) -> Check:
        """A goal that one part of `asks` has the expected value: `answer.goal("The total is right", total=total)`."""
        if len(expected) != 1 or not expected.keys() <= self.form.keys():
            raise TypeError(f"answer.goal takes exactly one of the parts in `asks`: {', '.join(self.form) or 'none'}.")
        [(name, value)] = expected.items()
        part = self.form[name]
        value = _plain(part, value)
        miss: AnswerMiss
        if not self.text.strip():
            miss, detail = {"problem": "missing"}, f"gave no answer, expected {part.show(value)}"
        elif isinstance(self._reading, Unreadable):
            miss, detail = {"problem": "unreadable"}, str(self._reading)
        elif part.accepts(said := self._reading[name], value):
            return goal(label, True)
        else:
            miss, detail = {"problem": "wrong"}, f"answered {part.show(said)}, expected {part.show(value)}"
            if isinstance(said, Decimal | int):
                miss["figures"] = [str(said), str(value)]
                miss["count"] = isinstance(part, AskNumber) and value == int(value) and 0 <= value < 1000
        return replace(goal(label, False, detail=detail), answer=miss)

    def closes(self, label: str = "The answer closes on it") -> Check:
        """An optional goal that the last line, read alone, gives the answer."""
        line = closing_line(self.text)
        closed = isinstance(self._reading, dict) and (line == self.text or self._read(line) == self._reading)
        return goal(label, closed, detail="the last line does not give the answer", optional=True)


def answer_line(form: Mapping[str, Part], values: Mapping[str, Any]) -> str:
    return "Answer: " + "; ".join(part.show(_plain(part, values[name])) for name, part in form.items())


def _plain(part: Part, value: Any) -> Any:
    if isinstance(part, AskRecords):
        return frozenset(str(key_of(record)) for record in value)
    if isinstance(part, AskRecord):
        return str(key_of(value))
    if isinstance(value, dict):
        value = Money(**value)
    return value.amount if isinstance(value, Money) else value
