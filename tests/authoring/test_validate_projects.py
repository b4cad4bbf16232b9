"""Validating variations of a sound project: waivers, files that do not load, mirrors and renamed copies."""

import json
import shutil

import pytest

from silo_mcp.authoring.validation.validate import validate
from silo_mcp.errors import AuthorError
from silo_mcp.project.suite import Suite
from silo_mcp.project.tool_listing import read_tool_listing
from tests.support import DESK, silo

LOOSE = """
from silo_mcp import Task, goal, may_change

class Shared(Task):
    waivers = {shared}

class Loose(Shared):
    id, title, prompt = "LOOSE", "Requote", "Requote DEAL-001 as 3 of hinge for $900."
    waivers = {own}

    def verify(self, before, after, answer):
        print("noise")
        yield goal("It is requoted", [line.product for line in after.deals["DEAL-001"].lines] == ["hinge"])
        yield may_change(before.deals["DEAL-001"], "amount", "lines")

    def solve(self, call):
        call("update_deal", dealId="DEAL-001", amount=900, lines=[dict(product="hinge", unitCount=3)])
"""


@pytest.fixture
def project(tmp_path):
    return shutil.copytree(DESK, tmp_path / "project", ignore=shutil.ignore_patterns("__pycache__"))


def edit(file, old, new):
    text = file.read_text(encoding="utf-8")
    assert old in text
    file.write_text(text.replace(old, new), encoding="utf-8")


def keys(findings):
    return sorted(finding.key for finding in findings)


def check(project):
    return validate("desk", project, [0], types=False)


def test_a_narrow_waiver_hides_only_its_own_survivor(project):
    task = LOOSE.format(shared={"mutant.other-value:update_deal.lines": "Any count will do."}, own={"idle": "Unused."})
    (project / "tasks/desk/loose.py").write_text(task, encoding="utf-8")
    report = json.loads(silo("env", "validate", "--env", "desk", "--json", "--no-types", cwd=project, status=1).stdout)
    assert [one["key"] for one in report["findings"]] == ["mutant.other-value:update_deal.amount"]
    assert [(one["key"], one["reason"]) for one in report["waived"]] == [
        ("mutant.other-value:update_deal.lines.unitCount", "Any count will do.")
    ]


def test_the_world_can_waive_for_itself_and_all_of_its_tasks(project):
    (project / "tasks/desk/loose.py").write_text(LOOSE.format(shared={}, own={}), encoding="utf-8")
    edit(project / "worlds/desk/tools.py", '"""Give a deal to another active user."""', "")
    waivers = {"mutant.other-value": "Figures are free.", "tool.described:reassign_deal": "Its name says it."}
    edit(project / "worlds/desk/model.py", "class Desk(World):", f"class Desk(World, waivers={waivers}):")
    report = check(project)
    assert report.ok
    assert "Waived 3 findings: 1 tool.described, 2 mutant.other-value." in report.text()


@pytest.mark.parametrize(
    ("file", "old", "new", "rule", "line"),
    [
        ("worlds/desk/data/deals.json", '"lost"', '"mislaid"', "data.types", 8),
        ("worlds/desk/data/users.json", '"Cleo Marsh"}', '"Cleo Marsh"', "data.types", 5),
        ("tasks/desk/hand_over.py", "class HandOver(", "class HandOver((", "load", 7),
        ("worlds/desk/tools.py", "deal_id: Ref[Deal], text: FreeText", "deal_id: Ref[Deal], text", "tool.schema", 55),
    ],
)
def test_what_does_not_load_is_a_finding_at_its_line(project, file, old, new, rule, line):
    edit(project / file, old, new)
    [finding] = check(project).findings
    assert (finding.rule, finding.place) == (rule, ((project / file).resolve(), line))


def test_drift_from_a_saved_listing_is_named(project):
    tools = {tool.name: tool.describe() for tool in Suite.load("desk", project).environment.tools.values()}
    tools["reassign_deal"]["inputSchema"]["required"].reverse()
    tools["add_note"]["description"] = "Annotate a deal."
    tools["list_deals"]["inputSchema"]["properties"]["limit"]["maximum"] = 50
    tools["list_users"]["name"] = "list_people"
    reply = {"jsonrpc": "2.0", "id": 1, "result": {"tools": list(tools.values())}}
    (project / "worlds/desk/tools.json").write_text(json.dumps(reply, indent=2), encoding="utf-8-sig")
    report = check(project)
    drifted = ("add_note", "list_deals", "list_people", "list_users")
    assert keys(report.findings) == [f"mirror.drift:{name}" for name in drifted]
    assert "inputSchema.properties.limit.maximum is 100, but 50 in tools.json" in report.text()


def test_a_mirror_is_not_held_to_our_style(project):
    mirrored = """
@tool(name="get_task", input_schema={"type": "object", "properties": {"todo_id": {"type": "string"}}})
def get_todo(desk: Desk, todo_id: Annotated[str, Field(alias="todo_id")] = "") -> str:
    return "x" * 20_000
"""
    header = (
        "from typing import Annotated\nfrom pydantic import Field\nfrom silo_mcp import tool\nfrom .model import Desk\n"
    )
    (project / "worlds/desk/mirrored.py").write_text(header + mirrored, encoding="utf-8")
    report = check(project)
    assert report.ok
    assert keys(report.findings) == ["tool.name:get_task", "tool.page-size:get_task"]


def test_too_many_tools(project):
    source = "from silo_mcp import tool\n" + "".join(f"@tool\ndef t{n}(desk): 'Do nothing.'\n" for n in range(122))
    (project / "worlds/desk/many.py").write_text(source, encoding="utf-8")
    assert keys(check(project).findings) == ["tool.count"]


def test_types_are_checked_in_a_renamed_copy_beside_a_tasks_module(project):
    for kind in ("worlds", "tasks"):
        (project / kind / "desk").rename(project / kind / "flawed")  # Shares the other tests' mypy cache.
    for task in (project / "tasks" / "flawed").glob("*.py"):
        edit(task, "worlds.desk", "worlds.flawed")
    (project / "tasks.py").write_text("raise SystemExit", encoding="utf-8")
    edit(project / "tasks/flawed/hand_over.py", "for deal in deals:", "for deal in deals or before.dealz:")
    [finding] = validate("flawed", project, [0]).findings
    assert (finding.key, finding.task, finding.place.line) == ("types:attr-defined", "TASK-001", 22)


def test_a_tool_listing_is_read_in_each_of_its_forms(tmp_path):
    file, tools = tmp_path / "tools.json", [{"name": "ping", "inputSchema": {"type": "object"}}]
    for saved in (tools, {"tools": tools}, {"jsonrpc": "2.0", "id": 1, "result": {"tools": tools}}):
        file.write_text(json.dumps(saved), encoding="utf-8")
        assert read_tool_listing(file) == tools
    for saved, cause in (({"error": {}}, "A tools/list reply is"), ([{}], "no name"), (tools * 2, "Two tools")):
        file.write_text(json.dumps(saved), encoding="utf-8")
        with pytest.raises(AuthorError, match=cause):
            read_tool_listing(file)


def test_plays_of_one_seed_start_alike_and_share_nothing():
    suite = Suite.load("desk", DESK)
    changes = suite.situation("TASK-002", 1).changes
    [change] = changes
    first, second = (suite.environment.world_after(changes) for _ in range(2))
    first.deals.remove(change["id"])
    for world in (second, suite.environment.world_after(changes)):
        assert world.deals[change["id"]].amount == change["after"]["amount"]["amount"]


def test_an_idle_task_in_a_data_file_is_named_at_its_line(project):
    move = {"tool": "reassign_deal", "arguments": {"dealId": "DEAL-001", "newOwnerId": "USR-003"}}
    tasks = [
        {"id": "MOVE", "prompt": "Give the Kiln refit to Cleo.", "gold": [move]},
        {"id": "STAY", "prompt": "Give the Moat to Cleo.", "gold": []},
    ]
    (project / "tasks/desk/cases.jsonl").write_text("\n".join(map(json.dumps, tasks)), encoding="utf-8")
    [finding] = check(project).findings
    assert (finding.rule, finding.task, finding.place.line) == ("idle", "STAY", 2)
