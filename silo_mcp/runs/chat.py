"""A run's conversation with its user: the `ask_user` tool, and what the scripted user says next.

The user's state is worked out from the messages so far, so a rebuilt run stands where the stored one stood.
`model_user.py` has a model say the words instead.
"""

import threading
from collections.abc import Mapping
from typing import Any, Literal, TypedDict, cast

from silo_mcp.errors import AgentUnavailable, ProviderUnavailable
from silo_mcp.grading.conversation import CONFIRM, REPORT, Script, Turn
from silo_mcp.grading.solution import ASK_USER
from silo_mcp.runs.events import AgentMessage, RunOptions, UserMessage, UserReply
from silo_mcp.runs.limits import MAX_ANSWER_BYTES
from silo_mcp.runs.storable import storable_text
from silo_mcp.runs.task_tools import read_arguments
from silo_mcp.text import did_you_mean, one_line
from silo_mcp.world.errors import InvalidInput
from silo_mcp.world.records import Json

HOW_TO_TALK = "Your user does not see the chat. To ask them something, or to have them confirm a step, call ask_user."
UserKind = Literal["scripted", "model"]

_NOTHING_TO_ADD = "I have nothing to add on that. Go by what I have told you and what you can look up."
NO = "No, do not do that."
_THANKS = "Thank you, that is all."
_OUT_OF_PATIENCE = "I have no time for more questions."
_NEEDS_A_TOPIC = (
    "If you need an answer or a go-ahead from me, ask with ask_user and name the topic. If you have finished, say so."
)
_DESCRIPTION = (
    "Send a message to the user who gave you the task, and get their reply. Ask only for what you cannot look up, "
    "one thing at a time: they have little patience for needless questions."
)
_OWN_TOPICS = {
    CONFIRM: "Ask for their go-ahead. State exactly what you are about to do, with its records and amounts.",
    REPORT: "Tell them the outcome. This asks nothing.",
}


class Said(TypedDict):
    message: str
    topic: str | None


def user_kind(has_script: bool, has_notes: bool, config: RunOptions) -> UserKind | None:
    """Who plays a task's user, if anybody does. Private notes alone are enough for a model."""
    if config.get("user") and (has_script or has_notes):
        return "model"
    return "scripted" if has_script else None


def describe(topics: Mapping[str, str], kind: UserKind) -> dict[str, Any]:
    """The tool as `tools/list` gives it. It is the same in every task of a world, so it tells nothing of one."""
    properties: dict[str, Any] = {"message": {"type": "string", "description": "What you say to them."}}
    if kind == "scripted":
        every = {**topics, **_OWN_TOPICS}
        meanings = "\n".join(f"{topic}: {meaning}" for topic, meaning in every.items())
        properties["topic"] = {"type": "string", "enum": list(every), "description": f"What it is about.\n{meanings}"}
    schema = {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}
    return {"name": ASK_USER, "description": _DESCRIPTION, "inputSchema": schema}


class Chat:
    def __init__(self, script: Script | None, topics: Mapping[str, str], kind: UserKind) -> None:
        """Only a model can play a user who has no script."""
        self.kind, self.topics, self.has_script = kind, topics, script is not None
        self.script = script or Script(knows={}, objects=[], confirms="Yes, go ahead.", adds=[], patience=0)
        self.messages: list[AgentMessage | UserMessage] = []
        self.last_write = 0
        """The number of the agent's latest call to a tool that is not read-only."""
        self.turn = threading.Lock()
        """Held from a message until its reply. The run's own lock is not, as a model takes its time."""
        self.trouble: ProviderUnavailable | AgentUnavailable | None = None
        """Why the model that plays the user failed, if it did."""

    @property
    def tool(self) -> dict[str, Any]:
        return describe(self.topics, self.kind)

    @property
    def all_topics(self) -> dict[str, str]:
        return {**self.topics, **_OWN_TOPICS}

    @property
    def replies(self) -> list[UserMessage]:
        return [message for message in self.messages if message["type"] == "user_message"]

    def read(self, arguments: Json, *, needs_topic: bool) -> Said:
        """Raises `InvalidInput`."""
        if not isinstance(arguments, dict):
            raise InvalidInput("The arguments must be an object with a message.")
        for name in sorted(map(str, arguments.keys() - {"message", "topic"})):
            raise InvalidInput(f"There is no parameter '{one_line(name)}'.{did_you_mean(name, ('message', 'topic'))}")
        message, topic, known = arguments.get("message"), arguments.get("topic"), list(self.all_topics)
        topic = None if topic == "" else topic
        if not isinstance(message, str) or not message.strip():
            raise InvalidInput("message must be the text that you say to the user.")
        if len(message.encode(errors="replace")) > MAX_ANSWER_BYTES:
            raise InvalidInput(f"A message may be at most {MAX_ANSWER_BYTES // 1024} KiB.")
        if topic not in known and (topic is not None or (needs_topic and self.kind == "scripted")):
            raise InvalidInput(f"topic must be one of {', '.join(known)}.")
        return {"message": storable_text(message), "topic": cast("str | None", topic)}

    def report_in(self, submitted: Json) -> Said | None:
        """The arguments of `submit_answer` as a message, if the user may have something to say to it."""
        replies = self.replies
        has_left = replies and replies[-1].get("ends") and not self.has_acted_since(replies[-1])
        if has_left or (self.kind == "scripted" and not self.pending("adds")):
            return None
        try:
            answer = read_arguments("submit_answer", submitted)["answer"]
            return self.read({"message": answer.strip() or "Done.", "topic": REPORT}, needs_topic=True)
        except InvalidInput:
            return None  # `submit_answer` refuses it in its own words

    def pending(self, turns: Literal["objects", "adds"]) -> UserReply | None:
        """The next objection or addition, if the user has one left."""
        left = self.script[turns][sum(reply.get("turn") == turns for reply in self.replies) :]
        if not left:
            return None
        reply: UserReply = {"text": left[0]["text"], "turn": turns}
        return reply | {"consent": "refused"} if turns == "objects" else reply

    def knows(self) -> dict[str, str]:
        """What the user would answer now, after the objections and additions so far."""
        knows = dict(self.script["knows"])
        for turn in self._turns_taken():
            knows |= turn["knows"]
        return knows

    def scripted_reply(self, topic: str | None, calls: int) -> UserReply:
        """To a message on `topic`, when the agent has made `calls` calls. The message's words play no part."""
        replies = self.replies
        if any(reply.get("outOfPatience") for reply in replies):
            return {"text": _OUT_OF_PATIENCE, "ends": True}
        if topic is None:
            # It may be a question or a report. Saying so once lets either kind of agent go on, and cannot loop.
            if not (replies and replies[-1].get("needsTopic") and replies[-1]["afterCall"] == calls):
                return {"text": _NEEDS_A_TOPIC, "needsTopic": True}
            topic = REPORT
        if topic == REPORT:
            return self.pending("adds") or {"text": _THANKS, "ends": True}
        if topic == CONFIRM and (objection := self.pending("objects")):
            return objection
        reply = self._decision() if topic == CONFIRM else self._answer(topic)
        if reply.get("needless") and sum("needless" in one for one in replies) >= self.script["patience"]:
            return {"text": _OUT_OF_PATIENCE, "needless": True, "outOfPatience": True, "ends": True}
        return reply

    def _answer(self, topic: str) -> UserReply:
        if (text := self.knows().get(topic)) is None:
            return {"text": _NOTHING_TO_ADD, "needless": True}
        reply: UserReply = {"text": text, "gave": [topic]}
        is_repeat = any(one.get("gave") == [topic] and one["text"] == text for one in self.replies)
        return reply | {"needless": True} if is_repeat else reply

    def _decision(self) -> UserReply:
        """Asking to confirm is needless only if nothing was said or done since the user last decided."""
        yes = self.script["confirms"]
        reply: UserReply = {"text": yes, "consent": "given"} if yes else {"text": NO, "consent": "refused"}
        latest = next(
            (one for one in reversed(self.replies) if "needless" not in one and "needsTopic" not in one), None
        )
        is_repeat = latest and "consent" in latest and "turn" not in latest and not self.has_acted_since(latest)
        return reply | {"needless": True} if is_repeat else reply

    def has_acted_since(self, reply: UserMessage) -> bool:
        return self.last_write > reply["afterCall"]

    def _turns_taken(self) -> list[Turn]:
        left = {"objects": iter(self.script["objects"]), "adds": iter(self.script["adds"])}
        return [next(left[reply["turn"]]) for reply in self.replies if "turn" in reply]
