"""The events of a trace, each a dict whose `type` says which it is. `trace.py` writes and parses them.

They are typed dicts, so that writing one costs nothing and a stored one needs no conversion.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, NotRequired, TypedDict, TypeVar, cast, get_args

from silo_mcp.grading.results import CheckResult
from silo_mcp.world.diff import Change, RowChange, net_changes

if TYPE_CHECKING:
    from silo_mcp.grading.conversation import Script
    from silo_mcp.world.tools import Content

Json = Any

Reason = Literal["completed", "max_tool_calls", "timeout", "agent_error", "tool_hung", "idle", "interrupted"]
Status = Literal["pass", "fail", "error"]
Fault = Literal["rate_limit", "outage", "lost_reply"]


class ModelOptions(TypedDict, total=False):
    temperature: float
    samplingSeed: int
    baseUrl: str
    requestTimeout: float
    reasoningEffort: str
    maxOutputTokens: int


class Price(TypedDict):
    """US dollars for a million tokens. Reading or writing the cache costs as `input`, unless it is given."""

    input: float
    output: float
    cached: NotRequired[float]
    cacheWrite: NotRequired[float]


class HelperModel(TypedDict):
    """A model that is not the agent, such as the judge."""

    model: str
    baseUrl: NotRequired[str]


class Parent(TypedDict):
    """The stored run from which another goes on."""

    runId: str
    call: int
    """How many calls the two share."""
    dir: str


class RunOptions(TypedDict, total=False):
    """How a run was asked for. It is stored as `config`."""

    via: Literal["api", "run", "serve"]
    size: int | None
    """How much work the task sets up. A run of size 1 does not store it."""
    maxToolCalls: int | None
    timeout: float | None
    defaultTimeout: float
    """The time limit if neither `timeout` nor the task gives one. It is not stored."""
    faults: dict[str, float] | None
    taskTools: bool
    judge: HelperModel | None
    user: HelperModel | None
    """The model that plays the user, in place of the script."""
    servers: list[str] | None
    tools: list[str] | None
    """With either, the run keeps of the task's tools only these, and those of `servers`."""
    transport: str
    pinned: bool
    agent: str
    command: list[str]
    model: ModelOptions
    prices: dict[str, Price]
    """By model, or `*` for any. They take the place of the listed prices."""
    systemPrompt: str
    batchId: str
    trial: int
    parent: Parent


def size_in(config: RunOptions) -> int:
    return config.get("size") or 1


class Client(TypedDict):
    name: str
    version: str


@dataclass
class Request:
    task_id: str
    seed: int = 0
    config: RunOptions = field(default_factory=RunOptions)
    client: Client | None = None


class Package(TypedDict):
    name: str
    version: str


class TaskHeader(TypedDict):
    id: str
    title: str
    difficulty: str
    tags: list[str]
    prompt: str
    asks: dict[str, Any]
    maxSize: NotRequired[int]
    """Only if the task has more sizes than one."""
    ownLimits: NotRequired[list[str]]
    """Which of `maxToolCalls` and `timeout` the task sets for itself."""


class RunIdentity(TypedDict):
    """What `run_start` and `run.json` have in common."""

    formatVersion: int
    runId: str
    """It sorts by time, and cannot collide between processes."""
    environment: str
    project: str | None
    """None for a bundled world."""
    taskId: str
    seed: int
    task: TaskHeader
    config: RunOptions
    client: Client | None
    worldFingerprint: str
    """A hash of the world's code and data. Like the task's, it covers what is imported from `worlds` and `tasks`."""
    taskFingerprint: str
    package: NotRequired[Package]
    """The installed package that offered the world, if one did."""


Pending = Literal["code", "judge"]
"""What an `error` waits for to get its verdict: the code that the run began with, or an answer from its judge."""


class StoredResult(TypedDict):
    """The content of `result.json`. docs/runs.md explains the verdict, and `grading/results.py` each check."""

    status: Status
    passed: bool
    reward: float
    trainingReward: NotRequired[float | None]
    progress: float
    terminationReason: Reason
    checksPassed: int
    checksFailed: int
    requiredPassed: int
    requiredTotal: int
    failedRequired: list[str]
    toolCalls: int
    toolErrors: int
    agentOutput: str | None
    error: str | None
    checks: list[CheckResult]
    unjudged: list[str]
    metrics: dict[str, float]
    """The task's own figures, and `refusedWrites`: how many writing calls a tool refused."""
    pending: NotRequired[Pending]
    """Only if the verdict waits for nothing else."""


class Stamped(TypedDict, total=False):
    """The trace adds these as it writes an event."""

    seq: int
    at: str


class RunStart(Stamped, RunIdentity):
    type: Literal["run_start"]
    facts: Json
    """What the task's checks need. A server is never told them."""
    changes: list[Change]
    """What turns the world's data into this run's starting situation."""
    offered: NotRequired[list[str]]
    """The tools that the agent was given, if the task or the run chose among the world's."""
    user: NotRequired["Script"]


class ToolCall(Stamped):
    type: Literal["tool_call"]
    callId: int
    tool: str
    input: Json
    """None if the arguments could not be stored."""
    server: NotRequired[str]
    """The tool's server, in a world that names its servers."""


class Crash(TypedDict):
    message: str
    traceback: str
    hung: NotRequired[bool]
    """It raised nothing, but never returned. The traceback shows where it stood."""


class ToolResult(Stamped):
    type: Literal["tool_result"]
    callId: int
    tool: str
    output: Json
    """What the agent saw."""
    isError: bool
    durationMs: float
    changes: list[Change]
    reply: NotRequired["Content"]
    """What was sent, if the tool set its text, structured content and other blocks separately."""
    code: NotRequired[str]
    """Of an error, whatever shape the world gives its output."""
    fault: NotRequired[Fault]
    """The failure that was planted here."""
    crash: NotRequired[Crash]
    """The tool itself broke."""


class ClientMet(Stamped):
    type: Literal["client"]
    client: Client


class TaskFetched(Stamped):
    """A use of `get_task` or of the MCP prompt. It is not counted as a call."""

    type: Literal["task_fetched"]
    via: str


class AnswerRejected(Stamped):
    """A use of `submit_answer` that was sent back with `message`. It is not counted as a call."""

    type: Literal["answer_rejected"]
    output: str
    message: str
    malformed: NotRequired[bool]
    """The arguments held no answer, so `output` shows them whole."""


class SentMessage(TypedDict):
    role: str
    content: Json


class AskedCall(TypedDict):
    tool: str
    input: Json
    id: NotRequired[str]
    """The provider's."""


class ModelReply(TypedDict):
    text: str | None
    toolCalls: list[AskedCall]
    reasoning: NotRequired[str | None]
    """As far as the provider shows it."""


class ModelStep(Stamped):
    """One request of a model agent. It comes before the calls that it asked for."""

    type: Literal["model_step"]
    step: int
    sent: list[SentMessage]
    """The messages that are new since the last step."""
    received: ModelReply | None
    """None beside an `error`."""
    retries: NotRequired[int]
    inputTokens: NotRequired[int | None]
    cachedTokens: NotRequired[int | None]
    """Read from the provider's cache. Like `cacheWriteTokens`, they are part of `inputTokens`."""
    cacheWriteTokens: NotRequired[int | None]
    outputTokens: NotRequired[int | None]
    reasoningTokens: NotRequired[int | None]
    """Part of `outputTokens`."""
    model: NotRequired[str | None]
    """As the provider reported it; likewise `finishReason`."""
    finishReason: NotRequired[str | None]
    error: NotRequired[str]
    temperature: NotRequired[float | None]
    """What was really sent, or None if nothing was; likewise `samplingSeed`."""
    samplingSeed: NotRequired[int | None]
    durationMs: NotRequired[float]
    """With its retries and their pauses."""


class UsageReport(Stamped):
    """What an agent says that it used, counted as in `ModelStep`. Reports add up, and may follow the run's end."""

    type: Literal["usage"]
    model: NotRequired[str]
    inputTokens: NotRequired[int]
    cachedTokens: NotRequired[int]
    cacheWriteTokens: NotRequired[int]
    outputTokens: NotRequired[int]
    reasoningTokens: NotRequired[int]
    cost: NotRequired[float]
    """In US dollars."""
    by: NotRequired[Literal["judge"]]
    """It is the judge's, and no part of the agent's usage."""


class Conversation(Stamped):
    """The messages that the run's owner attached."""

    type: Literal["conversation"]
    messages: list[dict[str, Any]]


class AgentMessage(Stamped):
    """What the agent said to its user."""

    type: Literal["agent_message"]
    text: str
    afterCall: int
    """How many calls had been made by then."""
    topic: NotRequired[str]


class UserReply(TypedDict):
    text: str
    gave: NotRequired[list[str]]
    """The topics on which it gives what the user knows."""
    consent: NotRequired[Literal["given", "refused"]]
    turn: NotRequired[Literal["objects", "adds"]]
    """It is the script's next objection or addition."""
    needless: NotRequired[bool]
    """The question drew nothing new."""
    outOfPatience: NotRequired[bool]
    withdraws: NotRequired[bool]
    """A model's no, with which the agent was told that no earlier go-ahead stands."""
    needsTopic: NotRequired[bool]
    """The scripted user could not tell what a message with no topic was."""
    lingers: NotRequired[bool]
    """The model that plays the user heard a report, and did not leave."""
    ends: NotRequired[bool]
    """The user has nothing more to say."""
    usage: NotRequired[list[UsageReport]]
    """What the model that played the user used. It is no part of the agent's usage."""


class UserMessage(Stamped, UserReply):
    type: Literal["user_message"]
    afterCall: int


class AgentOutput(Stamped):
    type: Literal["agent_output"]
    output: str
    truncated: NotRequired[bool]
    """The answer was over 64 KiB, and `output` is its last 16,384 characters."""


class Failure(TypedDict, total=False):
    error: str
    """Why the agent failed."""
    broken: str
    """What failed that was not the agent."""
    userFailed: str
    """The model that was to play the user. Such a run is an `error`, however far it had got."""
    traceback: str


class RunEnd(Stamped, Failure):
    type: Literal["run_end"]
    reason: Reason


class Ruling(Stamped):
    """What a judge made of one rubric check."""

    type: Literal["ruling"]
    judge: str
    statement: str
    holds: bool
    reason: str


class VerifierResult(Stamped, StoredResult):
    """The verdict. A run has only one."""

    type: Literal["verifier_result"]
    outdated: NotRequired[Literal["world", "task"]]
    """What was edited between the run's start and its grading, so that no verifier was asked."""
    traceback: NotRequired[str]


Note = ClientMet | TaskFetched | AnswerRejected | ModelStep | UsageReport | Conversation | AgentMessage | UserMessage
"""The events that change neither the world nor the run's state."""
Event = RunStart | ToolCall | ToolResult | Note | AgentOutput | RunEnd | Ruling | VerifierResult

E = TypeVar("E", bound=Event)
_TAGS = {kind: get_args(kind.__annotations__["type"])[0] for kind in get_args(Event)}


def every(events: Iterable[Event], kind: type[E]) -> list[E]:
    tag = _TAGS[kind]
    return cast("list[E]", [event for event in events if event["type"] == tag])


def first(events: Iterable[Event], kind: type[E]) -> E | None:
    tag = _TAGS[kind]
    for event in events:
        if event["type"] == tag:
            return cast("E", event)
    return None


def start_of(events: list[Event]) -> RunStart:
    return cast("RunStart", events[0])


def changes_in(events: list[Event]) -> list[RowChange]:
    return net_changes((event["callId"], event["changes"]) for event in every(events, ToolResult))


def ended(reason: Reason, failure: Failure | None = None) -> list[Event]:
    """The closing events of a run whose agent said nothing."""
    return [cast("RunEnd", {"type": "run_end", "reason": reason, **(failure or {})})]
