"""Measure silo-mcp beside its peers, and print a Markdown table."""

import argparse
import os
import platform
import tempfile
from functools import partial
from importlib.metadata import distributions
from pathlib import Path

from scripts.benchmarks import calls, capacity, commands, episodes, growth, models, rollouts, seeds
from scripts.benchmarks.rows import HEADING

USUAL = {
    "calls": calls.tool_calls,
    "rollouts": rollouts.rollouts,
    "seeds": seeds.new_seeds,
    "episodes": episodes.groups_and_forks,
    "start": calls.start_up,
    "open": capacity.open_runs,
    "batch": commands.batch,
    "models": models.many_at_once,
}
SLOW = {"soak": capacity.soak, "tools": growth.tools, "commands": growth.commands}


def main() -> None:
    sections = USUAL | SLOW
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("section", nargs="*", help=f"Default: {' '.join(USUAL)}. Slower: {' '.join(SLOW)}.")
    parser.add_argument("--world", action="append", default=[], help="For seeds: only this world.")
    parser.add_argument("--each-task", action="store_true", help="For seeds: also give a row to each task.")
    options = parser.parse_args()
    chosen = options.section or list(USUAL)
    sections["seeds"] = partial(seeds.new_seeds, worlds=options.world, each_task=options.each_task)
    if unknown := [name for name in chosen if name not in sections]:
        parser.error(f"there is no section {unknown[0]}; choose from {', '.join(sections)}")
    packages = ("silo-mcp", "mcp", "fastmcp", "agentdojo", "inspect-ai")
    versions = ", ".join(f"{name} {found.version}" for name in packages for found in distributions(name=name))
    print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}; ", end="")
    print(f"Python {platform.python_version()}, {versions}\n\n{HEADING}", flush=True)
    # Removed only at the end: a file system is slow to make files just after it has deleted many.
    with tempfile.TemporaryDirectory(prefix="silo-bench-") as scratch:
        for name in chosen:
            for row in sections[name](Path(tempfile.mkdtemp(dir=scratch))):
                print(row, flush=True)


if __name__ == "__main__":
    main()
