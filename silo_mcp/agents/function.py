"""Agents that are a Python function in the user's file.

The file is imported once in a worker. Processes that a run starts end with it, so start any that should last as the
file is imported. An async function awaits `call_tool` and `ask_user`, but never `report_usage`.
"""

import asyncio
import inspect
import os
import signal
import sys
import threading
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from typing import Any

from silo_mcp.agents.background import stopping
from silo_mcp.agents.spec import Agent, AgentSpec, Crowded
from silo_mcp.agents.turns import request_so_far, take_turns
from silo_mcp.errors import AuthorError, UsageError
from silo_mcp.models.loop import shared_loop
from silo_mcp.runs.result import EARLY_ENDS
from silo_mcp.runs.run import Run
from silo_mcp.runs.storable import answer_text
from silo_mcp.text import did_you_mean
from silo_mcp.world.records import Json
from silo_mcp.world.tools import Outcome

# The share of its time limit that a run may lose to a blocked loop, and still be said to have timed out by itself.
_MOST_STALL = 0.1
_USUAL_STALL = 1.5  # the seconds that a busy machine may cost any run


class RunOver(BaseException):
    """Stops an agent that goes on calling after a limit. `except Exception` does not catch it."""


def _call_tool(run: Run, name: str, arguments: Json = None) -> Outcome:
    if run.reason in EARLY_ENDS:
        raise RunOver
    return run.call_tool(name, arguments)


async def _call_tool_async(run: Run, name: str, arguments: Json = None) -> Outcome:
    return _call_tool(run, name, arguments)


async def _call_tool_in_thread(run: Run, name: str, arguments: Json = None) -> Outcome:
    """So that a slow tool holds up no other run."""
    if run.overdue() and not run.done:  # it is yet to be decided whose time ran out
        raise RunOver
    return await asyncio.to_thread(_call_tool, run, name, arguments)


def _ask_user(run: Run, message: str, topic: str | None = None) -> str | None:
    """An agent is the same in every task, so where there is no user it just gets no reply."""
    if run.reason in EARLY_ENDS or (run.chat and run.chat.trouble):
        raise RunOver
    return run.ask_user(message, topic) if run.chat else None


async def _ask_user_in_thread(run: Run, message: str, topic: str | None = None) -> str | None:
    return await asyncio.to_thread(_ask_user, run, message, topic)


_INPUTS: dict[str, Callable[[Run], Any]] = {
    "task": request_so_far,
    "tools": lambda run: run.tools,
    "call_tool": lambda run: partial(_call_tool, run),
    "ask_user": lambda run: partial(_ask_user, run),
    "topics": lambda run: run.chat.all_topics if run.chat else {},
    "mcp_url": lambda run: run.mcp_url,
    "mcp_urls": lambda run: run.mcp_urls,
    "system_prompt": lambda run: run.system_prompt,
    "report_usage": lambda run: run.report_usage,
}


def load_function(spec: AgentSpec, shared: bool) -> Agent:
    """A function that is `shared` works on many runs at once."""
    function = _import(spec.file, spec.parsed.member)
    inputs = _INPUTS
    if inspect.iscoroutinefunction(function):
        call = _call_tool_in_thread if shared else _call_tool_async
        inputs = inputs | {"call_tool": lambda run: partial(call, run)}
        inputs["ask_user"] = lambda run: partial(_ask_user_in_thread, run)
    elif shared:
        raise UsageError(f"--share-workers is for async functions, and {spec.name} is not one.")
    wanted = _wanted_inputs(function, spec.file)
    if spec.system_prompt and "system_prompt" not in wanted:
        raise UsageError(f"{spec.name} has no system_prompt parameter, so --system-prompt would not reach it.")
    if "mcp_url" in wanted or "mcp_urls" in wanted:
        import silo_mcp.server.embedded  # noqa: F401 - now, so that the first run's clock does not pay for it

    # One loop for all runs, as clients made at import time stay tied to the first loop that uses them.
    loop = asyncio.Runner()

    def turn(run: Run) -> str | None:
        answer = function(**{name: inputs[name](run) for name in wanted})
        if inspect.isawaitable(answer):
            answer = _among_others(answer, run) if shared else loop.run(_awaited(answer))
        return answer_text(answer)

    return partial(take_turns, turn) if shared else partial(_alone, turn, Path.cwd())


def _alone(turn: Agent, folder: Path, run: Run) -> str | None:
    """No run inherits another's working folder, which may be gone, or its alarm."""
    with suppress(OSError):
        os.chdir(folder)
    try:
        return take_turns(turn, run)
    finally:
        if sys.platform != "win32":
            signal.alarm(0)


async def _awaited(answer: Awaitable[Any]) -> Any:
    return await answer


def _among_others(answer: Awaitable[Any], run: Run) -> Any:
    """Await it on the loop that all runs share, and cancel it when its time is up."""
    loop, over = shared_loop(), threading.Event()
    stalled_before, future = loop.stalled, loop.start(_awaited(answer))
    future.add_done_callback(lambda _: over.set())
    with stopping(run, over.set):
        over.wait()
    was_cancelled = future.cancel()
    timed_out = run.reason == "timeout" or (not run.done and run.overdue())
    limit = run.config["timeout"] or 0
    if timed_out and loop.stalled - stalled_before > max(_MOST_STALL * limit, min(_USUAL_STALL, limit / 2)):
        raise Crowded("Something blocked the event loop that this run shared with others.")
    return None if timed_out or (was_cancelled and run.done) else future.result()


def _import(path: Path, name: str) -> Any:
    spec = spec_from_file_location("_silo_agent", path) if path.is_file() else None
    if not spec or not spec.loader:
        raise UsageError(f"There is no agent file {path}. Write one, or try --agent reference.")
    sys.path.insert(0, str(path.parent))  # as `python FILE` would
    module = sys.modules[spec.name] = module_from_spec(spec)
    try:  # not under `blaming`, which would undo the decimal settings that the file makes
        spec.loader.exec_module(module)
    except (Exception, SystemExit) as error:
        raise AuthorError.caused_by(error, path) from error
    if not callable(getattr(module, name, None)):
        hint = did_you_mean(name, vars(module)) or f" Name another as {path.name}:NAME."
        raise AuthorError(f"There is no function called {name}.{hint}", path)
    return getattr(module, name)


def _wanted_inputs(function: Any, path: Path) -> list[str]:
    parameters = inspect.signature(function).parameters
    for name, parameter in parameters.items():
        is_required = parameter.default is parameter.empty and parameter.kind <= parameter.KEYWORD_ONLY
        if name not in _INPUTS and is_required and parameter.kind != parameter.VAR_POSITIONAL:
            line = getattr(getattr(function, "__code__", None), "co_firstlineno", None)
            hint = " The prompt comes as task." if name == "prompt" else did_you_mean(name, _INPUTS)
            raise AuthorError(f"An agent can take {', '.join(_INPUTS)}; not {name}.{hint}", path, line)
    return [name for name in parameters if name in _INPUTS]
