"""Agents that are any program."""

import json
import os
import re
import shutil
import subprocess
import sys
import threading
from contextlib import ExitStack, suppress
from functools import partial
from io import BufferedReader
from pathlib import Path

import silo_mcp.server.embedded  # noqa: F401 - now, so that the first run's clock does not pay for it
from silo_mcp.agents.agent_log import open_log, raw_log, scratch_for
from silo_mcp.agents.background import stopping
from silo_mcp.agents.children import started
from silo_mcp.agents.spec import Agent
from silo_mcp.agents.turns import request_so_far, take_turns
from silo_mcp.controller.pipes import kill_family
from silo_mcp.errors import AgentFailed, AgentUnavailable, ProviderUnavailable, UsageError
from silo_mcp.runs.helper_models import KEYS
from silo_mcp.runs.limits import MAX_ANSWER_BYTES, MAX_MESSAGE_BYTES
from silo_mcp.runs.run import Run
from silo_mcp.runs.usage_report import read_usage

TRY_LATER = 75
"""The exit status by which a command says that its provider is in trouble: EX_TEMPFAIL."""

_VARIABLES = {
    "task": "SILO_TASK",
    "url": "SILO_MCP_URL",
    "config": "SILO_MCP_CONFIG",
    "system_prompt": "SILO_SYSTEM_PROMPT",
    "usage": "SILO_USAGE_FILE",
}
_PLACEHOLDER = re.compile(rf"\{{({'|'.join(_VARIABLES)})\}}")


def load_command(command: list[str]) -> Agent:
    program = shutil.which(command[0])
    if not program:
        raise UsageError(f"The agent's program '{command[0]}' is not found, or is not executable.")

    def turn(run: Run) -> str | None:
        # The config holds the run's URL, so it stays out of the run's folder.
        assert run.folder
        scratch = scratch_for(run.folder)
        config, usage = scratch / "mcp.json", scratch / "usage.jsonl"
        servers = {"mcpServers": {name: {"type": "http", "url": url} for name, url in run.mcp_urls.items()}}
        config.write_text(json.dumps(servers), encoding="utf-8")
        values = {
            "task": request_so_far(run),
            "url": run.mcp_url,
            "config": str(config),
            "system_prompt": run.system_prompt or "",
            "usage": str(usage),
        }
        arguments = [_PLACEHOLDER.sub(lambda found: values[found[1]], argument) for argument in command[1:]]
        variables = {_VARIABLES[name]: value for name, value in values.items()}
        status, output = _execute(run, [program, *arguments], variables)
        _report_usage(run, usage)
        with suppress(OSError):
            usage.unlink()  # or the next turn would report it again
        if status == TRY_LATER:
            raise ProviderUnavailable(f"The agent exited with status {status}, which means trouble at its provider.")
        if status and not run.overdue():
            raise AgentFailed(f"The agent exited with status {status}.", output)
        return output

    return partial(take_turns, turn)


def _execute(run: Run, command: list[str], variables: dict[str, str]) -> tuple[int, str | None]:
    assert run.folder
    environment = {
        name: value for name, value in os.environ.items() if name not in ("SILO_TOKEN", *KEYS.values())
    } | variables
    log_path, printed = raw_log(run.folder), bytearray()
    with ExitStack() as stack:
        try:
            with open_log(log_path) as log:
                streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": log}
                process = stack.enter_context(started(command, run.id, environment, **streams))
        except OSError as error:
            raise AgentUnavailable(f"{command[0]} cannot be started: {error.strerror}.") from None
        reader = threading.Thread(target=_tee, args=(process.stdout, printed, log_path), daemon=True)
        reader.start()
        with stopping(run, partial(kill_family, process.pid)):
            status = process.wait()
    reader.join(10)  # something that got away may still hold the pipe
    return status, printed.decode("utf-8", "replace").strip() or None


def _tee(stream: BufferedReader, printed: bytearray, log_path: Path) -> None:
    """Copy to the log as it comes, so that a killed agent's output is kept."""
    with stream:
        while chunk := stream.read1(1 << 16):
            printed += chunk
            del printed[: -2 * MAX_ANSWER_BYTES]
            with suppress(OSError), open_log(log_path) as log:
                log.write(chunk)


def _report_usage(run: Run, path: Path) -> None:
    """The file holds JSON objects, one after another. A slip in it changes no verdict."""
    if not path.is_file():
        return
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(MAX_MESSAGE_BYTES).strip()
        while text:
            reported, end = json.JSONDecoder().raw_decode(text)
            run.report_usage(**read_usage(reported).model_dump(by_alias=False))
            text = text[end:].lstrip()
    except (OSError, ValueError, RecursionError, UsageError) as error:
        print(f"{run.id}: SILO_USAGE_FILE cannot be read. {error}", file=sys.__stderr__, flush=True)
