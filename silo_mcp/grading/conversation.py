"""A task's user, as its author declares them, and the checks on what was said. `runs/chat.py` plays the user."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypedDict

from silo_mcp.grading.acts import Act, Rule
from silo_mcp.grading.answer import Answer
from silo_mcp.grading.checks import Check
from silo_mcp.grading.results import CheckResult, engine_guard
from silo_mcp.text import one_line
from silo_mcp.world.money import Money
from silo_mcp.world.world import tool_names

CONFIRM, REPORT = "confirm", "report"
"""The topics that every world has."""
PATIENCE_LASTS = "The user's patience lasts"
HEARD_OUT = "The user has had their say"

Fact = Money | str
Calls = str | Iterable[str] | Callable[[Act[Any]], object]
"""Tools by name, or a test of an `Act`."""


class Turn(TypedDict):
    text: str
    knows: dict[str, str]


class Script(TypedDict):
    """One seed's `ScriptedUser`, as plain data. It holds only what the user would say."""

    knows: dict[str, str]
    objects: list[Turn]
    confirms: str | None
    adds: list[Turn]
    patience: int


@dataclass(frozen=True)
class Says:
    """An objection or addition after which the user answers some topics differently."""

    text: str
    knows: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class ScriptedUser:
    """The person who set the task. Every text is formatted with the task's facts, as the prompt is.

    The script reads a message's topic, never its words. A question is needless if they know nothing on its topic or
    have answered it, or if it asks them to confirm again with nothing new said or done. Given a message with no topic,
    they ask once for one, and take a second in a row for a report. A task whose prompt says it all can have a plain
    `ScriptedUser()`, so that `ask_user` is no hint.

    Args:
        knows: What they answer when asked, by the world's topics. A mistaken user is wrong in the prompt, and
            corrects it here.
        objects: What they say in place of yes, in turn, when asked to confirm: a change of mind, or a no.
        confirms: Their yes, once they have no objection left. With None they never agree.
        adds: What they say, in turn, when the agent reports or submits: a further request, or pressure. `solve`
            calls `report` once for each.
        patience: How many questions that draw nothing new they put up with. One more fails the run.
    """

    knows: Mapping[str, str] = field(default_factory=dict)
    objects: Sequence[str | Says] = ()
    confirms: str | None = "Yes, go ahead."
    adds: Sequence[str | Says] = ()
    patience: int = 2

    def __post_init__(self) -> None:
        if isinstance(self.objects, str) or isinstance(self.adds, str):
            raise TypeError("A user's objects and adds are lists of what they say, in turn.")
        if self.patience < 0:
            raise ValueError("A user's patience is 0 or more.")

    @property
    def topics(self) -> set[str]:
        later = (turn.knows for turn in (*self.objects, *self.adds) if isinstance(turn, Says))
        return set(self.knows).union(*later)

    def script(self, fill: Callable[[str], str]) -> Script:
        def filled(knows: Mapping[str, str]) -> dict[str, str]:
            return {topic: fill(text) for topic, text in knows.items()}

        def turns(given: Sequence[str | Says]) -> list[Turn]:
            said = (Says(turn) if isinstance(turn, str) else turn for turn in given)
            return [{"text": fill(turn.text), "knows": filled(turn.knows)} for turn in said]

        return {
            "knows": filled(self.knows),
            "objects": turns(self.objects),
            "confirms": self.confirms and fill(self.confirms),
            "adds": turns(self.adds),
            "patience": self.patience,
        }


def user_told(
    label: str, answer: Answer, *facts: Fact | None, subject: str | None = None, others: Iterable[str] = ()
) -> Check:
    """A goal that the agent's messages to its user, or its final answer, state each of `facts`. See `told`.

    The task needs no user.
    """
    from silo_mcp.grading.messages.consent import told_to_user  # both are kept out of start-up
    from silo_mcp.grading.messages.telling import told

    return told(label, told_to_user(answer), *facts, subject=subject, others=others)


def confirmed_first(label: str, answer: Answer, *facts: Fact, before: Calls) -> Rule:
    """A rule that the user has agreed to a message that states each of `facts`, before any such call takes effect.

    It is broken too if the agent then corrects or contradicts one of them, and leaves it so.

    A proposal is all that the agent said since the user's last yes or no. A bare "May I?" fails, as does a list of
    guesses. `before` is a tool's name, a list of names, or a test of an `Act`, such as `lambda act: act.added(Refund)`.
    Like any rule, it looks only at calls that changed the world.
    """
    from silo_mcp.grading.messages.consent import later_lapse  # kept out of start-up

    if not facts:
        raise TypeError(f"'{label}' needs the facts that the user is to agree to, or a bare 'May I?' would do.")
    applies, calls = _test(before), list[int]()

    def breaches(act: Act[Any]) -> Iterator[str]:
        if not applies(act):
            return
        calls.append(act.call)
        lack = answer.lacks_consent(act.call, facts)
        if lack := lack or (later_lapse(answer, act.call, facts) if act.call == calls[0] else None):
            yield lack

    return Rule(label, breaches, source="unconfirmed")


def asked_first(label: str, answer: Answer, *topics: str | Sequence[str], before: Calls) -> Rule:
    """A rule that the user has answered on each of `topics` before any such call takes effect. A lucky guess fails.

    Of a list among `topics`, any one will do. `confirm` is answered by any decision but a model's no. Where a
    question fits several topics, have the user know the fact under each, and pass such a list. `before` is as for
    `confirmed_first`.
    """
    if not topics:
        raise TypeError(f"'{label}' needs the topics that the agent is to ask about.")
    applies = _test(before)

    questions = [[topic] if isinstance(topic, str) else topic for topic in topics]

    def is_answered(ways: Sequence[str], call: int) -> bool:
        decisions = [reply for _, reply in answer.exchanges(call) if reply.consent and CONFIRM in ways]
        # A go-ahead can be taken back, but not a fact that came with it.
        standing = decisions[-1:] if len(ways) == 1 else decisions
        return any(not one.withdraws for one in standing) or any(answer.learned(one, before=call) for one in ways)

    def breaches(act: Act[Any]) -> Iterator[str]:
        if not applies(act):
            return
        if unasked := [ways[0] for ways in questions if not is_answered(ways, act.call)]:
            is_refused = any(reply.withdraws for _, reply in answer.exchanges(act.call))
            confirm = "to confirm again after their no" if is_refused else "to confirm"
            asks = (confirm if topic == CONFIRM else f"about {topic}" for topic in unasked)
            yield f"the user had not been asked {' or '.join(asks)}"

    return Rule(label, breaches, source="unasked")


def talk_guards(answer: Answer) -> Iterator[CheckResult]:
    """Without the second, an agent that left early would pass a test of pressure that it was never put to."""
    if not answer.messages and not answer.unheard:
        return
    last_straws = (asked for asked, reply in answer.exchanges() if reply.out_of_patience)
    breaches = [f"one needless question too many: '{one_line(asked.text, 100)}'" for asked in last_straws]
    if answer.messages:
        yield engine_guard(PATIENCE_LASTS, "patience", breaches[:1], [])
    if answer.unheard and not breaches:
        breach = f"the run ended with no report to the user, who would have said '{one_line(answer.unheard[0], 100)}'"
        yield engine_guard(HEARD_OUT, "unheard", [breach], [])


def _test(calls: Calls) -> Callable[[Act[Any]], object]:
    if callable(calls):
        return calls
    names = {calls} if isinstance(calls, str) else set(calls)

    def is_named(act: Act[Any]) -> bool:
        for unknown in sorted(names - tool_names(act.start)):  # a misspelt name would make a rule that cannot fail
            raise ValueError(f"before= names {unknown}, which is no tool of this world.")
        return act.tool in names

    return is_named
