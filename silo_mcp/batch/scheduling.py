"""Running a batch's trials on a number of workers."""

import threading
import time
from collections import deque
from collections.abc import Callable
from pathlib import Path
from queue import SimpleQueue

from silo_mcp.batch.batch_folder import SUMMARY, batch_folder, finished_rows, make_summary, row_of, write_plan
from silo_mcp.batch.local_worker import Stopped, Worker, WorkerLost
from silo_mcp.batch.plan import Job, Plan, Trial
from silo_mcp.batch.statistics import Row
from silo_mcp.errors import UsageError
from silo_mcp.runs.folder import write_json
from silo_mcp.runs.owners import RunIds

_MOST_LOST_WORKERS = 3


class Batch:
    def __init__(self, plan: Plan, runs_dir: Path, *, resuming: bool) -> None:
        self.plan, self._runs_dir = plan, runs_dir
        self.folder = batch_folder(runs_dir, plan.batch_id)
        self.trials = plan.trials()
        if not self.trials:
            raise UsageError("There is nothing to run: no task is left after --task and --tag.")
        self.rows: dict[Trial, Row] = finished_rows(runs_dir, plan) if resuming else {}
        self.remaining = deque(trial for trial in self.trials if trial not in self.rows)
        self._ids = RunIds(plan.owner)

    def execute(self, workers: list[Worker], on_row: Callable[[Row], object]) -> None:
        """Run what remains. However this ends, the workers are gone and the summary is stored."""
        write_plan(self.folder, self.plan, len(self.trials))
        (self.folder / SUMMARY).unlink(missing_ok=True)
        news = SimpleQueue[Row | BaseException | None]()
        threads = [threading.Thread(target=self._drive, args=(worker, news), daemon=True) for worker in workers]
        try:
            for thread in threads:
                thread.start()
            for _ in threads:
                while (item := news.get()) is not None:
                    if isinstance(item, BaseException):
                        raise item
                    on_row(item)
        finally:
            self.remaining.clear()
            for worker in workers:
                worker.stop()
            for thread in threads:
                if thread.ident:
                    thread.join()
            write_plan(self.folder, self.plan, len(self.trials))
            self.summary = make_summary(self.plan, self._rows_in_order(), len(self.trials))
            write_json(self.folder / SUMMARY, self.summary)

    def _rows_in_order(self) -> list[Row]:
        return [self.rows[trial] for trial in self.trials if trial in self.rows]

    def _drive(self, worker: Worker, news: SimpleQueue[Row | BaseException | None]) -> None:
        try:
            while trial := self._next_trial():
                row = self.rows[trial] = self._attempt(worker, trial)
                news.put(row)
        except Stopped:
            pass
        except BaseException as error:
            self.remaining.clear()
            news.put(error)
        finally:
            worker.close()
            news.put(None)

    def _next_trial(self) -> Trial | None:
        try:
            return self.remaining.popleft()
        except IndexError:
            return None

    def _attempt(self, worker: Worker, trial: Trial, lost: int = 0) -> Row:
        try:
            worker.tasks()
            run_id, began = self._ids.new(), time.monotonic()
            reply = worker.run(run_id, Job(self.plan.request(trial), self.trials[trial]))
        except WorkerLost:
            if lost == _MOST_LOST_WORKERS:
                raise
            return self._attempt(worker, trial, lost + 1)
        if reply["unavailable"]:
            self.plan.voided.append(run_id)
            raise UsageError(reply["unavailable"])
        took = round((time.monotonic() - began) * 1000)
        return row_of(self._runs_dir / run_id, trial, reply["result"], took, reply.get("usage"))
