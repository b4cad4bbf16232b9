"""Refusing a message that cannot be read, in words that name the cause. Every transport comes through here."""

import re

import mcp_types as types
from pydantic_core import from_json, to_json

from silo_mcp.runs.limits import MAX_DIGITS, MAX_JSON_DEPTH, MAX_MESSAGE_BYTES

TOO_LONG = f"A message may be at most {MAX_MESSAGE_BYTES >> 20} MiB."
EDGE = 200
"""How much of each end of a message is searched for its id."""

# Clients put a request's id either before its parameters or last.
_ID = rb'"id"\s*:\s*(-?(?:0|[1-9][0-9]{0,17})(?=\s*[,}])|"[\w.:-]{0,100}")'
_LEADING_ID, _TRAILING_ID = re.compile(rb"\s*\{[^{]*?" + _ID), re.compile(_ID + rb"[^{}]*\}\s*$")
_CAUSES = {
    "recursion limit": f"JSON may be nested at most {MAX_JSON_DEPTH} deep.",
    "number out of range": f"A number may have at most {MAX_DIGITS} digits.",
    "hex escape": "The message holds a lone surrogate, which is not text.",
    "invalid unicode": "The message is not valid UTF-8.",
}


def screen(message: bytes | bytearray) -> bytes | None:
    """The reply to a message that is not one readable JSON-RPC object; None if it is one."""
    try:
        read = from_json(message)
    except ValueError as error:
        known = (cause for words, cause in _CAUSES.items() if words in str(error))
        return refusal_of(message, next(known, f"The message is not JSON: {error}."), types.PARSE_ERROR)
    if not isinstance(read, dict):
        return refusal_of(b"", "A message must be one JSON object.")
    is_request = isinstance(read.get("method"), str) and isinstance(read.get("params"), dict | None)
    if read.get("jsonrpc") == "2.0" and (is_request or "result" in read or "error" in read):
        return None
    return refusal_of(message, 'A request needs "jsonrpc": "2.0", a method as text, and any params as an object.')


def refusal_of(message: bytes | bytearray, cause: str, code: int = types.INVALID_REQUEST) -> bytes:
    """A JSON-RPC error, with the message's id if it can be found, so that the client does not wait for ever."""
    found = _LEADING_ID.match(message[:EDGE]) or _TRAILING_ID.search(message[-EDGE:])
    return to_json({"jsonrpc": "2.0", "id": found and from_json(found[1]), "error": {"code": code, "message": cause}})
