"""The controller: it opens runs for one server and grades them, and outlives that server if it must."""

import os
import shutil
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from functools import cached_property
from pathlib import Path
from queue import Empty, LifoQueue

from silo_mcp.controller import logs
from silo_mcp.controller.graders import Grader
from silo_mcp.controller.pipes import Message, Outbox, claim_standard_streams, read_messages
from silo_mcp.errors import UsageError
from silo_mcp.project.suite import Suite
from silo_mcp.runs.closing import discard_if_unopened, ended
from silo_mcp.runs.folder import RUN, read_json
from silo_mcp.runs.opening import Request, start_run
from silo_mcp.runs.owners import Presence, owner_of
from silo_mcp.runs.store import unfinished
from silo_mcp.runs.trace import Event

_MOST_GRADERS = 8
# How long a run waits for a busy grader before another is started: one slow verifier must not hold up the rest.
_PATIENCE = 2.0


class Controller:
    """Briefs are made on the main thread; grading happens on others, each with a verifier process."""

    def __init__(self, reply: Callable[[Message], None]) -> None:
        self._reply = reply
        self._presence: Presence | None = None
        self._grading = ThreadPoolExecutor(_MOST_GRADERS)
        self._in_grading: set[str] = set()
        self._idle_graders = LifoQueue[Grader]()

    @cached_property
    def _suite(self) -> Suite:
        return Suite.load(self._name, self._project)

    def receive(self, message: Message | None) -> None:
        if message is None:
            return self._finish()
        try:
            getattr(self, f"_{message['op']}")(message)
        except (UsageError, OSError) as error:
            self._reply({"ticket": message["ticket"], "error": str(error)})
        return None

    def _start(self, message: Message) -> None:
        self._owner, self._runs_dir = message["owner"], Path(message["runsDir"])
        self._project = Path(message["project"])
        if message["replacing"]:
            self._join()
        self._name = message["environment"]
        prompt = message["taskId"] and self._suite.situation(message["taskId"], message["seed"]).prompt
        tasks = [self._suite.describe(task_id) for task_id in self._suite.tasks]
        self._reply({"ticket": message["ticket"], "tasks": tasks, "prompt": prompt})

    def _open(self, message: Message) -> None:
        if not self._presence:
            self._join()
            self._grading.submit(self._warm_up)
        folder = self._runs_dir / message["runId"]
        # The server asks again when a controller dies before answering, so no call is in what that one left.
        shutil.rmtree(folder, ignore_errors=True)
        brief, trace = start_run(self._suite, Request(**message["request"]), message["runId"], self._runs_dir)
        trace.close()
        self._reply({"ticket": message["ticket"], "brief": asdict(brief)})

    def _ended(self, message: Message) -> None:
        self._in_grading.add(message["runId"])
        self._grading.submit(self._grade, message["runId"], message["ending"], message["ticket"])

    def _join(self) -> None:
        self._presence = Presence(self._runs_dir, self._owner)

    def _warm_up(self) -> None:
        grader = Grader()
        grader.warm_up(self._name, self._project)
        self._idle_graders.put(grader)

    def _grade(self, run_id: str, ending: list[Event], ticket: int | None) -> None:
        folder = self._runs_dir / run_id
        try:
            grader = self._idle_graders.get(timeout=_PATIENCE)
        except Empty:
            grader = Grader()
        try:
            result = grader.grade(folder, ending, self._project)
            self._reply({"ticket": ticket, "result": result.to_json()})
            task = read_json(folder / RUN)["task"]
            logs.tell(f"\n{result.summary('{id} - {title}'.format(**task), folder)}\n")
        except Exception as error:
            self._reply({"ticket": ticket, "error": f"The run could not be graded yet: {error}"})
            logs.log().error("grading failed; the next command that reads runs tries again", run=run_id, cause=error)
        finally:
            self._idle_graders.put(grader)
            self._in_grading.discard(run_id)

    def _finish(self) -> None:
        """The server is gone, by its own choice or not. Either way its client has closed the session."""
        if not self._presence:
            return
        busy = set(self._in_grading)
        for folder in unfinished(self._runs_dir):
            if owner_of(folder.name) == self._owner and folder.name not in busy and not discard_if_unopened(folder):
                self._grading.submit(self._grade, folder.name, ended("completed"), None)
        self._grading.shutdown()
        while not self._idle_graders.empty():
            self._idle_graders.get().close()
        self._presence.alone()  # clears the locks that killed processes left
        self._presence.release()


def main() -> None:
    incoming, outgoing = claim_standard_streams()
    outbox = Outbox(os.fdopen(outgoing, "wb"))
    read_messages(os.fdopen(incoming, "rb"), Controller(outbox.send).receive)
    outbox.close(wait=1)
    logs.flush()
    os._exit(0)


if __name__ == "__main__":
    main()
