"""The two tools that every world gets, and what we say to agents about them. `Run` executes them."""

from typing import Any

from silo_mcp.world.arguments import Parameters, split_docstring
from silo_mcp.world.records import Json

HOW_TO_FINISH = "When you are done, finish by calling submit_answer: nothing that you write in the chat is graded."
NOT_OVER = "Your user has replied, and the task goes on. Call submit_answer again when you are done."
HOW_TO_START = "This server is a simulated business with a task for you. Call get_task to get it."
WHEN_TO_RESTART = (
    "If your user has asked anew for the task to be done, call get_task with restart: true for a fresh world. "
    "Otherwise do not."
)


def get_task(_: None, task_id: str | None = None, restart: bool = False) -> None:
    """Get the task that you are to do in this simulated business. Call it first.

    Args:
        task_id: The task to start. Leave it out to get the current task, or the list of tasks if none is chosen.
        restart: Grade the current run and begin again in a fresh world. Only when your user has asked anew.
    """


def submit_answer(_: None, answer: str) -> None:
    """Finish the task. Call it once, last, for every kind of task. After it nothing can be read or changed.

    Args:
        answer: Your answer, in the form that the task asks for. If it asks no question, a line on what you did.
    """


PARAMETERS = {tool.__name__: Parameters(tool, True, ("USD",), read_only=True) for tool in (get_task, submit_answer)}


def annotations(tool: str, *, pinned: bool) -> dict[str, bool]:
    """For either of the two, or `ask_user`. Clients take a tool with none for one that may destroy things anywhere.

    `get_task` only reads where it cannot begin another run. None of them changes a record, and every run is kept.
    """
    return {"readOnlyHint": pinned and tool == "get_task", "destructiveHint": False, "openWorldHint": False}


def read_arguments(tool: str, arguments: Json) -> dict[str, Any]:
    """The keyword arguments of a call to one of the two. Raises `InvalidInput`."""
    if isinstance(arguments, dict) and type(arguments.get("answer")) in (int, float):
        arguments = arguments | {"answer": str(arguments["answer"])}
    return PARAMETERS[tool].read(arguments or {}, None)


def describe(*, task_is_fixed: bool, pinned: bool) -> list[dict[str, Any]]:
    """The two tools as `tools/list` gives them, without the parameters that have no use here."""
    unused = {"taskId"} if task_is_fixed or pinned else set()
    unused |= {"restart"} if pinned else set()
    described = []
    for tool in (get_task, submit_answer):
        schema = PARAMETERS[tool.__name__].schema()
        schema["properties"] = {name: one for name, one in schema["properties"].items() if name not in unused}
        described.append({"name": tool.__name__, "description": split_docstring(tool)[0], "inputSchema": schema})
    return described
