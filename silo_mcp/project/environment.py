"""A loaded world: its class, tools and seed. It knows nothing of tasks, so the server can hold one."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from pydantic_core import from_json, to_json

from silo_mcp.caching import cached_property
from silo_mcp.decimals import usual_decimals
from silo_mcp.errors import AuthorError, UsageError
from silo_mcp.grading.conduct import Conduct
from silo_mcp.kit.refusals import BaseRefusal, declare_refusals
from silo_mcp.project.data_files import load_records, read_records
from silo_mcp.project.dependencies import fingerprint, imported_by
from silo_mcp.project.importing import import_world
from silo_mcp.project.locate import Location
from silo_mcp.project.tool_listing import read_tool_listing
from silo_mcp.text import did_you_mean, listing, one_line
from silo_mcp.world.blueprint import TableSpec
from silo_mcp.world.diff import Change
from silo_mcp.world.records import PlainRecord
from silo_mcp.world.servers import TASK_SERVER, PublishedServer, combine, find_servers, prefixed
from silo_mcp.world.tools import Tool
from silo_mcp.world.world import World

TASK_TOOLS = ("get_task", "submit_answer")


class Environment:
    def __init__(self, location: Location, *, shelve: bool = False) -> None:
        """With `shelve`, the records of a large table wait in a temporary file until they are asked for."""
        self.location, self.name = location, location.name
        self.package = f"worlds.{location.name}"
        """The name by which authors import it."""
        self.modules = import_world(location)
        self.world_class = self._find_world_class()
        self.blueprint = self.world_class.blueprint
        self.options = self.blueprint.options
        self.servers = find_servers(self.modules.values(), self.blueprint, self.name)
        for server in self.servers.values():
            server.tools = self._in_saved_order(server)
        self.names_servers = list(self.servers) != [self.name]
        """Whether clients are given its servers by name. Otherwise it is one server, with the task tools on it."""
        self.tools = combine(self.servers.values(), TASK_TOOLS if self.names_servers else ())
        """Every server's tools, by the names that a plain connection, a task and a trace use."""
        self.conduct = self._find_conduct()
        self._refuse_stray_data()
        loaders = {
            spec.attribute: partial(load_records, self.data_file(spec), spec.record, self.options.currencies, shelve)
            for spec in self.blueprint.tables
        }
        self._seed = self.world_class.seeded(loaders, self.tools)
        self.described_tools = lru_cache(maxsize=64)(self._describe)
        """As JSON, from which each run reads a copy of its own."""
        self._offers = lru_cache(maxsize=64)(self._offer)
        self._arranged = lru_cache(maxsize=16)(self._arrange)

    @property
    def description(self) -> str:
        return (self.world_class.__doc__ or "").strip().partition("\n")[0]

    def listing_file(self, server: str) -> Path:
        """Where the `tools/list` reply of the real server is kept, if this one mirrors it."""
        return self.location.world_dir / ("tools.json" if server == self.name else f"tools.{server}.json")

    def select(self, servers: Iterable[str] = (), tools: Iterable[str] = ()) -> set[str]:
        """The names of all the tools of `servers`, and of `tools`. Any tool may be given as `SERVER__NAME`."""
        chosen: set[str] = set()
        for name in servers:
            if name not in self.servers:
                hint = did_you_mean(name, self.servers) or f" Its servers: {listing(self.servers)}."
                raise UsageError(f"{self.name} has no server '{one_line(name)}'.{hint}")
            chosen.update(tool.name for tool in self.servers[name].tools.values())
        return chosen | {self.tool(name).name for name in tools}

    def narrow(
        self, names: Iterable[str] | None, servers: Iterable[str] | None, tools: Iterable[str] | None
    ) -> list[str] | None:
        """Those of `names` that a run's `servers` and `tools` keep. None stands for all of the world's."""
        if servers or tools:
            names = self.select(servers or (), tools or ()).intersection(self.offer(names))
        return None if names is None else list(self.offer(names))

    def server_names(self, offered: Mapping[str, Tool], task_tools: bool) -> list[str]:
        """The named servers that a run has. There are none if the world names none."""
        names = [*dict.fromkeys(tool.server for tool in offered.values()), *[TASK_SERVER] * task_tools]
        return names if self.names_servers else []

    def tool(self, name: str) -> Tool:
        """Raises `UsageError` unless `name`, with or without its server, is that of exactly one tool."""
        if name in self.tools:
            return self.tools[name]
        found = [one for one in self.tools.values() if name in (one.own_name, prefixed(one.server, one.own_name))]
        if len(found) == 1:
            return found[0]
        if found:
            raise UsageError(f"Several servers have a {name}. Name one of {listing(one.name for one in found)}.")
        hint = did_you_mean(name, self.tools) or f" `silo-mcp tool list --env {self.name}` shows them."
        raise UsageError(f"{self.name} has no tool '{one_line(name)}'.{hint}")

    def offer(self, names: Iterable[str] | None) -> dict[str, Tool]:
        """Those of the world's tools that a run offers, which is all for None. Do not edit it."""
        return self.tools if names is None else self._offers(frozenset(names))

    def _in_saved_order(self, server: PublishedServer) -> dict[str, Tool]:
        file, saved = self.listing_file(server.name), []
        if file.exists():
            with suppress(AuthorError):  # `env validate` reports a reply that cannot be read, and an import replaces it
                saved = [tool["name"] for tool in read_tool_listing(file)]
        return {name: server.tools[name] for name in (*saved, *server.tools) if name in server.tools}

    def _offer(self, names: frozenset[str]) -> dict[str, Tool]:
        return {name: tool for name, tool in self.tools.items() if name in names}

    def _describe(self, names: tuple[str, ...]) -> bytes:
        return to_json([self.tools[name].describe() for name in names])

    def world(self) -> World:
        """A fresh world as the data files describe it."""
        return self._seed.fork()

    def world_after(self, changes: list[Change]) -> World:
        """A fresh world with a task's starting changes. Runs that start alike share the work of making them."""
        return self._arranged(to_json(changes)).fork()

    def _arrange(self, changes: bytes) -> World:
        world = self.world()
        with usual_decimals():
            world.apply(from_json(changes))
        return world

    def load_data(self) -> None:
        """Read every table now, so that a bad file is an error here and not in the middle of a run."""
        for spec in self.blueprint.tables:
            self._seed.table(spec.name)

    def data_file(self, spec: TableSpec) -> Path:
        return self.location.world_dir / "data" / f"{spec.attribute}.json"

    def read_table(self, spec: TableSpec) -> list[PlainRecord]:
        return read_records(self.data_file(spec), spec.record, self.options.currencies)

    @cached_property
    def fingerprint(self) -> str:
        """Covers the world's code and data, and the code that it imports from other worlds and shared modules."""
        folder = self.location.world_dir
        own = [*self.modules, *sorted(folder.glob("data/[!.]*.json"))]
        own += filter(Path.exists, map(self.listing_file, self.servers))  # they set the order of the tools
        return fingerprint(folder, own, imported_by(self.location.root, self.modules))

    def _find_world_class(self) -> type[World]:
        members = vars(self.modules[self.location.world_dir / "model.py"]).values()
        classes = [one for one in members if isinstance(one, type) and issubclass(one, World) and one is not World]
        leaves = {one for one in classes if not any(other is not one and issubclass(other, one) for other in classes)}
        if len(leaves) != 1:
            raise AuthorError(
                f"Define one subclass of World here, not {len(leaves)}.", self.location.world_dir / "model.py"
            )
        return leaves.pop()

    def _find_conduct(self) -> Conduct[Any]:
        members = (member for module in self.modules.values() for member in vars(module).values())
        conduct = Conduct.joined(member for member in members if isinstance(member, Conduct))
        for spec in self.blueprint.tables:
            if issubclass(spec.record, BaseRefusal):
                declare_refusals(conduct, spec.record)
        return conduct

    def _refuse_stray_data(self) -> None:
        """A misnamed file would leave its table empty in silence."""
        tables = [spec.attribute for spec in self.blueprint.tables]
        for path in self.location.world_dir.glob("data/[!.]*.json"):
            if path.stem not in tables:
                raise AuthorError(f"No table is called {path.stem}.{did_you_mean(path.stem, tables)}", path)
