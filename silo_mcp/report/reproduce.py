"""The command that sets a run up again.

It is for the folder in which the run was started. A secret in an agent's command is not stored, so it lacks that.
"""

import shlex
import subprocess
import sys

from silo_mcp.agents.spec import parse_agent
from silo_mcp.runs.limits import DEFAULT_MAX_TOOL_CALLS, DEFAULT_RUN_TIMEOUT
from silo_mcp.runs.stored_run import StoredRun


def reproduce_command(run: StoredRun) -> str:
    """A run driven from Python, or by one line of a file of calls, has no command of its own, so it is replayed."""
    agent = run.config.get("agent")
    if run.config.get("via") in ("run", "serve") and not (agent and parse_agent(agent).kind == "calls"):
        return command_line(*_words(run))
    return command_line("replay", str(run.folder))


def command_line(*words: str) -> str:
    """Quoted for this platform's shell."""
    join = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
    return join(["silo-mcp", *words])


def _words(run: StoredRun) -> list[str]:
    config, via = run.config, run.config["via"]
    model, command, calls = config.get("model") or {}, config.get("command"), config.get("maxToolCalls")
    timeout, transport = config.get("timeout"), config.get("transport")
    judge, user = config.get("judge"), config.get("user")
    # A limit can be left out only if the task sets no other of its own.
    own = run.task.get("ownLimits", ())
    options = {
        "--env": run.environment,
        "--task": run.task_id,
        "--seed": run.seed,
        "--size": config.get("size"),
        "--project": run.header.get("project"),
        "--transport": transport if via == "serve" and transport != "stdio" else None,
        "--agent": None if command else config.get("agent"),
        "--base-url": model.get("baseUrl"),
        "--temperature": model.get("temperature"),
        "--sampling-seed": model.get("samplingSeed"),
        "--request-timeout": model.get("requestTimeout"),
        "--reasoning-effort": model.get("reasoningEffort"),
        "--max-output-tokens": model.get("maxOutputTokens"),
        "--system-prompt": None if config.get("agent") in ("reference", "idle") else config.get("systemPrompt"),
        "--max-tool-calls": None if calls == DEFAULT_MAX_TOOL_CALLS and "maxToolCalls" not in own else calls,
        "--timeout": None if via == "run" and timeout == DEFAULT_RUN_TIMEOUT and "timeout" not in own else timeout,
        "--judge": judge and judge["model"],
        "--judge-base-url": judge and judge.get("baseUrl"),
        "--user": user and user["model"],
        "--user-base-url": user and user.get("baseUrl"),
        "--servers": ",".join(config.get("servers") or ()) or None,
        "--tools": ",".join(config.get("tools") or ()) or None,
        "--faults": ",".join(f"{kind}={_figure(rate)}" for kind, rate in (config.get("faults") or {}).items()) or None,
    }
    if parent := config.get("parent"):
        set_up = ("--env", "--task", "--seed", "--size", "--servers", "--tools", "--faults")
        options = {"--from": parent["dir"], "--at": parent["call"], **options, **dict.fromkeys(set_up)}
    words = [word for name, value in options.items() if value is not None for word in (name, _figure(value))]
    words += ["--no-task-tools"] if config.get("taskTools") is False else []
    return [via, *words, *(["--", *command] if command else [])]


def _figure(value: object) -> str:
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)
