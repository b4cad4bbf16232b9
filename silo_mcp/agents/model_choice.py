"""From `model:PROVIDER:NAME` to a pydantic-ai model. Whatever is wrong is said in one line, before any run starts."""

import os
from urllib.parse import urlsplit

from pydantic_ai.exceptions import UserError
from pydantic_ai.models import Model, infer_model

from silo_mcp.agents.spec import AgentUnavailable
from silo_mcp.errors import UsageError
from silo_mcp.text import one_line

# Not OPENAI_API_KEY: a key for OpenAI must not travel to whichever server --base-url names.
SERVER_KEY = "SILO_MODEL_API_KEY"


def choose_model(agent: str, base_url: str | None) -> Model:
    provider, _, name = agent.removeprefix("model:").partition(":")
    if not provider or not name:
        raise UsageError(f"'{one_line(agent)}' is not of the form model:PROVIDER:NAME, as in model:openai:gpt-6.1-sol.")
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
