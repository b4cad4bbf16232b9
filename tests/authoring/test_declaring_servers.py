"""Writing, importing and validating a world of several servers."""

import json
import shutil

import pytest

from silo_mcp import Run, open_run
from silo_mcp.authoring.validation.validate import validate
from silo_mcp.batch.batch_folder import list_batches, read_plan
from silo_mcp.errors import AuthorError, UsageError
from silo_mcp.project.suite import Suite
from tests.authoring.pages import follow
from tests.model_server import model_server
from tests.serving import runs_in, trace_of
from tests.support import ROOT, read_json, silo

OFFICE = ROOT / "tests" / "projects" / "office"


@pytest.fixture
def project(tmp_path):
    return shutil.copytree(OFFICE, tmp_path / "project", ignore=shutil.ignore_patterns("__pycache__"))


MILK = {"text": "Milk"}
JOT = """
from silo_mcp import tool

from .model import Note, Studio


@tool(server="notes", description="Keep a note.")
def jot(studio: Studio, text: str) -> Note:
    return studio.notes.add(text=text)
"""


def write(project, path, text):
    (project / path).parent.mkdir(parents=True, exist_ok=True)
    (project / path).write_text(text, encoding="utf-8")


def test_the_manual(tmp_path, runs_dir):
    follow("servers.md", tmp_path)
    silo("tool", "add", "rename", "--server", "wiki", "--env", "studio", cwd=tmp_path)
    write(tmp_path, "worlds/studio/jot.py", JOT)
    task = {"id": "JOT", "prompt": "Note: Milk", "offers": ["notes"], "gold": [{"tool": "jot", "arguments": MILK}]}
    write(tmp_path, "tasks/studio/notes.jsonl", json.dumps(task))
    assert "Offers notes: 2 of" in silo("task", "show", "JOT", "--env", "studio", cwd=tmp_path).stdout
    silo("run", "--env", "studio", "--agent", "reference", "--tools", "jot", cwd=tmp_path)
    silo("task", "add", "again", "--env", "studio", "--from-run", runs_in(runs_dir)[0], cwd=tmp_path)
    suite = Suite.load("studio", tmp_path)
    assert suite.environment.tools["rename"].server == "wiki"
    assert sorted(suite.offered(task) for task in suite.tasks) == [["jot"], ["notes__search", "jot"]]


def test_a_second_import_keeps_the_first(tmp_path):
    silo("init", "pair", "--template", "empty", cwd=tmp_path)
    for server, names in (("memory", ["search", "get_task"]), ("file-system", ["search", "read"])):
        tools = [{"name": name, "description": server, "inputSchema": {"type": "object"}} for name in names]
        write(tmp_path, "reply.json", json.dumps(tools))
        silo("tool", "import", "reply.json", "--env", "pair", "--server", server, cwd=tmp_path)
    world = Suite.load("pair", tmp_path).environment
    assert {name: tool.description for name, tool in world.tools.items()} == {
        "memory__search": "memory",
        "memory__get_task": "memory",
        "file-system__search": "file-system",
        "read": "file-system",
    }
    assert [tool["name"] for tool in read_json(world.listing_file("memory"))] == ["search", "get_task"]
    assert (
        "single - or _"
        in silo("tool", "import", "reply.json", "--env", "pair", "--server", "../x", cwd=tmp_path, status=2).stderr
    )


def test_another_worlds_tools_go_under_a_name_unchanged(tmp_path):
    code = """
from silo_mcp import Server
from worlds.crm.model import Crm
from worlds.crm.tools import accounts, users

class Firm(Crm): ...

SALES, PEOPLE = Server("sales", accounts, users.get_current_user), Server("people", users)
"""
    write(tmp_path, "worlds/firm/model.py", code)
    shutil.copytree(ROOT / "worlds" / "crm" / "data", tmp_path / "worlds" / "firm" / "data")
    firm, crm = (Suite.load(name, tmp_path).environment for name in ("firm", "crm"))
    assert list(firm.servers) == ["sales", "people"]
    assert firm.world().call("people__get_current_user") == crm.world().call("get_current_user")
    assert firm.tools["get_account"].server == "sales"
    assert (crm.names_servers, crm.tools["get_current_user"].name) == (False, "get_current_user")


@pytest.mark.parametrize(
    ("declaration", "problem"),
    [
        ('Server("mail")', "two servers called mail"),
        ('Server("silo")', "holds the task tools"),
        ('Server("a b")', "letters and digits"),
        ('Server("more", len)', "len, which is no tool"),
        ('Server("more", mail, without=["prge"])', "Did you mean purge"),
        ('Server("more", mail, chat)', "Two tools are called search"),
    ],
)
def test_a_bad_server_is_explained(project, declaration, problem):
    write(project, "worlds/office/more.py", f"from silo_mcp import Server\nfrom . import chat, mail\nX = {declaration}")
    with pytest.raises(AuthorError, match=problem):
        Suite.load("office", project)


@pytest.mark.parametrize(("name", "problem"), [("mial", "Did you mean mail"), ("search", "mail__search, chat__search")])
def test_a_bad_offer_is_explained(project, name, problem):
    write(project, "tasks/office/bad.jsonl", json.dumps({"id": "BAD", "prompt": "Rest.", "gold": [], "offers": [name]}))
    with pytest.raises(AuthorError, match=f"bad.jsonl:1: .*{problem}"):
        Suite.load("office", project)


def test_a_run_cannot_widen_what_its_task_offers():
    run = open_run("office", "GREET", project=OFFICE, store=False, servers=["mail"], tools=["post"])
    assert [tool["name"] for tool in run.tools] == ["post"]
    assert run.call_tool("send", {"text": "Hello"}).code == "tool_not_found"
    assert run.finish().metrics["refusedWrites"] == 0
    with pytest.raises(UsageError, match="tools names nothing"):
        open_run("office", "GREET", project=OFFICE, store=False, tools=[])
    refused = silo(
        "tool", "call", "send", "text=Hi", "--env", "office", "--task", "GREET", "--project", OFFICE, status=1
    )
    assert "tool_not_found" in refused.stdout


def test_a_batch_keeps_its_narrowing_and_a_model_sees_only_that(tmp_path):
    command = ("run", "--env", "office", "--project", OFFICE, "--task", "RELAY", "--runs-dir", tmp_path)
    assert "Did you mean mail" in silo(*command, "--agent", "idle", "--servers", "mial", status=2).stderr
    assert not list(tmp_path.iterdir())
    with model_server() as server:
        done = silo(
            *command,
            "--agent",
            "model:local:small",
            "--base-url",
            server.url,
            "--servers",
            "mail",
            "--max-tool-calls",
            1,
            status=1,
            env={"NO_PROXY": "127.0.0.1"},
        )
    assert [tool["function"]["name"] for tool in server.requests[0]["tools"]] == [
        "mail__search",
        "send",
        "submit_answer",
    ]
    assert "--servers mail" in done.stdout
    [run], [batch] = runs_in(tmp_path), list_batches([tmp_path])
    assert trace_of(run)[0]["offered"] == ["mail__search", "send"]
    assert read_plan(batch).config["servers"] == ["mail"]
    assert "chat: post" in silo("compare", run, "reference", status=None).stdout


ADMIN = """
from silo_mcp import Ref, tool
from .model import Office, Post

@tool(server="admin", description="Reword a post.")
def reword(office: Office, post_id: Ref[Post], text: str) -> Post:
    return office.posts.update(post_id, text=text)

@tool(server="admin", description="Count the posts.", read_only=True)
def count(office: Office) -> int:
    return len(office.posts)
"""


def test_wrong_agents_use_only_what_the_task_offers(project, monkeypatch):
    write(project, "worlds/office/admin.py", ADMIN)
    gold = [{"tool": "post", "arguments": {"text": "Hello"}}]
    write(project, "tasks/office/open.jsonl", json.dumps({"id": "OPEN", "prompt": "Post: Hello", "gold": gold}))
    write(
        project,
        "tasks/office/shut.jsonl",
        json.dumps({"id": "SHUT", "prompt": "Post: Hello", "gold": gold, "offers": ["chat"]}),
    )
    called, call_tool = set(), Run.call_tool
    monkeypatch.setattr(Run, "call_tool", lambda run, name, *rest: called.add(name) or call_tool(run, name, *rest))
    validate("office", project, [0], ["OPEN"], types=False)
    assert called & {"reword", "count"}
    called.clear()
    validate("office", project, [0], ["SHUT"], types=False)
    assert called & {"reword", "count", "post"} == {"post"}


MANY = """
from silo_mcp import Server, tool

def numbered(number):
    def count(world) -> int:
        return number
    return tool(name=f"count_{number}", description="Count.", read_only=True)(count)

MANY = Server("many", *map(numbered, range(125)))
"""


def test_validation_goes_by_what_each_task_offers(project):
    assert validate("office", project, [0], types=False).found == []
    shutil.copytree(project, project := project.with_name("larger"))
    write(project, "worlds/office/many.py", MANY)
    (project / "tasks/office/relay.py").unlink()
    gold = [{"tool": "post", "arguments": {"text": "Hello"}}]
    offers = {"FULL": ["many", "post"], "OVER": ["many", "chat"], "UNFIT": ["mail"]}
    rows = (
        json.dumps({"id": name, "prompt": "Post: Hello", "gold": gold, "offers": one}) for name, one in offers.items()
    )
    write(project, "tasks/office/more.jsonl", "\n".join(rows))
    found = {one.task: one for one in validate("office", project, [0], types=False).found}
    assert list(found) == ["OVER", "UNFIT"]
    assert (found["OVER"].rule, found["OVER"].message) == ("tool.count", "It offers 127 tools.")
    assert "no tool called 'post'" in found["UNFIT"].message
