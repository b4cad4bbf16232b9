"""A world's tasks. Only the controller and the workers load them; the server never does."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import count
from operator import attrgetter
from pathlib import Path
from typing import Any, ClassVar

from silo_mcp.caching import cached_property
from silo_mcp.decimals import usual_decimals
from silo_mcp.errors import AuthorError, UsageError, public_name
from silo_mcp.garbage import CollectingRarely
from silo_mcp.grading.answers.parts import dump_form, instruction
from silo_mcp.grading.arranging import Dice
from silo_mcp.grading.conversation import CONFIRM, REPORT, Script
from silo_mcp.grading.gold_task import GoldTask
from silo_mcp.grading.solution import ASK_USER
from silo_mcp.grading.task import Task, user_of
from silo_mcp.project.dependencies import Source, fingerprint, imported_by
from silo_mcp.project.environment import Environment
from silo_mcp.project.importing import LOADING, blaming, import_tasks
from silo_mcp.project.locate import Location, files_in, locate, require_size
from silo_mcp.project.task_files import tasks_in
from silo_mcp.text import did_you_mean, listing, one_line
from silo_mcp.world.changes import describe
from silo_mcp.world.diff import Change
from silo_mcp.world.records import Json, PlainRecord
from silo_mcp.world.table import Write
from silo_mcp.world.world import World, settle

TaskClass = type[Task[Any]]
MAX_SIZE = 30
_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")  # whatever the locale
_CONTENT = attrgetter("prompt", "private_notes", "facts", "changes", "form", "user")
_TODAY = re.compile(r"\n\nToday is \w+, \d{4}-\d\d-\d\d\.(?=\n\n|\Z)")


@dataclass(frozen=True, eq=False)
class Situation:
    """One seed of a task."""

    prompt: str
    private_notes: str
    facts: Json
    writes: list[Write] = field(repr=False)
    form: dict[str, Any]
    user: Script | None
    world: World = field(repr=False)
    """With the changes made. It is only for forking."""

    @cached_property
    def changes(self) -> list[Change]:
        """The writes as a trace holds them. Most runs that are not stored never ask."""
        return list(map(describe, self.writes))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Situation) and _CONTENT(self) == _CONTENT(other)


class Suite:
    _by_request: ClassVar[dict[tuple[str, str | Path], "Suite"]] = {}
    _by_location: ClassVar[dict[Location, "Suite"]] = {}

    def __init__(self, environment: Environment) -> None:
        self.environment = environment
        self.folder = environment.location.tasks_dir
        self.files: dict[str, Path] = {}
        """Where each task is written, by id."""
        self.tasks: dict[str, TaskClass] = {}
        self._offers: dict[str, set[str]] = {}
        self.modules = import_tasks(environment.location)
        self._load()
        self.tasks = dict(sorted(self.tasks.items()))
        self.size = 1
        """The size of the runs that name none."""
        self._small, self._large = lru_cache(maxsize=64)(self._arrange), lru_cache(maxsize=8)(self._arrange)
        self._latest = lru_cache(maxsize=1)(self._recall)
        self._visits = lru_cache(maxsize=256)(lambda *_: count())
        self._fingerprints: dict[tuple[Path, str], str] = {}

    @classmethod
    def load(cls, name: str, project: Path, *, shelve: bool = False) -> "Suite":
        """The world's data and tasks as they are on disk now. `shelve` is as for `Environment`."""
        with LOADING, usual_decimals():
            environment = Environment(locate(name, project), shelve=shelve)
            environment.load_data()
            return cls(environment)

    @classmethod
    def shared(cls, name: str, project: str | Path) -> "Suite":
        """The process's one copy of a world, whichever thread asks and however the project's path is spelled."""
        request = name, project if os.path.isabs(project) else Path(project).absolute()  # noqa: PTH117 - a hot path
        if request not in cls._by_request:
            with LOADING:
                location = locate(name, Path(project))
                if location not in cls._by_location:
                    cls._by_location[location] = cls.load(name, Path(project)).fingerprinted()
                cls._by_request[request] = cls._by_location[location]
        return cls._by_request[request]

    def task(self, task_id: str) -> TaskClass:
        if task_id not in self.tasks:
            hint = did_you_mean(task_id, self.tasks) or f" Its tasks: {listing(self.tasks) or 'none yet'}."
            raise UsageError(f"{self.environment.name} has no task '{one_line(task_id)}'.{hint}")
        return self.tasks[task_id]

    def describe(self, task_id: str) -> dict[str, Any]:
        task = self.task(task_id)
        about = {"id": task.id, "title": task.title, "difficulty": task.difficulty, "tags": list(task.tags)}
        return {**about, "maxSize": task.max_size} if task.max_size > 1 else about

    def offered(
        self, task_id: str, servers: Sequence[str] | None = None, tools: Sequence[str] | None = None
    ) -> list[str] | None:
        """The tools that the task offers and a run's `servers` and `tools` keep. None stands for all of the world's."""
        return self.environment.narrow(self._offers.get(task_id), servers, tools)

    def situation(self, task_id: str, seed: int, size: int | None = None) -> Situation:
        size, largest = size or self.size, self.task(task_id).max_size
        require_size(self.environment.name, task_id, largest, size)
        return self._latest(task_id, seed, size)

    def _recall(self, task_id: str, seed: int, size: int) -> Situation:
        """A small one is kept only once its seed comes round again. Most never do, and keeping them slows rollouts."""
        if self.tasks[task_id].max_size > 1:
            return self._large(task_id, seed, size)
        return (self._small if next(self._visits(task_id, seed)) else self._arrange)(task_id, seed, size)

    def _arrange(self, task_id: str, seed: int, size: int) -> Situation:
        task, world = self.task(task_id), self.environment.world().keep_pending()
        with blaming(self.files[task_id]), CollectingRarely():
            arranged = task.arrange(world, Dice(task_id, seed, size))
            if not isinstance(arranged, task):
                raise TypeError(f"arrange must return cls(...), not {type(arranged).__name__}.")
            closing = instruction(task.asks) if task.asks else None
            # Clients tell their model the real date, which would otherwise be its "today".
            today = f"Today is {_WEEKDAYS[world.today.weekday()]}, {world.today}." if self._tells_date(task) else None
            paragraphs = (arranged.fill(task.prompt), today, self.environment.options.prompt_note, closing)
            prompt, notes = "\n\n".join(filter(None, paragraphs)), arranged.fill(task.private_notes)
            script = user.script(arranged.fill) if (user := user_of(task)) else None
            facts, form = arranged.dump_facts(), dump_form(task.asks)
            return Situation(prompt, notes, facts, settle(world), form, script, world)

    def _tells_date(self, task: TaskClass) -> bool:
        if (chosen := self.environment.options.tells_date) is not None:
            return chosen
        return self._has_own_date and not (issubclass(task, GoldTask) and task.row)

    @cached_property
    def _has_own_date(self) -> bool:
        is_mirror = any(tool.declaration.input_schema for tool in self.environment.tools.values())
        return not is_mirror and self.environment.world().now != World.now

    def without_notes(self, prompt: str) -> str:
        """A prompt without the date and the note that all of the world's prompts carry."""
        note = self.environment.options.prompt_note
        return _TODAY.sub("", prompt.replace(f"\n\n{note}", "") if note else prompt)

    def fingerprint(self, task_id: str) -> str:
        """Covers the task's own file, the helper modules beside it and what it imports, but not the other tasks."""
        key = file, module_name = self.files[task_id], self.tasks[task_id].__module__
        if key not in self._fingerprints:
            own = [file, *sorted(set(self.modules) - set(self.files.values()))]
            # For a task from a data file, this is the module of the class that reads it.
            code = [path for path, module in self.modules.items() if module.__name__ == module_name]
            reached = imported_by(self.environment.location.root, code, covered=self.environment.modules)
            imported = [*(Source(self.environment.location.root, path) for path in code), *reached]
            self._fingerprints[key] = fingerprint(self.folder, own, [one for one in imported if one.file not in own])
        return self._fingerprints[key]

    def fingerprinted(self) -> "Suite":
        """Take every fingerprint now. One that is taken after an edit would not be that of the loaded code."""
        _ = self.environment.fingerprint, [self.fingerprint(task_id) for task_id in self.tasks]
        return self

    def _load(self) -> None:
        readers: list[type[GoldTask[Any]]] = []
        for file, module in self.modules.items():
            for member in vars(module).values():
                if not isinstance(member, type):
                    continue
                if member.__module__ != module.__name__:
                    self._refuse_another_world(member, file)
                elif issubclass(member, Task) and "id" in vars(member):
                    self._add(member, file)
                elif issubclass(member, GoldTask) and vars(member).get("data_file"):
                    readers.append(member)
        for file in (path for path in files_in(self.folder) if path.suffix == ".jsonl"):
            base = next((reader for reader in readers if file.match(str(reader.data_file))), GoldTask)
            for task in tasks_in(file, base, self.environment.options.currencies[0]):
                self._add(task, file)

    def _refuse_another_world(self, imported: type, file: Path) -> None:
        """A task copied by hand may still import the original's classes, which no record of this world would match."""
        if not issubclass(imported, World | PlainRecord):
            return
        world, module = self.environment, public_name(imported.__module__)
        if not module.startswith("worlds.") or f"{module}.".startswith(f"{world.package}."):
            return
        records = (spec.record for spec in world.blueprint.tables if spec.record.__name__ == imported.__name__)
        ours = world.world_class if issubclass(imported, World) else next(records, imported)
        if not issubclass(ours, imported):
            problem = f"{imported.__name__} comes from {module}, but this is a task of {world.name}."
            raise AuthorError(f"{problem} Import it from {world.package}.", file)

    def _problem_with_user(self, task: TaskClass) -> str | None:
        world, user = self.environment, user_of(task)
        if not user:
            return None
        topics = world.options.topics
        if ASK_USER in world.tools:
            return f"{world.name} has its own tool called {ASK_USER}; rename that."
        if own := topics.keys() & {CONFIRM, REPORT}:
            return f"{world.name} lists {min(own)} among its topics, which every world has already."
        if unknown := min(user.topics - topics.keys(), default=None):
            hint = did_you_mean(unknown, topics) or " Add it to the World's class keyword topics={NAME: MEANING}."
            return f"{world.name} has no topic '{one_line(unknown)}'.{hint}"
        return None

    def _add(self, task: TaskClass, file: Path) -> None:
        line = getattr(task, "line", None)
        for needed in ("id", "title", "prompt"):
            if not isinstance(getattr(task, needed, None), str):
                raise AuthorError(f"{task.__name__} needs a {needed}.", file)
        if self.tasks.setdefault(task.id, task) is not task:
            raise AuthorError(f"{task.id} is also the id of a task in {self.files[task.id].name}.", file, line)
        self.files[task.id] = file
        if problem := self._problem_with_user(task):
            raise AuthorError(f"{task.id} has a user, but {problem}", file, line)
        if type(task.max_size) is not int or not 1 <= task.max_size <= MAX_SIZE:
            raise AuthorError(f"{task.id}: max_size must be a whole number from 1 to {MAX_SIZE}.", file, line)
        if isinstance(task.offers, str):
            raise AuthorError(f"{task.id}: offers must be a list of names.", file, line)
        if task.offers is not None:
            servers = self.environment.servers.keys() & task.offers
            try:
                self._offers[task.id] = self.environment.select(servers, sorted({*task.offers} - servers))
            except UsageError as error:
                hint = did_you_mean(min({*task.offers} - servers - {*self.environment.tools}), self.environment.servers)
                raise AuthorError(
                    f"{task.id} offers what is no server or tool.{hint or f' {error}'}", file, line
                ) from None
