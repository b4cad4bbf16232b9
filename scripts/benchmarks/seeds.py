"""Every task on new seeds, as training uses them, beside release 0.1.0 in the same interpreter environment."""

import io
import subprocess
import sys
import tempfile
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from statistics import mean, median

from scripts.benchmarks.measuring import ENVIRON
from scripts.benchmarks.rows import duration, row
from silo_mcp.project.locate import locations

_ROOT = Path(__file__).resolve().parents[2]
_RELEASE = "09bcdca"
_TARGET = 2
# After one round to warm up. No process sees a task's seed twice.
_ROUNDS, _SEEDS_A_ROUND = 3, 6

Times = dict[str, list[float]]
"""By task, the mean CPU seconds of a rollout in each round."""


def new_seeds(folder: Path, worlds: Sequence[str] = (), details: bool = False) -> Iterator[str]:
    release = _release()
    for world in worlds or locations(folder):
        today, then = _measure(world, release, folder)
        if released := [task for task in today if task in then]:
            # By the median round, as one full garbage collection takes as long as dozens of rollouts.
            gains = {task: median(then[task]) / median(today[task]) for task in released}
            worst = min(gains, key=gains.__getitem__)
            work = f"New seeds, {world}, {len(released)} released tasks ({worst} gains least: {gains[worst]:.2f}×)"
            yield _beside(work, released, today, then)
        if new := [task for task in today if task not in then]:
            yield row(f"New seeds, {world}, {len(new)} new tasks", duration(_mean(today, new)))
        for task in today if details else ():
            work = f"{world} {task}"
            yield _beside(work, [task], today, then) if task in then else row(work, duration(_mean(today, [task])))


def _mean(times: Times, tasks: list[str]) -> float:
    return mean(one for task in tasks for one in times[task])


def _beside(work: str, tasks: list[str], today: Times, then: Times) -> str:
    ours, theirs = _mean(today, tasks), _mean(then, tasks)
    ratio = theirs / ours
    return row(
        work, duration(ours), f"0.1.0: {duration(theirs)}", f" | {ratio:.2f}×", f"≥ {_TARGET}×", ratio >= _TARGET
    )


def _release() -> Path:
    """The release's files, taken from git once."""
    tree = _ROOT / ".bench" / _RELEASE
    if not tree.exists():
        archive = ["git", "archive", "--format=zip", _RELEASE, "silo_mcp", "worlds", "tasks"]
        files = subprocess.run(archive, cwd=_ROOT, stdout=subprocess.PIPE, check=True).stdout
        tree.parent.mkdir(exist_ok=True)
        draft = Path(tempfile.mkdtemp(dir=tree.parent))
        zipfile.ZipFile(io.BytesIO(files)).extractall(draft)
        draft.rename(tree)
    return tree


def _measure(world: str, release: Path, folder: Path) -> tuple[Times, Times]:
    """Today's times and the release's. The two take turns at each task, on the same seeds."""
    trees = [_ROOT, release] if (release / "worlds" / world).exists() else [_ROOT]
    samples = {tree: defaultdict[str, list[float]](list) for tree in (_ROOT, release)}
    with ExitStack() as stack:
        players = {tree: stack.enter_context(_player(world, tree, folder)) for tree in trees}
        tasks = {tree: _reply(player).split() for tree, player in players.items()}
        for number in range(_ROUNDS + 1):
            first = 1 + number * _SEEDS_A_ROUND
            for task in tasks[_ROOT]:
                for tree in (tree for tree in trees if task in tasks[tree]):
                    print(task, first, first + _SEEDS_A_ROUND, file=players[tree].stdin, flush=True)
                    samples[tree][task].append(float(_reply(players[tree])))
    today, then = ({task: times[1:] for task, times in side.items()} for side in samples.values())
    return today, then


def _player(world: str, tree: Path, folder: Path) -> "subprocess.Popen[str]":
    command = [sys.executable, "-P", str(Path(__file__).with_name("seed_player.py")), world]
    environ, pipe = ENVIRON | {"PYTHONPATH": str(tree)}, subprocess.PIPE
    return subprocess.Popen(command, stdin=pipe, stdout=pipe, cwd=folder, env=environ, encoding="utf-8")


def _reply(player: "subprocess.Popen[str]") -> str:
    assert player.stdout
    if not (line := player.stdout.readline()):
        raise RuntimeError(f"{player.args!r} stopped; it says why above.")
    return line
