"""The models that are not the agent: the judge, and the one that plays the user. Each has its own server and key."""

from functools import cache
from typing import TYPE_CHECKING, Any, Literal

from pydantic_core import from_json

from silo_mcp.errors import AgentUnavailable, UsageError
from silo_mcp.models.names import parse_model, require_clients
from silo_mcp.runs.events import HelperModel, UsageReport

if TYPE_CHECKING:
    from pydantic_ai.messages import ModelResponse

    from silo_mcp.models.client import ModelClient

Helper = Literal["judge", "user"]
KEYS: dict[Helper, str] = {"judge": "SILO_JUDGE_API_KEY", "user": "SILO_USER_API_KEY"}


def helper_options(helper: Helper, model: str | None, base_url: str | None) -> HelperModel | None:
    """From what was given for `--judge` or `--user`. Raises `UsageError` if that model cannot be used."""
    if not model or (helper, model) == ("user", "scripted"):
        if base_url:
            raise UsageError(f"The {helper}'s base URL needs a {helper}: model:PROVIDER:NAME.")
        return None
    options: HelperModel = {"model": model, "baseUrl": base_url} if base_url else {"model": model}
    client_for(helper, options)
    return options


def client_for(helper: Helper, options: HelperModel) -> "ModelClient":
    """Raises `UsageError` if the model cannot be used, which `helper_options` finds out before any run starts."""
    return _client(helper, options["model"], options.get("baseUrl"))


@cache
def _client(helper: Helper, name: str, base_url: str | None) -> "ModelClient":
    parse_model(name)
    require_clients()
    from silo_mcp.models.client import ModelClient, Role

    try:
        return ModelClient(name, {"baseUrl": base_url} if base_url else {}, Role(f"--{helper}-base-url", KEYS[helper]))
    except AgentUnavailable as error:
        raise UsageError(f"The {helper} {error}") from None


def bill_for(model: str, response: "ModelResponse") -> UsageReport:
    used = response.usage
    return {
        "type": "usage",
        "model": model.removeprefix("model:"),
        "inputTokens": used.input_tokens,
        "cachedTokens": used.cache_read_tokens,
        "cacheWriteTokens": used.cache_write_tokens,
        "outputTokens": used.output_tokens,
    }


def json_in(reply: str) -> Any:
    """Models often put a code fence round their JSON. Raises `ValueError`."""
    return from_json(reply[reply.find("{") : reply.rfind("}") + 1])
