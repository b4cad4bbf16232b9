"""How a model is named on the command line."""

from importlib.util import find_spec

from silo_mcp.errors import UsageError
from silo_mcp.extras import install_command
from silo_mcp.text import one_line


def parse_model(text: str) -> tuple[str, str]:
    """The provider and the model's name."""
    kind, provider, name = (*text.split(":", 2), "", "")[:3]
    if kind != "model" or not provider or not name:
        raise UsageError(f"'{one_line(text)}' is not of the form model:PROVIDER:NAME, as in model:openai:gpt-6.1-sol.")
    return provider, name


def require_clients() -> None:
    if not find_spec("pydantic_ai"):
        raise UsageError(f"Models need more packages: {install_command('models')}")
