"""Running mypy on a world and its tasks."""

import json
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

from silo_mcp.authoring.validation.findings import Finding
from silo_mcp.authoring.validation.places import Place, sole_task_in
from silo_mcp.project.dependencies import borrowed_by
from silo_mcp.project.locate import source_files
from silo_mcp.project.suite import Suite

_OPTIONS = (
    "--config-file= --output=json --explicit-package-bases --check-untyped-defs --follow-imports=silent"
    " --ignore-missing-imports --allow-untyped-globals --disable-error-code=var-annotated"
)


def mypy_is_installed() -> bool:
    return find_spec("mypy") is not None


class TypeCheck:
    """It checks a copy laid out as the loader sees it: apart from the project, beside the code that it imports."""

    def __init__(self, suite: Suite, scratch: Path) -> None:
        self._suite, self._log = suite, scratch / "mypy.txt"
        location, stage = suite.environment.location, scratch / "stage"
        package = re.sub(r"^(?=\d)|\W", "_", location.name, flags=re.ASCII)
        self._originals = {
            Path(kind, package, file.relative_to(folder)): file
            for kind, folder in (("worlds", location.world_dir), ("tasks", location.tasks_dir))
            for file in source_files(folder)
        }
        for copy, file in ({one.place: one.file for one in borrowed_by(location)} | self._originals).items():
            (stage / copy).parent.mkdir(parents=True, exist_ok=True)
            (stage / copy).write_bytes(file.read_bytes())
        cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "silo-mcp" / "mypy" / package
        command = [sys.executable, "-m", "mypy", *_OPTIONS.split(), f"--cache-dir={cache}", *map(str, self._originals)]
        with self._log.open("wb") as log:
            self.process = subprocess.Popen(command, cwd=stage, stdin=subprocess.DEVNULL, stdout=log, stderr=log)

    def findings(self) -> Iterator[Finding]:
        status, lines = self.process.wait(), self._log.read_text(encoding="utf-8", errors="replace").splitlines()
        reports = [json.loads(line) for line in lines if line.startswith('{"file"')]
        errors = [one for one in reports if one["severity"] == "error" and Path(one["file"]) in self._originals]
        for error in errors:
            file = self._originals[Path(error["file"])]
            place, task = Place(file, error["line"]), sole_task_in(self._suite, file)
            yield Finding("types", error["message"], place, error["code"] or "", task)
        if status and not errors:
            message = f"mypy could not check the code: {' '.join(lines[-3:])}"
            yield Finding("types", message, Place(self._suite.environment.location.world_dir / "model.py"))
