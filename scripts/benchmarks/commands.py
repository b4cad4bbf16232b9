"""A batch on one core and on two, and the commands that must stay quick among its runs."""

import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from scripts.benchmarks.measuring import SILO, command_cost, in_turns
from scripts.benchmarks.rows import speed

_RUNS = 6_000
REFERENCE_RUN = ["run", "--env", "crm", "--task", "TASK-002", "--agent", "reference"]


def batch(folder: Path) -> Iterator[str]:
    stored = ["--runs-dir", str(folder / "runs")]
    run = [SILO, *REFERENCE_RUN, "--runs", str(_RUNS), "--json", *stored]
    one, two = (command_cost([*run, "--jobs", jobs], folder) for jobs in "12")
    yield speed(f"{_RUNS:,} runs, `--jobs 2`", two, "`--jobs 1`", one, 1.5)

    commands = {"--help": [SILO, "--help"], "runs": [SILO, "runs", *stored], "show": [SILO, "show", *stored]}
    baseline = "`import mcp`"
    contenders = commands | {baseline: [sys.executable, "-c", "import mcp"]}
    costs = in_turns({name: partial(command_cost, command, folder) for name, command in contenders.items()}, 7)
    for name in commands:
        yield speed(f"`{name}`, {2 * _RUNS:,} stored runs", costs[name], baseline, costs[baseline], 2)
