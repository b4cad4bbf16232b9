"""Wall-clock and CPU time, taken in turns so that a busy moment falls on every contender alike."""

import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from statistics import mean, median
from typing import NamedTuple

import psutil

SILO = str(Path(sys.executable).with_name("silo-mcp"))
# pip compiled the peers when it installed them; a checkout is compiled by its first run, unless that is forbidden.
ENVIRON = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "FASTMCP_CHECK_FOR_UPDATES": "off", "FASTMCP_LOG_LEVEL": "ERROR"}


class Cost(NamedTuple):
    """Seconds."""

    wall: float
    cpu: float


def timed(work: Callable[[], object], times: int = 1, cpu: Callable[[], float] = time.process_time) -> Cost:
    """The mean cost of doing `work` once."""
    cpu_before, began = cpu(), time.perf_counter()
    for _ in range(times):
        work()
    wall = time.perf_counter() - began
    return Cost(wall / times, (cpu() - cpu_before) / times)


def in_turns(
    contenders: Mapping[str, Callable[[], Cost]], rounds: int, choose: Callable[[Iterable[float]], float] | None = None
) -> dict[str, Cost]:
    """After a round to warm up: the median wall time and the mean CPU time, or what `choose` picks of each."""
    samples = [{name: measure() for name, measure in contenders.items()} for _ in range(rounds + 1)][1:]
    of_wall, of_cpu = choose or median, choose or mean  # the mean evens out a coarse clock
    return {
        name: Cost(of_wall(one[name].wall for one in samples), of_cpu(one[name].cpu for one in samples))
        for name in contenders
    }


def family(pid: int) -> list[psutil.Process]:
    """A server counts with its controller and graders."""
    leader = psutil.Process(pid)
    return [leader, *leader.children(recursive=True)]


def cpu_of(pid: int) -> float:
    return sum(sum(process.cpu_times()[:2]) for process in family(pid))


def memory_of(pid: int) -> int:
    return sum(process.memory_info().rss for process in family(pid))


def command_cost(command: Sequence[str], folder: Path) -> Cost:
    """A command that must succeed. Its CPU includes the children that it waits for."""

    def run() -> None:
        done = subprocess.run(command, cwd=folder, env=ENVIRON, capture_output=True, encoding="utf-8")
        if done.returncode:
            raise RuntimeError(f"{' '.join(command)} failed:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")

    return timed(run, cpu=lambda: sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]))
