"""Calls to a real server with their results, kept in a world's `recordings/` with no secrets: one file a session."""

import base64
import json
import re
import shlex
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import count, pairwise
from pathlib import Path
from typing import Any, NotRequired
from urllib.parse import parse_qsl, quote, quote_plus, unquote, urlsplit

from pydantic import TypeAdapter
from typing_extensions import TypedDict

from silo_mcp.errors import AuthorError
from silo_mcp.project.json_files import read_json_lines
from silo_mcp.project.locate import Location
from silo_mcp.redaction import REDACTED, redactor
from silo_mcp.world.records import Json

_SECRET_NAME = re.compile(
    r"token|secret|passw|passphrase|credential|cookie|authorization|signature|(key|(^|[^a-z])(pass|pwd|pat|pin|auth))s?(?![a-z])",
    re.IGNORECASE,
)
_LIKE_A_TOKEN = re.compile(r"(?=.*[A-Za-z])(?=.*\d)[\w+=~-][\w+/=.~-]{19,}")
_HEADER_OPTIONS = ("--header", "--headers", "-H")
_SWITCHES = {"true", "false", "none", "null"}
_SHORTEST = 4


class RecordedCall(TypedDict):
    server: NotRequired[str]
    tool: str
    arguments: Json
    result: NotRequired[dict[str, Any]]
    error: NotRequired[dict[str, Any]]
    """In place of a result, the protocol's error."""


def recording_files(location: Location) -> list[Path]:
    return sorted(location.world_dir.glob("recordings/[!.]*.jsonl"))


def read_recording(file: Path) -> Iterator[tuple[int, RecordedCall]]:
    """Each call with the number of its line. Raises `AuthorError` at one that is no call."""
    for number, call in read_json_lines(file, TypeAdapter(RecordedCall).validate_python):
        if ("result" in call) == ("error" in call):
            raise AuthorError("A recorded call has either a result or an error.", file, number)
        yield number, call


class Recording:
    """The file is made at the first call, as clients start copies of a server only to look at it."""

    def __init__(self, location: Location, server: str | None, secrets: "Secrets") -> None:
        self._folder, self._server, self._secrets = location.world_dir / "recordings", server, secrets
        self._stem = server or location.name
        self.file: Path | None = None

    def add(self, call: RecordedCall) -> None:
        self.file = self.file or self._new_file()
        line = ({"server": self._server} if self._server else {}) | {
            name: self._secrets.hidden_in(value) for name, value in call.items()
        }
        with self.file.open("a", encoding="utf-8", errors="backslashreplace", newline="\n") as stream:
            stream.write(json.dumps(line, ensure_ascii=False) + "\n")

    def _new_file(self) -> Path:
        self._folder.mkdir(exist_ok=True)
        for number in count(1):
            with suppress(FileExistsError):
                (file := self._folder / f"{self._stem}-{number:03}.jsonl").touch(exist_ok=False)
                break
        return file


class Secrets:
    """What the real server was given in confidence, and may repeat in a result."""

    def __init__(self, environment: Mapping[str, str], headers: Mapping[str, str], command: Iterable[str]) -> None:
        """`command` is the server's command line, or its URL."""
        settings = [(name, value) for name, value in environment.items() if name not in ("PWD", "OLDPWD")]
        settings += [*_settings_in(list(command)), *(("secret", value) for value in headers.values())]
        found = {secret for name, value in settings for secret in _secrets_in(name, value.strip())}
        found = {secret for secret in found if len(secret) >= _SHORTEST and secret.lower() not in _SWITCHES}
        spellings = {spelled for secret in found for spelled in _spellings(secret)}
        self._values = sorted(spellings, key=len, reverse=True)
        self._usual = redactor()

    def hidden_in(self, value: Json, name: str = "") -> Json:
        if isinstance(value, dict):
            return {self._hidden(key): self.hidden_in(item, key) for key, item in value.items()}
        if isinstance(value, list):
            return [self.hidden_in(item) for item in value]
        if not isinstance(value, str):
            return REDACTED if str(value) in self._values else value
        if name in ("data", "blob"):
            with suppress(ValueError):
                if self._hidden(text := base64.b64decode(value).decode(errors="replace")) != text:
                    return REDACTED
        return self._hidden(value)

    def _hidden(self, text: str) -> str:
        for secret in self._values:
            text = text.replace(secret, REDACTED)
        return self._usual(text)


def _settings_in(words: list[str]) -> Iterator[tuple[str, str]]:
    """Each value in a command, with its name if it has one. A word may be a whole line, as for `sh -c`."""
    named = [pair for pair in pairwise(words) if pair[0].startswith("-")] + [word.partition("=")[::2] for word in words]
    for name, value in named:
        yield ("secret", value.partition(":")[2]) if name in _HEADER_OPTIONS and ":" in value else (name, value)
    for word in words:
        yield "", word
        with suppress(ValueError):
            if not word.startswith("-") and len(line := shlex.split(word)) > 1:
                yield from _settings_in(line)


def _secrets_in(name: str, value: str) -> Iterator[str]:
    if _SECRET_NAME.search(name) and not (value.isdigit() and "tokens" in name.lower()):  # a limit, as MAX_TOKENS is
        yield value
        # `Bearer TOKEN`, and cookies.
        yield from re.findall(r"^\w+ (\S+)$", value) + re.findall(r"(?:^|; ?)[\w.-]+=([^;=][^;]*)", value)
        if value.startswith("Basic "):
            with suppress(ValueError):
                yield base64.b64decode(value[6:]).decode().partition(":")[2]
    elif _LIKE_A_TOKEN.fullmatch(value):
        yield value
    with suppress(ValueError):
        if "://" in value:
            url = urlsplit(value)
            yield unquote(url.password or (url.scheme.startswith("http") and url.username) or "")  # a token as the user
            for key, part in (*parse_qsl(url.query), *(("", step) for step in url.path.split("/"))):
                yield from _secrets_in(key, part)
        elif value.startswith("{"):
            for key, part in json.loads(value).items():
                yield from _secrets_in(key, part if isinstance(part, str) else json.dumps(part))


def _spellings(secret: str) -> set[str]:
    raw = secret.encode(errors="replace")
    in_json = {json.dumps(secret, ensure_ascii=escaped)[1:-1] for escaped in (True, False)}
    return {secret, *in_json, quote(raw, safe=""), quote_plus(raw), base64.b64encode(raw).decode()}
