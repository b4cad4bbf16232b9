"""Usage: check_workbench.py FOLDER. Our verdicts on WorkBench's recorded runs must be those of its own evaluator."""

import json
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

GRADE = Path(__file__).parent.parent / "examples" / "workbench" / "grade.py"
PASSED_BY_DOING_NOTHING = {"31", "32", "42", "63", "66", "71", "73", "76", "77", "79"}


def main(source: Path, project: str) -> None:
    ours = subprocess.check_output([sys.executable, GRADE, source, project]).splitlines()
    theirs = [json.loads(line) for line in (source / "runs.jsonl").read_bytes().splitlines()]
    expected = [{"correct": run["correct"], "sideEffects": run["sideEffects"]} for run in theirs]
    differing = [n for n, pair in enumerate(zip(ours, expected, strict=True), 1) if json.loads(pair[0]) != pair[1]]
    print(f"WorkBench: {len(theirs) - len(differing)} of {len(theirs)} runs agree on both verdicts.")

    validate = ["env", "validate", "--env", "workbench", "--project", project, "--json"]
    report = json.loads(subprocess.run([sys.executable, "-m", "silo_mcp", *validate], stdout=subprocess.PIPE).stdout)
    idle = {finding["task"] for finding in report["findings"] if finding["rule"] == "idle"}
    print(f"Tasks that validation says an idle agent passes: {', '.join(sorted(idle))}.")
    if differing or idle != PASSED_BY_DOING_NOTHING:
        sys.exit(f"Lines that differ: {differing}. Idle tasks that differ: {sorted(idle ^ PASSED_BY_DOING_NOTHING)}.")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), scratch)
