import json
import re
import shutil
from hashlib import sha1

import pytest

import silo_mcp
from silo_mcp import Conflict, Gold, Record, Ref, Table, World, tool
from silo_mcp.errors import UsageError
from silo_mcp.world.tools import Tool
from tests.support import DESK, ROOT, silo

MOVE = {"tool": "reassign_deal", "arguments": {"dealId": "DEAL-001", "newOwnerId": "USR-003"}}
NOTE = {"tool": "add_note", "arguments": {"dealId": "DEAL-001", "text": "Handed over."}}


@pytest.fixture
def project(tmp_path):
    return shutil.copytree(DESK, tmp_path / "project")


def with_tasks(project, *rows):
    (project / "tasks" / "desk" / "cases.jsonl").write_text("\n".join(map(json.dumps, rows)), encoding="utf-8")
    return project


def play(project, task, *calls, answer=None):
    run = silo_mcp.open_run("desk", task, project=project, store=False)
    for call in calls:
        assert not run.call_tool(call["tool"], call["arguments"]).is_error
    return run.finish(answer)


def but(call, **arguments):
    return call | {"arguments": call["arguments"] | arguments}


def test_a_miss_is_explained_field_by_field_and_prose_is_free(project):
    with_tasks(project, {"id": 7, "prompt": " Move {it}.", "gold": [MOVE, NOTE], "privateNotes": "You are Cleo."})
    run = silo_mcp.open_run("desk", "7", project=project, store=False)
    assert (run.prompt, run.private_notes) == (" Move {it}.", "You are Cleo.")
    assert play(project, "7", but(NOTE, text="In other words."), MOVE).reward == 1
    assert play(project, "7").reward == 0

    wrong = play(project, "7", but(MOVE, newOwnerId="USR-001"), NOTE)
    assert (wrong.passed, wrong.reward) == (False, 0.5)
    assert wrong.checks[0]["detail"] == "1 of 2 expected changes made; DEAL-001 ownerId is USR-001, expected USR-003"
    assert (
        "dealId is DEAL-002, expected DEAL-001" in play(project, "7", but(NOTE, dealId="DEAL-002")).checks[0]["detail"]
    )
    for extra in (
        NOTE,
        but(MOVE, dealId="DEAL-002"),
        {"tool": "update_deal", "arguments": {"dealId": "DEAL-001", "amount": 1}},
    ):
        assert play(project, "7", MOVE, NOTE, extra).reward == 0


class Order(Record):
    item: str


class Parcel(Record):
    order_id: Ref[Order]
    carrier: str


class Post(World):
    orders: Table[Order]
    parcels: Table[Parcel]


@tool
def send(post: Post, item: str, carrier: str) -> None:
    post.parcels.add(order_id=post.orders.add(item=item).id, carrier=carrier)


def test_other_generated_ids_pass_but_crossed_references_do_not():
    def compared(*sent, **options):
        before = Post.seeded({}, {"send": Tool(send, Post.blueprint)})
        after = before.fork()
        for item, carrier in sent:
            send(after, item, carrier)
        gold = [{"tool": "send", "arguments": {"item": i, "carrier": c}} for i, c in (("pen", "air"), ("ink", "sea"))]
        return Gold(before, after, gold, **options).matches

    assert compared(("ink", "sea"), ("pen", "air"))
    assert not compared(("ink", "sea"), ("pen", "air"), same_keys=True)
    assert not compared(("ink", "air"), ("pen", "sea"))
    assert not compared(("PEN", "air"), ("ink", "sea"))
    assert compared(("PEN", "air"), ("ink", "sea"), normalise=lambda table, field, value: value.lower())


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ({"id": "A", "prompt": "p", "glod": []}, "Did you mean gold?"),
        ({"id": "A", "prompt": "p"}, "needs gold"),
        ({"id": "A", "gold": []}, "prompt: Field required"),
        ({"id": "A", "prompt": "p", "asks": {"n": {"kind": "tally"}}, "expected": {"n": 1}}, "needs a kind"),
        ({"id": "TASK-001", "prompt": "p", "gold": []}, "also the id"),
    ],
)
def test_a_bad_row_is_named_by_its_line(project, row, words):
    with pytest.raises(UsageError, match=rf"cases\.jsonl:2: .*{re.escape(words)}"):
        silo_mcp.list_tasks("desk", project=with_tasks(project, {"id": "OK", "prompt": "p", "gold": [MOVE]}, row))


CASE = """
from silo_mcp import GoldTask, metric
from worlds.desk.model import Desk


class Case(GoldTask[Desk]):
    data_file = "cases.jsonl"

    def normalise(self, table, field, value):
        return value.casefold() if isinstance(value, str) else value

    def verify(self, before, after, answer):
        yield from super().verify(before, after, answer)
        yield metric("turns", len(answer.conversation))
"""
TALK = [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Done"}]
RECORDED = [
    {"taskId": "move", "calls": [MOVE], "conversation": TALK},
    {"taskId": "leave", "calls": [], "error": "context window exceeded"},
]
BESIDE_THE_MANUALS = {"tasks/desk/cases.py": CASE, "recorded.jsonl": "\n".join(map(json.dumps, RECORDED))}


def test_the_manuals_example_runs_with_tags_metrics_and_an_idle_baseline(project):
    page = (ROOT / "docs" / "task-files.md").read_text(encoding="utf-8")
    blocks = dict(re.findall(r"`(\S+)`:\n\n```\w+\n(.*?)```", page, re.DOTALL))
    for name, content in (blocks | BESIDE_THE_MANUALS).items():
        (project / name).write_text(content, encoding="utf-8")
    world = ("run", "--env", "desk", "--json")
    summary = json.loads(silo(*world, "--tag", "imported", "--agent", "reference", cwd=project).stdout)
    assert (summary["passed"], summary["idleBaseline"], summary["metrics"]) == (
        3,
        pytest.approx(1 / 3),
        {"turns": 0, "refusedWrites": 0},
    )
    recorded = json.loads(silo(*world, "--agent", "calls:recorded.jsonl", cwd=project, status=1).stdout)
    assert [(run["passed"], run["metrics"]["turns"]) for run in recorded["runs"]] == [(True, 2), (False, 0)]


@pytest.mark.parametrize("task", ["TASK-001", "TASK-002"])
def test_a_good_run_becomes_a_task_that_validates(project, task):
    good = silo_mcp.open_run("desk", task, seed=2, project=project)
    assert good.finish(good.solve()).passed
    world = ("--env", "desk", "--project", project)
    silo("task", "add", "again", *world, "--from-run", good.id)
    assert json.loads(silo("task", "show", "TASK-003", *world, "--json").stdout)["prompt"] == good.prompt
    assert "OK desk" in silo("env", "validate", *world, "--task", "TASK-003", "--no-types").stdout


def test_a_failed_run_needs_its_own_prompt(project):
    with silo_mcp.open_run("desk", "TASK-001", project=project) as run:
        run.call_tool(MOVE["tool"], MOVE["arguments"])
    add = ("task", "add", "--env", "desk", "--project", project, "--from-run", "latest")
    assert "did not pass" in silo(*add, status=2).stderr
    silo(*add, "--prompt", "Give DEAL-001 to USR-003.")
    silo("run", "--env", "desk", "--project", project, "--task", "TASK-003", "--agent", "reference")


def test_refused_gold_calls_are_each_named_and_give_no_verdict(project):
    nowhere = but(MOVE, dealId="DEAL-999")
    gold = [nowhere, MOVE, nowhere | {"mayFail": True}, {"tool": "add_noet"}]
    read = {"tool": "list_deals"}
    with_tasks(
        project, {"id": "bad", "prompt": "Move it.", "gold": gold}, {"id": "idle", "prompt": "?", "gold": [read]}
    )
    world = ("--env", "desk", "--project", project, "--task", "bad")
    done = silo("run", *world, "--agent", "reference", status=None)
    said = " ".join((done.stdout + done.stderr).split())
    assert "Gold call 1 of 4 (reassign_deal) is refused: There is no deal with the id 'DEAL-999'" in said
    assert "Traceback" not in said and "Reward 0.00" in said and done.returncode
    assert play(project, "bad", MOVE).status == "error"

    report = silo("env", "validate", *world, "--task", "idle", "--no-types", "--json", status=1)
    refused, misspelled, idle = json.loads(report.stdout)["findings"]
    assert (refused["rule"], refused["line"]) == ("gold.refused", 1)
    assert refused["message"].startswith("Gold call 1 of 4 (reassign_deal) is refused")
    assert misspelled["message"].startswith("Gold call 4 of 4 (add_noet) is refused")
    assert '"mayFail": true' in refused["remedy"]
    assert '"expectsNoChange": true' in idle["remedy"]


class Entry(Record):
    text: str
    parent: str | None = None


class Log(World):
    entries: Table[Entry]


@tool
def stamp(log: Log, texts: list[str]) -> None:
    for text in texts:
        log.entries.add(id=sha1(f"{len(log.entries)}".encode()).hexdigest()[:8], text=text)


@tool
def register(log: Log, text: str, parent: str | None = None) -> None:
    if log.entries.first(text=text):
        raise Conflict("Taken.")
    log.entries.add(id=f"#W{len(log.entries)}x", text=text, parent=parent)


@tool
def write(log: Log, path: str, text: str) -> None:
    log.entries.add(id=f"/home/{path}", text=text)


@tool
def post(log: Log, board: str, text: str) -> None:
    log.entries.add(id=f"{board.upper()}:{len(log.entries)}", text=text)


def ends_alike(name, gold, made, **options):
    before = Log.seeded({}, {one.__name__: Tool(one, Log.blueprint) for one in (stamp, register, write, post)})
    live, after = before.fork(), before.fork()
    for number, arguments in enumerate(made, 1):
        after.apply(live.call(name, arguments).changes, number)
    assert len(after.entries) >= len(made)
    return Gold(before, after, [{"tool": name, "arguments": one} for one in gold], **options).matches


def test_ids_that_a_tool_makes_are_free():
    assert ends_alike("stamp", [{"texts": ["a", "b"]}], [{"texts": ["b", "a"]}])
    assert not ends_alike("stamp", [{"texts": ["a", "b"]}], [{"texts": ["b", "a"]}], same_keys=True)
    assert not ends_alike("stamp", [{"texts": ["a", "b"]}], [{"texts": ["b", "c"]}])
    gold = [{"text": "a"}, {"text": "c", "parent": "#W0x"}, {"text": "b"}]
    assert ends_alike("register", gold, [{"text": "b"}, {"text": "a"}, {"text": "c", "parent": "#W1x"}])
    assert not ends_alike("register", gold, [{"text": "b"}, {"text": "a"}, {"text": "c", "parent": "#W0x"}])


def test_what_the_caller_puts_into_an_id_is_not_free():
    assert not ends_alike("write", [{"path": "a", "text": "x"}], [{"path": "b", "text": "x"}])
    gold = [{"board": "sales", "text": "x"}, {"board": "legal", "text": "y"}]
    assert ends_alike("post", gold, gold[::-1])
    assert not ends_alike("post", gold, [{"board": "legal", "text": "x"}, {"board": "sales", "text": "y"}])
