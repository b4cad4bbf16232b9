"""Usage: grade.py FOLDER [PROJECT]. Grades WorkBench's recorded runs; PROJECT keeps the project that is built.

FOLDER holds WorkBench's `customers.csv` and `directory.csv`, and a `runs.jsonl` of recorded runs. For each run it
prints `correct` and `sideEffects`.
"""

import csv
import json
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory


def grade(source, project):
    def read(name):
        return (source / name).read_text(encoding="utf-8").splitlines(keepends=True)

    def write(name, *values):
        (project / name).parent.mkdir(exist_ok=True)
        (project / name).write_text("".join(f"{json.dumps(value)}\n" for value in values), encoding="utf-8")

    shutil.copytree(Path(__file__).parent, project, dirs_exist_ok=True, ignore=shutil.ignore_patterns("grade.py"))
    customers = [{name: cell or None for name, cell in row.items()} for row in csv.DictReader(read("customers.csv"))]
    write("worlds/workbench/data/customers.json", customers)
    write("worlds/workbench/data/directory.json", [{"email": line.strip()} for line in read("directory.csv")])
    runs = [json.loads(line) for line in read("runs.jsonl")]
    tasks = {run["task"]: {"id": run["task"], "prompt": run["query"], "gold": run["gold"]} for run in runs}
    write("tasks/workbench/queries.jsonl", *tasks.values())
    write("calls.jsonl", *(run | {"calls": [c for c in run["calls"] if c["arguments"] is not None]} for run in runs))

    command = "-m silo_mcp run --env workbench --agent calls:calls.jsonl --no-task-tools --fail-under 0 --json"
    graded = subprocess.check_output([sys.executable, *command.split(), "--max-tool-calls", "1000"], cwd=project)
    for run in json.loads(graded)["runs"]:
        print(json.dumps({"correct": run["passed"], "sideEffects": bool(run["metrics"]["sideEffects"])}))


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        grade(Path(sys.argv[1]), Path(sys.argv[2] if sys.argv[2:] else scratch))
