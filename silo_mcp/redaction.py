"""Keeping keys and tokens out of stored runs, whatever an agent prints or raises.

That covers the values of variables whose names end in `KEY`, `TOKEN`, `SECRET`, `PASSWORD` or the like, bearer tokens,
`sk-` keys, passwords in URLs and pinned URLs. A secret of another shape, from another source, is not recognised.
"""

import os
import re
from collections.abc import Callable, Mapping

REDACTED = "[redacted]"

_SECRET_NAME = re.compile(r"(key|token|secret|password|passwd|credentials?|authorization)$", re.IGNORECASE)
_SECRET_SHAPES = re.compile(
    r"(?<=/)[0-9a-f]{32}(?=/mcp)"  # the signature in a pinned URL
    r"|(?<=Bearer )[\w.~+/=-]{16,}"
    r"|\bsk-[\w-]{16,}"
    r"|(?<=://)[^/\s:@]{1,100}:[^/\s@]{1,200}(?=@)"
)
# Anything shorter is more likely a setting than a secret, and would blot out ordinary text.
_SHORTEST_SECRET = 8
_VARIABLE_NAME = re.compile(r"[A-Z]+(_[A-Z0-9]+)+")
_from_files: list[str] = []


def learn_secrets(settings: Mapping[str, object]) -> None:
    """From now on also hide the keys in these settings, which are known by their names as the environment's are."""
    for name, value in settings.items():
        if isinstance(value, Mapping):
            learn_secrets(value)
        elif isinstance(value, str) and _SECRET_NAME.search(name) and not _VARIABLE_NAME.fullmatch(value):
            _from_files.append(value)


def redact(text: str, is_public: Callable[[str], bool] = lambda _: False) -> str:
    """`is_public` is asked about each thing that would be hidden."""
    return redactor(is_public)(text)


def redactor(is_public: Callable[[str], bool] = lambda _: False) -> Callable[[str], str]:
    """`redact` for many texts: the environment is read once."""
    values = [os.environ[name] for name in os.environ if _SECRET_NAME.search(name)]
    secrets = [value for value in values + _from_files if len(value) >= _SHORTEST_SECRET]

    def without_secrets(text: str) -> str:
        for secret in secrets:
            if secret in text and not is_public(secret):
                text = text.replace(secret, REDACTED)
        return _SECRET_SHAPES.sub(lambda found: found[0] if is_public(found[0]) else REDACTED, text)

    return without_secrets


def redact_command(command: list[str]) -> list[str]:
    """Also hides the value of `--api-key VALUE`, `--token=VALUE` and `NAME_KEY=VALUE`."""
    safe = []
    for earlier, argument in zip(["", *command], command, strict=False):
        name, equals, _ = argument.partition("=")
        if earlier.startswith("-") and "=" not in earlier and _SECRET_NAME.search(earlier):
            safe.append(REDACTED)
        else:
            safe.append(f"{name}={REDACTED}" if equals and _SECRET_NAME.search(name) else redact(argument))
    return safe
