"""Tool calls and start-up, beside FastMCP and the SDK's MCPServer."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from functools import partial
from itertools import cycle
from pathlib import Path
from time import perf_counter

from scripts.benchmarks.clients import HANDSHAKE, SESSIONLESS, Client, Connection, HttpClient, StdioClient
from scripts.benchmarks.measuring import Cost, cpu_of, in_turns, timed
from scripts.benchmarks.rows import speed
from scripts.benchmarks.servers import DEAL, OURS, OWNERS, PEERS, command_for, control, listening, running

_ROUNDS = 5
_CALLS = 250
_STDIO_TARGETS = {"FastMCP": 3.0, "MCPServer": 2.0}
_HTTP_TARGETS = {"FastMCP": 1.5, "MCPServer": 1.0}

Served = dict[str, tuple[int, Client]]


def tool_calls(folder: Path) -> Iterator[str]:
    for version in (HANDSHAKE, SESSIONLESS):
        with ExitStack() as stack:
            servers = {name: stack.enter_context(running(command_for(name, folder), folder)) for name in (*PEERS, OURS)}
            served: Served = {name: (one.pid, StdioClient(one, version)) for name, one in servers.items()}
            yield from _compare(f"stdio, {version}", served, _STDIO_TARGETS)
    with ExitStack() as stack:
        ports = {name: stack.enter_context(listening(name, folder)) for name in (*PEERS, OURS)}
        for route, version in (("/mcp", HANDSHAKE), ("pinned", HANDSHAKE), ("pinned", SESSIONLESS)):
            served = {}
            for name, (pid, port) in ports.items():
                connection = stack.enter_context(closing(Connection(port)))
                url = control(connection, "/runs")["mcpUrl"] if name == OURS and route == "pinned" else "/mcp"
                served[name] = pid, HttpClient(connection, url, version)
            yield from _compare(f"HTTP {route}, {version}", served, _HTTP_TARGETS)


def _compare(route: str, served: Served, targets: dict[str, float]) -> Iterator[str]:
    records = []
    for _, client in served.values():
        client.greet()
        records.append(client.call("reassign_opportunity", DEAL | {"newOwnerId": OWNERS[-1]}))
    if any(record != records[0] for record in records):
        raise RuntimeError(f"The servers do not return the same record: {records}")
    for kind, caller in (("Read", _reader), ("Write", _writer)):
        contenders = {
            name: partial(timed, caller(client), _CALLS, partial(cpu_of, pid)) for name, (pid, client) in served.items()
        }
        costs = in_turns(contenders, _ROUNDS)
        for peer, target in targets.items():
            yield speed(f"{kind}, {route}", costs[OURS], peer, costs[peer], target)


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

    costs = in_turns({name: partial(launch, command_for(name, folder)) for name in (*PEERS, OURS)}, _ROUNDS)
    for peer, target in (("MCPServer", 1.0), ("FastMCP", None)):
        yield speed("Launch to first `tools/list`", costs[OURS], peer, costs[peer], target)
