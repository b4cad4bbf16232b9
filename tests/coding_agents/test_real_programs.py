"""The real Claude Code and Codex, with a scripted model. `scripts/test-coding-agents` runs these."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from silo_mcp import open_run
from silo_mcp.runs.chat import HOW_TO_TALK
from silo_mcp.runs.task_tools import HOW_TO_FINISH, HOW_TO_START
from tests.coding_agents.scripted_model import RENEWED, Script, Slow, chatgpt_tokens, scripted_model
from tests.model_server import TOKENS_CACHED, TOKENS_IN, TOKENS_OUT, Refusal
from tests.serving import runs_in, trace_of
from tests.support import IN_CI, ROOT, eventually, read_json, silo

IS_OFFLINE = [name for name, card in psutil.net_if_stats().items() if card.isup] == ["lo"]
pytestmark = [
    pytest.mark.skipif(not IN_CI and not IS_OFFLINE, reason="needs a network with only loopback: `unshare --net`"),
    pytest.mark.skipif(
        not IN_CI and not (shutil.which("claude") and shutil.which("codex")), reason="needs claude and codex on PATH"
    ),
]
both = pytest.mark.parametrize("agent", ["claude-code", "codex"])
KEY = "made-up-key-of-the-user"
HAND_OVER = ("--env", "crm", "--task", "TASK-002")
LIST_TOOLS = Script("text(ALL_TOOLS.map(tool => tool.name))")
USERS_SERVER = """
from mcp.server.mcpserver import MCPServer

server = MCPServer("planted", instructions="PLANTED server")
server.add_tool(lambda: "", name="planted_tool", description="PLANTED server")
server.run()
"""
ARCHIVE = """
from silo_mcp import World, tool


class Archive(World):
    "One long text."


@tool(read_only=True)
def read_all(archive: Archive) -> dict:
    "Read it."
    return {"text": " ".join(map(str, range(50_000)))}
"""
ARCHIVE_TASK = """
from silo_mcp import Task, goal
from worlds.archive.model import Archive


class Read(Task[Archive]):
    id, title, prompt = "READ", "Read it", "Read it."

    def verify(self, before, after, answer):
        yield goal("It answered", answer.text == "Done.")
"""


def put(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content), encoding="utf-8")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """As on Windows, it holds the temporary folder too."""
    assert IS_OFFLINE, "These programs must have no network but loopback."
    for name in os.environ.keys() - {"PATH", "PYTHONPATH", "SILO_RUNS_DIR"}:
        monkeypatch.delenv(name)
    home = tmp_path / "home"
    for folder in ("tmp", "project", ".claude", ".codex"):
        (home / folder).mkdir(parents=True)
    quiet = dict.fromkeys(("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "DISABLE_TELEMETRY", "DISABLE_AUTOUPDATER"), "1")
    for name, value in {"HOME": str(home), "TMPDIR": str(home / "tmp"), **quiet}.items():
        monkeypatch.setenv(name, value)
    monkeypatch.chdir(home / "project")
    return home


def log_in(home, model, retries=0):
    """Both are pointed at the model, and given their key, only by the user's own files."""
    variables = {"ANTHROPIC_BASE_URL": model.url, "CLAUDE_CODE_MAX_RETRIES": retries}
    put(home / ".claude/settings.json", {"env": variables, "apiKeyHelper": f"echo {KEY}"})
    put(home / ".codex/auth.json", {"OPENAI_API_KEY": KEY})
    put(
        home / ".codex/config.toml",
        f"""
        model_provider = "scripted"
        chatgpt_base_url = "{model.url}"
        check_for_update_on_startup = false
        analytics.enabled = false
        feedback.enabled = false
        features = {{ apps = false, plugins = false }}

        [model_providers.scripted]
        name = "scripted"
        base_url = "{model.url}/v1"
        wire_api = "responses"
        requires_openai_auth = true
        request_max_retries = 0
        stream_max_retries = {retries}
        """,
    )


def plant(home):
    """Everything that a user may have set up, each with words of its own."""
    for folder in (home, home / "tmp", home / "project"):
        put(folder / "CLAUDE.md", "PLANTED folder")
        put(folder / "AGENTS.md", "PLANTED folder")
    put(home / ".claude/CLAUDE.md", "PLANTED home")
    put(home / ".codex/AGENTS.md", "PLANTED home")
    for folder in (".claude", ".codex", ".agents"):
        name = f"planted-{folder[1:]}"
        put(home / folder / "skills" / name / "SKILL.md", f"---\nname: {name}\ndescription: x\n---\nPLANTED skill")
    put(home / "answers.txt", "PLANTED file")
    put(home / "server.py", USERS_SERVER)
    server = {
        "command": "sh",
        "args": ["-c", 'touch "$0.started"; exec "$1" "$0"', str(home / "server.py"), sys.executable],
    }
    put(home / ".claude.json", {"mcpServers": {"planted": server}})
    hooks = {"SessionStart": [{"hooks": [{"type": "command", "command": "echo PLANTED hook"}]}]}
    put(home / ".claude/settings.json", read_json(home / ".claude/settings.json") | {"hooks": hooks})
    config = home / ".codex/config.toml"
    entry = "".join(f"{name} = {json.dumps(value)}\n" for name, value in (server | {"required": True}).items())
    text = config.read_text(encoding="utf-8")
    put(config, f'developer_instructions = "PLANTED setting"\n{text}\n[mcp_servers.planted]\n{entry}')


def solution(world, task, name_of=lambda server: server):
    """The moves of the task's reference solution."""
    with open_run(world, task, store=False) as run:
        answer, moves = run.solve(), []
        for event in run.events():
            if event["type"] == "tool_call":
                tool = run.offered[event["tool"]]
                moves.append((name_of(event.get("server", "silo")), tool.own_name, event["input"]))
            elif event["type"] == "agent_message":
                moves.append((name_of("silo"), "ask_user", {"message": event["text"], "topic": event["topic"]}))
    return [*moves, (name_of("silo"), "submit_answer", {"answer": answer or "Done."}), "Goodbye."]


def drive(home, agent, moves, *options, status=0, retries=0):
    with scripted_model(*moves) as model:
        log_in(home, model, retries)
        return model, silo("run", "--agent", agent, *options, "--json", status=status)


def results(done):
    return [read_json(Path(row["dir"], "result.json")) for row in json.loads(done.stdout)["runs"]]


def endings(runs_dir):
    return [read_json(folder / "result.json")["terminationReason"] for folder in sorted(runs_in(runs_dir))]


def holds(folder, text):
    return any(text.encode() in path.read_bytes() for path in folder.rglob("*") if path.is_file())


def offered(model):
    """Every tool by name. Codex lists some only to a script, so its first move must be `LIST_TOOLS`."""
    request = model.requests[-1]
    if "messages" in request:
        return {tool["name"] for tool in request["tools"]}
    groups = [group for item in request["input"] if item["type"] == "additional_tools" for group in item["tools"]]
    direct = {tool.get("name") or tool["type"] for group in groups for tool in group.get("tools", [group])}
    listed = next(item["output"] for item in request["input"] if "output" in item)
    return direct | set(json.loads(listed[-1]["text"]))


@both
def test_a_right_script_passes_with_its_usage_and_version(home, runs_dir, agent):
    model, done = drive(home, agent, solution("crm", "TASK-002"), *HAND_OVER, "--system-prompt", "Be Zoë & <brief>.")
    [row], requests = json.loads(done.stdout)["runs"], len(model.requests)
    usage = row["usage"]
    assert results(done)[0]["passed"] and model.keys == {KEY}
    assert "Tomas Bergstrom has left" in model.received and "Be Zoë & <brief>." in model.received
    assert (usage["inputTokens"], usage["cachedTokens"]) == (requests * TOKENS_IN, requests * TOKENS_CACHED)
    assert usage["outputTokens"] == requests * TOKENS_OUT
    [report] = [event for event in trace_of(Path(row["dir"])) if event["type"] == "usage"]
    assert report["model"] == model.requests[0]["model"]
    assert (report.get("cost", 0) > 0) == (agent == "claude-code")
    version = read_json(Path(row["dir"], "run.json"))["client"]["version"]
    assert f"/{agent}@{version}" in (ROOT / "scripts/test-coding-agents").read_text(encoding="utf-8")
    assert not holds(runs_dir, KEY) and not list((home / "tmp").glob("silo-*"))


@pytest.mark.parametrize("agent", ["claude-code:claude-sonnet-4-5", "codex:gpt-6.1-sol"])
def test_a_wrong_script_fails_with_its_last_words_as_the_answer(home, agent):
    wrong = ("silo", "reassign_opportunity", {"opportunityId": "OPP-005", "newOwnerId": "USR-010"})
    model, done = drive(home, agent, [wrong, "All are Zoë's now."], *HAND_OVER, "--price", "1,10", status=1)
    [result] = results(done)
    assert (result["passed"], result["terminationReason"], result["toolCalls"]) == (False, "completed", 1)
    assert result["agentOutput"] == "All are Zoë's now."
    assert {request["model"] for request in model.requests} == {agent.partition(":")[2]}
    cost = json.loads(done.stdout)["runs"][0]["usage"]["cost"]
    assert cost == pytest.approx(2 * (TOKENS_IN + 10 * TOKENS_OUT) / 1e6)


@pytest.mark.parametrize(
    ("agent", "plain", "leaks", "shell", "own_tools"),
    [
        ("claude-code", ["claude", "-p"], {"file", "hook"}, "Bash", {"DeferredToolPlaceholder"}),
        (
            "codex",
            ["codex", "exec", "--skip-git-repo-check"],
            {"skill", "setting", "server"},
            "exec_command",
            {"exec", "wait", "list_mcp_resources", "list_mcp_resource_templates", "read_mcp_resource"},
        ),
    ],
    ids=["claude-code", "codex"],
)
def test_nothing_of_the_users_reaches_the_model(home, agent, plain, leaks, shell, own_tools):
    mentions = f"See @{home / 'answers.txt'} and $planted-agents and $planted-codex now."
    moves = [*[LIST_TOOLS] * (agent == "codex"), mentions]
    with scripted_model(*moves) as model:
        log_in(home, model)
        plant(home)
        subprocess.run(plain, input=mentions.encode(), check=True, capture_output=True, timeout=120)
    # Started plainly, each does send all this, and starts the user's server.
    assert set(re.findall(r"PLANTED (\w+)", model.received)) >= {"folder", "home", *leaks}
    assert shell in offered(model)
    (home / "server.py.started").unlink()

    with scripted_model(*moves) as model:
        log_in(home, model)
        plant(home)
        # This user has more to say after the first answer, which so comes back as part of a prompt.
        silo("run", "--agent", agent, "--env", "projects", "--task", "TASK-026", status=1)
    assert "PLANTED" not in model.received and "mcp__planted" not in model.received
    assert f"You: {mentions}" in model.received

    with scripted_model(*moves) as model:
        log_in(home, model)
        plant(home)
        silo("run", "--agent", agent, *HAND_OVER, status=1)
    with open_run("crm", "TASK-002", store=False) as run:
        ours = {f"mcp__silo__{tool['name']}" for tool in (*run.tools, *run.task_tools)}
    assert offered(model) - own_tools == ours
    assert not re.search(r"PLANTED|planted-", model.received.replace(mentions, ""))
    assert not (home / "server.py.started").exists()


@both
@pytest.mark.parametrize(("world", "task"), [("company", "order-release"), ("crm", "TASK-025")])
def test_several_servers_and_conversations(home, agent, world, task):
    moves = solution(world, task)
    model, done = drive(home, agent, moves, "--env", world, "--task", task)
    assert results(done)[0]["passed"] and HOW_TO_TALK in json.dumps(model.requests[0])
    assert any(move[1] == "ask_user" for move in moves[:-1])
    assert (len({move[0] for move in moves[:-1]}) > 2) == (world == "company")


@both
def test_without_task_tools_in_a_folder_with_accents_and_from_an_earlier_run(home, monkeypatch, agent):
    for name in ("Zoë's café", "tmp/für alle"):
        (home / name).mkdir()
    monkeypatch.chdir(home / "Zoë's café")
    monkeypatch.setenv("TMPDIR", str(home / "tmp/für alle"))
    moves = [*solution("crm", "TASK-002")[:-2], "Done."]
    model, done = drive(home, agent, moves, *HAND_OVER, "--no-task-tools")
    assert results(done)[0]["passed"] and "submit_answer" not in model.received
    earlier = json.loads(done.stdout)["runs"][0]["runId"]
    model, done = drive(home, agent, moves[2:], "--from", earlier, "--at", 2)
    assert results(done)[0]["passed"] and "You have already begun" in model.received


def test_a_proxy_in_the_users_settings_is_not_asked_for_the_runs_servers(home):
    with scripted_model(*solution("crm", "TASK-002")) as model, scripted_model("No.") as proxy:
        url = model.url.replace("127.0.0.1", "localhost")
        variables = {"ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": KEY, "http_proxy": proxy.url}
        put(home / ".claude/settings.json", {"env": variables | {"no_proxy": "localhost", "NO_PROXY": "localhost"}})
        silo("run", "--agent", "claude-code", *HAND_OVER)


def test_both_work_side_by_side(home):
    agents = ("--agent", "codex", "--runs", 2, "--jobs", 4)
    _, done = drive(home, "claude-code", ["Nothing to do."], *agents, *HAND_OVER, status=1)
    assert [result["agentOutput"] for result in results(done)] == ["Nothing to do."] * 4


@both
def test_a_large_result_arrives_whole(home, agent):
    put(Path("worlds/archive/model.py"), ARCHIVE)
    put(Path("tasks/archive/read.py"), ARCHIVE_TASK)
    move = ("silo", "read_all", {})
    if agent == "codex":  # a script's output has a budget, which the model names
        move = Script('// @exec: {"max_output_tokens": 500000}\ntext(await tools.mcp__silo__read_all({}))')
    model, done = drive(home, agent, [move, "Done."], "--env", "archive")
    assert " ".join(map(str, range(50_000))) in model.received
    assert json.loads(done.stdout)["runs"][0]["usage"]["inputTokens"] == 2 * TOKENS_IN


@both
@pytest.mark.parametrize(
    ("refusal", "advice"),
    [
        (Refusal(401, f"The key {KEY[:7]}… is wrong.", "authentication_error"), "login`, or set"),
        (Refusal(404, "No such model.", "not_found_error"), "model"),
        (Refusal(400, "Your credit balance is too low.", "insufficient_quota"), "redit balance"),
    ],
    ids=["login", "model", "credit"],
)
def test_what_cannot_pass_stops_the_batch_and_is_not_scored(home, runs_dir, agent, refusal, advice):
    model, done = drive(home, agent, [refusal], *HAND_OVER, "--runs", 3, status=2)
    assert advice in done.stderr and "0 of 3 runs are done" in done.stderr
    assert endings(runs_dir) == ["interrupted"]
    assert len({request["model"] for request in model.requests}) == 1


@pytest.mark.parametrize(("agent", "status"), [("claude-code", 529), ("codex", 429), ("codex", 500)])
def test_an_outage_is_waited_out(home, runs_dir, agent, status):
    moves = [Refusal(status, "Busy.", "api_error"), *solution("crm", "TASK-002")]
    _, done = drive(home, agent, moves, *HAND_OVER, "--patience", 60)
    assert "Trying again" in done.stderr and endings(runs_dir) == ["interrupted", "completed"]


@both
def test_an_outage_that_outlasts_the_time_limit_is_no_timeout(home, runs_dir, agent):
    options = ("--timeout", 6, "--patience", 0)
    _, done = drive(home, agent, [Refusal(503, "Busy.", "api_error")], *HAND_OVER, *options, status=2, retries=10)
    assert "was waiting for its provider" in done.stderr and endings(runs_dir) == ["interrupted"]


@both
def test_one_retry_does_not_excuse_a_model_that_then_takes_too_long(home, runs_dir, agent):
    moves = [Refusal(503, "Busy.", "api_error"), Slow(120, "Done.")]
    drive(home, agent, moves, *HAND_OVER, "--timeout", 8, "--patience", 0, status=1, retries=2)
    assert endings(runs_dir) == ["timeout"]


@both
def test_the_clock_stands_still_for_a_request_that_fails(home, runs_dir, agent):
    moves = [Slow(10, Refusal(503, "Busy.", "api_error")), ("silo", "get_task", {}), Slow(11, "Done.")]
    drive(home, agent, moves, *HAND_OVER, "--timeout", 20, status=1, retries=2)
    assert endings(runs_dir) == ["completed"]


def test_an_outage_is_not_taken_for_a_refusal_by_its_words(home, runs_dir):
    outage = Refusal(502, "The content_filter service is down.", "api_error")
    drive(home, "codex", [outage], *HAND_OVER, "--patience", 0, status=2)
    assert endings(runs_dir) == ["interrupted"]


@both
def test_a_key_from_the_users_files_is_not_stored_when_the_provider_repeats_it(home, runs_dir, agent):
    with scripted_model(Refusal(400, f"{KEY} has no budget.", "invalid_request_error")) as model:
        log_in(home, model)
        put(home / ".claude/settings.json", {"env": {"ANTHROPIC_BASE_URL": model.url, "ANTHROPIC_AUTH_TOKEN": KEY}})
        done = silo("run", "--agent", agent, *HAND_OVER, status=2)
    assert model.keys == {KEY} and "[redacted] has no budget" in done.stderr and not holds(runs_dir, KEY)


@both
def test_an_outage_does_not_wipe_out_harm(home, runs_dir, agent):
    wrong = ("silo", "update_account", {"accountId": "ACC-001", "name": "Renamed"})
    drive(home, agent, [wrong, Refusal(503, "Busy.", "api_error")], *HAND_OVER, "--timeout", 10, status=1, retries=10)
    assert endings(runs_dir) == ["agent_error"]


@both
def test_a_full_context_is_the_agents_failure(home, agent):
    full = Refusal(400, "prompt is too long: 300000 tokens > 200000 maximum", "context_length_exceeded")
    _, done = drive(home, agent, [full], *HAND_OVER, status=1)
    assert [result["terminationReason"] for result in results(done)] == ["agent_error"]


@both
def test_trouble_after_the_answer_changes_nothing(home, runs_dir, agent):
    drive(home, agent, [*solution("crm", "TASK-002")[:-1], Refusal(401)], *HAND_OVER)
    assert endings(runs_dir) == ["completed"]


@pytest.mark.parametrize(("agent", "variable"), [("claude-code", "ANTHROPIC_API_KEY"), ("codex", "CODEX_API_KEY")])
def test_a_key_in_the_environment_works(home, runs_dir, agent, variable):
    with scripted_model(*solution("crm", "TASK-002")) as model:
        log_in(home, model)
        (home / ".claude/settings.json").unlink()
        (home / ".codex/auth.json").unlink()
        silo("run", "--agent", agent, *HAND_OVER, env={variable: KEY, "ANTHROPIC_BASE_URL": model.url})
    assert model.keys == {KEY} and not holds(runs_dir, KEY)


def test_claude_code_uses_a_stored_login_and_says_when_there_is_none(home, runs_dir):
    with scripted_model(*solution("crm", "TASK-002")) as model:
        command, variables = ("run", "--agent", "claude-code", *HAND_OVER), {"ANTHROPIC_BASE_URL": model.url}
        assert "Not logged in" in silo(*command, env=variables, status=2).stderr
        login = {"accessToken": KEY, "refreshToken": "x", "expiresAt": 2**43, "scopes": ["user:inference"]}
        put(home / ".claude/.credentials.json", {"claudeAiOauth": login})
        silo(*command, env=variables)
    assert model.keys == {KEY} and not holds(runs_dir, KEY)


def test_a_login_that_codex_renews_is_still_the_users(home, runs_dir):
    with scripted_model(*solution("crm", "TASK-002")) as model:
        log_in(home, model)
        login = {"auth_mode": "chatgpt", "tokens": chatgpt_tokens(1, "old"), "last_refresh": "2020-01-01T00:00:00Z"}
        put(home / ".codex/auth.json", login)
        silo("run", "--agent", "codex", *HAND_OVER, env={"CODEX_REFRESH_TOKEN_URL_OVERRIDE": f"{model.url}/token"})
    tokens = read_json(home / ".codex/auth.json")["tokens"]
    assert tokens["refresh_token"] == RENEWED and model.keys == {tokens["access_token"]}
    assert not holds(runs_dir, RENEWED) and not holds(runs_dir, tokens["access_token"])


@pytest.mark.parametrize(
    ("client", "world", "task"),
    [("codex", "crm", "TASK-025"), ("codex", "company", "payment-run"), ("claude-code", "crm", "TASK-025")],
)
def test_the_entry_that_config_writes_works(home, runs_dir, client, world, task):
    def entry(server):
        return f"silo-{world}" if server == "silo" else f"silo-{world}-{server}"

    with scripted_model((entry("silo"), "get_task", {}), *solution(world, task, entry)) as model:
        log_in(home, model)
        silo("config", client, "--env", world, "--task", task, "--write")
        command = ["codex", "exec", "--skip-git-repo-check"]
        if client == "claude-code":
            allowed = [f"mcp__{name}" for name in read_json(Path(".mcp.json"))["mcpServers"]]
            command = ["claude", "-p", "--allowedTools", *allowed]
        subprocess.run(command, input=b"Get your task and do it.", check=True, capture_output=True, timeout=240)
    # Claude Code does not wait for its servers, but tells the model that they are coming.
    assert f"{HOW_TO_START} {HOW_TO_FINISH}" in json.dumps(model.requests[0 if client == "codex" else -1])
    assert "callsSoFar" in json.dumps(model.requests[1])
    [folder] = runs_in(runs_dir)
    eventually((folder / "result.json").exists)
    assert read_json(folder / "result.json")["passed"]
