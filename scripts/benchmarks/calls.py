"""Tool calls and start-up, beside FastMCP and the SDK's MCPServer."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from functools import partial
from itertools import cycle
from pathlib import Path
from statistics import mean
from time import perf_counter

from scripts.benchmarks.clients import HANDSHAKE, SESSIONLESS, Client, Connection, HttpClient, StdioClient
from scripts.benchmarks.measuring import Cost, cpu_of, in_turns, timed
from scripts.benchmarks.rows import speed
from scripts.benchmarks.servers import DEAL, OURS, OWNERS, PEERS, command_for, control, listening, running

_ROUNDS = 5
_CALLS = 400
_SERVERS = (*PEERS, OURS)
_TARGETS = {"stdio": 5.0, "HTTP": 2.0}

Served = dict[str, tuple[int, Client]]
Costs = dict[str, dict[str, Cost]]
"""Of each server, by the kind of call and its route."""


def tool_calls(folder: Path, details: bool) -> Iterator[str]:
    for transport, measure in (("stdio", _on_stdio), ("HTTP", _on_http)):
        costs = measure(folder)
        means = {name: Cost(*map(mean, zip(*(one[name] for one in costs.values()), strict=True))) for name in _SERVERS}
        ratios = [one["FastMCP"].wall / one[OURS].wall for one in costs.values()]
        work = f"A tool call on {transport} (by route, {min(ratios):.1f} to {max(ratios):.1f}×)"
        yield speed(work, means[OURS], "FastMCP", means["FastMCP"], _TARGETS[transport])
        for work, one in costs.items() if details else ():
            yield from (speed(f"{work}, {transport}", one[OURS], peer, one[peer], None) for peer in PEERS)


def _on_stdio(folder: Path) -> Costs:
    costs: Costs = {}
    for version in (HANDSHAKE, SESSIONLESS):
        with ExitStack() as stack:
            servers = {name: stack.enter_context(running(command_for(name, folder), folder)) for name in _SERVERS}
            costs |= _compare(version, {name: (one.pid, StdioClient(one, version)) for name, one in servers.items()})
    return costs


def _on_http(folder: Path) -> Costs:
    costs: Costs = {}
    with ExitStack() as stack:
        ports = {name: stack.enter_context(listening(name, folder)) for name in _SERVERS}
        for route, version in (("/mcp", HANDSHAKE), ("pinned", HANDSHAKE), ("pinned", SESSIONLESS)):
            served: Served = {}
            for name, (pid, port) in ports.items():
                connection = stack.enter_context(closing(Connection(port)))
                url = control(connection, "/runs")["mcpUrl"] if name == OURS and route == "pinned" else "/mcp"
                served[name] = pid, HttpClient(connection, url, version)
            costs |= _compare(f"{route}, {version}", served)
    return costs


def _compare(route: str, served: Served) -> Costs:
    records = []
    for _, client in served.values():
        client.greet()
        records.append(client.call("reassign_opportunity", DEAL | {"newOwnerId": OWNERS[-1]}))
    if any(record != records[0] for record in records):
        raise RuntimeError(f"The servers do not return the same record: {records}")
    costs: Costs = {}
    for kind, caller in (("Read", _reader), ("Write", _writer)):
        contenders = {
            name: partial(timed, caller(client), _CALLS, partial(cpu_of, pid)) for name, (pid, client) in served.items()
        }
        costs[f"{kind}, {route}"] = in_turns(contenders, _ROUNDS)
    return costs


def _reader(client: Client) -> Callable[[], object]:
    return partial(client.call, "get_opportunity", DEAL)


def _writer(client: Client) -> Callable[[], object]:
    """The owners alternate, so that every call changes the record."""
    changes = cycle([DEAL | {"newOwnerId": owner} for owner in OWNERS])
    return lambda: client.call("reassign_opportunity", next(changes))


def start_up(folder: Path) -> Iterator[str]:
    def launch(command: list[str]) -> Cost:
        began = perf_counter()
        with running(command, folder) as server:
            client = StdioClient(server)
            client.greet()
            client.request("tools/list", {})
            return Cost(perf_counter() - began, cpu_of(server.pid))

    costs = in_turns({name: partial(launch, command_for(name, folder)) for name in (OURS, "MCPServer")}, _ROUNDS)
    yield speed("Launch to first `tools/list`", costs[OURS], "The SDK's MCPServer", costs["MCPServer"], 1)
