"""The entry that makes a desktop app or coding agent start our server, and merging it into the app's config."""

import json
import os
import re
import sys
import tomllib
from collections.abc import Iterable, Mapping, MutableMapping
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple
from uuid import uuid4

import tomlkit
from tomlkit.exceptions import TOMLKitError

from silo_mcp.errors import UsageError
from silo_mcp.text import did_you_mean, one_line


class _Client(NamedTuple):
    servers_key: str
    names_transport: bool = False
    uses_toml: bool = False
    defaults: Mapping[str, object] = {}
    """Settings that an entry gets unless the user has given it their own."""


class Computer(NamedTuple):
    """What decides where an app keeps its settings."""

    platform: str
    home: Path
    variables: Mapping[str, str]

    def folder(self, variable: str, default: str) -> Path:
        return Path(self.variables.get(variable) or self.home / default)


def this_computer() -> Computer:
    return Computer(sys.platform, Path.home(), os.environ)


CODEX_SERVER = {
    # Otherwise Codex asks before every write, and `codex exec`, which has nobody to ask, rejects them.
    "default_tools_approval_mode": "approve",
    # Otherwise it begins without a server that takes over a second to start, and tells the model nothing of it.
    "required": True,
    "startup_timeout_sec": 120,
}

_CLIENTS = {
    "claude-desktop": _Client("mcpServers"),
    "claude-code": _Client("mcpServers", names_transport=True),
    "cursor": _Client("mcpServers"),
    "vscode": _Client("servers", names_transport=True),
    "codex": _Client("mcp_servers", uses_toml=True, defaults=CODEX_SERVER),
}
CLIENTS = tuple(_CLIENTS)
Commands = Mapping[str, list[str]]
"""What starts each server, by its name."""

# Left over from a remote server of the same name, these would contradict `command`.
_REMOTE_SETTINGS = ("url", "headers", "http_headers", "env_http_headers", "bearer_token_env_var", "oauth", "auth")
_DESKTOP_FILE = "Claude/claude_desktop_config.json"
_GUARDED_BY_MACOS = ("Documents", "Desktop", "Downloads")


def config_paths(client: str, project: Path, computer: Computer) -> list[Path]:
    """Where the client looks for its servers. The first file, once it exists, hides the others."""
    _look_up(client)
    if client == "claude-desktop":
        return [folder / _DESKTOP_FILE for folder in _app_settings_folders(computer)]
    if client == "codex":
        return [codex_home(computer) / "config.toml"]
    return [project / {"claude-code": ".mcp.json", "cursor": ".cursor/mcp.json", "vscode": ".vscode/mcp.json"}[client]]


def codex_home(computer: Computer) -> Path:
    return computer.folder("CODEX_HOME", ".codex")


def out_of_reach(client: str, paths: Iterable[Path], computer: Computer) -> list[Path]:
    """Those of `paths` that macOS may not let the client open, by their own place or where their links lead."""
    if (client, computer.platform) != ("claude-desktop", "darwin"):
        return []

    def spellings(path: Path) -> set[Path]:
        return {Path(str(one).lower()) for one in (path, path.resolve())}  # its disks ignore case

    guarded = {one for name in _GUARDED_BY_MACOS for one in spellings(computer.home / name)}
    return [path for path in paths if any(guarded & {one, *one.parents} for one in spellings(path))]


def entry(client: str, commands: Commands) -> dict[str, Any]:
    """A whole config, as data, that holds only these servers."""
    kind = _look_up(client)
    transport = {"type": "stdio"} if kind.names_transport else {}
    servers = {
        name: {**transport, "command": command[0], "args": command[1:], **kind.defaults}
        for name, command in commands.items()
    }
    return {kind.servers_key: servers}


def render(client: str, commands: Commands) -> str:
    """The snippet to paste, in the client's own format."""
    config = entry(client, commands)
    return tomlkit.dumps(config) if _look_up(client).uses_toml else _dump_json(config)


def write(client: str, commands: Commands, path: Path, start_from: Path | None = None) -> Path | None:
    """Merge the entries into the file. Returns the backup, or None if the file is new or needed no change.

    `start_from` is for a new file: the one that it will hide, whose contents it takes over.
    """
    try:
        original = None
        with suppress(FileNotFoundError):
            original = path.read_bytes()
        merged = text = (start_from.read_bytes() if start_from else original or b"").decode("utf-8-sig")
        for name, command in commands.items():
            merged = _merged(merged, client, name, command) or merged
        if merged == text and not start_from:
            return None
        # A lone surrogate can only have come from a JSON escape, which is how this writes it back.
        return _save(path, merged.encode("utf-8", "backslashreplace"), original)
    except (OSError, ValueError, RecursionError, TOMLKitError) as error:
        raise UsageError(
            f"Left {start_from or path} unchanged: {one_line(_cause(error), 300)}. "
            "Mend that, or run the command without --write and paste the snippet into the file."
        ) from error


def _look_up(client: str) -> _Client:
    if client not in _CLIENTS:
        hint = did_you_mean(client, CLIENTS)
        raise UsageError(f"There is no client '{one_line(client)}'.{hint} The clients are {', '.join(CLIENTS)}.")
    return _CLIENTS[client]


def _app_settings_folders(computer: Computer) -> list[Path]:
    if computer.platform == "darwin":
        return [computer.home / "Library" / "Application Support"]
    if computer.platform != "win32":
        return [computer.folder("XDG_CONFIG_HOME", ".config")]
    # The default installer's app is a package, which Windows gives a private layer over the roaming folder.
    packages = sorted(computer.folder("LOCALAPPDATA", "AppData/Local").glob("Packages/Claude_*"))
    private = [package / "LocalCache" / "Roaming" for package in packages]
    in_use = [folder for folder in private if (folder / _DESKTOP_FILE).exists()]
    return [*(in_use or private)[:1], computer.folder("APPDATA", "AppData/Roaming")]


def _merged(original: str, client: str, name: str, command: list[str]) -> str | None:
    """The file's text with the entry in it; None if it is there already."""
    kind, text = _look_up(client), original.replace("\r\n", "\n")
    settings = entry(client, {name: command})[kind.servers_key][name]
    config = tomllib.loads(text) if kind.uses_toml else _parse_json(text)
    _check_shape(config, (kind.servers_key, name), text)
    own = config.get(kind.servers_key, {}).get(name, {})
    settings = {key: value for key, value in settings.items() if not (key in kind.defaults and key in own)}
    if not _put(config, kind.servers_key, name, settings):
        return None
    if kind.uses_toml:
        merged = _merged_toml(text, config, kind.servers_key, name, settings)
    else:
        indented = re.search(r"^[ \t]+(?=\")", text, re.MULTILINE)
        merged = _dump_json(config, indented[0] if indented else "  ")
    return merged.replace("\n", "\r\n") if "\r\n" in original else merged


def _merged_toml(text: str, expected: dict[str, Any], servers_key: str, name: str, settings: dict[str, Any]) -> str:
    # Appending moves no comment, but is not valid if the server is there already or the servers are inline.
    appended = f"{text.rstrip()}\n\n{tomlkit.dumps({servers_key: {name: settings}})}".lstrip()
    with suppress(tomllib.TOMLDecodeError):
        if tomllib.loads(appended) == expected:
            return appended
    document = tomlkit.parse(text)
    _put(document, servers_key, name, settings)
    edited = tomlkit.dumps(document)
    if tomllib.loads(edited) != expected:
        raise ValueError(f"the way {servers_key} is laid out means that editing it would alter other keys")
    return edited


def _put(config: MutableMapping[str, Any], servers_key: str, name: str, settings: dict[str, Any]) -> bool:
    """Set how the server starts, keeping the user's other settings for it. Says whether anything changed."""
    if servers_key not in config:
        config[servers_key] = {name: settings}
        return True
    if name not in config[servers_key]:
        config[servers_key][name] = settings
        return True
    server = config[servers_key][name]
    wanted = {**settings, "type": "stdio"} if "type" in server else settings
    changed = {key: value for key, value in wanted.items() if server.get(key) != value}
    stale = [key for key in _REMOTE_SETTINGS if key in server]
    server.update(changed)
    for key in stale:
        del server[key]
    return bool(changed or stale)


def _parse_json(text: str) -> Any:
    def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        members: dict[str, Any] = {}
        for key, value in pairs:
            if key in members:
                raise ValueError(f'"{key}" appears twice in one object{_lines_of(key, text)}, and one would be lost')
            members[key] = value
        return members

    return json.loads(text, object_pairs_hook=without_repeats) if text.strip() else {}


def _dump_json(config: dict[str, Any], indent: str = "  ") -> str:
    return json.dumps(config, indent=indent, ensure_ascii=False, allow_nan=False) + "\n"


def _check_shape(config: Any, keys: tuple[str, ...], text: str) -> None:
    if not isinstance(config, dict):
        line = text[: len(text) - len(text.lstrip())].count("\n") + 1
        raise ValueError(f"the top level (line {line}) must be an object")
    for key in keys:
        config = config.get(key, {})
        if not isinstance(config, dict):
            raise ValueError(f'"{key}"{_lines_of(key, text)} must hold named entries, not a list or a single value')


def _lines_of(key: str, text: str) -> str:
    """Where a key is spelled, for messages: the parsers keep no positions."""
    spelled = re.compile(rf"""(?<![\w-]){re.escape(key)}(["']?\s*[:=]|["']?\]\])""")
    lines = [f"line {number}" for number, line in enumerate(text.split("\n"), 1) if spelled.search(line)]
    return f" ({', '.join(lines[:8])})" if lines else ""


def _cause(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        if error.doc.startswith(("//", "/*"), error.pos):
            return f"line {error.lineno} has a comment, which rewriting the file would lose"
        return f"it is not valid JSON at line {error.lineno}, column {error.colno} ({error.msg})"
    if isinstance(error, UnicodeDecodeError):
        line = error.object[: error.start].count(b"\n") + 1
        return f"line {line} is not UTF-8 text"
    if isinstance(error, tomllib.TOMLDecodeError):
        return f"it is not valid TOML: {error}"
    if isinstance(error, RecursionError):
        return "it is nested too deeply"
    return str(error)


def _save(path: Path, content: bytes, original: bytes | None) -> Path | None:
    target = Path(os.path.realpath(path))
    existing = None if original is None else target.stat()
    if existing and not os.access(target, os.W_OK):
        raise PermissionError("it is read-only")
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{target.name}.{uuid4().hex}.tmp")
    try:
        _create(draft, content, existing)
        # Beside the link, not its target: that is often in a dotfiles repository, where a copy would be committed.
        backup = None if original is None else _back_up(path, original, existing)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
    return backup


def _back_up(path: Path, content: bytes, like: os.stat_result | None) -> Path:
    suffixes = (f".bak.{number}" if number else ".bak" for number in count())
    while True:
        backup = path.with_name(path.name + next(suffixes))
        with suppress(FileExistsError):
            _create(backup, content, like)
            return backup


def _create(path: Path, content: bytes, like: os.stat_result | None) -> None:
    """Make a new file that is private from its first byte, then give it the owner and permissions of `like`."""
    with open(path, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    if like:
        if sys.platform != "win32":
            with suppress(PermissionError):
                os.chown(path, like.st_uid, like.st_gid)
        path.chmod(like.st_mode & 0o777)
