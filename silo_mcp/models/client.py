"""Getting one reply from a model: its settings, time limits and retries, and whose fault a failure is.

A request that is still unanswered when the run's own time is up, and has not timed out before, is the agent's
`timeout`. To tell one refused prompt from the refusal of any, a trivial prompt is sent with the same tools.
"""

import math
import os
import time
import warnings
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, cast
from urllib.parse import urlsplit

from pydantic_ai import exceptions
from pydantic_ai.direct import model_request
from pydantic_ai.exceptions import UserError
from pydantic_ai.messages import ModelMessage, ModelRequest, ModelResponse
from pydantic_ai.models import Model, ModelRequestParameters, infer_model
from pydantic_ai.settings import ModelSettings
from pydantic_ai.tools import ToolDefinition

from silo_mcp.errors import AgentFailed, AgentUnavailable, ProviderUnavailable, UsageError
from silo_mcp.models.loop import shared_loop
from silo_mcp.models.names import parse_model
from silo_mcp.models.trouble import Backoff, Trouble, may_pass
from silo_mcp.redaction import redact
from silo_mcp.text import one_line

if TYPE_CHECKING:
    from silo_mcp.runs.events import ModelOptions


class Role(NamedTuple):
    """How one use of a model names its server. Each has its own key, so that none travels to another's server."""

    url_option: str = "--base-url"
    key_variable: str = "SILO_MODEL_API_KEY"


AGENT = Role()


def choose_model(agent: str, base_url: str | None, role: Role) -> Model:
    """Whatever is wrong with the choice is said in one line, before any run starts."""
    provider, name = parse_model(agent)
    try:
        return _served_at(base_url, name, role) if base_url else infer_model(f"{provider}:{name}")
    except ImportError as error:
        raise AgentUnavailable(f"{one_line(agent)} needs another package. {one_line(str(error), 300)}") from None
    except (UserError, ValueError) as error:
        raise AgentUnavailable(f"{one_line(agent)} cannot be used. {_advice(str(error), provider, role)}") from None


def ignored_settings(model: Model) -> set[str]:
    """The settings that pydantic-ai would leave out of a request without a word."""
    ignored: set[str] = {*model.unsupported_settings}
    profile = dict(model.profile)
    if isinstance(listed := profile.get("openai_unsupported_model_settings"), list | tuple):
        ignored.update(listed)
    if not (profile.get("supports_thinking") or profile.get("thinking_always_enabled")):
        ignored.add("thinking")
    return ignored | ({"temperature"} if profile.get("google_ignores_sampling_params") else set())


def _served_at(base_url: str, name: str, role: Role) -> Model:
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.providers.openai_compatible import OpenAICompatibleProvider

    parts = urlsplit(base_url)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise UsageError(f"{role.url_option} takes a URL such as http://127.0.0.1:11434/v1.")
    if "@" in parts.netloc or parts.query:
        raise UsageError(
            f"{role.url_option} is stored, so it takes no password or query. Put the key in {role.key_variable}."
        )
    key = os.environ.get(role.key_variable, "").strip() or None
    return OpenAIChatModel(name, provider=OpenAICompatibleProvider("openai-compatible", base_url=base_url, api_key=key))


def _advice(message: str, provider: str, role: Role) -> str:
    if message.startswith("Unknown model") and "Did you mean" not in message:
        return f"pydantic-ai has no provider '{one_line(provider)}'. For a server like OpenAI's, add {role.url_option}."
    # The rest is about pydantic-ai's Python API, which a user of our command cannot reach.
    return one_line(message.partition(" or pass it")[0].partition(" To try Pydantic AI")[0], 300).rstrip(".") + "."


def notice_dropped_settings() -> None:
    """Only by this warning does pydantic-ai tell that it leaves the temperature out for a reasoning model."""
    warnings.filterwarnings("error", "Sampling parameters", UserWarning)


def _adapt_tools_once(model: Model) -> None:
    """pydantic-ai would rewrite every tool's schema for the provider at each step, which is half of a step's work."""
    adapt = model.customize_request_parameters
    # Each entry keeps its originals alive, so that their ids are not used again.
    adapted: dict[tuple[int, ...], tuple[list[ToolDefinition], list[ToolDefinition]]] = {}

    def adapt_once(model_request_parameters: ModelRequestParameters) -> ModelRequestParameters:
        tools = model_request_parameters.function_tools
        if (key := tuple(map(id, tools))) not in adapted:
            adapted[key] = tools, adapt(model_request_parameters).function_tools
        return replace(adapt(replace(model_request_parameters, function_tools=[])), function_tools=[*adapted[key][1]])

    model.customize_request_parameters = adapt_once  # type: ignore[method-assign]


DEFAULT_REQUEST_TIMEOUT = 300.0
_OPTIONS = {
    "temperature": "--temperature",
    "seed": "--sampling-seed",
    "max_tokens": "--max-output-tokens",
    "thinking": "--reasoning-effort",
}
_PASSING = (
    exceptions.ModelRateLimitError,
    exceptions.ModelUnavailableError,
    exceptions.ModelServerError,
    exceptions.ModelConnectionError,
    exceptions.ModelRequestTimeout,
)
_CUT_SHORT: dict[str | None, str] = {
    "length": "was cut off at its limit of output tokens; --max-output-tokens sets that",
    "content_filter": "was stopped by the provider's content filter",
}
_HARMLESS: list[ModelMessage] = [ModelRequest.user_text_prompt("Reply with the word OK.")]


@dataclass
class Reply:
    response: ModelResponse | None = None
    failure: AgentFailed | AgentUnavailable | ProviderUnavailable | None = None
    """It spoils one run; it would spoil every run; or the provider's trouble outlasted the wait."""
    retries: int = 0


class Clock(Protocol):
    def left(self) -> float:
        """The seconds that the asker still has."""

    def wait(self, trouble: Trouble, wasted: float) -> bool:
        """Pause after a request that failed in `wasted` seconds, and say whether to make it again."""


class _NoLimit:
    def __init__(self, patience: float) -> None:
        self._backoff = Backoff(patience)

    def left(self) -> float:
        return math.inf

    def wait(self, trouble: Trouble, wasted: float) -> bool:
        return self._backoff.wait_after(trouble)


class ModelClient:
    """One model, named as `model:PROVIDER:NAME`. Any number of threads may ask it at once."""

    def __init__(self, name: str, options: "ModelOptions | None" = None, role: Role = AGENT) -> None:
        """Raises `AgentUnavailable` or `UsageError` if the model cannot be used as asked."""
        options = options or {}
        self._name, self._base_url = one_line(name), options.get("baseUrl")
        self._model, self._role = choose_model(name, self._base_url, role), role
        _adapt_tools_once(self._model)
        self._timeout: float = options.get("requestTimeout", DEFAULT_REQUEST_TIMEOUT)
        given = {
            "temperature": options.get("temperature"),
            "seed": options.get("samplingSeed"),
            "max_tokens": options.get("maxOutputTokens"),
            "thinking": options.get("reasoningEffort"),
        }
        self._given = {name: value for name, value in given.items() if value is not None}
        # A model that is asked to reason often takes no temperature.
        self._settings: dict[str, Any] = ({} if "thinking" in self._given else {"temperature": 0.0}) | self._given
        if self._base_url and "thinking" in self._settings:  # only the server knows whether its model reasons
            self._settings["openai_reasoning_effort"] = self._settings.pop("thinking")
        elif self._settings.get("thinking") == "none":
            self._settings["thinking"] = False
        ignored = ignored_settings(self._model)
        for setting in ignored & {*self._settings}:
            self._do_without(setting)
        # The SDK's own retries would go uncounted.
        self._settings |= {name: value for name, value in (("max_retries", 0), ("cache", True)) if name not in ignored}
        self._timeouts = {"request_timeout", "timeout"} - ignored
        self._has_answered = False

    @property
    def sampling(self) -> dict[str, Any]:
        """What is really sent. None leaves it to the model."""
        return {"temperature": self._settings.get("temperature"), "samplingSeed": self._settings.get("seed")}

    def ask_once(self, prompt: str, instructions: str | None = None, patience: float = 120) -> ModelResponse:
        """One question with no tools, tried again for `patience` seconds. Raises what `Reply.failure` may be."""
        message = ModelRequest.user_text_prompt(prompt, instructions=instructions)
        with warnings.catch_warnings():
            notice_dropped_settings()
            reply = self.ask([message], ModelRequestParameters(), _NoLimit(patience))
        if reply.failure:
            raise reply.failure
        assert reply.response
        return reply.response

    def ask(self, messages: list[ModelMessage], tools: ModelRequestParameters, clock: Clock) -> Reply:
        retries, timeout, began = 0, self._timeout, time.monotonic()
        while True:
            sent, left = time.monotonic(), max(clock.left(), 0.001)
            try:
                response = self._request(messages, tools, min(timeout, left))
            except AgentUnavailable as error:
                return Reply(failure=error, retries=retries)
            except (exceptions.AgentRunError, exceptions.UserError) as error:
                cause = f"The request to {self._name} failed ({_said(error)})."
                timed_out = clock.left() <= 0 or isinstance(error, exceptions.ModelRequestTimeout)
                # Silence until the run's time is up may be thought. A second silence is taken for the provider's.
                if timed_out and left <= timeout == self._timeout:
                    return Reply(failure=AgentFailed(cause), retries=retries)
                if not timed_out and not self._may_pass(error):
                    return Reply(failure=self._failure(error, cause, messages, tools, clock), retries=retries)
                now, pause = time.monotonic(), getattr(error, "retry_after", None)
                if not clock.wait(Trouble(cause, pause, retries, now - began), now - sent):
                    return Reply(failure=ProviderUnavailable(cause, pause), retries=retries)
                retries, timeout = retries + 1, timeout * (2 if timed_out else 1)
            else:
                self._has_answered = True
                cut = _CUT_SHORT.get(response.finish_reason)
                return Reply(
                    response, AgentFailed(f"The model's reply {cut}.", response.text) if cut else None, retries
                )

    def _request(self, messages: list[ModelMessage], tools: ModelRequestParameters, seconds: float) -> ModelResponse:
        settings = cast(ModelSettings, self._settings | dict.fromkeys(self._timeouts, seconds))
        try:
            request = model_request(self._model, messages, model_settings=settings, model_request_parameters=tools)
            response = shared_loop().start(request).result()
        except (UserWarning, exceptions.ModelHTTPError) as error:
            is_refusal = isinstance(error, UserWarning) or error.status_code in (400, 422)
            is_about_temperature = "temperature" in settings and "temperature" in str(error).lower()
            if not (is_refusal and is_about_temperature) or (self._has_answered and "temperature" in self._settings):
                raise
            self._do_without("temperature")
            return self._request(messages, tools, seconds)
        if response.finish_reason == "error":
            raise exceptions.ModelServerError(self._model.model_name, "the provider broke off its reply")
        return response

    def _do_without(self, setting: str) -> None:
        if setting in self._given:
            raise AgentUnavailable(f"{self._name} does not take {_OPTIONS[setting]} {self._given[setting]}.")
        self._settings = {name: value for name, value in self._settings.items() if name != setting}

    def _may_pass(self, error: Exception) -> bool:
        if _is_unreachable(error):
            return self._has_answered
        if isinstance(error, exceptions.ModelQuotaExceededError):
            return False
        is_garbled = isinstance(error, exceptions.ModelEmptyResponseError | exceptions.ModelInvalidResponseError)
        return (
            isinstance(error, _PASSING)
            or may_pass(getattr(error, "status_code", 0))
            or (is_garbled and self._has_answered)
        )

    def _failure(
        self, error: Exception, cause: str, messages: list[ModelMessage], tools: ModelRequestParameters, clock: Clock
    ) -> AgentFailed | AgentUnavailable | ProviderUnavailable:
        """What no other run would escape stops the batch; the rest spoils only this run."""
        status, said = getattr(error, "status_code", None), _said(error)
        if _is_unreachable(error):
            place = self._base_url or self._model.base_url
            return AgentUnavailable(f"Cannot connect to {self._name} at {place}. Is the server running and reachable?")
        if isinstance(error, exceptions.ModelQuotaExceededError) or status == 402:
            return AgentUnavailable(f"The quota for {self._name} is used up ({said}).")
        is_about_key = isinstance(error, exceptions.ModelAuthenticationError) or status in (401, 403)
        if is_about_key and (status != 403 or messages is _HARMLESS):  # some moderate a prompt with 403
            hint = (
                f" With {self._role.url_option}, the key is read from {self._role.key_variable}."
                if self._base_url
                else ""
            )
            return AgentUnavailable(f"The API key for {self._name} was rejected ({said}).{hint}")
        if isinstance(error, exceptions.ModelNotFoundError) or status == 404:
            hint = (
                f" Check the name, and the path of {self._role.url_option}, which usually ends in /v1."
                if self._base_url
                else ""
            )
            return AgentUnavailable(f"The server does not know {self._name} ({said}).{hint}")
        if messages is _HARMLESS:
            return AgentUnavailable(f"{self._name} refuses even the simplest prompt ({said}).")
        if isinstance(error, exceptions.ModelContextWindowExceededError | exceptions.ContentFilterError):
            return AgentFailed(cause)
        # Whether it was this prompt or any, only another prompt can tell.
        verdict = self.ask(_HARMLESS, tools, clock).failure
        return verdict if isinstance(verdict, AgentUnavailable | ProviderUnavailable) else AgentFailed(cause)


def _is_unreachable(error: Exception) -> bool:
    return isinstance(error, exceptions.ModelConnectionError) and error.phase == "connect"


def _said(error: Exception) -> str:
    """Redacted before it is shortened, as half a key would not be recognised."""
    if isinstance(error, exceptions.ModelRequestTimeout):
        return "it timed out"
    text = str(error)
    if isinstance(error, exceptions.ModelHTTPError):
        body = error.body
        for wrapper in ("error", "message"):
            body = body.get(wrapper, body) if isinstance(body, dict) else body
        text = f"HTTP {error.status_code}: {body}"
    return one_line(" ".join(redact(text).split()), 300).rstrip(".")
