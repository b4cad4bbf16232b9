"""Where runs are kept, and finding one."""

import os
from pathlib import Path

from silo_mcp.errors import UsageError
from silo_mcp.runs.owners import is_run_id
from silo_mcp.text import did_you_mean, listing, one_line


def _chosen(runs_dir: Path | None) -> Path | None:
    chosen = runs_dir or os.environ.get("SILO_RUNS_DIR")
    return Path(chosen).expanduser().resolve() if chosen else None


def writing_dir(project: Path, runs_dir: Path | None = None) -> Path:
    """Desktop apps start servers in `/` or in folders that they cannot write; those runs go to the home folder."""
    project = project.resolve()
    usable = project.parent != project and os.access(project, os.W_OK)
    return _chosen(runs_dir) or (project if usable else Path.home()) / ".silo" / "runs"


def usable_dir(project: Path, runs_dir: Path | None = None) -> Path:
    """`writing_dir`, refused now if runs could not be stored there. It is not made until a run needs it."""
    folder = writing_dir(project, runs_dir)
    nearest = next(path for path in (folder, *folder.parents) if path.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise UsageError(f"Runs cannot be stored in {folder}: {nearest} is not a writable folder. Use --runs-dir.")
    return folder


def reading_dirs(project: Path, runs_dir: Path | None = None) -> list[Path]:
    chosen = _chosen(runs_dir)
    return [chosen] if chosen else list({base / ".silo" / "runs": None for base in (project.resolve(), Path.home())})


def run_index(dirs: list[Path], part: str = "") -> list[tuple[str, Path]]:
    """Each run's id, if it holds `part`, and the runs folder that holds the run, newest first. No run is opened."""
    names = ((name, base) for base in dirs if base.is_dir() for name in os.listdir(base) if part in name)  # noqa: PTH208
    found = [run for run in names if is_run_id(run[0])]
    return sorted(found, key=lambda run: run[0], reverse=True)


def run_named(run_id: str, dirs: list[Path]) -> Path | None:
    """Only a whole id is ever joined to a path."""
    return next((base / run_id for base in dirs if is_run_id(run_id) and (base / run_id).exists()), None)


def find_run(reference: str | None, dirs: list[Path]) -> Path:
    """The folder for an id, a unique prefix of one, or a path; the latest run for None."""
    if reference and os.path.isfile(Path(reference) / "trace.jsonl"):  # noqa: PTH113 - never raises on a bad name
        return Path(reference).resolve()
    if reference and (folder := run_named(reference, dirs)):
        return folder
    index = run_index(dirs)
    if not index:
        raise UsageError(
            f"There are no runs in {' or '.join(map(str, dirs))}. Start one with `silo-mcp run` or `serve`."
        )
    matches = [run for run in index if run[0].startswith(reference or "")]
    if reference and len(matches) != 1:
        if matches:
            raise UsageError(
                f"'{reference}' begins {len(matches)} run ids: {listing((name for name, _ in matches), 4)}."
            )
        hint = did_you_mean(reference, (name for name, _ in index[:200]))
        raise UsageError(f"There is no run '{one_line(reference)}'.{hint} `silo-mcp runs` lists them.")
    return matches[0][1] / matches[0][0]


def unfinished(runs_dir: Path, owner: str | None = None) -> list[Path]:
    """The runs that have no result yet, oldest first. Plain strings keep this quick among 10,000 runs."""
    names = (name for name, _ in reversed(run_index([runs_dir], f"-{owner}-" if owner else "")))
    return [runs_dir / name for name in names if not os.path.exists(f"{runs_dir}/{name}/result.json")]  # noqa: PTH110
