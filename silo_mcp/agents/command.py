"""Agents that are any program."""

import json
import os
import re
import shutil
import subprocess
import threading
from contextlib import suppress
from io import BufferedReader
from pathlib import Path
from tempfile import TemporaryDirectory

import silo_mcp.server.embedded  # noqa: F401 - now, so that the first run's clock does not pay for it
from silo_mcp.agents.spec import Agent, AgentFailed, AgentUnavailable
from silo_mcp.controller.pipes import kill_descendants
from silo_mcp.errors import UsageError
from silo_mcp.runs.limits import MAX_ANSWER_BYTES
from silo_mcp.runs.run import Run

_PLACEHOLDER = re.compile(r"\{(task|url|config|system_prompt)\}")
_VARIABLES = {
    "task": "SILO_TASK",
    "url": "SILO_MCP_URL",
    "config": "SILO_MCP_CONFIG",
    "system_prompt": "SILO_SYSTEM_PROMPT",
}


def load_command(command: list[str]) -> Agent:
    program = shutil.which(command[0])
    if not program:
        raise UsageError(f"The agent's program '{command[0]}' is not found, or is not executable.")

    def agent(run: Run) -> str | None:
        # The config holds the run's URL, so it stays out of the run's folder.
        with TemporaryDirectory(prefix="silo-") as scratch:
            config = Path(scratch) / "mcp.json"
            servers = {"mcpServers": {"silo": {"type": "http", "url": run.mcp_url}}}
            config.write_text(json.dumps(servers), encoding="utf-8")
            values = {
                "task": run.prompt,
                "url": run.mcp_url,
                "config": str(config),
                "system_prompt": run.system_prompt or "",
            }
            arguments = [_PLACEHOLDER.sub(lambda found: values[found[1]], argument) for argument in command[1:]]
            return _execute([program, *arguments], {_VARIABLES[name]: value for name, value in values.items()})

    return agent


def _execute(command: list[str], variables: dict[str, str]) -> str | None:
    environment = {name: value for name, value in os.environ.items() if name != "SILO_TOKEN"} | variables
    try:
        process = subprocess.Popen(command, env=environment, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE)
    except OSError as error:
        raise AgentUnavailable(f"{command[0]} cannot be started: {error.strerror}.") from None
    printed = bytearray()
    reader = threading.Thread(target=_tee, args=(process.stdout, printed), daemon=True)
    reader.start()
    status = process.wait()
    kill_descendants(os.getpid())
    reader.join(1)  # something that it left behind may still hold the pipe
    output = printed.decode("utf-8", "replace").strip() or None
    if status:
        raise AgentFailed(f"The agent exited with status {status}.", output)
    return output


def _tee(stream: BufferedReader, printed: bytearray) -> None:
    """Copy to the log as it comes, so that a killed agent's output is kept."""
    with stream, os.fdopen(os.dup(2), "wb", buffering=0) as log:
        while chunk := stream.read1():
            printed += chunk
            del printed[: -2 * MAX_ANSWER_BYTES]
            with suppress(OSError):
                log.write(chunk)
