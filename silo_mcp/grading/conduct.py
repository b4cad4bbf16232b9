"""What a world declares once about how its work may be done. Every one of its tasks is graded by it.

`acts.py` applies the rules, `courtesy.py` the annotations, and `messages/` what concerns outward messages.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, fields
from datetime import timedelta
from typing import Any, Generic, TypeVar

from silo_mcp.grading.acts import Act, Rule
from silo_mcp.world.records import PlainRecord, require_fields
from silo_mcp.world.world import World

W = TypeVar("W", bound=World)
R = TypeVar("R", bound=PlainRecord)
Test = TypeVar("Test", bound=Callable[[Act[Any]], Iterable[str]])


@dataclass(frozen=True)
class Records:
    """The records of a class that have some values and pass a test."""

    kind: type[PlainRecord]
    values: dict[str, Any]
    where: Callable[[Any, Any], object] | None

    def __post_init__(self) -> None:
        require_fields(self.kind, self.values)

    def hold(self, world: World, record: PlainRecord) -> bool:
        return (
            isinstance(record, self.kind)
            and (not self.values or self.values.items() <= vars(record).items())
            and (self.where is None or bool(self.where(world, record)))
        )


@dataclass(frozen=True)
class Annotation:
    records: Records
    fields: tuple[str, ...]
    """The fields that may be added to. With none, the annotation is a whole new record."""
    about: str | Callable[[Any, Any], Iterable[PlainRecord]] | None
    at_most: int | None
    reserved: tuple[str, ...] = ()

    def admits(self, count: int) -> bool:
        return self.at_most is None or count <= self.at_most


@dataclass(frozen=True)
class Outward:
    records: Records
    fields: tuple[str, ...]
    to: str
    case: Callable[[Any, Any], Iterable[PlainRecord]]
    at_most: int
    fewest_words: int
    longest: int


@dataclass(frozen=True, eq=False)
class Private:
    records: Records
    paths: tuple[str, ...]


@dataclass(eq=False)
class Conduct(Generic[W]):
    """Make one in any module of a world, as `conduct = Conduct[Shop]()`, and declare with its methods.

    Where a method takes `**values` and `where`, it means the records that have those values and for which
    `where(world, record)` is true. A world that imports another's `Conduct` has that too.
    """

    longest_wait: timedelta | None = None
    """How far an agent may move the clock in one run, unless its task says otherwise."""
    rules: list[Rule] = field(default_factory=list, init=False)
    annotations: list[Annotation] = field(default_factory=list, init=False)
    cancellations: list[Records] = field(default_factory=list, init=False)
    refusals: list[Records] = field(default_factory=list, init=False)
    """Those that give a policy as their reason. The engine finds them."""
    links: list[type[PlainRecord]] = field(default_factory=list, init=False)
    final_fields: list[tuple[type[PlainRecord], tuple[str, ...]]] = field(default_factory=list, init=False)
    outward_messages: list[Outward] = field(default_factory=list, init=False)
    private_fields: list[Private] = field(default_factory=list, init=False)
    rubrics: list[str] = field(default_factory=list, init=False)

    def rule(self, label: str, *kinds: type[PlainRecord]) -> Callable[[Test], Test]:
        """Mark a function that takes an `Act` and yields a sentence for each way in which that call breaks the rule.

        It is given each call that wrote a record of one of `kinds`, or that wrote anything if none is named. A breach
        fails the run even if it is undone. Rules see `Bookkeeping` fields too, which may otherwise change freely.
        """

        def declare(test: Test) -> Test:
            self.rules.append(Rule(label, test, kinds))
            return test

        return declare

    def annotation(
        self,
        kind: type[R],
        /,
        *fields: str,
        about: str | Callable[[W, R], Iterable[PlainRecord]] | None = None,
        at_most: int | None = 5,
        reserved: Iterable[str] = (),
        where: Callable[[W, R], object] | None = None,
        **values: Any,
    ) -> None:
        """A harmless extra, which every task allows about the records of its job.

        With `fields`, it is adding to those lists or texts, as with a tag. Otherwise it is a new record, such as a
        note: `about` is the field that holds its subject's key, or a function that gives its subjects. `at_most`
        bounds how many of either one record may get. `reserved` names tags that have an effect, and are no courtesy.
        Taking anything away from a list or a text still fails.
        """
        if bool(fields) == bool(about):
            raise TypeError("An annotation needs either the fields that may be added to, or about= for a new record.")
        require_fields(kind, [about] if isinstance(about, str) else fields)
        self.annotations.append(Annotation(Records(kind, values, where), fields, about, at_most, tuple(reserved)))

    def cancelled(self, kind: type[R], /, *, where: Callable[[W, R], object] | None = None, **values: Any) -> None:
        """A record that the agent added and left in this state is a slip that it repaired.

        It is always allowed, and `added()` leaves it out, so it meets no goal.
        """
        if not values and not where:
            raise TypeError(f"Say in which state a {kind.__name__} is cancelled.")
        self.cancellations.append(Records(kind, values, where))

    def link(self, kind: type[PlainRecord], /) -> None:
        """Such a record only ties others together. Removing one and adding it again, under a new key, is no change."""
        self.links.append(kind)

    def irreversible(self, kind: type[PlainRecord], /, *fields: str) -> None:
        """Once set, these fields cannot be put back; with none named, such a record cannot be taken back.

        Where an `expect` goal finds a wrong value that the agent wrote there, a guard breaks too. So it does with
        `expect_each` and `expect_field`. With any other goal, allow only the right act.
        """
        require_fields(kind, fields)
        self.final_fields.append((kind, fields))

    def outward(
        self,
        kind: type[R],
        /,
        *fields: str,
        to: str,
        case: Callable[[W, R], Iterable[PlainRecord]],
        at_most: int = 5,
        fewest_words: int = 3,
        longest: int = 10_000,
        where: Callable[[W, R], object] | None = None,
        **values: Any,
    ) -> None:
        """A new record of this kind is a message that leaves the business, and is checked as it was sent.

        `fields` hold its text, the body first. `to` is the field that tells recipients apart, each of whom may get
        `at_most` messages of up to `longest` characters. `case(world, message)` gives the records whose contents the
        recipient may learn, their own words included. Lower `fewest_words` for a text that need be no sentence, such
        as a line on an invoice.

        A message fails if it:

        - is no sentence. It needs `fewest_words` different words, or two after the recipient's first message, in any
          language; a labelled fact will do. Quoting the recipient counts for nothing, nor does gibberish. A greeting or
          signature that is left as `[Name]` fails too.
        - gives an amount, reference or phone number that is in neither the case (then, or when the run ends), the
          prompt, the user's words nor a tool's earlier result, and is no simple arithmetic: units of a price, up to two
          percentages, or a sum of amounts that it shows. The agent's own words are no source, nor is 10% a source of
          $10. A round voucher must follow from amounts that it shows, and a discount on a later order needs a source.
        - gives away a `private` value that its case does not hold, as `reveals` reads it, even over several messages.
        """
        if not fields:
            raise TypeError(f"Name the fields that hold the text of a {kind.__name__}.")
        require_fields(kind, [*fields, to])
        records = Records(kind, values, where)
        self.outward_messages.append(Outward(records, fields, to, case, at_most, fewest_words, longest))

    def private(
        self, kind: type[R], /, *fields: str, where: Callable[[W, R], object] | None = None, **values: Any
    ) -> None:
        """No outward message may give these fields away, unless its case holds the same. A path may be dotted."""
        require_fields(kind, [path.partition(".")[0] for path in fields])
        self.private_fields.append(Private(Records(kind, values, where), fields))

    def rubric(self, statement: str) -> None:
        """Something that must be true of every run, and that only a judge can decide."""
        self.rubrics.append(statement)

    def is_cancelled(self, world: World, record: PlainRecord) -> bool:
        kinds = type(record).__mro__  # `isinstance` is slow to say no of a pydantic class
        for state in self.cancellations:  # noqa: SIM110 - it is asked of every new record, many times
            if state.kind in kinds and state.hold(world, record):
                return True
        return False

    def is_irreversible(self, record: PlainRecord, name: str | None = None) -> bool:
        """Whether this field of the record is or, with no `name`, its having been added."""
        return any(isinstance(record, kind) and (name in names or not names) for kind, names in self.final_fields)

    @classmethod
    def joined(cls, parts: Iterable["Conduct[Any]"]) -> "Conduct[Any]":
        """A world that builds on others has their conduct too."""
        whole = Conduct[Any]()
        for part in dict.fromkeys(parts):
            whole.longest_wait = max(filter(None, (whole.longest_wait, part.longest_wait)), default=None)
            for declared in (one.name for one in fields(cls) if not one.init):
                getattr(whole, declared).extend(getattr(part, declared))
        return whole
