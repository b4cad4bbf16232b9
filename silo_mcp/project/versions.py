"""Keeping a server or a batch to one version of a world and its tasks, however late its processes start.

Note the version with `read_version` before anything is loaded, and call `require_version` after each later load.
Neither imports any of the author's code. `load_whole` does both round one load.
"""

import hashlib
import os
from functools import lru_cache
from pathlib import Path

from silo_mcp.errors import Edited
from silo_mcp.project.dependencies import Source, borrowed_by
from silo_mcp.project.locate import TEST_PREFIXES, Location, locate, walk
from silo_mcp.project.suite import Suite
from silo_mcp.text import listing

Version = dict[str, str]
"""A digest of each file by its place in the project. It is the same on any machine, and can be stored as JSON."""


def read_version(location: Location) -> Version:
    """The world's code and data, its tasks and the code that they borrow, as they are on disk now.

    A file that was read before costs only a `stat`.
    """
    files, root = dict[str, str](), len(str(location.root / "_")) - 1
    for folder, data in ((location.world_dir, ".json"), (location.tasks_dir, ".jsonl")):
        for parent, name in walk(folder):
            is_data = name.endswith(data) and (data == ".jsonl" or parent == f"{folder}{os.sep}data")
            if is_data or (name.endswith(".py") and not name.startswith(TEST_PREFIXES)):
                files[f"{parent[root:]}/{name}".replace(os.sep, "/")] = f"{parent}/{name}"
    own = _digests(files)
    try:
        borrowed = {one.place.as_posix(): str(one.file) for one in _borrowed(location, tuple(own.items()))}
    except OSError:  # a file has just been removed, which shows among the others
        borrowed = {}
    return own | _digests(borrowed)


def require_version(location: Location, version: Version, since: str) -> None:
    """Raise `Edited`, naming the files, unless they are as in `version`. `since` is like "this server started"."""
    now = read_version(location)
    if now != version:
        changed = sorted(name for name in now.keys() | version.keys() if now.get(name) != version.get(name))
        raise Edited(f"{listing(changed, 5)} changed after {since}, and two versions must not be mixed.")


def load_whole(name: str, project: Path, *, shelve: bool = False) -> Suite:
    """A suite whose fingerprints are those of the code that was loaded, whatever is edited later."""
    location = locate(name, project)
    version, suite = read_version(location), Suite.load(name, project, shelve=shelve).fingerprinted()
    require_version(location, version, f"{name} began to load")
    return suite


@lru_cache(maxsize=16)
def _borrowed(location: Location, own: object) -> list[Source]:
    """`own` is the key: the imports are searched again only when a file that could hold one has changed."""
    return borrowed_by(location)


def _digests(files: dict[str, str]) -> Version:
    found = {}
    for name, path in files.items():
        try:
            status = os.stat(path)  # noqa: PTH116 - a server does this for each run that it opens
            found[name] = _digest(path, status.st_mtime_ns, status.st_ctime_ns, status.st_size)
        except FileNotFoundError:
            continue
    return found


@lru_cache(maxsize=8192)
def _digest(path: str, *stamp: int) -> str:
    return hashlib.sha256(Path(path).read_bytes().replace(b"\r\n", b"\n")).hexdigest()[:16]
