"""Several servers in one world: which tool is on which, what each is called, and which of them a run offers."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from types import ModuleType
from typing import Any

from silo_mcp.errors import AuthorError, UsageError
from silo_mcp.text import did_you_mean, one_line
from silo_mcp.world.blueprint import Blueprint
from silo_mcp.world.tools import Declaration, Tool

TASK_SERVER = "silo"
"""Beside named servers the task tools have one of their own, so that each of the others lists only what it should."""


class Server:
    """A named MCP server of a world. Assign it to a name in any of the world's modules.

    A module gives every tool that it defines or imports, and several servers may have the same tool.

    Args:
        name: What clients' configs call it.
        tools: Tool functions, or modules for all the tools in them. They may be another world's. A tool can also join
            with `@tool(server=name)`.
        without: The names of tools in those modules to leave out.
        instructions: What it tells a client that connects.
        server_name: The name that it reports, if that is not `name`.
    """

    def __init__(
        self,
        name: str,
        *tools: Callable[..., Any] | ModuleType,
        without: Sequence[str] = (),
        instructions: str | None = None,
        server_name: str | None = None,
    ) -> None:
        if problem := server_name_problem(name):
            raise ValueError(problem)
        self.name, self.instructions, self.server_name = name, instructions, server_name
        self.claimed: list[Any] = []
        for source in tools:
            found = list(filter(_is_tool, vars(source).values() if isinstance(source, ModuleType) else [source]))
            if not found:
                shown = getattr(source, "__name__", repr(source)).rpartition(".")[2]
                raise TypeError(f"The server {name} was given {shown}, which is no tool and no module with tools.")
            self.claimed += found
        names = [_own_name(function) for function in self.claimed]
        for unknown in (one for one in without if one not in names):
            raise ValueError(f"The server {name} has no tool {unknown} to leave out.{did_you_mean(unknown, names)}")
        self.functions = [function for function in self.claimed if _own_name(function) not in without]


@dataclass
class PublishedServer:
    """A server of a loaded world. Tools that name no server are on one that is called after the world."""

    name: str
    server_name: str
    instructions: str | None = None
    tools: dict[str, Tool] = field(default_factory=dict)
    """By `own_name`."""


def server_name_problem(name: str) -> str | None:
    if not re.fullmatch(r"[A-Za-z0-9]+([_-][A-Za-z0-9]+)*", name):
        return f"A server's name is letters and digits, with single - or _ between them, not '{one_line(name)}'."
    return f"The server {TASK_SERVER} holds the task tools; choose another name." if name == TASK_SERVER else None


def parse_names(option: str, given: Iterable[str] | None) -> list[str] | None:
    """A run's servers or tools. Each text may hold several, with commas between them."""
    if given is None:
        return None
    texts = [given] if isinstance(given, str) else given
    names = [name.strip() for text in texts for name in str(text).split(",") if name.strip()]
    if not names:
        raise UsageError(f"{option} names nothing. Leave it out to offer all that the task does.")
    return list(dict.fromkeys(names))


def prefixed(server: str, tool: str) -> str:
    return f"{server}__{tool}"


def find_servers(modules: Iterable[ModuleType], blueprint: Blueprint, world: str) -> dict[str, PublishedServer]:
    """Always at least one. A tool that a `Server` was given is on no other, unless that was given it too."""
    members = [member for module in modules for member in vars(module).values()]
    servers: dict[str, PublishedServer] = {}
    placed: list[tuple[str, Any]] = []
    claimed = set()
    for declared in dict.fromkeys(member for member in members if isinstance(member, Server)):
        name = declared.name
        if name in servers:
            raise AuthorError(f"{world} has two servers called {name}.")
        servers[name] = PublishedServer(name, declared.server_name or name, declared.instructions)
        placed += [(name, function) for function in declared.functions]
        claimed.update(declared.claimed)
    placed += [(one.declaration.server or world, one) for one in members if _is_tool(one) and one not in claimed]
    options = blueprint.options
    usual = PublishedServer(world, options.server_name or f"silo-{world}", options.instructions)
    for name, function in placed:
        place = function.__code__.co_filename, function.__code__.co_firstlineno
        if name not in servers:
            if name != world and (problem := server_name_problem(name)):
                raise AuthorError(problem, *place)
            servers[name] = usual if name == world else PublishedServer(name, name)
        tool = Tool(function, blueprint, name)
        if servers[name].tools.setdefault(tool.own_name, tool).function is not function:
            raise AuthorError(f"Two tools are called {tool.own_name}.", *place)
    return servers or {world: usual}


def combine(servers: Iterable[PublishedServer], reserved: Iterable[str]) -> dict[str, Tool]:
    """Give each tool a name that is unique in the world. It does not depend on what a run offers."""
    tools = [tool for server in servers for tool in server.tools.values()]
    uses = Counter([*reserved, *(tool.own_name for tool in tools)])
    combined: dict[str, Tool] = {}
    for tool in tools:
        if uses[tool.own_name] > 1:
            tool.name = prefixed(tool.server, tool.own_name)
        if combined.setdefault(tool.name, tool) is not tool:
            code = tool.function.__code__
            raise AuthorError(f"Two tools are called {tool.name}.", code.co_filename, code.co_firstlineno)
    return combined


def _is_tool(member: object) -> bool:
    return isinstance(getattr(member, "declaration", None), Declaration)


def _own_name(function: Any) -> str:
    return str(function.declaration.name or function.__name__)
