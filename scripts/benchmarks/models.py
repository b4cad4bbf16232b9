"""Many model runs at once against a scripted model on loopback, beside Inspect AI."""

import resource
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import psutil

from scripts.benchmarks.measuring import ENVIRON, SILO, memory_of
from scripts.benchmarks.rows import duration, row
from tests.model_server import hand_over, model_server

_STEPS = 4


class _Use(NamedTuple):
    cpu: float
    memory: float
    """The peak of all its processes together, in MB."""


def many_at_once(folder: Path) -> Iterator[str]:
    def ours(runs: int) -> list[str]:
        batch = ["--runs", str(runs), "--jobs", str(runs), "--runs-dir", str(folder / "runs")]
        return [SILO, "run", "--env", "crm", "--task", "TASK-002", *batch, "--agent", "model:local:small", "--base-url"]

    peer = [sys.executable, "-m", "scripts.benchmarks.inspect_peer", "100", str(folder / "inspect")]
    rounds = [(_measure(ours(100), 100), _measure(peer, 100)) for _ in range(3)]
    us, them = (_Use(*map(median, zip(*side, strict=True))) for side in zip(*rounds, strict=True))
    cpu, memory = them.cpu / us.cpu, them.memory / us.memory
    work = "100 model runs at once"
    yield row(f"{work}, CPU", duration(us.cpu), f"Inspect AI: {duration(them.cpu)}", f" | {cpu:.2f}×", "≥ 4×", cpu >= 4)
    beside = f"Inspect AI: {them.memory:.0f} MB"
    yield row(f"{work}, memory", f"{us.memory:.0f} MB", beside, f"{memory:.2f}× | ", "> 1×", memory > 1)


def _measure(command: list[str], runs: int) -> _Use:
    """`command` is given the model's URL, and must pass every run. The model answers once all of them are asking."""
    barrier = threading.Barrier(runs, timeout=250)

    def policy(results: list[Any]) -> Any:
        if not results:
            barrier.wait()
        return hand_over(results)

    before, peak = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]), 0
    with model_server(policy=policy) as server:
        with subprocess.Popen([*command, server.url], env=ENVIRON, stdout=subprocess.DEVNULL) as process:
            while process.poll() is None:
                with suppress(psutil.Error):
                    peak = max(peak, memory_of(process.pid))
                time.sleep(0.1)
        if process.returncode or len(server.requests) != _STEPS * runs:
            raise RuntimeError(f"{command} ended with {process.returncode} after {len(server.requests)} requests.")
    return _Use(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before, peak / 1e6)
