"""The official memory and filesystem servers as one world. The test imports their tools, whose bodies call these."""

import json

from silo_mcp import PlainRecord, SchemaMismatch, Server, Table, ToolError, World

ROOT = "/srv/files"

MEMORY = Server("memory", server_name="memory-server")
FILES = Server("files", server_name="secure-filesystem-server")
TOPICS = {
    "which_client": "Which client they mean.",
    "which_year": "Which year they mean.",
    "reason": "Why they want it.",
    "deadline": "By when it must be done.",
    "contact": "Whom to inform.",
}


class Entity(PlainRecord):
    """Names are no keys: one call can create two entities of the same name."""

    id: int
    name: str
    kind: str
    observations: list[str]


class Relation(PlainRecord):
    id: int
    source: str
    target: str
    kind: str


class Entry(PlainRecord, key="path"):
    path: str
    """From the root."""
    content: str | None = None
    """None for a folder."""


class Pair(World, camel_case=False, topics=TOPICS):
    entities: Table[Entity]
    relations: Table[Relation]
    entries: Table[Entry]

    def error_output(self, error: ToolError) -> str:
        if isinstance(error, SchemaMismatch):
            problems = "\n".join(map(_worded, error.violations))
            return f"MCP error -32602: Input validation error: Invalid arguments for tool {error.tool}: {problems}"
        return f"MCP error -32602: Tool {error.tool} not found" if error.code == "tool_not_found" else error.message


def indented(value) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False)


_KINDS = {str: "string", bool: "boolean", int: "number", float: "number", list: "array", dict: "object"}


def _worded(violation) -> str:
    place = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in violation.path).lstrip(".")
    if "enum" in violation.schema:
        return f"Invalid option: expected one of {'|'.join(map(json.dumps, violation.schema['enum']))} at {place}"
    if violation.keyword == "minItems":
        return f"Too small: expected array to have >={violation.schema['minItems']} items at {place}"
    received = "undefined" if violation.keyword == "required" else _KINDS.get(type(violation.value), "null")
    return f"Invalid input: expected {violation.schema['type']}, received {received} at {place}"
