"""Workers on a Ray cluster. An actor for each core holds an ordinary pool, and sends finished run folders back.

A run exists only once its folder is here, so the loss of a node can neither lose nor double one: it is tried again.

Its result and diff are byte for byte those of a local batch. Model runs that are under way back off together on each
core, not across the cluster.
"""

import json
import math
import os
import shutil
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from silo_mcp import __version__
from silo_mcp.agents.versions import Changed, Versions, require_same
from silo_mcp.batch.local_worker import JobResult, Loaded, Setup, Stopped, Stranded, WorkerLost
from silo_mcp.batch.plan import Job
from silo_mcp.batch.pool import Pool, backoffs_for
from silo_mcp.batch.upload import Upload, pack
from silo_mcp.errors import UsageError
from silo_mcp.extras import install_command
from silo_mcp.models.trouble import Backoff
from silo_mcp.runs.folder import RESULT

os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
try:
    import ray
except ImportError:
    raise UsageError(f"--ray needs Ray on every node. For this one: {install_command('ray')}") from None

_STOP_CHECK_INTERVAL = 0.25


class _Node:
    """The actor. Paths in what it sends back are rewritten to the caller's own."""

    def start(self, setup: Setup, upload: Upload, jobs: int, version: str) -> dict[str, Any]:
        if version != __version__:
            return {"error": f"A node has silo-mcp {__version__}, but this is {version}. Install the same on both."}
        self._scratch = tempfile.TemporaryDirectory(prefix="silo-")
        self._root = Path(self._scratch.name).resolve()
        self._runs_dir = self._root / "runs"
        self._places = {str(self._root / name): original for name, original in upload.places.items()}
        setup = replace(upload.unpack(self._root, setup), runs_dir=str(self._runs_dir))
        self._pool = Pool(setup, jobs, backoffs_for(setup), cores=1)
        reply = self._answer(lambda: {**self._pool.load()})
        self._pool.expect(reply.get("versions", {}))
        return reply

    def run(self, run_id: str, job: Job) -> dict[str, Any]:
        reply = self._answer(lambda: {**self._pool.run(run_id, job)})
        folder = self._runs_dir / run_id
        files = {path.name: self._localised(path.read_text(encoding="utf-8")) for path in folder.glob("[!.]*")}
        shutil.rmtree(folder, ignore_errors=True)
        return reply | {"files": files}

    def close(self) -> None:
        self._pool.stop()
        self._pool.close()
        self._scratch.cleanup()

    def _answer(self, ask: Callable[[], dict[str, Any]]) -> dict[str, Any]:
        try:
            return ask()
        except UsageError as error:
            return {"error": self._localised(str(error)), "kind": type(error).__name__}

    def _localised(self, text: str) -> str:
        for there, here in sorted(self._places.items(), reverse=True):  # agent-10 before agent-1
            text = text.replace(json.dumps(there)[1:-1], json.dumps(here, ensure_ascii=False)[1:-1])
        return text


class _Actor:
    """A `_Node`, as the batch sees it."""

    def __init__(self, setup: Setup, upload: Any, jobs: int) -> None:
        # Agents mostly wait for a model, so --jobs decides how many there are, not the nodes' cores.
        options = {"num_cpus": 0.01, "scheduling_strategy": "SPREAD", "max_concurrency": jobs + 1}
        self.handle = ray.remote(_Node).options(**options).remote()
        self.starting = self.handle.start.remote(setup, upload, jobs, __version__)
        self.runs, self.is_checked = 0, False


class RayPool:
    def __init__(self, setup: Setup, jobs: int, cores: int, backoffs: list[Backoff]) -> None:
        self._setup, self._upload, self._backoffs = setup, ray.put(pack(setup)), backoffs
        self._most_actors = min(jobs, cores)
        self._jobs_each = math.ceil(jobs / self._most_actors)
        self._actors = [_Actor(setup, self._upload, self._jobs_each)]
        self._expected: Versions = {}
        self._lock, self._stopped = threading.Lock(), False

    def load(self) -> Loaded:
        reply = self._get(self._actors[0], self._actors[0].starting)
        return {"tasks": reply["tasks"], "versions": reply["versions"]}

    def expect(self, versions: Versions) -> None:
        self._expected = versions

    def run(self, run_id: str, job: Job) -> JobResult:
        with self._lock:
            if len(self._actors) < self._most_actors and all(actor.runs for actor in self._actors):
                self._actors.append(_Actor(self._setup, self._upload, self._jobs_each))
            actor = min(self._actors, key=lambda one: one.runs)
            actor.runs += 1
        try:
            if not actor.is_checked:  # what a node has installed may differ, though what is sent cannot
                require_same(self._expected, self._get(actor, actor.starting)["versions"])
                actor.is_checked = True
            reply = self._get(actor, actor.handle.run.remote(run_id, job))
        finally:
            with self._lock:
                actor.runs -= 1
        folder = Path(self._setup.runs_dir) / run_id
        arriving = folder.with_name(f".{run_id}")
        arriving.mkdir()
        for name in sorted(reply["files"], key=RESULT.__eq__):
            (arriving / name).write_bytes(reply["files"][name].encode())
        arriving.rename(folder)
        if reply["result"]["terminationReason"] == "completed":
            self._backoffs[job.agent].succeeded()
        return {"result": reply["result"], "usage": reply.get("usage"), "setback": reply.get("setback")}

    def stop(self) -> None:
        self._stopped = True
        for backoff in self._backoffs:
            backoff.stop()

    def close(self) -> None:
        actors, self._actors = self._actors, []
        if actors:
            ray.wait([actor.handle.close.remote() for actor in actors], num_returns=len(actors), timeout=2)
        for actor in actors:
            ray.kill(actor.handle)

    def _get(self, actor: _Actor, pending: Any) -> dict[str, Any]:
        while not self._stopped:
            try:
                reply: dict[str, Any] = ray.get(pending, timeout=_STOP_CHECK_INTERVAL)
            except ray.exceptions.GetTimeoutError:
                continue
            except ray.exceptions.RayError as error:
                with self._lock:
                    if actor in self._actors:
                        self._actors.remove(actor)
                        ray.kill(actor.handle)
                raise WorkerLost(f"A node's worker was lost: {str(error).strip().splitlines()[-1]}") from None
            if "error" in reply:
                kinds = {kind.__name__: kind for kind in (WorkerLost, Stranded, Changed)}
                raise kinds.get(reply.get("kind", ""), UsageError)(reply["error"])
            return reply
        raise Stopped


@contextmanager
def connected(address: str, setup: Setup, jobs: int | None, backoffs: list[Backoff]) -> Iterator[tuple[RayPool, int]]:
    """The workers of a running cluster, and how many runs they take at a time: `jobs`, or else one a core."""
    if address == "local":
        raise UsageError("--ray takes the address of a running cluster. On one machine, use --jobs.")
    try:
        ray.init(address=address, log_to_driver=setup.verbose, logging_level="error")
    except (ConnectionError, ValueError) as error:
        raise UsageError(f"No Ray cluster answers at {address}: {error}") from None
    try:
        cores = max(int(ray.cluster_resources().get("CPU", 1)), 1)
        yield RayPool(setup, jobs or cores, cores, backoffs), jobs or cores
    finally:
        ray.shutdown()
