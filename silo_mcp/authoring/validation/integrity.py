"""Whether a world's references resolve and its invariants hold."""

from collections.abc import Iterable, Iterator

from silo_mcp.authoring.validation.findings import Finding
from silo_mcp.authoring.validation.places import Place, place_of, place_of_error, place_of_record, place_of_syntax_error
from silo_mcp.errors import AuthorError
from silo_mcp.project.data_files import MisfitRecords
from silo_mcp.project.environment import Environment
from silo_mcp.text import listing
from silo_mcp.world.diff import SCALARS, Change
from silo_mcp.world.records import key_of
from silo_mcp.world.references import dangling_references, references_in
from silo_mcp.world.world import World


def misfit_data(environment: Environment) -> Iterator[Finding]:
    for spec in environment.blueprint.tables:
        try:
            environment.read_table(spec)
        except AuthorError as error:
            file, position = environment.data_file(spec), error.position if isinstance(error, MisfitRecords) else None
            place = place_of_syntax_error(file) if position is None else place_of_record(file, position)
            yield Finding("data.types", error.message, place, spec.attribute)


def unsound_data(environment: Environment) -> Iterator[Finding]:
    world, model = environment.world(), place_of(environment.world_class)
    by_table: dict[str, list[tuple[object, str]]] = {}
    try:
        for table, key, problem in dangling_references(world):
            by_table.setdefault(table, []).append((key, problem))
    except AuthorError as error:
        yield Finding("data.reference", error.message, model)
    for table, problems in by_table.items():
        spec, place = environment.blueprint.table(table), model
        if table != SCALARS:
            position = [key_of(row) for row in world.table(table)].index(problems[0][0])
            place = place_of_record(environment.data_file(spec), position)
        yield Finding("data.reference", listing((text for _, text in problems), 5, " "), place, spec.attribute)
    for name, (place, breaches) in _broken_invariants(world).items():
        yield Finding("data.invariant", f"{name} does not hold: {listing(breaches, 5, ' ')}", place, name)


class Integrity:
    """Tells what a change broke, leaving out what the data had broken already."""

    def __init__(self, environment: Environment) -> None:
        world = environment.world()
        self._broken_at_start = set(_broken_invariants(world))
        try:
            self._dangling_at_start: set[str] | None = {text for _, _, text in dangling_references(world)}
        except AuthorError:  # A Ref to no table, which is a finding of its own.
            self._dangling_at_start = None

    def damage(self, world: World, changes: Iterable[Change]) -> str | None:
        changes = list(changes)
        if not changes:
            return None
        problems = []
        if self._dangling_at_start is not None and _may_dangle(world, changes):
            problems = [text for _, _, text in dangling_references(world) if text not in self._dangling_at_start]
        for name, (_, breaches) in _broken_invariants(world).items():
            if name not in self._broken_at_start:
                problems.append(f"{name} does not hold: {listing(breaches, 2, ' ')}")
        return listing(problems, 3, " ") or None


def _may_dangle(world: World, changes: list[Change]) -> bool:
    """Spares a scan of the whole world after most changes."""
    rows = [world.table(change["table"]).get(change["id"]) for change in changes]
    return any(
        row is None or any(key not in world.table(target) for _, target, key in references_in(row)) for row in rows
    )


def _broken_invariants(world: World) -> dict[str, tuple[Place, list[str]]]:
    broken: dict[str, tuple[Place, list[str]]] = {}
    try:
        for rule, problem in world.fork().lock("An invariant").broken_invariants():
            broken.setdefault(rule.__name__, (place_of(rule), []))[1].append(str(problem))
    except Exception as bug:
        error = AuthorError.caused_by(bug)
        broken["An invariant"] = place_of_error(error, place_of(type(world))), [f"it raised {error.message}"]
    return broken
