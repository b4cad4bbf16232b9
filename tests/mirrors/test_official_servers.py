"""Mirrors of the official memory and filesystem servers, beside the real ones. `scripts/test-mirrors` runs these."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import anyio
import pytest
from mcp import Client, StdioServerParameters

import silo_mcp
from tests.mirrors.calls import entity, file_calls, memory_calls, relation
from tests.support import IN_CI, SILO, read_json, silo

pytestmark = pytest.mark.skipif(
    not IN_CI and not shutil.which("mcp-server-memory"), reason="needs the servers that scripts/test-mirrors installs"
)
HERE = Path(__file__).parent
AGENT = [sys.executable, str(HERE / "agent.py")]
# What the host decides, and not the server: times, permissions, a folder's size and the name of a temporary file.
VOLATILE = re.compile(
    r"\w{3} \w{3} \d\d \d{4} [\d:]{8} GMT\S+ \(.*?\)|(?<=permissions: )\d+|(?<=\.)[0-9a-f]{32}(?=\.tmp)"
    r"|(?<=size: )\d+(?=\\ncreated[^\"]*isDirectory: true)"
)


class Pair:
    """The real servers on a temporary folder, and a project that mirrors them."""

    def __init__(self, folder):
        self.folder, self.root = folder, folder / "files"
        self.project = shutil.copytree(HERE / "project", folder / "project")
        self.world = self.project / "worlds" / "pair"
        self.options = ("--env", "pair", "--project", str(self.project))
        self.real = {
            "memory": {"command": "mcp-server-memory", "args": [], "env": {"MEMORY_FILE_PATH": str(folder / "graph")}},
            "files": {"command": "mcp-server-filesystem", "args": [str(self.root)]},
        }

    def connect(self, name, recorded=False):
        entry = self.real[name]
        if recorded:
            record = [*SILO[1:], "tool", "record", *self.options, "--server", name, "--", entry["command"]]
            entry = entry | {"command": SILO[0], "args": [*record, *entry["args"]]}
        return Client(StdioServerParameters(**entry), mode="legacy")

    async def reset(self):
        """Give the real servers the world's data."""
        shutil.rmtree(self.root, ignore_errors=True)
        self.root.mkdir()
        for entry in read_json(self.world / "data" / "entries.json"):
            path = self.root / entry["path"]
            path.write_text(entry["content"], encoding="utf-8") if "content" in entry else path.mkdir()
        (self.folder / "graph").unlink(missing_ok=True)
        rows = {table: read_json(self.world / "data" / f"{table}.json") for table in ("entities", "relations")}
        async with self.connect("memory") as memory:
            entities = [entity(row["name"], row["kind"], *row["observations"]) for row in rows["entities"]]
            await memory.call_tool("create_entities", {"entities": entities})
            relations = [relation(row["source"], row["target"], row["kind"]) for row in rows["relations"]]
            await memory.call_tool("create_relations", {"relations": relations})

    async def mirror(self):
        """Import each server's tools, and write their bodies."""
        edit(self.world / "model.py", '"/srv/files"', repr(str(self.root)))
        for name in self.real:
            async with self.connect(name) as client:
                (self.folder / "reply.json").write_text((await client.list_tools()).model_dump_json(), encoding="utf-8")
            silo("tool", "import", self.folder / "reply.json", *self.options, "--server", name)
            for file in (self.world / "tools" / name).glob("*.py"):
                edit(file, r"raise NotImplementedError.*", f"return {name}.{file.stem}(**locals())")
                edit(file, r"(?=from \.\.\.model)", f"from ... import {name}\n")


def edit(file, pattern, replacement):
    file.write_text(re.sub(pattern, lambda _: replacement, file.read_text(encoding="utf-8")), encoding="utf-8")


@pytest.fixture(scope="module")
def pair(tmp_path_factory):
    pair = Pair(tmp_path_factory.mktemp("pair").resolve())
    anyio.run(pair.reset)
    anyio.run(pair.mirror)
    return pair


def seen(result):
    parts = result.model_dump(mode="json", include={"content", "structured_content", "is_error"})
    return json.loads(VOLATILE.sub("[any]", json.dumps(parts)))


@pytest.mark.anyio
@pytest.mark.parametrize(("name", "calls"), [("memory", memory_calls), ("files", file_calls)])
async def test_a_mirror_lists_and_answers_as_its_server_does(pair, name, calls):
    await pair.reset()
    shutil.rmtree(pair.world / "recordings", ignore_errors=True)
    run = silo_mcp.open_run("pair", "FILE", project=pair.project, store=False, max_tool_calls=1000)
    succeeded = set()
    async with pair.connect(name, recorded=True) as real, Client(run.mcp_urls[name], mode="legacy") as mirror:
        tools = (await real.list_tools()).tools
        assert [one.model_dump() for one in (await mirror.list_tools()).tools] == [one.model_dump() for one in tools]
        assert (mirror.server_info.name, mirror.instructions) == (real.server_info.name, real.instructions)
        for tool, arguments in calls():
            result = await real.call_tool(tool, arguments)
            assert seen(await mirror.call_tool(tool, arguments)) == seen(result), (tool, arguments)
            succeeded |= set() if result.is_error else {tool}
    assert succeeded == {tool.name for tool in tools}

    [recording] = (pair.world / "recordings").iterdir()
    assert len(recording.read_bytes().splitlines()) == len(list(calls()))
    edit(recording, VOLATILE, "[any]")
    assert "OK pair" in silo("env", "validate", *pair.options, "--no-types").stdout


def test_one_agent_sees_the_same_in_the_real_pair_and_the_mirror_and_passes(pair, tmp_path):
    anyio.run(pair.reset)
    silo("run", *pair.options, "--task", "FILE", "--runs-dir", tmp_path, "--", *AGENT, "{config}")
    [result] = map(read_json, tmp_path.glob("*/result.json"))
    assert result["passed"]

    reply = silo_mcp.open_run("pair", "FILE", project=pair.project, store=False).call_tool(
        "ask_user", {"topic": "which_client", "message": "Which?"}
    )
    person = {"command": sys.executable, "args": [str(HERE / "person.py"), reply.output["reply"]]}
    config = pair.folder / "mcp.json"
    config.write_text(json.dumps({"mcpServers": pair.real | {"person": person}}), encoding="utf-8")
    printed = subprocess.run([*AGENT, config], capture_output=True, encoding="utf-8", check=True, timeout=120).stdout
    assert printed.strip() == result["agentOutput"]
    assert len(list(pair.root.glob("clients/*/contract.txt"))) == 1


def test_the_gate_passes_the_agent_that_asks_and_stops_the_one_that_guesses(pair, tmp_path):
    gate = ("run", *pair.options, "--seeds", "0-2", "--fail-under", "1", "--runs-dir", tmp_path, "--json", "--")
    assert json.loads(silo(*gate, *AGENT, "{config}").stdout)["passed"] == 3
    assert json.loads(silo(*gate, *AGENT, "{config}", "--guess", status=1).stdout)["passed"] == 0
