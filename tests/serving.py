"""Real servers, and the official client connected to them."""

import json
import re
import subprocess
from contextlib import asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import httpx2
import psutil
from mcp import Client, StdioServerParameters
from mcp.client.sse import sse_client

from tests.support import APART, ROOT, SILO, eventually, read_json

FAULTY = ROOT / "tests" / "projects" / "faulty"
TOKEN = "control-token-for-tests"


@dataclass
class HttpServer:
    process: subprocess.Popen
    url: str
    runs_dir: Path
    log: Path

    def control(self, method, path, body=None, token=TOKEN):
        headers = {"Authorization": f"Bearer {token}"}
        return httpx2.request(method, self.url + path, json=body, headers=headers, timeout=60, trust_env=False)

    def printed(self, label):
        return re.search(rf"^{label} +(\S+)$", self.log.read_text(encoding="utf-8"), re.MULTILINE)[1]


@contextmanager
def http_server(folder, *arguments):
    runs_dir, log = folder / "runs", folder / "server.log"
    command = [*SILO, "serve", "--transport", "http", "--port", "0", "--token", TOKEN, "--runs-dir", runs_dir]
    with log.open("wb") as stderr:
        process = subprocess.Popen([*map(str, [*command, *arguments])], stderr=stderr, **APART)
    try:
        eventually(lambda: "Control API" in log.read_text(encoding="utf-8") or process.poll() is not None)
        assert process.poll() is None, log.read_text(encoding="utf-8")
        server = HttpServer(process, "", runs_dir, log)
        server.url = server.printed("Control API").removesuffix("/runs")
        yield server
    finally:
        process.terminate()
        process.wait(30)


def stdio_client(runs_dir, *arguments, mode="auto"):
    command = [*SILO, "serve", *([] if "--attach" in arguments else ["--runs-dir", runs_dir]), *arguments]
    return Client(StdioServerParameters(command=command[0], args=[*map(str, command[1:])]), mode=mode)


@asynccontextmanager
async def connect(transport, server, *stdio_arguments):
    """A client whose runs go to `server.runs_dir`, on any transport."""
    if transport.startswith("stdio"):
        client = stdio_client(server.runs_dir, *stdio_arguments, mode="legacy" if "handshake" in transport else "auto")
    elif transport == "sse":
        client = Client(sse_client(f"{server.url}/sse", timeout=60), mode="legacy")
    else:
        client = Client(f"{server.url}/mcp")
    async with client:
        yield client


async def call(client, tool, **arguments):
    """The structured result, which must agree with the text."""
    result = await client.call_tool(tool, arguments)
    assert json.loads(result.content[0].text) == result.structured_content
    assert result.is_error == ("code" in result.structured_content)
    return result.structured_content


def verdict(runs_dir, run_id):
    eventually((runs_dir / run_id / "result.json").exists)
    return read_json(runs_dir / run_id / "result.json")


def trace_of(folder):
    return [json.loads(line) for line in (Path(folder) / "trace.jsonl").read_bytes().splitlines()]


def runs_in(runs_dir):
    return sorted(trace.parent for trace in runs_dir.glob("*/trace.jsonl"))


def python_children(process):
    """On Windows the host of a process's console is its child too."""
    children = psutil.Process(process.pid).children()
    return [child for child in children if "conhost" not in str(child.as_dict(["cmdline"]))]


class RawStdio:
    """A stdio server spoken to line by line, for what no well-behaved client would do."""

    def __init__(self, runs_dir, *arguments, **popen):
        command = [*map(str, [*SILO, "serve", "--runs-dir", runs_dir, *arguments])]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        self.process = subprocess.Popen(command, **APART | pipes | popen)
        self._count = 0
        client = {"name": "raw", "version": "1"}
        self.request("initialize", protocolVersion="2025-11-25", capabilities={}, clientInfo=client)
        self.send(b'{"jsonrpc": "2.0", "method": "notifications/initialized"}')

    def send(self, line):
        self.process.stdin.write(line + b"\n")
        self.process.stdin.flush()

    def receive(self):
        return json.loads(self.process.stdout.readline())

    def request(self, method, **params):
        self._count += 1
        self.send(json.dumps({"jsonrpc": "2.0", "id": self._count, "method": method, "params": params}).encode())
        return self.receive()

    def call(self, tool, **arguments):
        return self.request("tools/call", name=tool, arguments=arguments)["result"]["structuredContent"]

    def controller(self):
        [child] = python_children(self.process)
        return child

    def __enter__(self):
        return self

    def __exit__(self, *error):
        with suppress(OSError):
            self.process.stdin.close()
        self.process.wait(60)
        self.process.stdout.close()
