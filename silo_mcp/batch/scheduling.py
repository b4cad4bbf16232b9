"""Running a batch's trials, a number at a time: what is tried again, and when the batch stops early."""

import threading
import time
from collections import Counter, deque
from collections.abc import Callable
from pathlib import Path
from queue import SimpleQueue

from silo_mcp.batch.batch_folder import SUMMARY, Progress, batch_folder, make_summary, read_progress, row_of, write_plan
from silo_mcp.batch.local_worker import JobResult, Stopped, Stranded, WorkerLost
from silo_mcp.batch.plan import Job, Plan, Tasks, Trial
from silo_mcp.batch.pool import Workers
from silo_mcp.batch.statistics import Row
from silo_mcp.controller.grader import Grader
from silo_mcp.controller.pipes import take
from silo_mcp.errors import UsageError
from silo_mcp.models.trouble import Backoff, Trouble
from silo_mcp.runs.closing import withdraw_verdict
from silo_mcp.runs.folder import read_events, write_json
from silo_mcp.runs.owners import RunIds
from silo_mcp.runs.usage import Usage, helpers_usage

_MOST_LOST_WORKERS = 3
# The pauses after attempts in which the agent made calls. They add up to the patience, so there are few such attempts.
_SHARES_OF_PATIENCE = [3**step / 121 for step in range(5)]


class Batch:
    def __init__(self, plan: Plan, tasks: Tasks, runs_dir: Path, *, resuming: bool) -> None:
        self.plan, self._runs_dir = plan, runs_dir
        self.folder = batch_folder(runs_dir, plan.batch_id)
        self.trials = plan.trials(tasks)
        if not self.trials:
            raise UsageError("There is nothing to run: no task is left after --task and --tag.")
        self.rows, self._set_aside, _ = _caught_up(runs_dir, plan) if resuming else Progress({}, {}, [])
        # Trials that have met trouble go last, so that one which always does holds up no other.
        to_do = (trial for trial in self.trials if trial not in self.rows)
        self.remaining = deque(sorted(to_do, key=self._set_aside.__contains__))
        self._ids, self._budget = RunIds(plan.owner), _Budget(plan)
        for row in [*self.rows.values(), *(row for rows in self._set_aside.values() for row in rows)]:
            self._budget.spend(row)
        self._unfinished: str | None = None
        """Why a trial was left not run."""

    def execute(self, workers: Workers, backoffs: list[Backoff], jobs: int, on_row: Callable[[Row], object]) -> None:
        """Run what remains. The summary is stored in any case. Raises `UsageError` if trials are left not run."""
        write_plan(self.folder, self.plan, len(self.trials))
        (self.folder / SUMMARY).unlink(missing_ok=True)
        news = SimpleQueue[Row | BaseException | None]()
        threads = [
            threading.Thread(target=self._drive, args=(workers, backoffs, news), daemon=True)
            for _ in range(min(jobs, len(self.remaining)))
        ]
        try:
            for thread in threads:
                thread.start()
            for _ in threads:
                while (item := take(news)) is not None:
                    if isinstance(item, BaseException):
                        raise item
                    on_row(item)
        finally:
            self.remaining.clear()
            workers.stop()
            for thread in threads:
                if thread.ident:
                    thread.join()
            in_order = [self.rows[trial] for trial in self.trials if trial in self.rows]
            self.summary = make_summary(self.plan, in_order, len(self.trials), self._set_aside)
            write_json(self.folder / SUMMARY, self.summary)
        if len(self.rows) < len(self.trials):
            raise UsageError(self._budget.refusal or self._unfinished)

    def _drive(self, workers: Workers, backoffs: list[Backoff], news: SimpleQueue[Row | BaseException | None]) -> None:
        try:
            while trial := self._next_trial():
                job = self.plan.job(trial, self.trials[trial])
                self._try(workers, backoffs[job.agent], trial, job)
                if trial in self.rows:
                    news.put(self.rows[trial])
        except Stopped:
            pass
        except BaseException as error:
            self.remaining.clear()
            news.put(error)
        finally:
            news.put(None)

    def _next_trial(self) -> Trial | None:
        try:
            return self.remaining.popleft()
        except IndexError:
            return None

    def _try(self, workers: Workers, backoff: Backoff, trial: Trial, job: Job) -> None:
        """Attempt the trial until it has a row, or is to be left not run."""
        tries, tries_with_calls, troubled_since = 0, 0, None
        while True:
            if not backoff.wait_for_turn():
                raise Stopped
            if not self._budget.admit(trial.agent):
                return self.remaining.clear()
            try:
                row, done = self._attempt(workers, trial, job)
                self._budget.spend(row)
            finally:
                self._budget.release(trial.agent)
            setback, pending = done.get("setback"), done["result"].get("pending")
            is_interrupted = row["terminationReason"] == "interrupted"
            if is_interrupted or pending:
                self._set_aside.setdefault(trial, []).append(row)
            else:
                self.rows[trial] = row
            if pending and not is_interrupted:
                if pending == "judge":
                    raise UsageError(done["result"]["error"])
                self._unfinished = "A world or task was edited before a run was graded. Undo the change."
                return None
            if setback and setback["kind"] == "final":
                raise UsageError(setback["cause"])
            if not setback or trial in self.rows:
                return None
            if setback["kind"] == "crowded" and not job.alone:
                job = job._replace(alone=True)
                continue
            troubled_since = troubled_since or time.monotonic()
            trouble = Trouble(setback["cause"], setback["retryAfter"], tries, time.monotonic() - troubled_since)
            made_calls = _made_calls(row)
            at_least = made_calls * backoff.patience * _SHARES_OF_PATIENCE[min(tries_with_calls, 4)]
            if setback["kind"] != "passing" or not backoff.wait_after(trouble, at_least):
                cause = f"{trouble.cause.rstrip('.')}. That has not passed within --patience {backoff.patience:g}."
                if setback["kind"] == "general" or (setback["kind"] == "passing" and backoff.is_general(trouble)):
                    raise UsageError(cause)
                self._unfinished = cause
                return None
            tries, tries_with_calls = tries + 1, tries_with_calls + made_calls

    def _attempt(self, workers: Workers, trial: Trial, job: Job, lost: int = 0) -> tuple[Row, JobResult]:
        earlier, run_id = self._set_aside.get(trial, []), self._ids.new()
        try:
            done = workers.run(run_id, job._replace(attempt=1 + sum(map(_made_calls, earlier))))
        except Stranded:
            return self._attempt(workers, trial, job, lost)
        except WorkerLost:
            if lost == _MOST_LOST_WORKERS:
                raise
            return self._attempt(workers, trial, job._replace(alone=lost > 0 or job.alone), lost + 1)
        folder, attempts = self._runs_dir / run_id, len(earlier) + 1
        row = row_of(folder, trial, done["result"], None, done.get("usage"), attempts, done.get("fingerprints"))
        row["durationMs"] = _usage(row)["durationMs"]
        return row, done


def _caught_up(runs_dir: Path, plan: Plan) -> Progress:
    """Runs that lack only their verdict get it now. To do them again would give a failure a second chance."""
    if not (progress := read_progress(runs_dir, plan)).pending:
        return progress
    with Grader() as grader:
        for folder in progress.pending:
            withdraw_verdict(folder, read_events(folder))
            if (result := grader.grade(folder, [], Path(plan.project))).pending:
                raise UsageError(f"{folder.name} cannot be graded yet. {result.error}")
    return read_progress(runs_dir, plan)


def _usage(row: Row) -> Usage:
    assert row["usage"], "Only a summary of format 1 has rows without it."
    return row["usage"]


def _made_calls(row: Row) -> bool:
    return _usage(row)["toolCalls"] > 0


class _Budget:
    """Lets a run start only while what is spent, and what the runs under way are likely to cost, is under the limit.

    An agent has one run at a time until its cost is known.
    """

    def __init__(self, plan: Plan) -> None:
        self._limit, self._spent = plan.max_cost, 0.0
        self._real = {agent.name for agent in plan.agents if agent.may_cost}
        self._paid = {agent.name for agent in plan.agents if agent.may_cost or plan.has_helpers}
        self._costs = dict.fromkeys(self._paid, 0.0)
        self._priced, self._under_way = Counter[str](), Counter[str]()
        self._changed = threading.Condition()
        self._unpriced: str | None = None
        self.refusal: str | None = None

    def admit(self, agent: str) -> bool:
        """Waits while the answer depends on runs that are under way. `release` must follow a yes."""
        if self._limit is None:
            return True
        with self._changed:
            while self._spent < self._limit and not self._unpriced:
                means = {name: self._costs[name] / count for name, count in self._priced.items()}
                expected = sum(mean * self._under_way[name] for name, mean in means.items())
                is_unknown = agent in self._paid and agent not in means and self._under_way[agent]
                if not is_unknown and self._spent + expected < self._limit:
                    self._under_way[agent] += 1
                    return True
                self._changed.wait()
            self.refusal = (
                f"--max-cost cannot be kept, as the cost of {self._unpriced} is not known. "
                "Start a batch with --price, or have the agent report its usage."
                if self._unpriced
                else f"${self._spent:.4g} is spent, and --max-cost is {self._limit:g}. Give a higher one to go on."
            )
            return False

    def release(self, agent: str) -> None:
        if self._limit is not None:
            with self._changed:
                self._under_way[agent] -= 1
                self._changed.notify_all()

    def spend(self, row: Row) -> None:
        agent, usage, reason = row["agent"], _usage(row), row["terminationReason"]
        if self._limit is None or agent not in self._paid:
            return
        own, helpers = usage["cost"] if agent in self._real else 0.0, helpers_usage(usage)
        cost = (own or 0) + sum(its_cost or 0 for _, its_cost in helpers.values())
        with self._changed:
            self._spent += cost
            if own is not None and reason != "interrupted":
                self._costs[agent] += cost
                self._priced[agent] += 1
            elif own is None and (usage["inputTokens"] or (reason == "completed" and not self._priced[agent])):
                self._unpriced = agent
            for helper in (helper for helper, (_, its_cost) in helpers.items() if its_cost is None):
                self._unpriced = f"the {helper}'s model"
