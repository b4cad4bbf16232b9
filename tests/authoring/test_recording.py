"""`tool record` between a real client and a real server, and `env validate` on what it stored."""

import base64
import json
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters

from silo_mcp.authoring.validation.validate import validate
from silo_mcp.project.recordings import Secrets
from tests.support import SILO, silo

REAL = [sys.executable, str(Path(__file__).with_name("real_server.py"))]
MODEL = """
from silo_mcp import Record, Table, World, tool


class Note(Record):
    text: str


class Notes(World, camel_case=False):
    notes: Table[Note]


@tool
def add(world: Notes, text: str) -> str:
    world.notes.add(text=text)
    return f"Note {len(world.notes)}: {text.strip()}"


@tool
def erase(world: Notes) -> str:
    raise NotImplementedError("Write the body of erase.")
"""


@pytest.fixture
def project(tmp_path):
    (tmp_path / "worlds" / "notes").mkdir(parents=True)
    (tmp_path / "worlds" / "notes" / "model.py").write_text(MODEL, encoding="utf-8")
    return tmp_path


def recorder(project, *target, env=None, mode="auto"):
    arguments = [*SILO[1:], "tool", "record", "--env", "notes", "--project", str(project), *target]
    return Client(StdioServerParameters(command=SILO[0], args=arguments, env=env), mode=mode)


def stored(project):
    [file] = (project / "worlds" / "notes" / "recordings").iterdir()
    return file.read_text(encoding="utf-8")


def mirror_findings(project):
    found = validate("notes", project, [0], types=False).findings
    return [(one.place.line, one.message) for one in found if one.rule.startswith("mirror")]


@pytest.mark.anyio
async def test_calls_pass_through_untouched_secrets_stay_out_and_each_difference_is_reported(project):
    secrets = {
        "NOTES_API_KEY": 'sé"same-one',
        "NOTES_PASS": "hunter2",
        "NOTES_SECRET_BASE": "plainwords",
        "NOTES_ACCESS": "a1b2c3d4e5f6a7b8c9d0e1f2",
        "NOTES_DB": "postgres://app:in-the-url@db/notes",
        "NOTES_HEADERS": '{"X-Token":"in-the-json"}',
    }
    async with recorder(project, "--", *REAL, env=secrets | {"NOTES_MODE": "production"}) as client:
        assert client.server_info.name == "notes"
        said = [(await client.call_tool("add", {"text": text})).content[0].text for text in ("a", "b ", "c", " d")]
        assert said == ["Note 1: a", "Note 2: b ", "Note 3: c", "Note 4:  d"]
        assert secrets.items() <= json.loads((await client.call_tool("settings", {})).content[0].text).items()
    text = stored(project)
    for secret in ("same-one", "hunter2", "plainwords", "a1b2c3d4", "in-the-url", "in-the-json"):
        assert secret not in text
    assert "production" in text
    assert json.loads(text.splitlines()[-1])["result"]["content"][2]["data"] == "[redacted]"
    found = mirror_findings(project)
    assert [line for line, _ in found] == [2, 4, 5]
    assert found[0][1].endswith("content.0.text is 'Note 2: b', but 'Note 2: b ' was recorded.")
    assert "only the mirror refused" in found[2][1]


@pytest.fixture(scope="module")
def url():
    with subprocess.Popen([*REAL, "--http"], stdout=subprocess.PIPE) as process:
        yield f"http://127.0.0.1:{int(process.stdout.readline())}/mcp"
        process.kill()


@pytest.mark.anyio
@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_headers_reach_an_http_server_and_not_the_recording(project, url, mode):
    basic = base64.b64encode(b"app:open-sesame").decode()
    headers = ["--header", "Authorization: Bearer ${WORD}", "--header", f"X-Other: Basic {basic}"]
    async with recorder(project, "--url", url, *headers, "--server", "pad", env={"WORD": "tiny1"}, mode=mode) as client:
        seen = json.loads((await client.call_tool("settings", {})).content[0].text)
        await client.call_tool("add", {"text": "open-sesame"})
    assert seen["authorization"] == "Bearer tiny1"
    assert not any(secret in stored(project) for secret in ("tiny1", basic, "open-sesame"))
    assert mirror_findings(project) == [(1, "The world has no server pad; it has notes.")]


def test_wildcards_unwritten_tools_and_broken_lines(project):
    def said(text, recorded, tool="add"):
        result = {"content": [{"type": "text", "text": recorded}]}
        return json.dumps({"tool": tool, "arguments": {"text": text}, "result": result})

    folder = project / "worlds" / "notes" / "recordings"
    folder.mkdir()
    lines = [said("a", "Note [any]: a"), said("b", "[any] 7: [redacted]"), said("", "", "erase"), said("c", "other")]
    (folder / "one.jsonl").write_text("\n".join(lines), encoding="utf-8")
    (folder / "two.jsonl").write_text(f'{said("a", "Note 1: a")}\n\n{{"tool": 1}}', encoding="utf-8")
    [differs, broken] = mirror_findings(project)
    assert differs[0] == 2
    assert broken == (3, "tool: Input should be a valid string. arguments: Field required.")


@pytest.mark.parametrize(
    ("target", "words"),
    [
        ((), "either as --url"),
        (("--", "no-such-program"), "no-such-program"),
        (("--url", "http://127.0.0.1/mcp", "--header", "Key: ${NOT_SET_HERE}"), "which is not set"),
    ],
)
def test_a_bad_target_is_named(project, target, words):
    done = silo("tool", "record", "--env", "notes", *target, cwd=project, status=2)
    assert words in done.stderr
    assert "Traceback" not in done.stderr


def test_the_recorder_leaves_with_a_real_server_that_stops(project):
    command = [*SILO, "tool", "record", "--env", "notes", "--", sys.executable, "-c", "pass"]
    with subprocess.Popen(command, cwd=project, stdin=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.wait(60) == 2
        assert b"The real server stopped." in process.stderr.read()


def test_a_url_that_does_not_answer_is_reported_without_its_key(project):
    hello = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    request = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello})
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{deaf.getsockname()[1]}/mcp?key=open-sesame"
        command = [*SILO, "tool", "record", "--env", "notes", "--url", url]
        with subprocess.Popen(command, cwd=project, stdin=subprocess.PIPE, stderr=subprocess.PIPE) as process:
            process.stdin.write(f"{request}\n".encode())
            process.stdin.flush()
            assert process.wait(30) == 2
            assert process.stderr.read().decode().strip() == "Error: The recording cannot go on (ConnectError)."


@pytest.mark.parametrize(
    "command",
    [
        ["bridge", "--header", "X-Api-Key: hunter22"],
        ["bridge", "--header=Authorization:Bearer hunter22"],
        ["bridge", "-H", "X-Tenant: hunter22"],
        ["sh", "-c", "API_KEY=hunter22 node mail.js"],
        ["sh", "-c", "node mail.js --token 'hunter22'"],
        ["https://hunter22@127.0.0.1/mcp"],
    ],
)
def test_a_secret_is_found_in_a_bridges_header_a_shells_line_and_a_urls_user(command):
    hidden = Secrets({}, {}, command).hidden_in("node mail.js refused hunter22")
    assert hidden == "node mail.js refused [redacted]"
