"""A run as a chat: who said and called what, whichever route the agent took, and the messages that show it."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

from silo_mcp.grading.conversation import REPORT
from silo_mcp.grading.solution import ASK_USER
from silo_mcp.runs.events import AgentMessage, AskedCall, Event, Json, ModelStep, ToolResult, UserMessage, start_of
from silo_mcp.runs.task_tools import NOT_OVER
from silo_mcp.world.tools import Outcome

Message = dict[str, Any]
_SUBMIT = "submit_answer"


@dataclass
class Exchange:
    """A call, and the text that came back."""

    tool: str
    arguments: Json
    reply: str
    result: ToolResult | None = None
    """None for the task tools."""
    id: str | None = None
    """The provider's."""


@dataclass
class Turn:
    role: Literal["system", "user", "assistant"]
    text: str = ""
    reasoning: str | None = None
    exchanges: list[Exchange] = field(default_factory=list)


def turns_of(events: list[Event], policy: str | None) -> list[Turn]:
    """A model's step is one turn, with the calls that it asked for and that were made. Any other call is its own."""
    start = start_of(events)
    system = "\n\n".join(filter(None, (start["config"].get("systemPrompt"), policy)))
    reader = _Reader([*[Turn("system", system)] * bool(system), Turn("user", start["task"]["prompt"])])
    for event in events:
        reader.read(event)
    return [turn for turn in reader.turns if turn.text or turn.exchanges]


class _Reader:
    def __init__(self, turns: list[Turn]) -> None:
        self.turns = turns
        self._asked = deque[AskedCall]()
        """The calls of the latest model step that the trace has yet to show."""
        self._latest_step: Turn | None = None
        self._arguments: Json = None
        self._said: AgentMessage | None = None

    def read(self, event: Event) -> None:
        if event["type"] == "model_step":
            self._step(event)
        elif event["type"] == "tool_call":
            self._arguments = event["input"]
        elif event["type"] == "tool_result":
            text = Outcome(event["output"], reply=event.get("reply")).text
            self._call(Exchange(event["tool"], self._arguments, text, event))
        elif event["type"] == "answer_rejected":
            refusal = {"code": "invalid_input", "message": event["message"]}
            arguments = {} if event.get("malformed") else {"answer": event["output"]}
            self._call(Exchange(_SUBMIT, arguments, Outcome(refusal).text))
        elif event["type"] == "agent_message":
            self._said = event
        elif event["type"] == "user_message" and self._said:
            self._talk(self._said, event)
        elif event["type"] == "agent_output" and self._expects(_SUBMIT):
            self._call(Exchange(_SUBMIT, {"answer": event["output"]}, Outcome({"submitted": True}).text))
        elif event["type"] == "agent_output":
            self._say(event["output"])

    def _step(self, step: ModelStep) -> None:
        if reply := step["received"]:
            self._latest_step = Turn("assistant", reply["text"] or "", reply.get("reasoning"))
            self.turns.append(self._latest_step)
            self._asked = deque(reply["toolCalls"])

    def _expects(self, tool: str) -> bool:
        return any(call["tool"] == tool for call in self._asked)

    def _call(self, exchange: Exchange) -> None:
        if self._expects(exchange.tool):
            while (asked := self._asked.popleft())["tool"] != exchange.tool:
                pass  # it was turned away before it reached the trace
            exchange.id = asked.get("id")
        else:
            self.turns.append(Turn("assistant"))
        self.turns[-1].exchanges.append(exchange)

    def _talk(self, said: AgentMessage, heard: UserMessage) -> None:
        topic = said.get("topic")
        if topic == REPORT and self._expects(_SUBMIT) and not self._expects(ASK_USER):
            if not heard.get("ends"):
                reply = {"submitted": False, "reply": heard["text"], "message": NOT_OVER}
                self._call(Exchange(_SUBMIT, {"answer": said["text"]}, Outcome(reply).text))
        elif self._expects(ASK_USER) or topic not in (None, REPORT):
            arguments = {"message": said["text"]} | ({"topic": topic} if topic else {})
            self._call(Exchange(ASK_USER, arguments, Outcome({"reply": heard["text"]}).text))
        else:
            self._say(said["text"])
            self.turns += [] if heard.get("ends") else [Turn("user", heard["text"])]

    def _say(self, text: str) -> None:
        """A model's step, a report to the user and the run's answer may all hold the same words."""
        last = self.turns[-1]
        said = last.text.strip() if last.role == "assistant" and not last.exchanges else ""
        is_from_step = last is self._latest_step and said and (said in text or text.strip() in said)
        if not is_from_step and said != text.strip():
            self.turns.append(Turn("assistant", text))


def messages_of(turns: list[Turn]) -> list[Message]:
    """In OpenAI's form, with arguments as objects, as chat templates take them."""
    messages: list[Message] = []
    ids = set[str]()
    for turn in turns:
        message: Message = {"role": turn.role, "content": turn.text}
        messages.append(message | {"reasoning_content": turn.reasoning} if turn.reasoning else message)
        asking = messages[-1]
        for one in turn.exchanges:
            # Some servers number the calls of every reply from zero.
            ids.add(call_id := one.id if one.id and one.id not in ids else f"call{len(ids) + 1:05}")
            function = {"name": one.tool, "arguments": one.arguments}
            asking.setdefault("tool_calls", []).append({"id": call_id, "type": "function", "function": function})
            messages.append({"role": "tool", "tool_call_id": call_id, "name": one.tool, "content": one.reply})
    return messages


def prompt_with_history(events: list[Event]) -> str:
    """For an agent that takes over a run, and can be given only a prompt."""
    task, *turns = (turn for turn in turns_of(events, None) if turn.role != "system")

    def lines() -> Iterator[str]:
        for turn in turns:
            if turn.text:
                yield f"{'You' if turn.role == 'assistant' else 'Your user'} said: {turn.text}"
            yield from (
                f"You called {one.tool} with {Outcome(one.arguments).text}\nIt gave: {one.reply}"
                for one in turn.exchanges
            )

    history = ["You have already begun this task. Go on from where you were. So far:", *lines()]
    return "\n\n".join([task.text, *history]) if turns else task.text
