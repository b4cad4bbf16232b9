"""Measure silo-mcp beside its peers, and print a Markdown table."""

import argparse
import os
import platform
import tempfile
from functools import partial
from importlib.metadata import distributions
from pathlib import Path

from scripts.benchmarks import calls, models, rollouts, seeds, size
from scripts.benchmarks.rows import HEADING

_SECTIONS = ("calls", "rollouts", "seeds", "size", "models", "start", "memory")


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("section", nargs="*", help=f"Default: {' '.join(_SECTIONS)}.")
    parser.add_argument("--details", action="store_true", help="For calls and seeds: a row for each route and task.")
    parser.add_argument("--world", action="append", default=[], help="For seeds: only this world.")
    parser.add_argument("--records", type=int, default=1_000_000, help="For memory: how large a world.")
    options = parser.parse_args()
    if unknown := [name for name in options.section if name not in _SECTIONS]:
        parser.error(f"there is no section {unknown[0]}; choose from {', '.join(_SECTIONS)}")
    sections = {
        "calls": partial(calls.tool_calls, details=options.details),
        "rollouts": rollouts.rollouts,
        "seeds": partial(seeds.new_seeds, worlds=options.world, details=options.details),
        "size": size.world_size,
        "models": models.many_at_once,
        "start": calls.start_up,
        "memory": partial(size.memory, records=options.records),
    }
    packages = ("silo-mcp", "mcp", "fastmcp", "agentdojo", "inspect-ai")
    versions = ", ".join(f"{name} {found.version}" for name in packages for found in distributions(name=name))
    print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}; ", end="")
    print(f"Python {platform.python_version()}, {versions}\n\n{HEADING}", flush=True)
    # Removed only at the end: a file system is slow to make files just after it has deleted many.
    with tempfile.TemporaryDirectory(prefix="silo-bench-") as scratch:
        for name in options.section or _SECTIONS:
            for row in sections[name](Path(tempfile.mkdtemp(dir=scratch))):
                print(row, flush=True)


if __name__ == "__main__":
    main()
