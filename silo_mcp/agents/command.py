"""Agents that are any program."""

import errno
import json
import os
import re
import shutil
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import partial
from io import BufferedReader
from pathlib import Path
from typing import NamedTuple

import silo_mcp.server.embedded  # noqa: F401 - now, so that the first run's clock does not pay for it
from silo_mcp.agents.agent_log import open_log, printed_text, raw_log, scratch_for
from silo_mcp.agents.background import stopping
from silo_mcp.agents.children import started
from silo_mcp.agents.spec import Agent
from silo_mcp.agents.turns import request_so_far, take_turns
from silo_mcp.controller.pipes import kill_family
from silo_mcp.errors import AgentFailed, AgentUnavailable, ProviderUnavailable, UsageError
from silo_mcp.redaction import redact
from silo_mcp.runs.helper_models import KEYS
from silo_mcp.runs.limits import MAX_ANSWER_BYTES, MAX_MESSAGE_BYTES
from silo_mcp.runs.run import Run
from silo_mcp.runs.usage_report import read_usage
from silo_mcp.text import one_line

TRY_LATER = 75
"""The exit status by which a command says that its provider is in trouble: EX_TEMPFAIL."""

_VARIABLES = {
    "task": "SILO_TASK",
    "task_file": "SILO_TASK_FILE",
    "url": "SILO_MCP_URL",
    "config": "SILO_MCP_CONFIG",
    "system_prompt": "SILO_SYSTEM_PROMPT",
    "usage": "SILO_USAGE_FILE",
}
_PLACEHOLDER = re.compile(rf"\{{({'|'.join(_VARIABLES)})\}}")
_READ_BY_CMD = re.compile(r"[\r\n%&|<>^]")
_LONGEST_VARIABLE = 131_000  # Linux starts no program with a longer one
_OTHER_WAYS = "Leave {task} out, and the task comes on standard input; or pass {task_file}, a file that holds it."


class Exit(NamedTuple):
    status: int
    output: str | None
    """The end of its standard output, unless that was blank."""


def load_command(command: list[str]) -> Agent:
    program = find_program(command[0])
    named = {name for argument in command[1:] for name in _PLACEHOLDER.findall(argument)}
    if "task" in named and _is_for_cmd(program):
        raise UsageError(
            f"{program} gets its arguments through cmd.exe, which would cut the task at its first line break and run "
            f"parts of it as commands. {_OTHER_WAYS}"
        )

    def turn(run: Run) -> str | None:
        assert run.folder
        task, usage = request_so_far(run), scratch_for(run.folder) / "usage.jsonl"
        task_file = write_scratch(run, "task.txt", task)
        values = {
            "task": task,
            "task_file": str(task_file),
            "url": run.mcp_url,
            "config": str(write_config(run)),
            "system_prompt": run.system_prompt or "",
            "usage": str(usage),
        }
        if _is_for_cmd(program):
            _require_plain(program, [values[name] for name in named])
        arguments = [_PLACEHOLDER.sub(lambda found: values[found[1]], argument) for argument in command[1:]]
        if "\0" in task or task_file.stat().st_size > _LONGEST_VARIABLE:
            if "task" in named or "task_file" not in named:
                raise AgentUnavailable("This task fits in no argument or variable. Pass only {task_file}.")
            del values["task"]
        variables = {_VARIABLES[name]: value for name, value in values.items()}
        # Some programs add their input to the prompt in their arguments, and would get the task twice.
        stdin = None if named & {"task", "task_file"} else task_file
        status, output = execute(run, [program, *arguments], variables, stdin)
        _report_usage(run, usage)
        with suppress(OSError):
            usage.unlink()  # or the next turn would report it again
        if status == TRY_LATER:
            raise ProviderUnavailable(f"The agent exited with status {status}, which means trouble at its provider.")
        if status and not run.overdue():
            raise AgentFailed(f"The agent exited with status {status}.", output)
        return output

    return partial(take_turns, turn)


def find_program(name: str) -> str:
    if not (program := shutil.which(name)):
        raise UsageError(f"The agent's program '{name}' is not found, or is not executable.")
    return program


def write_scratch(run: Run, name: str, text: str) -> Path:
    """A file for the run's agent, in UTF-8. It may hold the run's URL, so it stays out of the run's folder."""
    assert run.folder
    path = scratch_for(run.folder) / name
    path.write_bytes(text.encode("utf-8", "replace"))
    return path


def write_config(run: Run) -> Path:
    servers = {name: {"type": "http", "url": url} for name, url in run.mcp_urls.items()}
    return write_scratch(run, "mcp.json", json.dumps({"mcpServers": servers}))


def execute(
    run: Run,
    command: list[str],
    variables: dict[str, str],
    stdin: Path | None = None,
    cwd: Path | None = None,
    on_output: Callable[[bytes], object] = lambda chunk: None,
) -> Exit:
    """Run a program until it exits or its time is up, and end all that it started. What it prints goes to the log.

    Free text belongs in `stdin` or a file. Raises `AgentUnavailable` if an argument would not arrive whole.
    """
    assert run.folder
    program = command[0]
    if _is_batch_file(program):
        _require_plain(program, command[1:])
    inherited = {name: value for name, value in os.environ.items() if name not in ("SILO_TOKEN", *KEYS.values())}
    # Left to itself, Python on Windows reads and writes pipes in a code page that lacks most letters.
    environment = {"PYTHONIOENCODING": "utf-8"} | inherited | variables
    log_path, printed = raw_log(run.folder), bytearray()
    with ExitStack() as stack:
        try:
            with open_log(log_path) as log, Path(stdin or os.devnull).open("rb") as given:
                options = {"stdin": given, "stdout": subprocess.PIPE, "stderr": log, "cwd": cwd}
                process = stack.enter_context(started(command, run.id, environment, **options))
        except OSError as error:
            is_too_long = error.errno == errno.E2BIG or getattr(error, "winerror", None) == 206
            hint = f" {_OTHER_WAYS}" if is_too_long else ""
            raise AgentUnavailable(f"{program} cannot be started: {error.strerror}.{hint}") from None
        reader = threading.Thread(target=_tee, args=(process.stdout, printed, log_path, on_output), daemon=True)
        reader.start()
        with stopping(run, partial(kill_family, process.pid)):
            status = process.wait()
    reader.join(10)  # something that got away may still hold the pipe
    return Exit(status, printed_text(bytes(printed)).strip() or None)


def _is_batch_file(program: str) -> bool:
    """On Windows, npm installs every program as one."""
    return sys.platform == "win32" and program.lower().endswith((".cmd", ".bat"))


def _is_for_cmd(program: str) -> bool:
    return _is_batch_file(program) or (sys.platform == "win32" and Path(program).name.lower() == "cmd.exe")


def _require_plain(program: str, arguments: list[str]) -> None:
    """No quoting carries these characters through every batch file."""
    for argument in arguments:
        if found := _READ_BY_CMD.search(argument):
            raise AgentUnavailable(
                f"{program} gets its arguments through cmd.exe, which would not pass on the {found[0]!r} in "
                f"'{one_line(redact(argument))}'. Have the program read that text from a file or from its "
                "environment, or name the program that the batch file starts."
            )


def _tee(stream: BufferedReader, printed: bytearray, log_path: Path, on_output: Callable[[bytes], object]) -> None:
    """Copy to the log as it comes, so that a killed agent's output is kept."""
    with stream:
        while chunk := stream.read1(1 << 16):
            on_output(chunk)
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
