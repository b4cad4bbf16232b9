"""Measure silo-mcp beside its peers, and print a Markdown table."""

import argparse
import os
import platform
import tempfile
from importlib.metadata import version
from pathlib import Path

from scripts.benchmarks import calls, capacity, commands, episodes, growth, models, rollouts
from scripts.benchmarks.rows import HEADING

USUAL = {
    "calls": calls.tool_calls,
    "rollouts": rollouts.rollouts,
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
    chosen = parser.parse_args().section or list(USUAL)
    if unknown := [name for name in chosen if name not in sections]:
        parser.error(f"there is no section {unknown[0]}; choose from {', '.join(sections)}")
    versions = ", ".join(
        f"{name} {version(name)}" for name in ("silo-mcp", "mcp", "fastmcp", "agentdojo", "inspect-ai")
    )
    print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}; ", end="")
    print(f"Python {platform.python_version()}, {versions}\n\n{HEADING}", flush=True)
    # Removed only at the end: a file system is slow to make files just after it has deleted many.
    with tempfile.TemporaryDirectory(prefix="silo-bench-") as scratch:
        for name in chosen:
            for row in sections[name](Path(tempfile.mkdtemp(dir=scratch))):
                print(row, flush=True)


if __name__ == "__main__":
    main()
