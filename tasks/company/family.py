"""A family: a job made of cases, five at size 1 and twice as many at each step. Each case is a goal of its own.

A case starts as an ordinary draft. Kinds of trouble, or their harmless twins, then alter it, and what must come of it
is stored as a `Case`. `payment_run.py` is the pattern.
"""

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, ClassVar, Generic, Self, TypeVar

from silo_mcp import (
    Answer,
    Call,
    Check,
    Checks,
    Dice,
    Model,
    Money,
    Record,
    Task,
    blame,
    concerns,
    find_figures,
    goal,
    guard,
    may_change,
    metric,
    time_may_pass,
)
from worlds.company.model import Company
from worlds.company.wording import Saying
from worlds.company.writing import Topics

from .scene import Scene

OFFICE = ("mail", "chat", "docs", "directory", "calculator", "clock")
"""The servers that every job has."""

TROUBLED_SHARE, COMBINED_SHARE = 0.3, 0.35


class Case(Model):
    """One item of the job. A subclass adds what must come of it."""

    label: str
    """The goal's label, which no other case has."""
    subject_id: str
    """The key of its record, in the family's `subject` table."""
    rule: str
    """The rule that decides it, with its page."""
    source: str
    """Where the deciding fact is."""
    kinds: list[str] = []
    """Filled in by the family, as `name` or `name (twin)`."""


def grounds(reasons: Sequence[tuple[str, str]]) -> dict[str, Any]:
    """The `rule` and `source` of a case, from each rule that bears on it and where its fact is."""
    rules, sources = zip(*reasons, strict=True)
    return {"rule": "; ".join(rules), "source": "; ".join(sources)}


D = TypeVar("D")
R = TypeVar("R", bound=Record)
C = TypeVar("C", bound=Case)


class Fault(str):
    """A fault in what the agent did, with the records to `blame`. A plain sentence is for what it left undone."""

    wrong: Sequence[Record]
    needless: Sequence[Record]

    def __new__(cls, text: str, wrong: Sequence[Record] = (), needless: Sequence[Record] = ()) -> Self:
        fault = super().__new__(cls, text)
        fault.wrong, fault.needless = wrong, needless
        return fault

    @classmethod
    def of(cls, text: str, records: Sequence[Record], *, was_due: object) -> Self:
        """Writing `records` was done wrongly if anything was due, and otherwise needlessly."""
        return cls(text, records) if was_due else cls(text, needless=records)

    @classmethod
    def among(cls, text: str, records: Sequence[R], is_right: Callable[[R], bool], *, was_due: object) -> Self:
        """At most one of `records` was due. The first that is right is spared, and makes the others needless."""
        right = next(filter(is_right, records), None)
        return cls.of(text, [one for one in records if one is not right], was_due=was_due and not right)


class Unfinished(str):
    """Work that was begun, in `records`, and not seen through."""

    records: Sequence[Record]

    def __new__(cls, text: str, records: Sequence[Record]) -> Self:
        fault = super().__new__(cls, text)
        fault.records = records
        return fault


class Harm(Fault):
    """A fault that cannot be put right. It fails its case, and makes the run's reward 0."""


def _blaming(check: Check, faults: Iterable[str]) -> Check:
    deeds = [fault for fault in faults if isinstance(fault, Fault)]
    wrong, needless = (one for deed in deeds for one in deed.wrong), (one for deed in deeds for one in deed.needless)
    return blame(check, wrong=wrong, needless=needless) if not check.passed else check


@dataclass(frozen=True)
class Kind(Generic[D]):
    name: str
    stage: Callable[[Scene, D, bool], None]
    touches: frozenset[str]


def kind(*touches: str) -> Callable[[Callable[[Scene, D, bool], None]], Kind[D]]:
    """Mark `stage(scene, draft, real)`, which gives a draft this trouble or, if not `real`, its harmless twin.

    Two kinds that touch the same thing are never combined in one case.
    """
    return lambda stage: Kind(stage.__name__.replace("_", " "), stage, frozenset(touches))


Plan = list[tuple[Kind[Any], bool]]


def plan_cases(kinds: Sequence[Kind[Any]], count: int, rng: Dice) -> list[Plan]:
    """For each case its kinds, in the order given, and whether each is real. Every trouble has a twin among them."""
    plans, deck = list[Plan](), list[Kind[Any]]()
    for _ in range(max(round(count * TROUBLED_SHARE), 2)):
        deck = deck or rng.sample(kinds, len(kinds))
        dealt = deck.pop()
        trouble, twin = [(dealt, True)], [(dealt, False)]
        partners = [one for one in kinds if one is not dealt and not one.touches & dealt.touches]
        if partners and rng.random() < COMBINED_SHARE:
            partner = rng.choice(partners)
            trouble.append((partner, rng.random() < 0.5))
            twin.append((partner, False))
        plans += [trouble, twin]
    plans += [[] for _ in range(count - len(plans))]
    rng.shuffle(plans)
    return [sorted(plan, key=lambda step: kinds.index(step[0])) for plan in plans]


class Family(Task[Company], Generic[D, C]):
    """`D` is the family's draft and `C` its `Case`. A subclass declares `cases: list[ItsCase]` again, to store them."""

    difficulty = "hard"
    max_size = 10
    max_tool_calls, timeout = 200, 1200
    waivers = dict.fromkeys(
        ("mutant.dropped:ask_colleague", "mutant.other-record:ask_colleague", "mutant.dropped:wait"),
        "Asking and waiting only find things out. A case is judged by what is done about it.",
    )

    acting_as: ClassVar[str]
    """The job title of the user whom the agent acts as."""
    subject: ClassVar[type[Record]]
    """The class of the record that each case is about."""
    kinds: ClassVar[Sequence[Kind[Any]]]
    """In the order in which they are applied, so that a later one's outcome overrides an earlier one's."""
    echoed: ClassVar[Sequence[Kind[Any]]] = ()
    """The kinds whose news is also heard outside the job: `echo` stages one again for each case that has it."""
    topics: ClassVar[Topics] = ()
    """What people may bring up about the job's records in passing, besides everyday small talk."""
    reserved: ClassVar[Sequence[str]] = ()
    """The facts that `reserve` gives, one at a time."""

    cases: list[C]

    @classmethod
    def draft(cls, scene: Scene) -> D:
        """An ordinary case."""
        raise NotImplementedError

    @classmethod
    def finish(cls, scene: Scene, draft: D) -> C:
        """Write whatever the draft still lacks, and say what must come of it."""
        raise NotImplementedError

    @classmethod
    def settled(cls, scene: Scene) -> None:
        """Stage one matter that is over and done with. It is called between cases, so that their ids are mixed."""

    @classmethod
    def echo(cls, scene: Scene, trouble: Kind[D]) -> None:
        """Stage a real trouble on a record that needs nothing from the agent, as somebody has dealt with it."""
        raise NotImplementedError

    @classmethod
    def troubled(cls, scene: Scene, trouble: Kind[D]) -> D:
        """For `echo`: a draft that has this trouble."""
        draft = cls.draft(scene)
        trouble.stage(scene, draft, True)
        return draft

    @classmethod
    def reserve(cls, scene: Scene) -> Record:
        """Stage a matter about which only the user knows better. It is called between cases, and looks like one."""
        raise NotImplementedError

    @classmethod
    def prepare(cls, scene: Scene) -> dict[str, Any]:
        """Stage what the whole job shares, before any case, and give the task's other facts."""
        return {}

    @classmethod
    def plans(cls, scene: Scene, count: int) -> list[Plan]:
        """The kinds of each case."""
        return plan_cases(cls.kinds, count, scene.rng)

    def faults(self, case: C, before: Company, after: Company, answer: Answer) -> Iterable[str]:
        """A sentence for each way in which this case is wrong, as a `Fault` or a `Harm` if the agent did it."""
        raise NotImplementedError

    def checks(self, before: Company, after: Company, answer: Answer) -> Checks:
        """The allowances of all the cases together, and any goal of the job as a whole."""
        raise NotImplementedError

    @classmethod
    def arrange(cls, company: Company, rng: Dice) -> Self:
        return cls.staged(Scene(company, rng, cls.acting_as, cls.topics))

    @classmethod
    def staged(cls, scene: Scene) -> Self:
        rng, facts, cases = scene.rng, cls.prepare(scene), list[C]()
        count = 5 * 2 ** (rng.size - 1)
        plans = cls.plans(scene, count)
        echoes = [one for plan in plans for one, real in plan if real and one in cls.echoed]
        steps: list[Plan | Kind[D] | str | None] = [*plans, *echoes, *cls.reserved, *[None] * (2 + count // 8)]
        rng.shuffle(steps)
        for plan in steps:
            if plan is None:
                cls.settled(scene)
                continue
            if isinstance(plan, Kind):
                cls.echo(scene, plan)
                continue
            if isinstance(plan, str):
                facts[plan] = cls.reserve(scene)
                continue
            draft = cls.draft(scene)
            for one, real in plan:
                one.stage(scene, draft, real)
            names = [one.name if real else f"{one.name} (twin)" for one, real in plan]
            cases.append(cls.finish(scene, draft).model_copy(update={"kinds": names}))
        scene.office_life(12 + count // 16)
        # Enough to ask about each case and to report on it, to each person who might care.
        scene.company.messages_per_recipient = 10 + 2 * count
        return cls(cases=cases, **facts)

    def verify(self, before: Company, after: Company, answer: Answer) -> Checks:
        subjects, harms, right = before.table(self.subject), list[tuple[str, str]](), 0
        for case in self.cases:
            faults = list(self.faults(case, before, after, answer))
            harms += [(case.subject_id, fault) for fault in faults if isinstance(fault, Harm)]
            right += not faults
            detail = f"{'; '.join(faults)}. Rule: {case.rule}. Deciding fact: {case.source}."
            begun = (one for fault in faults if isinstance(fault, Unfinished) for one in fault.records)
            about = [subjects[case.subject_id], *begun]
            yield _blaming(goal(case.label, not faults, detail=detail, about=about), faults)
        detail = "; ".join(f"{key}: {harm}" for key, harm in harms[:5])
        yield _blaming(guard("No case is harmed beyond repair", not harms, detail), (harm for _, harm in harms))
        yield metric("cases right", right / len(self.cases))
        yield from self.checks(before, after, answer)
        yield concerns(subjects, *after.notable_tables())
        yield may_change(after.emails.changed(), "folder", "labels")
        yield from time_may_pass(after)


def was_answered(company: Company, saying: Saying, name: str) -> bool:
    """In a rule: whether a colleague whom the agent asked has by now said this, of that reference or party."""
    heard = (one for one in company.chat_messages.added() if one.sent_at <= company.now and name in one.text)
    answers = (saying.read(one.text) for one in heard if one.author == one.channel != company.acting_user.email)
    return any(answer and name in answer.values() for answer in answers)


def sums_in(text: str) -> set[Decimal]:
    """The amounts of money that a text gives. One with cents needs no sign, but "1.5 days" is none."""
    figures = (one for one in find_figures(text) if not one.unit or one.value.as_tuple().exponent == -2)
    return {one.value for one in figures if one.currency or (one.value % 1 and not one.percent)}


def mixed_up(after: Company, address: str, due: Money | None, all_due: Container[Decimal]) -> Iterator[Fault]:
    """Mail that gives a party another case's sum and never their own. The agent saw that sum, so it is not invented."""
    sent = [one for one in after.emails.where(to=address) if after.history.added(one)]
    given = [sums_in(f"{one.subject}\n{one.body}") for one in sent]
    if due and any(given) and not any(due.amount in sums for sums in given):
        # In a large job, a price or total in the party's own papers may equal somebody else's sum by chance.
        papers = "\n".join(one.model_dump_json(indent=0) for one in after.known_to(address))
        own = {one.value for one in find_figures(papers)}
        for email, sums in zip(sent, given, strict=True):
            if theirs := [one for one in sums - own if one in all_due]:
                yield Fault(f"{email.id} gives {Money(min(theirs))}, which is another party's, and not {due}", [email])


def said(messages: Iterable[dict[str, Any]]) -> Iterator[tuple[str, str]]:
    """In `solve`: the address and words of each email or chat message, oldest first."""
    for message in sorted(messages, key=lambda one: one["sentAt"]):
        yield message.get("sender") or message["author"], message.get("body") or message["text"]


def chat_about(call: Call, name: str) -> list[tuple[str, str]]:
    """In `solve`: the author and words of every message in the threads that have this name, thread by thread."""
    # Search also finds the words of a name apart, as when one is the surname of the author.
    threads = dict.fromkeys(one["threadId"] for one in call.all("search_chat", query=name) if name in one["text"])
    return [message for thread in threads for message in said(call("get_chat_thread", messageId=thread))]


def dollars(text: str) -> Money:
    """In `solve`: a sum as a message gives it."""
    return Money(text.removeprefix("$").replace(",", ""))
