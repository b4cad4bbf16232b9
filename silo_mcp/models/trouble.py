"""Trouble with a model's provider, which is no fault of the agent: recognising it, and waiting for it to pass."""

import math
import random
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

from silo_mcp.errors import AgentUnavailable, ProviderUnavailable
from silo_mcp.text import one_line

DEFAULT_PATIENCE = 600.0
_LONGEST_PAUSE = 60.0

_MODEL_CLIENTS = {
    *("openai", "anthropic", "pydantic_ai", "litellm", "google", "groq", "mistralai", "cohere", "ollama", "botocore"),
}
_HTTP_CLIENTS = {"httpx", "httpx2", "requests", "aiohttp", "urllib"}
_NO_REPLY = {
    *("APIConnectionError", "ModelConnectionError", "ModelRequestTimeout", "NetworkError", "TimeoutException"),
    *("RemoteProtocolError", "ConnectionError", "Timeout", "ClientConnectionError", "HTTPClientError"),
}
# These may arrive inside a stream, which has no status.
_BUSY = {"ModelRateLimitError", "ModelUnavailableError", "ModelServerError"}
# Codes in an error's body, for what its status does not tell.
_BUSY_CODES = {"overloaded_error", "api_error", "rate_limit_error", "server_error", "rate_limit_exceeded"}
_MODERATION_CODES = {"flagged_input", "content_filter", "content_policy_violation", "moderation_blocked"}
_QUOTA_CODES = {"insufficient_quota", "billing_error"}
_KEY_CODE = "API_KEY_INVALID"
# Anthropic says this with status 400 and the code of any bad request.
_NO_CREDIT = "credit balance is too low"


def may_pass(status: int) -> bool:
    """Whether the same request may well succeed later."""
    return status in (408, 409, 429) or (status >= 500 and status not in (501, 505))


def provider_fault(error: BaseException) -> ProviderUnavailable | AgentUnavailable | None:
    """What `error`, or its cause, says of the provider. Types, statuses and codes count.

    Classes are matched by name and package, so that no client has to be imported.
    """
    waiting, seen = [error], set[int]()
    while waiting:
        one = waiting.pop()
        if id(one) not in seen:
            seen.add(id(one))
            if fault := _fault_in(one):
                return fault
            waiting += one.exceptions if isinstance(one, BaseExceptionGroup) else ()
            waiting += [one.__cause__] if one.__cause__ else []
    return None


def _fault_in(error: BaseException) -> ProviderUnavailable | AgentUnavailable | None:
    if isinstance(error, ProviderUnavailable):
        return error
    classes = {(kind.__module__.partition(".")[0], kind.__name__) for kind in type(error).__mro__}
    names = {name for package, name in classes if package in _MODEL_CLIENTS or package in _HTTP_CLIENTS}
    if not names:
        return None
    status, said = _status_of(error), f"{type(error).__name__}: {error}"
    codes = {*_codes_in([getattr(error, place, None) for place in ("body", "details")])}
    if codes & _MODERATION_CODES:  # it is about this one prompt, even with status 403
        return None
    if "ModelQuotaExceededError" in names or status == 402 or codes & _QUOTA_CODES or (status and _NO_CREDIT in said):
        return AgentUnavailable(f"The agent's quota is used up ({said}).")
    if status == 401 or _KEY_CODE in codes:
        return AgentUnavailable(f"The agent's key was rejected ({said}).")
    if status in (403, 404) and any(package in _MODEL_CLIENTS for package, _ in classes):
        return AgentUnavailable(f"The agent may not use its model ({said}).")
    if may_pass(status) or names & _BUSY or (not status and (names & _NO_REPLY or codes & _BUSY_CODES)):
        return ProviderUnavailable(said, _retry_after(error))
    return None


def _codes_in(body: object) -> Iterator[str]:
    """The names of its fields, and the values of those that hold a code, at any depth."""
    if isinstance(body, list):
        for item in body:
            yield from _codes_in(item)
    elif isinstance(body, dict):
        for name, value in body.items():
            yield value if name in ("type", "code", "reason") and isinstance(value, str) else name
            yield from _codes_in(value)


def _status_of(error: BaseException) -> int:
    response = getattr(error, "response", None)
    places = [getattr(error, name, None) for name in ("status_code", "status", "code")]
    places.append(getattr(response, "status_code", None))
    if isinstance(response, dict):
        places.append(response.get("ResponseMetadata", {}).get("HTTPStatusCode"))
    return next((int(status) for status in places if isinstance(status, int) and 400 <= status < 600), 0)


def _retry_after(error: BaseException) -> float | None:
    headers = getattr(getattr(error, "response", None), "headers", None) or getattr(error, "headers", None) or {}
    with suppress(TypeError, ValueError):
        return float(getattr(error, "retry_after", None) or headers.get("retry-after") or "")
    return None


class Trouble(NamedTuple):
    """A request, or an attempt at a trial, that the provider has failed."""

    cause: str
    retry_after: float | None = None
    """The pause that the provider asked for, in seconds."""
    tries: int = 0
    """How often the same had failed before."""
    waited: float = 0
    """The seconds that it has lost so far."""


class Backoff:
    """Holds back everything that uses one provider, for longer after each wave of failures. Any thread may call it."""

    def __init__(self, patience: float = DEFAULT_PATIENCE, tell: Callable[[str], object] = lambda line: None) -> None:
        self.patience, self._tell = patience, tell
        self._first_pause = min(1, patience / 100)
        self._waves, self._held_until, self._last_success = 0, 0.0, -math.inf
        self._lock, self._stopped = threading.Lock(), threading.Event()

    def wait_after(self, trouble: Trouble, at_least: float = 0) -> bool:
        """Wait until it is time to try again. False if patience has run out, or the batch has stopped."""
        left, asked = self.patience - trouble.waited, trouble.retry_after or 0
        if left <= 0 or asked > left:
            return False
        with self._lock:
            now = time.monotonic()
            is_new_wave = now >= self._held_until
            shared = max(asked, min(self._pause(self._waves) if is_new_wave else 0, left))
            self._waves += is_new_wave
            self._held_until = max(self._held_until, now + shared)
        own = min(max(shared, at_least, self._pause(trouble.tries)), left)
        if is_new_wave:
            self._tell(f"{one_line(trouble.cause, 400).rstrip('.')}. Trying again in {own:.3g} s.")
        # Spread out, so that what was refused together does not come back together.
        self._stopped.wait(own + self._pause(trouble.tries) * random.uniform(0, 0.25))
        return self.wait_for_turn()

    def wait_for_turn(self) -> bool:
        """Wait out a pause that is under way. False if the batch has stopped."""
        pause = self._held_until - time.monotonic()
        return not (self._stopped.wait(pause) if pause > 0 else self._stopped.is_set())

    def succeeded(self) -> None:
        self._waves, self._last_success = 0, time.monotonic()

    def is_general(self, trouble: Trouble) -> bool:
        """For trouble that outlasted the patience: whether other runs would meet it too."""
        is_silent = time.monotonic() - self._last_success > self.patience / 2
        return is_silent or (trouble.retry_after or 0) > self.patience

    def stop(self) -> None:
        self._stopped.set()

    def _pause(self, failures: int) -> float:
        return min(self._first_pause * 2.0 ** min(failures, 30), _LONGEST_PAUSE)
