"""Getting one reply from a model: its settings, time limits and retries, and whose fault a failure is."""

import asyncio
import os
import random
import time
import warnings
from dataclasses import dataclass
from typing import Any, cast
from urllib.parse import urlsplit

from pydantic_ai import exceptions
from pydantic_ai.direct import model_request
from pydantic_ai.exceptions import UserError
from pydantic_ai.messages import ModelMessage, ModelResponse
from pydantic_ai.models import Model, ModelRequestParameters, infer_model
from pydantic_ai.settings import ModelSettings

from silo_mcp.agents.redaction import redact
from silo_mcp.agents.spec import AgentFailed, AgentSpec, AgentUnavailable
from silo_mcp.errors import UsageError
from silo_mcp.text import one_line

# Not OPENAI_API_KEY: a key for OpenAI must not travel to whichever server --base-url names.
SERVER_KEY = "SILO_MODEL_API_KEY"


def choose_model(spec: AgentSpec) -> Model:
    """Whatever is wrong with the choice is said in one line, before any run starts."""
    agent, (_, provider, name), base_url = spec.name, spec.parsed, spec.model.get("baseUrl")
    try:
        return _served_at(base_url, name) if base_url else infer_model(f"{provider}:{name}")
    except ImportError as error:
        raise AgentUnavailable(f"{one_line(agent)} needs another package. {one_line(str(error), 300)}") from None
    except (UserError, ValueError) as error:
        raise AgentUnavailable(f"{one_line(agent)} cannot be used. {_advice(str(error), provider)}") from None


def ignored_settings(model: Model) -> set[str]:
    """The settings that pydantic-ai would leave out of a request without a word."""
    ignored: set[str] = {*model.unsupported_settings}
    profile = dict(model.profile)
    if isinstance(listed := profile.get("openai_unsupported_model_settings"), list | tuple):
        ignored.update(listed)
    return ignored | ({"temperature"} if profile.get("google_ignores_sampling_params") else set())


def _served_at(base_url: str, name: str) -> Model:
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.providers.openai_compatible import OpenAICompatibleProvider

    parts = urlsplit(base_url)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise UsageError("--base-url takes a URL such as http://127.0.0.1:11434/v1.")
    if "@" in parts.netloc or parts.query:
        raise UsageError(f"--base-url is stored, so it takes no password or query. Put the key in {SERVER_KEY}.")
    key = os.environ.get(SERVER_KEY, "").strip() or None
    return OpenAIChatModel(name, provider=OpenAICompatibleProvider("openai-compatible", base_url=base_url, api_key=key))


def _advice(message: str, provider: str) -> str:
    if message.startswith("Unknown model") and "Did you mean" not in message:
        return f"pydantic-ai has no provider '{one_line(provider)}'. For an OpenAI-compatible server, add --base-url."
    # The rest is about pydantic-ai's Python API, which a user of our command cannot reach.
    return one_line(message.partition(" or pass it")[0].partition(" To try Pydantic AI")[0], 300).rstrip(".") + "."


DEFAULT_REQUEST_TIMEOUT = 120.0
MOST_RETRIES = 4
_FIRST_PAUSE = 0.5
_OPTIONS = {"temperature": "--temperature", "seed": "--sampling-seed"}
_PASSING = (
    exceptions.ModelRateLimitError,
    exceptions.ModelUnavailableError,
    exceptions.ModelServerError,
    exceptions.ModelConnectionError,
    exceptions.ModelRequestTimeout,
)


@dataclass
class Reply:
    response: ModelResponse | None = None
    failure: AgentFailed | AgentUnavailable | None = None
    retries: int = 0


class ModelClient:
    """One model, for all of a worker's runs."""

    def __init__(self, spec: AgentSpec) -> None:
        self._name, self._base_url = one_line(spec.name), spec.model.get("baseUrl")
        self._model = choose_model(spec)
        self._timeout: float = spec.model.get("requestTimeout", DEFAULT_REQUEST_TIMEOUT)
        given = {"temperature": spec.model.get("temperature"), "seed": spec.model.get("samplingSeed")}
        self._given = {name: value for name, value in given.items() if value is not None}
        self._sampling: dict[str, Any] = {"temperature": 0.0} | self._given
        for name in ignored_settings(self._model) & {*self._sampling}:
            self._do_without(name)
        self._has_answered = False
        # One loop for all runs, as the provider's connections stay tied to the first loop that uses them.
        self._loop = asyncio.Runner()

    @property
    def sampling(self) -> dict[str, Any]:
        """What is really sent. None leaves it to the model."""
        return {"temperature": self._sampling.get("temperature"), "samplingSeed": self._sampling.get("seed")}

    def ask(self, messages: list[ModelMessage], tools: ModelRequestParameters, deadline: float) -> Reply:
        """`deadline` is the run's, on the monotonic clock."""
        retries = 0
        while True:
            try:
                response = self._request(messages, tools, min(self._timeout, max(deadline - time.monotonic(), 0.001)))
            except AgentUnavailable as error:
                return Reply(failure=error, retries=retries)
            except (exceptions.AgentRunError, exceptions.UserError) as error:
                pause = getattr(error, "retry_after", None)
                if pause is None:
                    # Jitter, so that workers which were refused together do not come back together.
                    pause = _FIRST_PAUSE * 2**retries * random.uniform(0.75, 1.25)
                if retries == MOST_RETRIES or not self._may_pass(error) or time.monotonic() + pause > deadline:
                    return Reply(failure=self._failure(error), retries=retries)
                time.sleep(pause)
                retries += 1
            else:
                self._has_answered = True
                return Reply(response, retries=retries)

    def _request(self, messages: list[ModelMessage], tools: ModelRequestParameters, seconds: float) -> ModelResponse:
        settings = self._sampling | {"request_timeout": seconds}
        if "max_retries" not in self._model.unsupported_settings:
            settings["max_retries"] = 0  # the SDK's own retries would go uncounted
        options = cast(ModelSettings, settings)
        try:
            with warnings.catch_warnings():
                # Only by this warning does pydantic-ai tell that it leaves the temperature out for a reasoning model.
                warnings.filterwarnings("error", "Sampling parameters", UserWarning)
                request = model_request(self._model, messages, model_settings=options, model_request_parameters=tools)
                return self._loop.run(request)
        except (UserWarning, exceptions.ModelHTTPError) as error:
            is_refusal = isinstance(error, UserWarning) or error.status_code in (400, 422)
            is_about_temperature = "temperature" in self._sampling and "temperature" in str(error).lower()
            if self._has_answered or not (is_refusal and is_about_temperature):
                raise
        self._do_without("temperature")
        return self._request(messages, tools, seconds)

    def _do_without(self, setting: str) -> None:
        if setting in self._given:
            raise AgentUnavailable(f"{self._name} does not take {_OPTIONS[setting]} {self._given[setting]}.")
        del self._sampling[setting]

    def _may_pass(self, error: Exception) -> bool:
        if _is_unreachable(error):
            return self._has_answered
        if isinstance(error, exceptions.ModelQuotaExceededError):
            return False
        status = getattr(error, "status_code", 0)
        return isinstance(error, _PASSING) or status in (408, 429) or status >= 500

    def _failure(self, error: Exception) -> AgentFailed | AgentUnavailable:
        """What no other run would escape stops the batch; the rest spoils only this run."""
        status, said = getattr(error, "status_code", None), _said(error)
        if _is_unreachable(error):
            place = self._base_url or self._model.base_url
            return AgentUnavailable(f"Cannot connect to {self._name} at {place}. Is the server running and reachable?")
        if isinstance(error, exceptions.ModelQuotaExceededError):
            return AgentUnavailable(f"The quota for {self._name} is used up ({said}).")
        if isinstance(error, exceptions.ModelAuthenticationError) or status in (401, 403):
            hint = f" With --base-url, the key is read from {SERVER_KEY}." if self._base_url else ""
            return AgentUnavailable(f"The API key for {self._name} was rejected ({said}).{hint}")
        if isinstance(error, exceptions.ModelNotFoundError) or status == 404:
            hint = " Check the name, and the path of --base-url, which usually ends in /v1." if self._base_url else ""
            return AgentUnavailable(f"The server does not know {self._name} ({said}).{hint}")
        of_this_run = isinstance(error, exceptions.ModelContextWindowExceededError | exceptions.ContentFilterError)
        if self._has_answered or of_this_run or self._may_pass(error):
            return AgentFailed(f"The request to {self._name} failed ({said}).")
        return AgentUnavailable(f"{self._name} refused its first request ({said}).")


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
