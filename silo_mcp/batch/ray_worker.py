"""Workers on a Ray cluster. Each is an ordinary worker on its node, whose finished run folders are sent back.

A run exists only once its folder is here, so the loss of a node can neither lose nor double one: it is tried again.
"""

import json
import os
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from silo_mcp import __version__
from silo_mcp.batch.local_worker import JobResult, LocalWorker, Setup, Stopped, WorkerLost
from silo_mcp.batch.plan import Job, TaskInfo
from silo_mcp.batch.upload import Upload, pack
from silo_mcp.errors import UsageError
from silo_mcp.runs.folder import RESULT

os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
try:
    import ray
except ImportError:
    raise UsageError("--ray needs the ray extra, here and on every node: pip install 'silo-mcp[ray]'.") from None

_STOP_CHECK_INTERVAL = 0.25


class _Node:
    """The actor. Paths in what it sends back are rewritten to the caller's own."""

    def start(self, setup: Setup, upload: Upload, version: str) -> dict[str, Any]:
        if version != __version__:
            return {"error": f"A node has silo-mcp {__version__}, but this is {version}. Install the same on both."}
        self._scratch = tempfile.TemporaryDirectory(prefix="silo-")
        self._root = Path(self._scratch.name).resolve()
        self._runs_dir = self._root / "runs"
        self._places = {str(self._root / name): original for name, original in upload.places.items()}
        self._worker = LocalWorker(replace(upload.unpack(self._root, setup), runs_dir=str(self._runs_dir)))
        return self._answer(lambda: {"tasks": self._worker.tasks()})

    def run(self, run_id: str, job: Job) -> dict[str, Any]:
        reply = self._answer(lambda: {**self._worker.run(run_id, job)})
        folder = self._runs_dir / run_id
        files = {path.name: self._localised(path.read_text(encoding="utf-8")) for path in folder.glob("[!.]*")}
        shutil.rmtree(folder, ignore_errors=True)
        return reply | {"files": files}

    def close(self) -> None:
        self._worker.close()
        self._scratch.cleanup()

    def _answer(self, ask: Callable[[], dict[str, Any]]) -> dict[str, Any]:
        try:
            return ask()
        except UsageError as error:
            return {"error": self._localised(str(error)), "lost": isinstance(error, WorkerLost)}

    def _localised(self, text: str) -> str:
        for there, here in self._places.items():
            text = text.replace(json.dumps(there)[1:-1], json.dumps(here, ensure_ascii=False)[1:-1])
        return text


class RayWorker:
    _actor: Any
    _starting: Any
    _tasks: dict[str, TaskInfo]

    def __init__(self, setup: Setup, upload: Any) -> None:
        self._setup, self._upload = setup, upload
        self._stopped = False
        self._spawn()

    def tasks(self) -> dict[str, TaskInfo]:
        if self._actor is None:
            self._spawn()
        self._tasks = self._tasks or self._get(self._starting)["tasks"]
        return self._tasks

    def run(self, run_id: str, job: Job) -> JobResult:
        reply = self._get(self._actor.run.remote(run_id, job))
        folder = Path(self._setup.runs_dir) / run_id
        arriving = folder.with_name(f".{run_id}")
        arriving.mkdir()
        for name in sorted(reply["files"], key=RESULT.__eq__):
            (arriving / name).write_bytes(reply["files"][name].encode())
        arriving.rename(folder)
        return {"result": reply["result"], "usage": reply.get("usage"), "unavailable": reply["unavailable"]}

    def stop(self) -> None:
        self._stopped = True

    def close(self) -> None:
        actor, self._actor = self._actor, None
        if actor:
            ray.wait([actor.close.remote()], timeout=2)
            ray.kill(actor)

    def _spawn(self) -> None:
        # Agents mostly wait for a model, so --jobs decides how many there are, not the nodes' cores.
        self._actor = ray.remote(_Node).options(num_cpus=0.01, scheduling_strategy="SPREAD").remote()
        self._starting = self._actor.start.remote(self._setup, self._upload, __version__)
        self._tasks = {}

    def _get(self, pending: Any) -> dict[str, Any]:
        while not self._stopped:
            try:
                reply: dict[str, Any] = ray.get(pending, timeout=_STOP_CHECK_INTERVAL)
            except ray.exceptions.GetTimeoutError:
                continue
            except ray.exceptions.RayError as error:
                self.close()
                raise WorkerLost(f"A node's worker was lost: {str(error).strip().splitlines()[-1]}") from None
            if "error" in reply:
                raise (WorkerLost if reply.get("lost") else UsageError)(reply["error"])
            return reply
        raise Stopped


@contextmanager
def connected(address: str, verbose: bool) -> Iterator[tuple[Callable[[Setup], RayWorker], int]]:
    """A function that starts a worker on a running cluster, and the number of the cluster's cores."""
    if address == "local":
        raise UsageError("--ray takes the address of a running cluster. On one machine, use --jobs.")
    try:
        ray.init(address=address, log_to_driver=verbose, logging_level="error")
    except (ConnectionError, ValueError) as error:
        raise UsageError(f"No Ray cluster answers at {address}: {error}") from None
    uploads: list[Any] = []

    def start_worker(setup: Setup) -> RayWorker:
        if not uploads:
            uploads.append(ray.put(pack(setup)))
        return RayWorker(setup, uploads[0])

    try:
        yield start_worker, max(int(ray.cluster_resources().get("CPU", 1)), 1)
    finally:
        ray.shutdown()
