"""What an agent sends, made fit for a trace. One line that cannot be read back would lose the whole run."""

from collections.abc import Mapping

from pydantic_core import to_json, to_jsonable_python

from silo_mcp.runs.limits import MAX_DIGITS, MAX_JSON_DEPTH, MAX_MESSAGE_BYTES
from silo_mcp.text import shorten
from silo_mcp.world.errors import InvalidInput, ToolError
from silo_mcp.world.records import Json

_HUGE = 10**MAX_DIGITS


def storable_text(text: str) -> str:
    """Lone surrogates cannot be stored as UTF-8."""
    return text.encode(errors="replace").decode()


def storable_data(value: Json, depth: int = 0) -> Json:
    """`value` without what would make its line of the trace impossible to write, or to read back."""
    if isinstance(value, Mapping | list | tuple) and depth >= MAX_JSON_DEPTH:
        return f"(nested more than {MAX_JSON_DEPTH} deep)"
    if isinstance(value, Mapping):
        return {storable_text(str(name)): storable_data(item, depth + 1) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [storable_data(item, depth + 1) for item in value]
    if isinstance(value, int) and abs(value) >= _HUGE:
        return f"(a number of more than {MAX_DIGITS} digits)"
    if isinstance(value, str):
        return storable_text(value)
    return to_jsonable_python(value, bytes_mode="base64", serialize_unknown=True)


def storable_arguments(arguments: Json) -> tuple[Json, ToolError | None]:
    """The arguments as the trace will hold them, and why the call must be refused, if it must."""
    try:
        encoded = to_json(arguments)
    except ValueError as error:
        if not _too_deep(arguments):
            return None, InvalidInput(
                f"The arguments are not valid JSON data: {storable_text(shorten(str(error), 200))}"
            )
        encoded = b"[" * (MAX_JSON_DEPTH + 1)
    if len(encoded) > MAX_MESSAGE_BYTES:
        return None, ToolError(f"The arguments are over {MAX_MESSAGE_BYTES >> 20} MiB.", code="limit_exceeded")
    if encoded.count(b"[") + encoded.count(b"{") > MAX_JSON_DEPTH and _too_deep(arguments):
        return None, ToolError(f"The arguments are nested more than {MAX_JSON_DEPTH} deep.", code="limit_exceeded")
    if len(encoded) > MAX_DIGITS and _has_huge_number(arguments):
        return None, ToolError(f"A number may have at most {MAX_DIGITS} digits.", code="limit_exceeded")
    return arguments, None


def _has_huge_number(value: Json) -> bool:
    if isinstance(value, dict | list | tuple):
        return any(map(_has_huge_number, value.values() if isinstance(value, dict) else value))
    return isinstance(value, int) and abs(value) >= _HUGE


def _too_deep(value: Json, depth: int = 0) -> bool:
    if not isinstance(value, dict | list | tuple):
        return False
    items = value.values() if isinstance(value, dict) else value
    return depth >= MAX_JSON_DEPTH or any(_too_deep(item, depth + 1) for item in items)


def answer_text(answer: Json) -> str | None:
    """What an agent returned, as text: a number as it prints, and a list or dict as JSON."""
    if isinstance(answer, dict | list):
        return to_json(storable_data(answer)).decode()
    return None if answer is None else str(answer)
