"""Playing the references again in a second process, with another hash seed and time zone."""

import hashlib
import json
import os
import subprocess
import sys
from collections.abc import Iterable
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import Any

from pydantic_core import to_json

from silo_mcp.authoring.validation.plays import Reference, Step, play_reference
from silo_mcp.authoring.validation.probes import probe_tools
from silo_mcp.errors import AuthorError, UsageError
from silo_mcp.project.suite import Suite

Digests = dict[str, str]
"""By what each covers, in the order of the run."""


class SecondProcess:
    def __init__(self, suite: Suite, task_ids: list[str], seeds: list[int], scratch: Path) -> None:
        location = suite.environment.location
        self._job, self._log = scratch / "job.json", scratch / "log.txt"
        self._job.write_text(
            json.dumps([location.name, str(location.root), task_ids, seeds, suite.size]), encoding="utf-8"
        )
        hash_seed = "2" if os.environ.get("PYTHONHASHSEED") == "1" else "1"
        env = os.environ | {"PYTHONHASHSEED": hash_seed, "TZ": "FAR-13:45", "PYTHONPATH": os.pathsep.join(sys.path)}
        with self._log.open("wb") as log:
            command = [sys.executable, "-P", "-m", __name__, str(self._job)]
            self.process = subprocess.Popen(command, env=env, stdin=subprocess.DEVNULL, stdout=log, stderr=log)

    def digests(self) -> dict[str, Any]:
        """`tools` by name, and `tasks` by id and seed."""
        if self.process.wait():
            said = self._log.read_text(encoding="utf-8", errors="replace").strip().rpartition("\n")[2]
            raise UsageError(f"The second process, which plays the references again, failed: {said}")
        digests: dict[str, Any] = json.loads(self._job.read_text(encoding="utf-8"))
        return digests


def digest_reference(reference: Reference) -> Digests:
    start = reference.run.suite.situation(reference.run.task_id, reference.run.seed)
    parts: dict[str, Any] = {"what arrange sets up": [start.changes, start.facts]}
    parts["the prompt"] = [start.prompt, start.private_notes, start.form]
    for number, step in enumerate(reference.steps, 1):
        parts[f"call {number}"] = [step.tool, step.arguments]
        parts[f"the result of call {number} ({step.tool})"] = [step.outcome.output, step.outcome.changes]
    parts |= {"the answer": reference.answer, "the verdict": reference.result.to_json()}
    return {name: _digest(part) for name, part in parts.items()}


def digest_probe(steps: Iterable[Step]) -> str:
    return _digest([[step.outcome.output, step.outcome.changes] for step in steps])


def _digest(value: Any) -> str:
    return hashlib.sha256(to_json(value, inf_nan_mode="strings")).hexdigest()[:16]


def _play_again(job: Path) -> None:
    name, root, task_ids, seeds, size = json.loads(job.read_text(encoding="utf-8"))
    suite = Suite.load(name, Path(root))
    suite.size = size
    tools = {probe.tool.name: digest_probe(probe.steps) for probe in probe_tools(suite.environment)}
    tasks: dict[str, dict[int, Digests]] = {task_id: {} for task_id in task_ids}
    for task_id in task_ids:
        # Backwards, so that state which leaks from one run into the next shows too.
        for earlier, seed in reversed(list(pairwise([None, *seeds]))):
            if earlier is not None and _arranged_alike(suite, task_id, seed, earlier):
                continue
            with suppress(AuthorError):
                tasks[task_id][seed] = digest_reference(play_reference(suite, task_id, seed))
    job.write_text(json.dumps({"tools": tools, "tasks": tasks}), encoding="utf-8")


def _arranged_alike(suite: Suite, task_id: str, seed: int, other: int) -> bool:
    try:
        return suite.situation(task_id, seed) == suite.situation(task_id, other)
    except AuthorError:
        return False


if __name__ == "__main__":
    _play_again(Path(sys.argv[1]))
