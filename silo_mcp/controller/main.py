"""The controller: it opens runs for one server and grades them, and outlives that server if it must."""

import os
import shutil
import signal
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from queue import Empty, LifoQueue

from silo_mcp.caching import cached_property
from silo_mcp.controller import logs
from silo_mcp.controller.grader import Grader
from silo_mcp.controller.pipes import STOP_SIGNALS, Message, Outbox, claim_standard_streams, read_messages, settle_in
from silo_mcp.errors import AuthorError, Edited, UsageError
from silo_mcp.grading.task import user_of
from silo_mcp.project.locate import Location, locate
from silo_mcp.project.suite import Suite
from silo_mcp.project.versions import Version, read_version, require_version
from silo_mcp.runs.closing import attach_conversation, discard_if_unopened, end_trace
from silo_mcp.runs.events import Conversation, Event, Reason, Request, ended
from silo_mcp.runs.folder import read_outline
from silo_mcp.runs.opening import start_trace
from silo_mcp.runs.owners import Presence, owner_of
from silo_mcp.runs.store import unfinished

_MOST_GRADERS = 8
# How long a run waits for a busy grader before another is started: one slow verifier must not hold up the rest.
_PATIENCE = 2.0
_RETRY_INTERVAL = 2.0
# A task that hangs while it is arranged must not keep the other runs from their verdicts.
_LAST_BRIEF_WAIT = 2.0


class Controller:
    """The main thread only reads. Task code runs on one other thread, and each grading on its own, in a process.

    So an `arrange` that hangs stops the server from opening runs, and eight hung verifiers at once delay other verdicts
    until one times out.
    """

    def __init__(self, reply: Callable[[Message], None]) -> None:
        self._reply = reply
        self._presence: Presence | None = None
        self._briefing = ThreadPoolExecutor(1)
        self._grading = ThreadPoolExecutor(_MOST_GRADERS)
        self._in_grading: dict[str, Future[Message]] = {}
        self._postponed: dict[str, list[Event]] = {}
        """The endings of runs whose folders could not be written."""
        self._lock = threading.RLock()
        self._idle_graders = LifoQueue[Grader]()
        self._graders = set[Grader]()
        self._version: Version | None = None
        self._opened = set[str]()
        self._finishing = False

    @cached_property
    def _suite(self) -> Suite:
        return Suite.load(self._name, self._project, shelve=True)

    @cached_property
    def _location(self) -> Location:
        return locate(self._name, self._project)

    def _require_version(self) -> None:
        assert self._version is not None
        require_version(self._location, self._version, "this server started")

    def receive(self, message: Message | None) -> None:
        if message is None:
            return self._finish()
        ticket = message["ticket"]
        try:
            work: Future[Message] = getattr(self, f"_{message['op']}")(message)
        except UsageError as error:
            return self._reply({"ticket": ticket, "error": str(error)})
        return work.add_done_callback(lambda done: self._reply({"ticket": ticket, **_outcome(done)}))

    def _start(self, message: Message) -> Future[Message]:
        self._owner, self._runs_dir = message["owner"], Path(message["runsDir"])
        self._name, self._project = message["environment"], Path(message["project"])
        self._left_open: Reason = message["leftOpen"]
        if message["replacing"]:
            self._join()
        return self._briefing.submit(self._note_version, message.get("version"))

    def _note_version(self, known: Version | None) -> Message:
        self._version = known or self._version or read_version(self._location)
        return {"version": self._version}

    def _describe(self, message: Message) -> Future[Message]:
        return self._briefing.submit(self._description, message["taskId"], message["seed"], message["size"])

    def _description(self, task_id: str | None, seed: int, size: int) -> Message:
        prompt = task_id and self._suite.situation(task_id, seed, size).prompt
        sized = [task.id for task in self._suite.tasks.values() if task.max_size >= size]
        if size > 1 and not sized:
            raise UsageError(f"No task of {self._suite.environment.name} has size {size}.")
        # Built here while the server imports the SDK. A bad signature is thus an error before anything is served.
        schemas = {name: tool.input_schema for name, tool in self._suite.environment.tools.items()}
        tasks = [self._suite.describe(one) for one in sized]
        offered = (self._suite.offered(one) for one in ([task_id] if task_id else sized))
        offers = list({None if names is None else tuple(names) for names in offered})
        served = [self._suite.task(task_id)] if task_id else self._suite.tasks.values()
        users = [any(map(user_of, served)), any(task.private_notes for task in served)]
        return {"tasks": tasks, "prompt": prompt, "schemas": schemas, "offers": offers, "users": users}

    def _open(self, message: Message) -> Future[Message]:
        if self._presence:
            self._presence.renew()
        else:
            self._join()
            self._grading.submit(self._warm_up, self._new_grader())
        return self._briefing.submit(self._brief, message["runId"], Request(**message["request"]))

    def _brief(self, run_id: str, request: Request) -> Message:
        # The server asks again when a controller dies before answering, so no call is in what that one left.
        shutil.rmtree(self._runs_dir / run_id, ignore_errors=True)
        self._require_version()
        if request.task_id not in self._opened:
            # Whatever is read only now, by a controller that replaces another or for a fingerprint, is checked too.
            _ = self._suite.environment.fingerprint, self._suite.fingerprint(request.task_id)
            self._require_version()
            self._opened.add(request.task_id)
        start, trace, situation = start_trace(self._suite, request, run_id, self._runs_dir)
        trace.close()
        return {"start": {**start, "facts": None}, "privateNotes": situation.private_notes}

    def _ended(self, message: Message) -> Future[Message]:
        return self._have_graded(message["runId"], message["ending"], message["conversation"])

    def _join(self) -> None:
        self._presence = Presence(self._runs_dir, self._owner)
        # If the server died while this process started, a reader may have found the owner dead.
        while self._presence.adopters():
            time.sleep(0.05)

    def _warm_up(self, grader: Grader) -> None:
        grader.warm_up(self._name, self._project)
        self._give_back(grader)

    def _new_grader(self) -> Grader:
        self._graders.add(grader := Grader())
        return grader

    def _take_grader(self) -> Grader:
        while self._graders:
            with suppress(Empty):
                return self._idle_graders.get(timeout=_PATIENCE)
            # After an edit only those that are running still hold this server's version, so they are waited for.
            with suppress(UsageError):
                self._require_version()
                break
        return self._new_grader()

    def _give_back(self, grader: Grader) -> None:
        if grader.ready:
            self._idle_graders.put(grader)
        else:
            grader.close()
            self._graders.discard(grader)

    def _have_graded(
        self, run_id: str, ending: list[Event], conversation: Conversation | None = None
    ) -> Future[Message]:
        """However often it is asked for, one thread at a time grades a run."""
        with self._lock:
            if run_id not in self._in_grading:
                self._in_grading[run_id] = self._grading.submit(self._grade, run_id, ending, conversation)
            return self._in_grading[run_id]

    def _grade(self, run_id: str, ending: list[Event], conversation: Conversation | None = None) -> Message:
        folder, grader = self._runs_dir / run_id, None
        try:
            ending = self._postponed.get(run_id, ending)
            if conversation:
                attach_conversation(folder, conversation)
            if self._idle_graders.empty():  # a client may kill us during the wait, and the answer would be lost
                end_trace(folder, ending)
            grader = self._take_grader()
            result = grader.grade(folder, ending, self._project)
            self._postponed.pop(run_id, None)
            task = read_outline(folder)[0]["task"]
            logs.tell(f"\n{result.summary('{id} - {title}'.format(**task), folder)}\n")
            return {"result": result.to_json()}
        except Exception as error:
            if run_id not in self._postponed:
                logs.log().error("the run could not be graded yet", run=run_id, cause=error)
            if isinstance(error, OSError) and not isinstance(error, FileNotFoundError):
                self._postponed.setdefault(run_id, ending)
            return {"error": f"The run could not be graded yet: {error}"}
        finally:
            if grader:
                self._give_back(grader)
            with self._lock:
                del self._in_grading[run_id]

    def retry_postponed(self) -> None:
        """A disk that was full may have room again."""
        while True:
            time.sleep(_RETRY_INTERVAL)
            with self._lock:
                if self._finishing:
                    return
                for run_id, ending in list(self._postponed.items()):
                    self._have_graded(run_id, ending)

    def _finish(self) -> None:
        """The server is gone, by its own choice or not."""
        if not self._presence:
            return
        wait([self._briefing.submit(bool)], _LAST_BRIEF_WAIT)
        with self._lock:
            self._finishing = True
            for folder in unfinished(self._runs_dir):
                with suppress(OSError):
                    if owner_of(folder.name) == self._owner and not discard_if_unopened(folder):
                        self._have_graded(folder.name, ended(self._left_open))
        self._grading.shutdown()
        while not self._idle_graders.empty():
            self._idle_graders.get().close()
        self._presence.alone()  # clears the locks that killed processes left
        self._presence.release()


def _outcome(work: Future[Message]) -> Message:
    error = work.exception()
    if error is None:
        return work.result()
    cause = error if isinstance(error, UsageError | OSError) else AuthorError.caused_by(error)
    return {"error": str(cause), "edited": isinstance(error, Edited)}


def main() -> None:
    settle_in()
    # Some clients signal the server's whole tree. This process ends by itself, once the server's runs are graded.
    for stop in STOP_SIGNALS:
        signal.signal(stop, lambda *_: None)
    logs.capture_prints()
    incoming, outgoing = claim_standard_streams()
    outbox = Outbox(os.fdopen(outgoing, "wb"))
    controller = Controller(outbox.send)
    threading.Thread(target=controller.retry_postponed, daemon=True).start()
    read_messages(os.fdopen(incoming, "rb"), controller.receive)
    outbox.close(wait=1)
    logs.flush()
    os._exit(0)


if __name__ == "__main__":
    main()
