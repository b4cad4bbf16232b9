"""A world's tasks. Only the controller and the workers load them; the server never does."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from silo_mcp.errors import AuthorError, UsageError
from silo_mcp.grading.answers.parts import dump_form, instruction
from silo_mcp.grading.dice import Dice
from silo_mcp.grading.gold_task import GoldTask
from silo_mcp.grading.task import Task
from silo_mcp.project.environment import Environment
from silo_mcp.project.importing import blaming, forget, import_folder, world_in_view
from silo_mcp.project.locate import fingerprint, locate, source_files
from silo_mcp.project.task_files import tasks_in
from silo_mcp.text import did_you_mean, listing, one_line
from silo_mcp.world.diff import Change
from silo_mcp.world.records import Json

TaskClass = type[Task[Any]]


@dataclass(frozen=True)
class Situation:
    """One seed of a task, as plain data."""

    prompt: str
    private_notes: str
    facts: Json
    changes: list[Change]
    form: dict[str, Any]


class Suite:
    def __init__(self, environment: Environment) -> None:
        self.environment = environment
        self.folder = environment.location.tasks_dir
        self.files: dict[str, Path] = {}
        """Where each task is written, by id."""
        self.tasks: dict[str, TaskClass] = {}
        self._load()
        self.tasks = dict(sorted(self.tasks.items()))
        self.situation = lru_cache(maxsize=256)(self._arrange)
        self._fingerprint_of_file = lru_cache(maxsize=None)(self._hash_with_helpers)

    @classmethod
    def load(cls, name: str, project: Path) -> "Suite":
        environment = Environment(locate(name, project))
        environment.load_data()
        return cls(environment)

    def task(self, task_id: str) -> TaskClass:
        if task_id not in self.tasks:
            hint = did_you_mean(task_id, self.tasks) or f" Its tasks: {listing(self.tasks) or 'none yet'}."
            raise UsageError(f"{self.environment.name} has no task '{one_line(task_id)}'.{hint}")
        return self.tasks[task_id]

    def describe(self, task_id: str) -> dict[str, Any]:
        task = self.task(task_id)
        return {"id": task.id, "title": task.title, "difficulty": task.difficulty, "tags": list(task.tags)}

    def _arrange(self, task_id: str, seed: int) -> Situation:
        task, world = self.task(task_id), self.environment.world().keep_pending()
        with blaming(self.files[task_id]):
            arranged = task.arrange(world, Dice(task_id, seed))
            if not isinstance(arranged, task):
                raise TypeError(f"arrange must return cls(...), not {type(arranged).__name__}.")
            closing = instruction(task.asks) if task.asks else None
            paragraphs = (arranged.fill(task.prompt), self.environment.options.prompt_note, closing)
            prompt, notes = "\n\n".join(filter(None, paragraphs)), arranged.fill(task.private_notes)
            return Situation(prompt, notes, arranged.dump_facts(), world.pending_changes(), dump_form(task.asks))

    def fingerprint(self, task_id: str) -> str:
        """Covers the task's own file and the helper modules beside it, but not the other tasks."""
        return self._fingerprint_of_file(self.files[task_id])

    def _hash_with_helpers(self, file: Path) -> str:
        return fingerprint(self.folder, [file, *sorted(set(source_files(self.folder)) - set(self.files.values()))])

    def _load(self) -> None:
        if not self.folder.is_dir():
            return
        package = f"_silo_tasks.{self.environment.name}"
        forget(package)
        with world_in_view(self.environment.package, self.environment.modules, self.folder):
            modules = import_folder(package, self.folder)
        readers: list[type[GoldTask[Any]]] = []
        for module in modules:
            for member in vars(module).values():
                if isinstance(member, type) and issubclass(member, Task) and member.__module__ == module.__name__:
                    if "id" in vars(member):
                        self._add(member, Path(str(module.__file__)))
                    elif issubclass(member, GoldTask) and vars(member).get("data_file"):
                        readers.append(member)
        for file in sorted(self.folder.rglob("[!.]*.jsonl")):
            base = next((reader for reader in readers if file.match(str(reader.data_file))), GoldTask)
            for task in tasks_in(file, base):
                self._add(task, file)

    def _add(self, task: TaskClass, file: Path) -> None:
        line = getattr(task, "line", None)
        for needed in ("id", "title", "prompt"):
            if not isinstance(getattr(task, needed, None), str):
                raise AuthorError(f"{task.__name__} needs a {needed}.", file)
        if self.tasks.setdefault(task.id, task) is not task:
            raise AuthorError(f"{task.id} is also the id of a task in {self.files[task.id].name}.", file, line)
        self.files[task.id] = file
