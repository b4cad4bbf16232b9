"""Carrying a message to a run's user and the reply back, with both in the trace.

`chat.py` and `model_user.py` say what the reply is.
"""

from typing import TYPE_CHECKING, cast

from silo_mcp.decimals import usual_decimals
from silo_mcp.errors import AgentUnavailable, ProviderUnavailable
from silo_mcp.grading.solution import ASK_USER
from silo_mcp.redaction import redact
from silo_mcp.runs.chat import Chat, Said
from silo_mcp.runs.events import AgentMessage, UserMessage, UserReply
from silo_mcp.runs.limits import MAX_USER_MESSAGES, USER_TIMEOUT
from silo_mcp.runs.task_tools import NOT_OVER
from silo_mcp.world.errors import InvalidInput
from silo_mcp.world.records import Json
from silo_mcp.world.tools import Outcome
from silo_mcp.world.world import refusal

if TYPE_CHECKING:
    from silo_mcp.runs.run import Run


def reply_to_call(run: "Run", name: str, arguments: Json) -> Outcome | None:
    """The user's reply to `ask_user`, or to an answer that they do not let be the end."""
    assert run.chat
    if name == ASK_USER:
        try:
            reply = hear(run, run.chat.read(arguments, needs_topic=True))
        except InvalidInput as error:
            return refusal(run.world, error)
        return Outcome({"reply": reply["text"]}) if reply else run.refuse_as_over()
    if name == "submit_answer" and run._is_task_tool(name) and (report := run.chat.report_in(arguments)):
        reply = hear(run, report)
        if reply and not reply.get("ends"):
            return Outcome({"submitted": False, "reply": reply["text"], "message": NOT_OVER})
    return None


def hear(run: "Run", said: Said) -> UserMessage | None:
    """Trace a message and the user's reply. None if the run is over."""
    chat = run.chat
    assert chat
    with chat.turn, usual_decimals():
        if run.overdue() or len(chat.messages) >= 2 * MAX_USER_MESSAGES:
            run.end("max_tool_calls")  # or `timeout`, if it is overdue
        if run.done:
            return None
        asked: AgentMessage = {"type": "agent_message", "text": said["message"], "afterCall": run.calls}
        _trace(run, chat, asked | {"topic": said["topic"]} if said["topic"] else asked)
        reply = chat.scripted_reply(said["topic"], run.calls) if chat.kind == "scripted" else _ask_model(run, chat)
        if not reply:
            return None
        with run._lock:
            heard = cast("UserMessage", {"type": "user_message", **reply, "afterCall": run.calls})
            _trace(run, chat, heard)
        return None if run.reason else heard


def _ask_model(run: "Run", chat: Chat) -> UserReply | None:
    """If the model fails, the run ends through no fault of the agent's."""
    from silo_mcp.runs.model_user import model_reply  # kept out of start-up

    options = run.config.get("user")
    assert options
    with run.clock_stopped(USER_TIMEOUT):
        try:
            return model_reply(chat, options, run.start["task"]["prompt"], run.private_notes)
        except Exception as error:
            cause = f"The model that plays the user failed. {redact(str(error))}"
            is_passing = isinstance(error, ProviderUnavailable)
            chat.trouble = ProviderUnavailable(cause) if is_passing else AgentUnavailable(cause)
            run.end("interrupted", failure={"broken": cause, "userFailed": options["model"]})
            return None


def _trace(run: "Run", chat: Chat, message: AgentMessage | UserMessage) -> None:
    """Checks read the messages, so a run cannot go on without one."""
    with run._lock:
        run.note(message)
        if not run.done and message not in chat.messages[-1:]:
            run.end("interrupted", failure={"broken": "The trace could not be written."})
