"""Claude Code and Codex as agents: the installed program, with the user's login and model, and only the run's tools.

Each is told to leave out the user's instructions, skills, hooks, memory and servers, and its own tools for files and
the shell, with which it could read the answers. `command.py` runs the process.
"""

import json
import os
import re
import subprocess
import tempfile
import tomllib
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import tomlkit

from silo_mcp.agents.agent_log import printed_text, raw_log, scratch_for
from silo_mcp.agents.command import execute, find_program, write_config, write_scratch
from silo_mcp.agents.spec import CODING_PROGRAMS, Agent, AgentName
from silo_mcp.agents.turns import request_so_far, take_turns
from silo_mcp.errors import AgentFailed, AgentUnavailable, ProviderUnavailable, UsageError
from silo_mcp.models.trouble import may_pass
from silo_mcp.project.client_config import CODEX_SERVER, codex_home, this_computer
from silo_mcp.redaction import learn_secrets, redact
from silo_mcp.runs import clock
from silo_mcp.runs.chat import HOW_TO_TALK
from silo_mcp.runs.events import ClientMet, first
from silo_mcp.runs.run import Run
from silo_mcp.runs.usage_report import ReportedUsage
from silo_mcp.text import one_line

Json = dict[str, Any]
Fault = AgentFailed | ProviderUnavailable | AgentUnavailable
"""The model's own failure, trouble that may pass, or what stops the batch. Only the first is scored."""


class Start(NamedTuple):
    arguments: list[str]
    """No free text, which a batch file on Windows would cut."""
    variables: dict[str, str]
    stdin: str


class Report(NamedTuple):
    """What a program printed."""

    answer: str | None
    usage: list[ReportedUsage]
    fault: Fault | None


class Program(Protocol):
    title: str

    def prepare(self, run: Run, task: str) -> Start:
        """Write its settings for one turn, outside the run's folder."""

    def read(self, events: list[Json]) -> Report:
        """`events` are all that it printed, and may stop anywhere."""

    def pause_after(self, event: Json) -> float | None:
        """If the event says that a request has failed and will be sent again: in how many seconds."""


class _Output:
    """A program's events as they come. The time that failed requests cost is given back to the run."""

    def __init__(self, program: Program, run: Run) -> None:
        self._program, self._run = program, run
        self._rest, self._asked_at = b"", clock.seconds()
        self._may_lose = run.time_left()
        self.events: list[Json] = []
        self.is_outage = False
        """Whether they have cost more than the program had in the first place. Its clock then runs on."""

    def add(self, chunk: bytes) -> None:
        *lines, self._rest = (self._rest + chunk).split(b"\n")
        for line in lines:
            with suppress(ValueError):
                if isinstance(event := json.loads(printed_text(line)), dict) and "type" in event:
                    self.events.append(event)
                    self._keep_time(self._program.pause_after(event))

    def _keep_time(self, pause: float | None) -> None:
        now = clock.seconds() + (pause or 0)
        lost, self._asked_at = max(now - self._asked_at, 0), now
        if pause is None or self._run.overdue():
            return
        self._may_lose -= lost
        self.is_outage = self._may_lose < 0
        if not self.is_outage:
            self._run.started += lost
            self._run.on_clock(self._run.time_left())


def load_coding_agent(name: AgentName) -> Agent:
    path = _find(name.target)
    program = ClaudeCode(name.member) if name.target == "claude-code" else Codex(name.member, path)
    return partial(take_turns, partial(_turn, program, path))


@cache
def version_of(agent: str) -> str:
    return one_line(_ask([_find(agent), "--version"], {}))


def _find(agent: str) -> str:
    command, package = CODING_PROGRAMS[agent]
    try:
        return str(Path(find_program(command)).absolute())  # it starts in another folder
    except UsageError:
        raise UsageError(
            f"--agent {agent} needs the program '{command}', which is not on PATH. "
            f"Install it with `npm install -g {package}`, and log in."
        ) from None


def _ask(command: list[str], variables: dict[str, str], cwd: Path | None = None) -> str:
    """What a program says of itself, before any run."""
    try:
        done = subprocess.run(
            command, env=os.environ | variables, cwd=cwd, stdin=subprocess.DEVNULL, capture_output=True, timeout=60
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise UsageError(f"{command[0]} cannot be started: {error}") from None
    if done.returncode:
        raise UsageError(f"`{' '.join(command)}` ended with status {done.returncode}. {_last_words(done.stderr)}")
    return printed_text(done.stdout)


def _turn(program: Program, path: str, run: Run) -> str | None:
    assert run.folder
    task = "\n\n".join([request_so_far(run), *[HOW_TO_TALK] * bool(run.chat and run.task_tools)])
    start, empty = program.prepare(run, task), scratch_for(run.folder) / "work"
    empty.mkdir(exist_ok=True)
    # A proxy could not reach the run's servers.
    theirs = os.environ | start.variables
    direct = ",".join(filter(None, (theirs.get("no_proxy"), theirs.get("NO_PROXY"), "127.0.0.1")))
    variables = start.variables | {"NO_PROXY": direct, "no_proxy": direct}
    stdin, output = write_scratch(run, "input", start.stdin), _Output(program, run)
    status = execute(run, [path, *start.arguments], variables, stdin, empty, output.add).status
    report = program.read(output.events)
    for usage in report.usage:
        priced = {"cost": None} if run.config.get("prices") else {}
        run.report_usage(**usage.model_dump(by_alias=False) | priced)
    if run.overdue() and output.is_outage and not run.done:
        run.started = clock.seconds()  # or it would end as the agent's timeout
        raise ProviderUnavailable(f"{program.title} was waiting for its provider for longer than the run's time limit.")
    if run.done or run.overdue():
        return report.answer
    if report.fault:
        raise report.fault
    if status:
        said = _last_words(raw_log(run.folder).read_bytes())
        raise AgentUnavailable(f"{program.title} ended with status {status}. {said}")
    if not first(run.events(), ClientMet):
        raise AgentUnavailable(f"{program.title} did not connect to the run's tools. Does a managed policy forbid it?")
    return report.answer


def _last_words(printed: bytes) -> str:
    return one_line(redact(printed_text(printed)).strip()[-300:], 300)


def _quoted(title: str, words: str) -> str:
    return f"{title} says: {one_line(redact(words), 300).rstrip('.')}."


def _users_settings(path: Path, parse: Callable[[str], Any], names: tuple[str, ...]) -> Json:
    try:
        settings = parse(path.read_text(encoding="utf-8-sig"))
        kept = {name: settings[name] for name in names if name in settings}
        learn_secrets(kept)  # a provider's error may repeat the key that it was sent
        return kept
    except FileNotFoundError:
        return {}
    except (OSError, ValueError, TypeError) as error:
        raise UsageError(f"{path} may say how to log in, and cannot be read: {error}") from None


class ClaudeCode:
    """It keeps its own folder, where its login is or by which the keychain knows it, and reads no settings there."""

    title = "Claude Code"
    _KEPT = (
        *("apiKeyHelper", "awsAuthRefresh", "awsCredentialExport", "gcpAuthRefresh", "env"),
        *("forceLoginMethod", "forceLoginOrgUUID", "model", "modelOverrides", "effortLevel", "alwaysThinkingEnabled"),
    )
    _VARIABLES = {
        "CLAUDE_CODE_DISABLE_AUTO_MEMORY": "1",
        "CLAUDE_CODE_DISABLE_CLAUDE_MDS": "1",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "CLAUDE_CODE_NO_MODEL_FALLBACK": "1",
        "DISABLE_AUTOUPDATER": "1",
        "ENABLE_CLAUDEAI_MCP_SERVERS": "false",
        "MAX_MCP_OUTPUT_TOKENS": "1000000",
    }
    # Its own ten would spend minutes of the run's time, even on a rejected key. The batch waits with no clock running.
    _RETRIES = "4"

    def __init__(self, model: str) -> None:
        file = this_computer().folder("CLAUDE_CONFIG_DIR", ".claude") / "settings.json"
        self._model, self._settings = model, _users_settings(file, json.loads, self._KEPT)
        theirs = {name: str(value) for name, value in (self._settings.pop("env", None) or {}).items()}
        retries = {"CLAUDE_CODE_MAX_RETRIES": os.environ.get("CLAUDE_CODE_MAX_RETRIES", self._RETRIES)}
        self._variables = retries | theirs | self._VARIABLES

    def prepare(self, run: Run, task: str) -> Start:
        allowed = {"allow": [f"mcp__{server}" for server in run.mcp_urls]}
        settings = self._settings | {"permissions": allowed, "disableAllHooks": True}
        arguments = [
            *("--print", "--input-format=stream-json", "--output-format=stream-json", "--verbose"),
            *("--setting-sources=", "--tools=", "--disable-slash-commands", "--no-session-persistence"),
            *("--settings", str(write_scratch(run, "settings.json", json.dumps(settings)))),
            *("--mcp-config", str(write_config(run)), "--strict-mcp-config"),
        ]
        if run.system_prompt:
            arguments += ["--append-system-prompt-file", str(write_scratch(run, "system.txt", run.system_prompt))]
        if self._model:
            arguments.append(f"--model={self._model}")
        # As typed text, `@FILE` would attach that file, even from the agent's own earlier answer.
        message = {"type": "user", "message": {"role": "user", "content": task}, "client_composed": True}
        return Start(arguments, self._variables, json.dumps(message) + "\n")

    def read(self, events: list[Json]) -> Report:
        result = next((event for event in reversed(events) if event["type"] == "result"), {})
        usage = [self._usage(model, used) for model, used in result.get("modelUsage", {}).items()]
        if result.get("is_error"):
            cause = next((event.get("error") for event in reversed(events) if event["type"] == "assistant"), None)
            return Report(None, usage, self._fault(result, cause))
        return Report(result.get("result") or None, usage, None)

    def pause_after(self, event: Json) -> float | None:
        return event.get("retry_delay_ms", 0) / 1000 if event.get("subtype") == "api_retry" else None

    def _usage(self, model: str, used: Mapping[str, Any]) -> ReportedUsage:
        cached, stored = used["cacheReadInputTokens"], used["cacheCreationInputTokens"]
        return ReportedUsage(
            model=model,
            input_tokens=used["inputTokens"] + cached + stored,
            cached_tokens=cached,
            cache_write_tokens=stored,
            output_tokens=used["outputTokens"],
            reasoning_tokens=used.get("thinkingTokens"),
            cost=used.get("costUSD"),
        )

    def _fault(self, result: Json, cause: str | None) -> Fault:
        words = result.get("result") or " ".join(result.get("errors", ())) or result.get("subtype")
        said = _quoted(self.title, str(words))
        is_too_long = result.get("terminal_reason") == "prompt_too_long" or cause == "max_output_tokens"
        if is_too_long or result.get("stop_reason") == "refusal":
            return AgentFailed(said)
        if cause == "authentication_failed":
            return AgentUnavailable(f"{said} Run `claude auth login`, or set ANTHROPIC_API_KEY.")
        if cause in ("rate_limit", "server_error") or may_pass(result.get("api_error_status") or 0):
            return ProviderUnavailable(said)
        return AgentUnavailable(said)


class Codex:
    """It gets a home of its own for each run, as no setting keeps out the AGENTS.md in the user's."""

    title = "Codex"
    _KEPT = (
        *("model_provider", "model_providers", "openai_base_url", "chatgpt_base_url", "forced_login_method"),
        *("forced_chatgpt_workspace_id", "model", "model_catalog_json", "model_context_window", "service_tier"),
        *("model_reasoning_effort", "model_reasoning_summary", "model_verbosity"),
    )
    _FEATURES_OFF = (
        *("shell_tool", "shell_snapshot", "view_image", "image_generation", "browser_use", "computer_use"),
        *("apps", "plugins", "tool_suggest", "hooks", "memories", "goals", "multi_agent", "sleep_tool"),
        "unbounded_connection_retries",
    )
    _SETTINGS: Json = {
        "features": dict.fromkeys(_FEATURES_OFF, False),
        "agents": {"enabled": False},
        "tools": {"experimental_request_user_input": {"enabled": False}},
        "web_search": "disabled",
        "project_doc_max_bytes": 0,
        "tool_output_token_limit": 1_000_000,
        "approval_policy": "never",
        "sandbox_mode": "read-only",
        # These would tell the model that it may write nothing, and a date that is not the world's.
        "include_permissions_instructions": False,
        "include_environment_context": False,
        "check_for_update_on_startup": False,
        "analytics": {"enabled": False},
        "feedback": {"enabled": False},
    }
    # It reports a failure only in words.
    _STATUS = re.compile(r"status:? (\d{3})")
    _RETRY = re.compile(r"Reconnecting\W+(\d+)/(?:.*try again in ([\d.]+) ?s)?", re.DOTALL)
    _OWN_FAILURE = re.compile(r"context window|max_output_tokens|content_filter|flagged|invalid.prompt", re.IGNORECASE)
    _PASSING = re.compile(r"high demand|at capacity|overloaded|rate limit|connection|disconnected|timed out", re.I)
    _NO_LOGIN = re.compile(r"status:? 401|refresh token|(log|sign) in again|environment variable", re.IGNORECASE)

    def __init__(self, model: str, path: str) -> None:
        computer = this_computer()
        self._users_home = codex_home(computer).absolute()
        self._settings = _users_settings(self._users_home / "config.toml", tomllib.loads, self._KEPT) | self._SETTINGS
        with suppress(OSError, ValueError):
            learn_secrets(json.loads((self._users_home / "auth.json").read_bytes()))
        with suppress(OSError, ValueError):
            text = (self._users_home / ".env").read_text(encoding="utf-8")
            learn_secrets(dict(re.findall(r"""(\w+) *= *["']?([^\s"']+)""", text)))
        if own_catalog := self._settings.get("model_catalog_json"):
            self._settings["model_catalog_json"] = str(self._users_home / Path(own_catalog).expanduser())
        # Even unlisted, a skill is sent along when a message names it.
        skills = [{"path": str(one), "enabled": False} for one in computer.home.glob(".agents/skills/*/**/SKILL.md")]
        self._settings["skills"] = {"include_instructions": False, "bundled": {"enabled": False}, "config": skills}
        with tempfile.TemporaryDirectory(prefix="silo-codex-", ignore_cleanup_errors=True) as folder:
            variables = self._furnish(Path(folder), self._settings)
            models = json.loads(_ask([path, "debug", "models"], variables, Path(folder)))["models"]
        # Its output never names the model, so the default is named to it.
        default = min(models, key=lambda one: (one["visibility"] != "list", one["priority"]))["slug"]
        self._settings["model"] = model or self._settings.get("model") or default
        # Only the catalog of models can take away `apply_patch`, whose errors tell what a file holds.
        without_tools: Json = {"apply_patch_tool_type": None, "experimental_supported_tools": []}
        self._catalog = json.dumps({"models": [one | without_tools for one in models]})

    def prepare(self, run: Run, task: str) -> Start:
        catalog = write_scratch(run, "models.json", self._catalog)
        # A call may wait for a model that plays the user, and the run has its own clock.
        each = CODEX_SERVER | {"tool_timeout_sec": 86_400}
        servers = {name: {"url": url, **each} for name, url in run.mcp_urls.items()}
        settings = self._settings | {"model_catalog_json": str(catalog), "mcp_servers": servers}
        if run.system_prompt:
            settings["developer_instructions"] = run.system_prompt
        variables = self._furnish(catalog.with_name("codex"), settings)
        return Start(["exec", "--json", "--ephemeral", "--skip-git-repo-check", "-"], variables, task)

    def _furnish(self, home: Path, settings: Json) -> dict[str, str]:
        """Make `home` a home for Codex, and give the variable that names it."""
        home.mkdir(exist_ok=True)
        (home / "config.toml").write_bytes(tomlkit.dumps(settings).encode("utf-8", "replace"))
        # Renewing a login voids the old one, so a copy would log the user out. Codex refuses a hard link.
        for name in (".env",) if os.environ.get("CODEX_API_KEY") else (".env", "auth.json"):
            if (self._users_home / name).exists() and not (home / name).is_symlink():
                try:
                    (home / name).symlink_to(self._users_home / name)
                except OSError as error:
                    raise UsageError(
                        f"Codex gets your login through a link to {self._users_home / name}, which cannot be made: "
                        f"{error.strerror}. On Windows, turn on Developer Mode. Or set CODEX_API_KEY."
                    ) from None
        return {"CODEX_HOME": str(home)}

    def read(self, events: list[Json]) -> Report:
        items = [event["item"] for event in events if event["type"] == "item.completed"]
        answer = next((item["text"] for item in reversed(items) if item["type"] == "agent_message"), None)
        usage = [self._usage(event["usage"]) for event in events if event["type"] == "turn.completed"]
        failures = [self._fault(event["error"]["message"]) for event in events if event["type"] == "turn.failed"]
        return Report(answer or None, usage, failures[-1] if failures else None)

    def pause_after(self, event: Json) -> float | None:
        if event["type"] != "error" or not (retry := self._RETRY.match(event["message"])):
            return None
        # It waits as long as the provider asks, or else a fifth of a second and then twice as long each time.
        return float(retry[2]) if retry[2] else 0.1 * 2.0 ** min(int(retry[1]), 20)

    def _usage(self, used: Mapping[str, int]) -> ReportedUsage:
        return ReportedUsage(
            model=self._settings["model"],
            input_tokens=used["input_tokens"],
            cached_tokens=used.get("cached_input_tokens"),
            cache_write_tokens=used.get("cache_write_input_tokens"),
            output_tokens=used["output_tokens"],
            reasoning_tokens=used.get("reasoning_output_tokens"),
            cost=None,
        )

    def _fault(self, words: str) -> Fault:
        said, status = _quoted(self.title, words), self._STATUS.search(words)
        if status and may_pass(int(status[1])):
            return ProviderUnavailable(said)
        if self._NO_LOGIN.search(words):
            return AgentUnavailable(
                f"{said} Run `codex login`, or set CODEX_API_KEY. The login must be in auth.json, not in a keyring."
            )
        if self._OWN_FAILURE.search(words):
            return AgentFailed(said)
        if not status and self._PASSING.search(words):
            return ProviderUnavailable(said)
        return AgentUnavailable(said)
