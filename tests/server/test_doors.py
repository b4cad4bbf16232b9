"""Who can reach what. The public server listens on every address, but is only ever reached through loopback."""

import json
import os
import re
import shlex
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest

from tests.mishaps import SOUND, await_exit, family, graded_once
from tests.serving import TOKEN, http_server, runs_in
from tests.support import ROOT, SILO, eventually, silo
from tests.wires import HEADERS, HELLO, http_wire, message, sse_wire

AGENT_TOKEN = "agent-token-for-tests"


@pytest.fixture(scope="module")
def local(tmp_path_factory):
    with http_server(tmp_path_factory.mktemp("local"), *SOUND) as up:
        yield up


@pytest.fixture(scope="module")
def public(tmp_path_factory):
    options = ("--host", "0.0.0.0", "--allow-host", "https://Silo.test:8765/", "--agent-token", f"{AGENT_TOKEN}\n")
    with http_server(tmp_path_factory.mktemp("public"), *SOUND, *options, "--verbose") as up:
        assert up.url.startswith("http://127.0.0.1:")
        yield up


def status(server, path, token=None, method="POST", **headers):
    """The path goes as it is written, dots and all."""
    headers = HEADERS | ({"Authorization": f"Bearer {token}"} if token else {}) | headers
    with httpx2.Client(headers=headers, timeout=60, trust_env=False) as client:
        body = message("initialize", **HELLO) if method == "POST" else None
        with client.stream(method, server.url, content=body, extensions={"target": path.encode()}) as reply:
            return reply.status_code


def pin(server):
    opened = server.control("POST", "/runs").json()
    return opened["runId"], opened["mcpUrl"].removeprefix(server.url)


def stored_and_logged(server):
    files = (path for path in server.runs_dir.rglob("*") if path.is_file() and path.suffix != ".lock")
    return "".join(path.read_text(encoding="utf-8") for path in (server.log, *files))


@pytest.mark.parametrize("which", ["local", "public"])
def test_a_foreign_host_or_origin_is_refused_on_every_route(which, request):
    server = request.getfixturevalue(which)
    routes = {"/mcp": AGENT_TOKEN, "/sse": AGENT_TOKEN, "/messages/": AGENT_TOKEN, "/runs": TOKEN, pin(server)[1]: None}
    with httpx2.Client(base_url=server.url, trust_env=False) as client:
        for path, token in routes.items():
            client.headers["Authorization"] = f"Bearer {token}"
            for host in ("other.test", "localhost.other.test", "other.test@localhost", "127.0.0.1.other.test", ""):
                assert client.post(path, headers={"Host": host}).status_code == 421, (path, host)
            for origin in ("https://other.test", "null", "http://localhost.other.test", "http://192.0.2.1", ""):
                assert client.post(path, headers={"Origin": origin}).status_code == 403, (path, origin)
            twice = [("Origin", "http://localhost"), ("Origin", "https://other.test")]
            assert client.post(path, headers=twice).status_code == 403


def test_the_servers_own_names_are_let_in(local, public):
    assert status(local, "/mcp", Host="localhost:1234", Origin="http://localhost:6274") == 200
    assert status(local, "/mcp", Host="192.0.2.1") == 421
    assert status(public, "/mcp", AGENT_TOKEN, Host="192.0.2.1:8765") == 200
    assert status(public, "/mcp", AGENT_TOKEN, Host="silo.test") == 200


def test_off_loopback_each_route_opens_to_its_own_token_alone(public):
    run_id, path = pin(public)
    wrong = [None, "guess", AGENT_TOKEN[:-1], TOKEN + "x", path.split("/")[3]]
    for method, route in (("POST", "/mcp"), ("DELETE", "/mcp"), ("GET", "/sse"), ("POST", "/messages/")):
        assert {status(public, route, token, method) for token in (*wrong, TOKEN)} == {401}
    for method, route in (("POST", "/runs"), ("GET", f"/runs/{run_id}"), ("POST", f"/runs/{run_id}/finish")):
        assert {status(public, route, token, method) for token in (*wrong, AGENT_TOKEN)} == {401}
    assert status(public, "/sse", AGENT_TOKEN, "GET") == status(public, path) == 200
    assert public.control("GET", f"/runs/{run_id}").json()["status"] == "open"


def test_the_control_api_needs_its_token_on_loopback_too(local):
    assert status(local, "/runs") == 401


@pytest.mark.parametrize("option", [("--host", "0.0.0.0"), ("--allow-host", "tunnel.test")])
def test_a_server_that_others_can_reach_makes_up_an_agent_token(option, tmp_path):
    with http_server(tmp_path, *SOUND, *option) as server:
        assert status(server, "/mcp") == 401
        assert status(server, "/mcp", server.printed("Agent token")) == 200


def test_one_token_cannot_serve_both_purposes():
    assert (
        "must differ"
        in silo("serve", *SOUND, "--transport", "http", "--token", "same", "--agent-token", "same\n", status=2).stderr
    )


def test_a_pinned_url_reaches_no_other_run_no_verdict_and_no_control_route(public):
    (mine, path), (theirs, their_path) = pin(public), pin(public)
    root = path.removesuffix("/mcp")
    forged = [
        path.replace(mine, theirs),
        f"/pinned/{theirs}//mcp",
        f"{root}/../../{theirs}/mcp",
        f"{root}/../../../runs/{mine}",
        f"{root}/%2e%2e/%2e%2e/%2e%2e/runs/{mine}",
        f"{path}/runs/{mine}/finish",
        f"{root}/result.json",
        f"/pinned/%ff%00/{path.split('/')[3]}/mcp",
        f"//runs/{mine}",
    ]
    assert {status(public, one, method=method) for one in forged for method in ("GET", "POST")} == {404}
    with http_wire(public.url + path) as wire, http_wire(public.url + their_path) as neighbour:
        wire.call("mark")
        assert wire.call("get_task", taskId="RAISES", restart=True)["runId"] == mine
        assert neighbour.call("count_marks") == {"marks": 0}
        seen = [wire.call("submit_answer", answer="Done.")]
        assert graded_once(public.runs_dir, mine) == ("pass", "completed")
        seen += [wire.call("get_task"), wire.call("mark"), wire.call("submit_answer", answer="Again.")]
    assert {name for reply in seen for name in reply} == {"submitted", "runId", "message", "finished", "code"}
    assert "pass" not in str(seen).lower()


def test_agents_that_use_the_same_request_ids_at_once_get_only_their_own_replies(local):
    def work(agent):
        with http_wire(local.url + pin(local)[1]) as wire:
            return [wire.call("mark", text=agent) for _ in range(20)]

    with ThreadPoolExecutor(6) as agents:
        for agent, marks in zip("abcdef", agents.map(work, "abcdef"), strict=True):
            assert marks == [{"id": f"MARK-{number:03}", "text": agent} for number in range(1, 21)]


def test_an_agents_token_reaches_no_other_session(public):
    run_id, _ = pin(public)
    assert status(public, "/mcp", AGENT_TOKEN, **{"Mcp-Session-Id": run_id}) == 404
    assert status(public, f"/messages/?session_id={'0' * 32}", AGENT_TOKEN) == 404
    for path in (f"/mcp/../runs/{run_id}", f"/messages/../runs/{run_id}"):
        assert status(public, path, AGENT_TOKEN, "GET") in (400, 404, 405)


def test_no_name_leads_the_server_out_of_its_folders(local, public):
    elsewhere, _ = pin(public)
    outside = os.path.relpath(public.runs_dir / elsewhere, local.runs_dir)
    for name in ("..", ".owners", "%00", outside, outside.replace("/", "%2F")):
        assert status(local, f"/runs/{name}", TOKEN, "GET") == 404
    assert local.control("POST", "/runs", {"taskId": "../faulty/marks"}).status_code == 404


def test_no_name_leads_a_command_out_of_its_folders(tmp_path):
    project, rows = tmp_path / "deep" / "project", tmp_path / "rows.json"
    project.mkdir(parents=True)
    rows.write_text("[]", encoding="utf-8")
    silo("init", "shop", cwd=project)
    before = set(tmp_path.rglob("*"))
    for command in (
        ("init", "../../out"),
        ("serve", "--env", "../worlds/shop"),
        ("data", "import", "--env", "shop", "../../../../out", rows),
        ("tool", "add", "--env", "shop", "../../../../out"),
        ("show", "../.."),
    ):
        assert "Traceback" not in silo(*command, cwd=project, status=2).stderr
    silo("task", "add", "--env", "shop", "../../../out", cwd=project, status=None)
    made = {path for path in set(tmp_path.rglob("*")) - before if "__pycache__" not in path.parts}
    assert {path.parent for path in made} <= {project / "tasks" / "shop"}


def test_no_token_or_signature_reaches_the_log_or_a_run(public):
    run_id, path = pin(public)
    with (
        http_wire(public.url + path) as pinned,
        http_wire(f"{public.url}/mcp", AGENT_TOKEN) as plain,
        sse_wire(public.url, AGENT_TOKEN) as sse,
    ):
        for wire in (plain, sse, pinned):
            wire.exchange(b'{"jsonrpc":"2.0","id":7,"method":5}')
            wire.call("mark_then_crash")
            verdict_of = wire.call("submit_answer", answer="Done.")["runId"]
            assert graded_once(public.runs_dir, verdict_of) == ("error", "completed")
    status(public, path + "/wrong", "a-mistyped-token")
    eventually(lambda: f"{public.runs_dir / run_id}" in public.log.read_text(encoding="utf-8"))
    kept = stored_and_logged(public)
    assert not [secret for secret in (TOKEN, AGENT_TOKEN, "a-mistyped-token", path.split("/")[3]) if secret in kept]


@pytest.mark.parametrize("with_worker", [False, True])
def test_a_killed_batch_leaves_no_key_in_a_run(with_worker, tmp_path, runs_dir):
    agent, ready = tmp_path / "leaky.py", tmp_path / "ready"
    source = "import os, time\ndef agent():\n    print('My key:', os.environ['MY_API_KEY'], flush=True)\n"
    agent.write_text(f"{source}    os.mkdir({str(ready)!r})\n    time.sleep(600)\n", encoding="utf-8")
    environment = os.environ | {"MY_API_KEY": "very-secret-value", "TMPDIR": str(tmp_path)}
    with subprocess.Popen([*map(str, [*SILO, "run", *SOUND, "--agent", agent])], env=environment) as batch:
        eventually(ready.exists)
        [worker] = family(batch)
        if with_worker:
            worker.suspend()
        batch.kill()
    if with_worker:
        worker.kill()
    await_exit([worker])
    [folder] = runs_in(runs_dir)
    kept = b"".join(path.read_bytes() for path in folder.iterdir())
    assert b"very-secret-value" not in kept
    assert with_worker or b"My key: [redacted]" in kept


@pytest.mark.skipif(not shutil.which("curl"), reason="needs curl")
def test_the_manuals_requests_open_and_finish_a_run_under_the_servers_other_name(public):
    page = (ROOT / "docs" / "security.md").read_text(encoding="utf-8")
    opening, finishing, in_container = re.findall(r"^curl .*", page, re.MULTILINE)

    def curl(line, run_id=""):
        line = re.sub(r"http://[\w.]+:8765", public.url, line).replace("silo:8765", "silo.test:8765")
        line = line.replace("$SILO_TOKEN", TOKEN).replace("TASK-002", "SOUND").replace("RUN_ID", run_id)
        return json.loads(subprocess.run([*shlex.split(line), "--noproxy", "*"], capture_output=True).stdout)

    opened = curl(opening)
    with http_wire(opened["mcpUrl"]) as wire:
        wire.call("mark")
    assert curl(finishing, opened["runId"])["passed"]
    assert curl(in_container)["mcpUrl"].startswith("http://silo.test:8765/pinned/")
