"""An index of a runs folder, so that a listing opens only the runs that it shows.

It is an SQLite file that readers keep: opening and closing a run never touches it. It only says which runs a filter can
pass over, and what is shown is read from the runs themselves. So it may be deleted at any time, and if it cannot be
used, as in a read-only folder, the folder is walked.

It is in `.index/` among the runs. Delete it after editing a run's files by hand.
"""

import json
import os
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from silo_mcp.runs.folder import RESULT
from silo_mcp.runs.owners import is_run_id
from silo_mcp.runs.store import run_index

# In a folder of its own, as the file's journal would otherwise change the runs folder's time.
_FILE = Path(".index", "runs-1.sqlite")
_SCHEMA = """
    PRAGMA synchronous = OFF;
    CREATE TABLE IF NOT EXISTS runs (id TEXT PRIMARY KEY, kind INTEGER NOT NULL) WITHOUT ROWID;
    CREATE INDEX IF NOT EXISTS runs_by_kind ON runs (kind, id);
    CREATE TABLE IF NOT EXISTS kinds (id INTEGER PRIMARY KEY AUTOINCREMENT, facts TEXT UNIQUE NOT NULL);
    CREATE TABLE IF NOT EXISTS listed (modified INTEGER);
"""
_UNKNOWN = 0
_AT_ONCE = 500
# File times are coarse, so a folder that changed this lately may change again and keep its time.
_SETTLING_NS = 2_000_000_000


class Kind(NamedTuple):
    """All that a filter asks of a run. There are far fewer kinds than runs."""

    status: str
    environment: str
    task: str
    title: str
    agent: str
    batch: str


class Index:
    """One reader's use of it. No lock is held between calls, and `close` stores what was learnt."""

    def __init__(self, runs_dir: Path) -> None:
        self._dir = runs_dir
        self._learnt: list[tuple[str, Kind | None, int | None]] = []
        self._database: sqlite3.Connection | None = None
        with self._or_without():
            (runs_dir / _FILE.parent).mkdir(exist_ok=True)
            self._database = _connect(runs_dir)
            self._catch_up(self._database)

    def kinds(self) -> dict[int, Kind]:
        with self._or_without():
            if self._database:
                rows = self._database.execute("SELECT id, facts FROM kinds").fetchall()
                return {number: Kind(*json.loads(facts)) for number, facts in rows}
        return {}

    def candidates(self, admits: Callable[[Kind], bool] | None, start: str | None, upward: bool) -> Iterator[str]:
        """The ids past `start`, newest first unless `upward`, of runs that are admitted or whose kind is not known."""
        last = start or ("" if upward else "~")
        beyond, order = (">", "ASC") if upward else ("<", "DESC")
        with self._or_without():
            while self._database:
                self._store(self._database)
                # One transaction, or a run could be given a new kind between the two questions and be missed.
                with self._database as database:
                    database.execute("BEGIN")
                    kinds = [number for number, kind in self.kinds().items() if admits(kind)] if admits else []
                    among = f"AND kind IN ({','.join(map(str, [_UNKNOWN, *kinds]))})" if admits else ""
                    source = "runs INDEXED BY runs_by_kind" if admits else "runs"
                    query = f"SELECT id FROM {source} WHERE id {beyond} ? {among} ORDER BY id {order} LIMIT {_AT_ONCE}"
                    names = [name for (name,) in database.execute(query, (last,))]
                for name in names:
                    if is_run_id(last := name):
                        yield name
                if len(names) < _AT_ONCE:
                    return
        names = [name for name, _ in run_index([self._dir]) if (name > last if upward else name < last)]
        yield from reversed(names) if upward else names

    def verdict_time(self, run_id: str) -> int | None:
        """Take it before reading the run, for `learn`."""
        try:
            return os.stat(f"{self._dir}/{run_id}/{RESULT}").st_mtime_ns  # noqa: PTH116
        except OSError:
            return None

    def learn(self, run_id: str, kind: Kind | None, verdict_time: int | None) -> None:
        """None is for a run that may yet change, which is then read every time."""
        if self._database:
            self._learnt.append((run_id, kind, verdict_time))

    def close(self) -> None:
        with self._or_without():
            if self._database:
                self._store(self._database)
                self._database.close()

    def _catch_up(self, database: sqlite3.Connection) -> None:
        """The folder is listed only if a run has come or gone."""
        if database.execute("SELECT modified FROM listed").fetchall() == [(self._dir.stat().st_mtime_ns,)]:
            return
        with database:
            database.execute("BEGIN IMMEDIATE")
            modified = self._dir.stat().st_mtime_ns
            is_settled = time.time_ns() - modified > _SETTLING_NS
            present = set(os.listdir(self._dir))  # noqa: PTH208
            [(names,)] = database.execute("SELECT group_concat(id, ' ') FROM runs")
            known = set((names or "").split())
            new = sorted(filter(is_run_id, present - known))
            database.executemany("INSERT INTO runs VALUES (?, ?)", ((name, _UNKNOWN) for name in new))
            if gone := known - present:
                database.executemany("DELETE FROM runs WHERE id = ?", zip(gone, strict=True))
                database.execute("DELETE FROM kinds WHERE NOT EXISTS (SELECT 1 FROM runs WHERE kind = kinds.id)")
            database.execute("DELETE FROM listed")
            database.execute("INSERT INTO listed VALUES (?)", (modified if is_settled else None,))

    def _store(self, database: sqlite3.Connection) -> None:
        learnt, self._learnt = self._learnt, []
        if not learnt:
            return
        with database:
            database.execute("BEGIN IMMEDIATE")
            numbers: dict[Kind | None, int] = {None: _UNKNOWN}
            for kind in {kind for _, kind, _ in learnt if kind}:
                facts = (json.dumps(kind),)
                query = "SELECT id FROM kinds WHERE facts = ?"
                if not database.execute(query, facts).fetchall():
                    database.execute("INSERT INTO kinds (facts) VALUES (?)", facts)
                [(numbers[kind],)] = database.execute(query, facts)
            # A verdict may have been withdrawn since it was read.
            rows = [(numbers[kind], name) for name, kind, at in learnt if at == self.verdict_time(name)]
            database.executemany("UPDATE runs SET kind = ? WHERE id = ?", rows)

    @contextmanager
    def _or_without(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            if self._database:
                self._database.close()
            self._database = None
            if type(error) is sqlite3.DatabaseError:  # it is damaged, and the next reader builds another
                with suppress(OSError):
                    (self._dir / _FILE).unlink()


def forget(folder: Path) -> None:
    """Call once a run's verdict has been withdrawn."""
    if (folder.parent / _FILE).exists():
        with suppress(sqlite3.Error), closing(_connect(folder.parent)) as database:
            database.execute("UPDATE runs SET kind = ? WHERE id = ?", (_UNKNOWN, folder.name))


def _connect(runs_dir: Path) -> sqlite3.Connection:
    database = sqlite3.connect(runs_dir / _FILE, timeout=20, isolation_level=None)
    try:
        database.executescript(_SCHEMA)
    except sqlite3.Error:
        database.close()
        raise
    return database
