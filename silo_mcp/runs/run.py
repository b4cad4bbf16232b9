"""A run: one agent's attempt at one seed of a task, in a world of its own.

Every route is an adapter round this class: an MCP session, each kind of agent, the Python API and validation. Each call
is in the trace before its caller sees the reply.
"""

import math
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from types import TracebackType
from typing import Any, Self, cast

from pydantic_core import from_json

from silo_mcp.caching import cached_property
from silo_mcp.decimals import usual_decimals
from silo_mcp.errors import UsageError
from silo_mcp.grading.answers.mentions import Unreadable
from silo_mcp.grading.answers.parts import load_form
from silo_mcp.grading.gold import RefusedGold
from silo_mcp.grading.solution import Call, CallFailed
from silo_mcp.project.environment import Environment
from silo_mcp.project.suite import Suite
from silo_mcp.runs import clock, talking, task_tools
from silo_mcp.runs.calling import make_call
from silo_mcp.runs.chat import HOW_TO_TALK, Chat, user_kind
from silo_mcp.runs.closing import attach_usage, close_folder, mark_unwritten
from silo_mcp.runs.events import (
    AgentOutput,
    AnswerRejected,
    Conversation,
    Event,
    Failure,
    Fault,
    Note,
    Reason,
    Request,
    RunStart,
    ToolResult,
    ended,
    first,
    size_in,
)
from silo_mcp.runs.faults import Faults
from silo_mcp.runs.folder import read_events
from silo_mcp.runs.judging import judged
from silo_mcp.runs.limits import MAX_ANSWER_BYTES
from silo_mcp.runs.opening import start_trace
from silo_mcp.runs.result import EARLY_ENDS, Result
from silo_mcp.runs.storable import answer_text, storable_arguments, storable_data, storable_text
from silo_mcp.runs.trace import Trace, parse_trace
from silo_mcp.runs.verdict import verdict_on
from silo_mcp.runs.watchdog import habits_of, stalled, stalling
from silo_mcp.text import printable, shorten
from silo_mcp.world.errors import InvalidInput, ToolError
from silo_mcp.world.records import Json
from silo_mcp.world.servers import TASK_SERVER, prefixed
from silo_mcp.world.tools import Outcome
from silo_mcp.world.world import World, no_such_tool, offer_only, refusal

Messages = Sequence[Mapping[str, Any]]


class Run:
    """One attempt at a task, in a world of its own. `open_run` gives one, and any thread may call it.

    Give the agent `prompt`, `system_prompt` and `tools`, let it act through `call_tool` or `mcp_url`, and then call
    `finish`. Leaving a `with` block finishes the run too: as `agent_error` if the block raised, and as `interrupted` on
    Ctrl-C. The expected values live in the same process, so an agent that can run code needs the control API instead.

    Attributes:
        id, task_id, seed, size: Which run this is.
        folder: Where it is stored, or None.
        private_notes: What only whoever plays the user should know. It is not stored.
        chat: None if the task has no user. Otherwise it has the user's `kind` (`scripted` or `model`), the `ask_user`
            `tool` and the `messages` so far.
    """

    def __init__(
        self,
        environment: Environment,
        start: RunStart,
        trace: Trace,
        private_notes: str = "",
        suite: Suite | None = None,
        world: World | None = None,
        origin: World | None = None,
    ) -> None:
        """`trace` already holds `start`. A server has no `suite`: its controller grades the run.

        `origin` is the world as the run found it, which saves making it again for the verdict.
        """
        self.environment, self._start, self.trace, self._suite = environment, start, trace, suite
        self.id, self.task_id, self.seed, self.config = start["runId"], start["taskId"], start["seed"], start["config"]
        self.prompt, self.private_notes = start["task"]["prompt"], private_notes
        self.size = size_in(self.config)
        self.folder = trace.path.parent if trace.path else None
        self.origin = origin
        self.world = world or (origin.fork() if origin else environment.world_after(start["changes"]))
        self.offered = environment.offer(start.get("offered"))
        """The world's tools that this run has, by name."""
        offer_only(self.world, self.offered)
        kind = user_kind("user" in start, bool(private_notes), self.config)
        self.chat = Chat(start.get("user"), environment.options.topics, kind) if kind else None
        """The conversation with the task's user, if it has one."""
        self.calls = 0
        self.reason: Reason | None = None
        """Why the run ended; None while it is open."""
        self.unwritten_ending: list[Event] = []
        """The closing events, for the grader to add if they could not be written here."""
        self.on_end: list[Callable[[Run], object]] = []
        self.on_event: Callable[[Event], object] | None = None
        self.on_grading: Callable[[list[Event]], object] = lambda events: None
        """Is given a stored run's events as they were read to grade it. Whatever is then traced joins that list."""
        self.marks_calls = False
        """Whether to leave word of each call that could freeze the process, for whoever then kills it."""
        self.on_clock: Callable[[float], object] = lambda seconds: None
        """Is told how long the run may yet take, whenever a wait for its user's model changes that."""
        self._time_kept: float | None = None
        self.started = self.last_active = clock.seconds()
        self._timeout = self.config.get("timeout")
        self._stalled_before, self._habits = stalled(), habits_of(environment)
        self._faults = Faults(rates, self.task_id, self.seed) if (rates := self.config.get("faults")) else None
        self._fault_of_ours: Failure = {}
        self._result: Result | None = None
        self._lock = threading.RLock()

    @classmethod
    def open(cls, suite: Suite, request: Request, run_id: str = "", runs_dir: Path | None = None) -> Self:
        """A run that is executed and graded in this process. With no `runs_dir` nothing is stored."""
        start, trace, situation = start_trace(suite, request, run_id, runs_dir)
        return cls(suite.environment, start, trace, situation.private_notes, suite, origin=situation.world)

    @cached_property
    def start(self) -> RunStart:
        """The first event of its trace. `_start` may lack the changes, which a run with an `origin` never reads."""
        late = self.trace.late_changes
        return {**self._start, "changes": late()} if late else self._start

    @property
    def suite(self) -> Suite:
        assert self._suite, "A server never loads the tasks."
        return self._suite

    @property
    def system_prompt(self) -> str | None:
        """The owner's system prompt, then the world's policy."""
        return "\n\n".join(filter(None, (self.config.get("systemPrompt"), self.environment.options.policy))) or None

    @property
    def tools(self) -> list[dict[str, Any]]:
        """Each tool that the run offers, as `{name, description, inputSchema}`. The caller may edit them."""
        return list(from_json(self.environment.described_tools(tuple(self.offered))))

    @property
    def task_tools(self) -> list[dict[str, Any]]:
        """`get_task`, `submit_answer` and, with a user, `ask_user`, likewise, unless the run does without them."""
        ours = task_tools.describe(task_is_fixed=True, pinned=True)
        ours = [tool for tool in ours if self._is_task_tool(tool["name"])]
        return [*ours, self.chat.tool] if ours and self.chat else ours

    @cached_property
    def mcp_url(self) -> str:
        """A pinned URL for this run, served on loopback from a background thread."""
        from silo_mcp.server.embedded import mcp_url  # the SDK is loaded only for those who want a wire

        return mcp_url(self)

    @property
    def mcp_urls(self) -> dict[str, str]:
        """A pinned URL for each server that the run offers, by name. The task tools are on `silo`."""
        from silo_mcp.server.embedded import mcp_urls

        return mcp_urls(self)

    @property
    def done(self) -> bool:
        """Whether the run has ended, by an answer or a limit."""
        return self.reason is not None

    def call_tool(self, name: str, arguments: Json = None, *, server: str | None = None) -> Outcome:
        """Call one of the world's tools or a task tool. A refusal is a result, not an exception.

        With a `server`, the name is the one that it lists.
        """
        if self.chat and server in (None, TASK_SERVER) and (heard := talking.reply_to_call(self, name, arguments)):
            return heard
        missing = None
        if server and not (server == TASK_SERVER and self._is_task_tool(name)):
            known = {tool.own_name: tool.name for tool in self.offered.values() if tool.server == server}
            missing = None if name in known else no_such_tool(printable(name), known)
            name = known.get(name) or prefixed(server, name)
        is_task_tool = self._is_task_tool(name)
        with self._lock, usual_decimals():
            if not self.reason and self.overdue():
                self.end("timeout")
            if is_task_tool and name == "get_task":
                return self.get_task()
            if self.reason:
                return self.refuse_as_over()
            if self.calls >= (limit := self.config["maxToolCalls"] or 0) and not is_task_tool:
                self.end("max_tool_calls")
                return self._refuse(
                    "limit_exceeded", f"All {limit} tool calls are used, and the run is over. Stop now."
                )
            try:
                if is_task_tool:
                    return self._submit(arguments)
                name = name if name in self.offered else shorten(printable(name), 200)
                return self._call(name, {} if arguments is None else arguments, missing)
            except OSError as error:
                cause = self._fault_of_ours["broken"] = f"The trace could not be written: {error.strerror}."
                mark_unwritten(self.trace)
                return self._refuse("internal_error", f"{cause} Nothing was changed.")

    def ask_user(self, message: str, topic: str | None = None) -> str | None:
        """Say something to the task's user, and give their reply. None means that they, or the run, are done.

        The scripted user needs a `topic` to answer a question. Raises `UsageError` for an unknown one, for an empty
        message, or if the task has no user.
        """
        if not self.chat:
            raise UsageError(f"{self.task_id} has no user to ask.")
        try:
            reply = talking.hear(self, self.chat.read({"message": message, "topic": topic}, needs_topic=False))
        except InvalidInput as error:
            raise UsageError(error.message) from None
        return None if not reply or reply.get("ends") else reply["text"]

    def get_task(self, via: str = "get_task") -> Outcome:
        self.note({"type": "task_fetched", "via": via})
        reply: dict[str, Any] = {"runId": self.id, "taskId": self.task_id}
        if self.reason:
            return Outcome(reply | {"finished": True, "message": "This run is over."})
        if policy := self.environment.options.policy:
            reply["systemPrompt"] = policy
        paragraphs = self.prompt, *[HOW_TO_TALK] * bool(self.chat), task_tools.HOW_TO_FINISH
        reply |= {"prompt": "\n\n".join(paragraphs), "callsSoFar": self.calls}
        return Outcome(reply | ({"message": "This run is under way."} if self.calls else {}))

    def repeat(self, arguments: Json, recorded: ToolResult) -> None:
        """Make a stored call again, under the fault that was planted in it then."""
        # Arguments that could not be stored were refused before they reached the world.
        # So was a call to a tool that one server lacks, in that server's words.
        lacking = self.environment.names_servers and recorded.get("code") == "tool_not_found"
        refused = arguments is None or (lacking and recorded["tool"] not in self.offered)
        failure = Outcome(recorded["output"], True, code=recorded.get("code")) if refused else None
        with self._lock:
            if self.reason != "tool_hung":
                make_call(self, recorded["tool"], arguments, recorded.get("fault"), failure)

    def count_call(self, tool: str, fault: Fault | None) -> None:
        """Take note of the next call, which is in the trace."""
        self.calls += 1
        if self.chat and tool in self.offered and not self.offered[tool].read_only:
            self.chat.last_write = self.calls
        if self._faults:
            self._faults.follow(self.calls, fault)

    def fork(self, *, store: bool = True) -> "Run":
        """An independent run from this point, with the same history, faults, conversation and time limit.

        The fork of a stored run is stored beside it and names it, unless `store` is False.

        It has the time that its parent had left after its latest step, and its clock starts now. So with a `timeout`,
        fork each rollout when it is about to start. `copy` and `pickle` give a fork that is not stored. A pickle holds
        the trace and the expected values, but no world: the other side needs the same world and task and, if they are a
        project's, at the same path.
        """
        from silo_mcp.runs.forking import fork

        return fork(self, store)

    def __copy__(self) -> "Run":
        return self.fork(store=False)

    def __deepcopy__(self, memo: object) -> "Run":
        return self.fork(store=False)

    def __reduce__(self) -> tuple[Callable[..., "Run"], tuple[object, ...]]:
        from silo_mcp.runs.forking import pickled, unpickle

        return unpickle, pickled(self)

    def messages(self) -> list[dict[str, Any]]:
        """The run so far as a chat in OpenAI's form, from the system prompt on."""
        from silo_mcp.runs.transcript import messages_of, turns_of

        return messages_of(turns_of(self.events(), self.environment.options.policy))

    def solve(self, call: Call | None = None) -> str | None:
        """Play the task's reference solution, and return its answer."""
        try:
            with usual_decimals():
                task = self.suite.task(self.task_id).load_facts(self._start["facts"])
                return task.solve(call or Call(self.call_tool, self.offered))
        except RefusedGold as refused:
            if not (
                self._faults or self.config.get("servers") or self.config.get("tools") or self.reason in EARLY_ENDS
            ):
                raise
            # If the gold calls are at fault as well, the verifier says so: it plays them on a world of their own.
            cause = "The gold calls were not written for this run's faults, limits or fewer tools."
            raise CallFailed(f"{cause} {refused.refusals[min(refused.refusals)]}") from None

    def note(self, event: Note) -> None:
        """Trace something that is no call, such as a `model_step`."""
        with self._lock, suppress(OSError):
            if not self.reason:
                self._append(event)
                if self.chat and (event["type"] == "agent_message" or event["type"] == "user_message"):
                    self.chat.messages.append(event)

    def report_usage(
        self,
        *,
        model: str | None = None,
        input_tokens: int | None = None,
        output_tokens: int | None = None,
        cached_tokens: int | None = None,
        cache_write_tokens: int | None = None,
        reasoning_tokens: int | None = None,
        cost: float | None = None,
    ) -> None:
        """Record what the agent used. Reports add up, and one may come after the run has ended.

        The input tokens include the cache's, and the output tokens the reasoning. Without a `cost` in US dollars,
        the tokens are priced by `model`, as `NAME` or `PROVIDER:NAME`. Raises `UsageError` for an impossible figure.
        """
        from silo_mcp.runs.usage_report import usage_event  # kept out of start-up

        read = {"inputTokens": input_tokens, "cachedTokens": cached_tokens, "cacheWriteTokens": cache_write_tokens}
        written = {"outputTokens": output_tokens, "reasoningTokens": reasoning_tokens}
        report = usage_event({"model": model, **read, **written, "cost": cost})
        with self._lock, suppress(OSError):
            if self._result and self.folder:
                attach_usage(self.folder, report)
            else:
                self._append(report)
                if self.reason:
                    self.trace.close()

    def time_left(self) -> float:
        """In seconds. The time for which a hung tool holds this process up does not count, nor the user's."""
        if self._timeout is None:
            return math.inf
        kept = self._time_kept
        return self._time_to_deadline(self._timeout) if kept is None else kept

    def _time_to_deadline(self, timeout: float) -> float:
        return self.started + timeout + stalled() - self._stalled_before + stalling() - clock.seconds()

    @contextmanager
    def clock_stopped(self, at_most: float) -> Iterator[None]:
        """For a wait that is not the agent's, and takes `at_most` that many seconds."""
        self._time_kept = left = self.time_left()
        self.on_clock(left + at_most)
        try:
            yield
        finally:
            if self._timeout is not None:
                self.started += left - self._time_to_deadline(self._timeout)
            self._time_kept = None
            self.on_clock(left)

    def overdue(self) -> bool:
        return self._timeout is not None and self.time_left() < 0

    def end(
        self,
        reason: Reason = "completed",
        output: str | None = None,
        failure: Failure | None = None,
        conversation: Messages | None = None,
    ) -> None:
        """End the run without grading it. The first ending wins."""
        with self._lock:
            if self.reason:
                return
            reason = "timeout" if self.overdue() and reason != "tool_hung" else reason
            events: list[Event] = [conversation_event(conversation)] if conversation else []
            events += _ending(reason, output, self._fault_of_ours | (failure or {}))
            try:
                self._append(*events)
            except OSError:
                self.unwritten_ending = events
                mark_unwritten(self.trace, reason)
            self._close(reason)

    def finish(self, answer: object = None, *, conversation: Messages | None = None) -> Result:
        """End the run, unless it has ended, and grade it. Later calls give the same result.

        A `conversation` is stored with it, for checks to read as `answer.conversation` and for reports to show. This
        asks the task's user nothing, so report to them first. Raises `UsageError` if the run's folder is gone.
        """
        with self._lock:
            if self._result is None:
                if not self.reason:
                    self.end("completed", answer_text(answer), conversation=conversation)
                elif conversation and not first(self.events(), Conversation):
                    self._append(conversation_event(conversation))
                    self.trace.close()
                self._result = self._grade()
            return self._result

    def summary(self) -> str:
        """Finish the run, and give its verdict and failed checks as text."""
        return self.finish().summary(f"{self.task_id} - {self._start['task']['title']}", self.folder)

    def assert_passed(self, answer: object = None) -> Result:
        """Finish the run, and raise `AssertionError` with the failed checks unless it passed."""
        __tracebackhide__ = True
        result = self.finish(answer)
        if not result.passed:
            raise AssertionError(f"{self.task_id} did not pass.\n{self.summary()}")
        return result

    def events(self) -> list[Event]:
        """The trace so far."""
        return read_events(self.folder) if self.folder else self.trace.kept()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, traceback: TracebackType | None) -> None:
        if isinstance(error, KeyboardInterrupt):
            self.end("interrupted")
        elif error:
            self.end("agent_error", failure={"error": f"{type(error).__name__}: {error}"})
        self.finish()

    def _is_task_tool(self, name: str) -> bool:
        return (
            name in task_tools.PARAMETERS and self.config.get("taskTools", True) and name not in self.environment.tools
        )

    def _call(self, tool: str, arguments: Json, missing: ToolError | None) -> Outcome:
        arguments, unstorable = storable_arguments(arguments)
        if problem := unstorable or missing:
            return make_call(self, tool, arguments, None, refusal(self.world, problem))
        known = self._faults and self.offered.get(tool)
        fault = self._faults.draw(self.calls + 1, not known.read_only) if self._faults and known else None
        outcome = make_call(self, tool, arguments, fault, None)
        if not outcome.is_error and self.offered[tool].declaration.ends_run:
            self.end()
        return outcome

    def _submit(self, arguments: Json) -> Outcome:
        """End the run with an answer, or send it back if it cannot be read. The reply tells nothing of the truth."""
        answer = None
        try:
            answer = task_tools.read_arguments("submit_answer", arguments)["answer"]
            if len(answer.encode(errors="replace")) > MAX_ANSWER_BYTES:
                raise Unreadable(f"An answer may be at most {MAX_ANSWER_BYTES // 1024} KiB.")
            if form := self._start["task"]["asks"]:
                from silo_mcp.grading.answers.reading import read_answer  # kept out of start-up

                read_answer(answer, load_form(form), self.world.names_in)
        except (InvalidInput, Unreadable) as reason:
            said = storable_text(shorten(str(storable_data(arguments)) if answer is None else answer, 2000))
            rejected = AnswerRejected(type="answer_rejected", output=said, message=storable_text(str(reason)))
            if answer is None:
                rejected["malformed"] = True
            self.note(rejected)
            return self._refuse("invalid_input", rejected["message"])
        self._append(*_ending("completed", answer, self._fault_of_ours))
        self._close("completed")
        return Outcome({"submitted": True, "runId": self.id, "message": "The run is over."})

    def _grade(self) -> Result:
        if not self.folder:
            events = [self._start, *parse_trace(self.trace.after_start())[0]]
            result = verdict_on(self.suite, events, self.origin).result
            return judged(result, events, self.config.get("judge"), lambda rulings: self.trace.append(*rulings))
        ending = self.unwritten_ending or ended("completed")

        def verify(events: list[Event]) -> tuple[Result, str | None]:
            self.on_grading(events)
            return verdict_on(self.suite, events, self.origin).for_trace()

        return close_folder(self.folder, ending, verify)

    def _append(self, *events: Event) -> None:
        self.trace.append(*events)
        self.last_active = clock.seconds()
        if self.on_event:
            # Whoever is watching must not be able to undo a call that is already in the trace.
            with suppress(OSError):
                for event in events:
                    self.on_event(event)

    def _close(self, reason: Reason) -> None:
        self.reason = reason
        self.trace.close()
        for listener in self.on_end:
            listener(self)

    def refuse_as_over(self) -> Outcome:
        return self._refuse("run_finished", f"This run has ended ({self.reason}). Nothing more can be done in it.")

    def _refuse(self, code: str, message: str) -> Outcome:
        return refusal(self.world, ToolError(message, code=code))


def conversation_event(messages: Messages) -> Conversation:
    return {"type": "conversation", "messages": storable_data(messages)}


def _ending(reason: Reason, output: str | None, failure: Failure) -> list[Event]:
    end = ended(reason, cast("Failure", {name: storable_text(str(text)) for name, text in failure.items() if text}))
    if output is None:
        return end
    said: AgentOutput = {"type": "agent_output", "output": storable_text(output)}
    if len(said["output"].encode()) > MAX_ANSWER_BYTES:
        said |= {"output": said["output"][-MAX_ANSWER_BYTES // 4 :], "truncated": True}
    return [said, *end]
