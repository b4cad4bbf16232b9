"""A world: tables and scalars over a shared seed, changed one transaction at a time."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Set
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from functools import partial
from typing import Any, ClassVar, Self, TypeVar, overload
from weakref import proxy

from silo_mcp.errors import AuthorError
from silo_mcp.text import did_you_mean, one_line
from silo_mcp.world.blueprint import Blueprint, Options, TableSpec
from silo_mcp.world.builder import Values
from silo_mcp.world.changes import History, describe, folded, read_back, redo
from silo_mcp.world.diff import SCALARS, Change
from silo_mcp.world.errors import InvalidInput, ToolError
from silo_mcp.world.fields import Timestamp
from silo_mcp.world.records import Json, Key, PlainRecord, key_of
from silo_mcp.world.seed import SeedTable
from silo_mcp.world.table import Journal, Table, Write
from silo_mcp.world.tools import Outcome, Tool, broken_constraint

Rule = TypeVar("Rule", bound=Callable[[Any], Iterable[str]])
R = TypeVar("R", bound=PlainRecord)


class World:
    """A simulated business. Declare tables as `deals: Table[Deal]`, and scalars as `name: type = value`.

    All state must be one or the other. The first line of the docstring describes the world. A table starts with the
    records of `data/TABLE.json`, a JSON array, or else empty. `now` and `today` are the clock, which `advance_clock`
    moves.

    A world may subclass another. It inherits the tables and invariants, has the tools that its modules import or
    define, and reads its own `data` folder. Code that several worlds need can go beside them, as in `worlds/common.py`.

    Class keywords:
        currencies: The first is the default, which is otherwise USD. With several, tools take money as `{amount,
            currency}`.
        policy: Given to every kind of agent as its system prompt.
        prompt_note: Added to every task's prompt.
        tells_date: Whether prompts give the world's date. By default they do if the world sets `now` and mirrors no
            tool, except for the tasks of data files, whose words are somebody else's.
        topics: What a task's user can be asked about, each with its meaning. Agents see the same list in every task.
        server_name, instructions: Sent to clients in place of ours.
        camel_case: Whether the names of parameters, tables and scalars are camelCase on the wire.
        waivers: Validation rules that do not apply to this world or any of its tasks, each with its reason.
    """

    blueprint: ClassVar[Blueprint]
    _options: ClassVar[Options] = Options()
    _defaults: ClassVar[dict[str, Any]] = {}
    _seed: dict[str, SeedTable]
    _tools: Mapping[str, Tool]
    _journal: Journal
    _history: History
    _tables: dict[str, Table[Any]]
    _scalars: Table[Any]

    now: Timestamp = datetime(2026, 1, 5, 9, tzinfo=UTC)
    """The simulated clock. It moves only when a tool or a task moves it."""

    def __init_subclass__(cls, **options: Any) -> None:
        annotated = {"now", *cls.__annotations__}  # reading it can add to vars(cls)
        declared = {name: value for name, value in vars(cls).items() if name in annotated}
        inherited = [item for base in reversed(cls.__bases__) for item in getattr(base, "_defaults", {}).items()]
        cls._defaults = {"now": World.now} | dict(inherited) | declared
        cls._options = replace(cls._options, **options)
        cls.blueprint = Blueprint.of(cls, cls._options, cls._defaults)
        members: dict[str, Any] = {spec.attribute: _TableMember(spec) for spec in cls.blueprint.tables}
        members |= {name: _ScalarMember(name) for name in cls.blueprint.scalars.record.model_fields if name != "id"}
        for name, member in members.items():
            if name != "now" and (hasattr(World, name) or name == "blueprint"):
                raise AuthorError(f"{cls.__name__}.{name} would hide World.{name}; choose another name.")
            setattr(cls, name, member)
        cls._scalars = _TableMember(replace(cls.blueprint.scalars, attribute="_scalars"))  # type: ignore[assignment]

    def __init__(self, **rows: Iterable[PlainRecord]) -> None:
        """A world that holds just these rows, as a unit test wants: `Desk(users=[...])`."""
        loaders = {self.blueprint.table(name).attribute: list(given).copy for name, given in rows.items()}
        self._start(self._seed_tables(loaders), {}, {})

    @classmethod
    def seeded(cls, loaders: Mapping[str, Callable[[], Iterable[PlainRecord]]], tools: Mapping[str, Tool]) -> Self:
        """A world whose tables are loaded on first use, by attribute."""
        return cls.__new__(cls)._start(cls._seed_tables(loaders), tools, {})

    @classmethod
    def _seed_tables(cls, loaders: Mapping[str, Callable[[], Iterable[PlainRecord]]]) -> dict[str, SeedTable]:
        scalars, currencies = cls.blueprint.scalars, cls._options.currencies
        loaders = {SCALARS: lambda: [scalars.record()], **loaders}
        specs = (*cls.blueprint.tables, scalars)
        return {spec.name: SeedTable(spec.record, loaders.get(spec.attribute, tuple), currencies) for spec in specs}

    def _start(self, seed: dict[str, SeedTable], tools: Mapping[str, Tool], parents: dict[str, Table[Any]]) -> Self:
        journal = Journal()
        tables = {name: Table(name, seed[name], journal, parent) for name, parent in parents.items() if parent._edits}
        vars(self).update(_seed=seed, _tools=tools, _journal=journal, _history=History(), _tables=tables)
        return self

    def __setattr__(self, name: str, value: Any) -> None:
        # State that the trace does not hold would be missing when the run is graded.
        if not isinstance(getattr(type(self), name, None), _ScalarMember):
            known = did_you_mean(name, self.blueprint.scalars.record.model_fields)
            raise AttributeError(f"{type(self).__name__} has no scalar {name} to set.{known}")
        object.__setattr__(self, name, value)

    def fork(self) -> Self:
        """An independent world that starts as this one is now. It costs only the rows changed so far."""
        fork = type(self).__new__(type(self))._start(self._seed, self._tools, self._tables)
        if isinstance(test := self._journal.is_slip, partial):
            hide_slips(fork, test.func)
        return fork

    @overload
    def table(self, name: str) -> Table[Any]: ...
    @overload
    def table(self, name: type[R]) -> Table[R]: ...
    def table(self, name: str | type[PlainRecord]) -> Table[Any]:
        blueprint, tables = self.blueprint, self._tables
        name = (blueprint.by_name.get(name) or blueprint.table(name)).name
        if name not in tables:
            tables[name] = Table(name, self._seed[name], self._journal)
        return tables[name]

    @property
    def today(self) -> date:
        return self.now.date()

    def advance_clock(self, by: timedelta) -> None:
        self.now += by

    @property
    def history(self) -> History:
        """In `verify`, on `after`: the agent's writes in order."""
        return self._history

    def error_output(self, error: ToolError) -> Json:
        """What an agent gets for a refusal. Override it to mirror another system's errors, also for bad arguments."""
        return {"code": error.code, "message": error.message}

    def call(self, tool: str, arguments: Json = None, record: Callable[[Outcome], object] | None = None) -> Outcome:
        """Run a tool as one transaction. If `record` raises, the call is undone too."""
        journal = self._journal
        earlier, enclosed = journal.writes, journal.enclosed
        journal.writes, journal.enclosed = [], True
        try:
            outcome = _call_tool(self, tool, arguments)
            if record:
                record(outcome)
        except BaseException:
            journal.undo()
            raise
        finally:
            journal.writes, journal.enclosed = earlier + journal.writes if enclosed else [], enclosed
        return outcome

    def keep_pending(self) -> Self:
        """From now on the writes of calls stay pending too, as those of `arrange` must."""
        self._journal.enclosed = True
        return self

    def pending_changes(self) -> list[Change]:
        """The writes made since the last call ended."""
        changes = []
        for write in self._journal.writes:
            changes.append(change := describe(write))
            read_back(write, None if change["op"] == "remove" else change["after"])
        return changes

    def apply(self, changes: Iterable[Change], call: int | None = None) -> None:
        """Redo stored changes. With `call`, they enter the history under that number."""
        for change in changes:
            redo(self.table(change["table"]), change)
        if call is not None:
            self._history.writes += [(call, write) for write in self._journal.writes]
        if not self._journal.enclosed:
            self._journal.writes.clear()

    def lock(self, reader: str) -> Self:
        """Refuse every further write, in the name of `reader`."""
        self._journal.locked_by = reader
        return self

    def names_in(self, table: str) -> dict[str, str]:
        """Each record's name by its key, for reading an answer that names one."""
        field = self.blueprint.table(table).named_by
        return {str(key_of(row)): str(getattr(row, field) or "") if field else "" for row in self.table(table)}

    def broken_invariants(self) -> Iterator[tuple[Callable[..., Any], str]]:
        """Each `@invariant` that does not hold, with what it says is wrong."""
        for name in dir(type(self)):
            rule = getattr(type(self), name)
            if getattr(rule, "is_invariant", False):
                yield from ((rule, problem) for problem in rule(self))


def invariant(rule: Rule) -> Rule:
    """Mark a `World` method that yields a sentence for each breach of a rule that must always hold."""
    rule.is_invariant = True  # type: ignore[attr-defined]
    return rule


def copy_of(world: World) -> World:
    """A fork that also has the same past: its `added()` and the like give what the original's do."""
    twin = world.fork()
    for name, table in twin._tables.items():
        table._share_past(world._tables[name])
    return twin


def settle(world: World) -> list[Write]:
    """Take a world's pending writes. Its forks are then what storing those and applying them again would give."""
    writes = folded(world._journal.writes)
    restated: dict[tuple[Table[Any], Key], Values] = {}
    for write in writes:
        row, values = (write.table, write.key), read_back(write)
        restated[row] = restated[row] | values if write.old is not None and row in restated else values
    world._journal.writes.clear()
    for (table, key), values in restated.items():
        table._restate(key, values)
    return writes


def hide_slips(world: World, is_cancelled: Callable[[Any, Any], bool]) -> None:
    """From now on `added()` leaves out the records of which `is_cancelled(world, record)` is true."""
    world._journal.is_slip = partial(is_cancelled, proxy(world))  # weakly, so that a world is freed at once


def tool_names(world: World) -> Set[str]:
    return world._tools.keys()


def offer_only(world: World, tools: Mapping[str, Tool]) -> None:
    """From now on this world and its forks know no other tools."""
    vars(world)["_tools"] = tools


def no_such_tool(name: str, known: Collection[str]) -> ToolError:
    shared = [one for one in known if one.endswith(f"__{name}")]
    hint = f" Did you mean {' or '.join(shared)}?" if shared else did_you_mean(name, known)
    error = ToolError(f"There is no tool called '{one_line(name)}'.{hint}", code="tool_not_found")
    error.tool = name
    return error


def repeat_writes(world: World, writes: Iterable[Write], call: int) -> None:
    """Make another world's writes here too, even if it is locked. Their records need no second validation."""
    journal = world._journal
    locked_by, journal.locked_by = journal.locked_by, None
    for write in writes:
        world.table(write.table.name)._write(write.key, write.old, write.new)
    journal.locked_by = locked_by
    world.apply((), call)


def refusal(world: World, error: ToolError) -> Outcome:
    outcome = Outcome.of(world.error_output(error))
    outcome.is_error, outcome.code = True, error.code
    return outcome


def crashed(world: World, bug: BaseException) -> Outcome:
    message = "The tool failed, and nothing was changed. This is a fault in the system."
    return replace(refusal(world, ToolError(message, code="internal_error")), crash=AuthorError.caused_by(bug))


def _call_tool(world: World, name: str, arguments: Json) -> Outcome:
    """Run one tool. On any error, its writes are undone."""
    journal = world._journal
    locked_by, tool = journal.locked_by, world._tools.get(name)
    try:
        if tool is None:
            raise no_such_tool(name, world._tools)
        journal.locked_by = name if tool.read_only else locked_by
        result = tool.function(world, **tool.parameters.read({} if arguments is None else arguments, world))
        outcome = Outcome.of(result)
        outcome.changes = world.pending_changes()
        return outcome
    except ToolError as refused:
        error = refused
    except OverflowError:
        error = InvalidInput("A number or date is too far out of range.")
    except (Exception, SystemExit) as bug:
        if not (constraint := broken_constraint(bug)):
            journal.undo()
            return crashed(world, bug)
        error = constraint
    finally:
        journal.locked_by = locked_by
    journal.undo()
    error.tool = tool.own_name if tool else name
    return refusal(world, error)


class _TableMember:
    """Makes the table on first use, so that a run pays only for the tables that it touches."""

    def __init__(self, spec: TableSpec) -> None:
        self.spec = spec

    def __get__(self, world: World | None, owner: type) -> Any:
        if world is None:
            return self
        table = world.__dict__[self.spec.attribute] = world.table(self.spec.name)
        return table


class _ScalarMember:
    def __init__(self, name: str) -> None:
        self.name = name

    def __get__(self, world: World | None, owner: type) -> Any:
        return self if world is None else world._scalars[SCALARS].__dict__[self.name]

    def __set__(self, world: World, value: Any) -> None:
        world._scalars.update(SCALARS, **{self.name: value})
