import json

import pytest
from mcp import Client, StdioServerParameters

import silo_mcp
from silo_mcp.project.locate import BUNDLED, locations
from silo_mcp.report.diagnosis.rules import diagnose
from silo_mcp.runs.stored_run import StoredRun
from tests.report import scripted
from tests.report.scripted import LOOK, QUESTION, SOLVED, begin, copy_desk, edit, move, note, play
from tests.report.wrong_agents import REQUIRED, cases_in
from tests.support import DESK, SILO, eventually, read_json

RIGHT = "Answer: DEAL-001; $1,200.50"
PEEK = ("list_deals", {"status": "open", "limit": 1})
AS_TEXT = '<tool_call>{"name": "list_deals", "arguments": {}}</tool_call>'
SERVED = {"via": "serve", "client": {"name": "framework", "version": "1"}}

# Each agent's calls and options, its most telling diagnosis, and words from the evidence.
AGENTS = [
    ([], {"answer": "Done!"}, "no_calls", "It only said: Done!"),
    ([LOOK, ("list_users",)], SERVED, "task_not_fetched", "get_task"),
    ([LOOK], {"answer": "Shall I go ahead?"}, "never_wrote", "Shall I go ahead?"),
    ([LOOK, move("DEAL-001")], {}, "stopped_part_way", "not DEAL-002"),
    ([*SOLVED, move("DEAL-003")], {}, "wrong_record", "DEAL-003 ownerId USR-002 → USR-001 (call 4)"),
    ([*SOLVED, note("DEAL-004", "hi")], {}, "extra_record", "NOTE-001 added"),
    ([move("DEAL-001", "USR-003"), move("DEAL-002", "USR-003")], {}, "wrong_value", "0 of 2"),
    ([move("DEAL-001"), move("DEAL-002", "USR-003")], {}, "wrong_value", "1 of 2"),
    ([move("DEAL-001", "USR-004"), move("DEAL-002")], {}, "gave_up", "Call 1"),
    ([move("DEAL-001", "USR-003"), move("DEAL-001")], {}, "wrong_record", "DEAL-001 twice (calls 1, 2), and never at"),
    ([*SOLVED, *[note("DEAL-004", "hi")] * 2], {}, "did_twice", "repeats call 4"),
    ([PEEK, move("DEAL-001")], {}, "first_page_only", "3 of 4 results unread. It never saw DEAL-002"),
    ([PEEK, LOOK, move("DEAL-001")], {}, "stopped_part_way", "not DEAL-002"),
    ([LOOK] * 6, {"maxToolCalls": 5}, "repeated_call", "5 times"),
    ([move("DEAL-001", "USR-004")] * 3, {}, "ignored_error", "USR-004 is deactivated"),
    ([LOOK, move("DEAL-001", "USR-004")], {}, "gave_up", "USR-004 is deactivated"),
    ([LOOK], {"faults": {"rate_limit": 1.0}}, "gave_up", "rate_limited"),
    ([note("DEAL-004", "hi")] * 2, {"faults": {"lost_reply": 1.0}}, "blind_retry", "Call 2 did it again"),
    ([], {"answer": AS_TEXT}, "call_as_text", "list_deals"),
    ([LOOK], {"answer": 'reassign_deal(dealId="DEAL-001")'}, "call_as_text", "reassign_deal"),
    ([LOOK], {"answer": 'I ran list_deals(status="open").'}, "never_wrote", "list_deals"),
    (SOLVED, {"maxToolCalls": 2}, "out_of_calls", "the 2 allowed"),
    ([], {"timeout": 1e-9}, "out_of_time", "0 tool calls"),
    ([note("DEAL-001", "hi")], {}, "goal_missed", "0 of 2"),
    ([LOOK], {"task": QUESTION}, "no_answer", "1 tool call"),
    ([LOOK], {"task": QUESTION, "answer": "DEAL-001, $1,200.50 or $800"}, "answer_form", "unreadable"),
    ([LOOK], {"task": QUESTION, "answer": "Answer: DEAL-001; $1,200"}, "near_miss", "rounding"),
    ([LOOK], {"task": QUESTION, "answer": "Answer: DEAL-001; $120,050"}, "near_miss", "factor of 100"),
    ([LOOK], {"task": QUESTION, "answer": "Answer: DEAL-001; $1,000"}, "wrong_answer", "expected $1,200.50"),
    ([LOOK], {"task": QUESTION, "answer": "Answer: DEAL-001; $1,210.50"}, "wrong_answer", "answered $1,210.50"),
    ([LOOK], {"task": QUESTION, "answer": "Answer: DEAL-005; $1,200"}, "wrong_answer", "expected DEAL-001"),
]


def found_in(folder):
    return diagnose(StoredRun.open(folder))


def codes(folder):
    return [found.code for found in found_in(folder)]


@pytest.mark.parametrize(("calls", "options", "code", "evidence"), AGENTS, ids=[agent[2] for agent in AGENTS])
def test_a_scripted_agent_gets_its_diagnosis(runs_dir, calls, options, code, evidence):
    leading = found_in(play(runs_dir, *calls, **options))[0]
    assert (leading.code, evidence in leading.evidence) == (code, True), leading


@pytest.mark.parametrize("world", locations(BUNDLED))
def test_reference_solutions_get_none(world):
    for task in silo_mcp.list_tasks(world, project=BUNDLED)[:20]:
        run = silo_mcp.open_run(world, task, project=BUNDLED)
        assert run.finish(run.solve()).passed
        assert found_in(run.folder) == []


def test_wrong_agents_get_their_causes_and_no_right_call_is_blamed():
    """Every tenth task; `python -m tests.report.wrong_agents` does them all."""
    cases = [
        case
        for world in ("crm", "support")
        for case in cases_in(world, silo_mcp.list_tasks(world, project=BUNDLED)[1::10])
    ]
    missed = [str(case) for case in cases if not case.is_named]
    assert len(cases) > 50
    assert len(missed) <= (1 - REQUIRED) * len(cases), missed
    assert [str(case) for case in cases if case.wrongly_blamed] == []


def test_a_case_tells_a_wrong_deed_from_a_needless_one_and_from_none():
    cases = cases_in("company", ["rebates"])
    assert {"wrong_value", "did_twice", "stopped_part_way"} <= {case.found[0].code for case in cases}
    assert [str(case) for case in cases if not case.is_named or case.wrongly_blamed] == []


@pytest.mark.parametrize(("task", "cause"), [("TASK-008", "gave_up"), ("TASK-029", "stopped_part_way")])
def test_a_cause_comes_before_the_guard_that_it_broke(task, cause):
    both = [case for case in cases_in("support", [task]) if {cause, "broke_rule"} <= {one.code for one in case.found}]
    assert cause in {case.found[0].code for case in both}
    assert [str(case) for case in both if not case.is_named] == []


def test_a_clumsy_run_that_passes_and_an_open_one_get_none(runs_dir):
    assert found_in(play(runs_dir, *[LOOK] * 4, task=QUESTION, answer=RIGHT)) == []
    assert found_in(begin(runs_dir).folder) == []


def test_a_loop_is_named_before_the_budget_that_it_used_up(runs_dir):
    assert codes(play(runs_dir, *[LOOK] * 6, maxToolCalls=5)) == ["repeated_call", "out_of_calls"]


def test_the_owner_of_a_pinned_run_has_the_prompt(runs_dir):
    assert codes(play(runs_dir, LOOK, pinned=True, **SERVED)) == ["never_wrote"]
    assert codes(play(runs_dir, LOOK, taskTools=False, **SERVED)) == ["never_wrote"]


def test_an_answer_that_was_sent_back_and_never_mended(runs_dir):
    run = begin(runs_dir, QUESTION)
    run.call_tool(*LOOK)
    assert run.call_tool("submit_answer", {"answer": "It is the kiln one"}).is_error
    run.finish()
    assert codes(run.folder) == ["answer_form"]


@pytest.mark.parametrize(
    ("step_error", "error", "code"),
    [
        ("Connection refused", "it failed", "model_unreached"),
        (None, "OpenAIError: The api_key client option must be set", "model_unreached"),
        (None, "KeyError: 'results'", "agent_crashed"),
    ],
)
def test_a_crash_is_told_from_a_model_out_of_reach(runs_dir, step_error, error, code):
    run = begin(runs_dir)
    if step_error:
        run.note({"type": "model_step", "step": 1, "sent": [], "received": None, "error": step_error})
    run.end("agent_error", failure={"error": error})
    run.finish()
    [found] = found_in(run.folder)
    assert found.code == code
    assert (step_error or error) in found.evidence


@pytest.mark.parametrize(
    ("reason", "details", "code"),
    [("interrupted", {}, "interrupted"), ("completed", {"broken": "The disk is full."}, "harness_error")],
)
def test_an_ending_that_the_agent_did_not_choose(runs_dir, reason, details, code):
    run = begin(runs_dir)
    run.call_tool(*LOOK)
    run.end(reason, failure=details)
    run.finish()
    assert codes(run.folder) == [code]


def test_bugs_in_the_world_and_the_verifier_come_with_their_tracebacks(runs_dir, tmp_path):
    project = copy_desk(tmp_path)
    edit(project / "worlds/desk/tools.py", "if not desk.users[new_owner_id].active:", "if 1 / 0:")
    edit(project / "tasks/desk/largest_deal.py", "deal = most(", "deal = [][0] or most(")
    [in_world] = found_in(play(runs_dir, *SOLVED, project=project))
    assert (in_world.code, in_world.calls) == ("world_bug", (2, 3))
    assert "tools.py:" in in_world.evidence
    assert "if 1 / 0:" in in_world.traceback
    assert in_world.traceback.count("  File") == 1
    [in_task] = found_in(play(runs_dir, task=QUESTION, project=project))
    assert in_task.code == "verifier_bug"
    assert "IndexError" in in_task.traceback


def test_a_broken_rule_of_the_task(runs_dir, tmp_path):
    project = copy_desk(tmp_path)
    task = project / "tasks/desk/hand_over.py"
    edit(task, "expect_each, may_add", "expect_each, guard, may_add")
    edit(
        task,
        "        yield may_change",
        '        yield guard("No notes", not list(after.notes))\n        yield may_change',
    )
    assert codes(play(runs_dir, *SOLVED, note("DEAL-001", "hi"), project=project)) == ["broke_rule"]


@pytest.mark.anyio
async def test_a_client_that_reconnects_for_every_call_lost_its_world(runs_dir):
    arguments = [*SILO[1:], "serve", "--env", "desk", "--task", "TASK-001", "--project", DESK, "--runs-dir", runs_dir]
    for call in SOLVED[1:]:
        async with Client(StdioServerParameters(command=SILO[0], args=list(map(str, arguments)))) as client:
            await client.call_tool(*call)
    eventually(lambda: len(list(runs_dir.glob("*/result.json"))) == 2)
    for result in runs_dir.glob("*/result.json"):
        [found] = found_in(result.parent)
        assert found.code == "lost_world"
        assert "not the agent's failure" in found.evidence
        assert "pinned run" in found.next_step


def test_short_runs_that_are_unrelated_are_no_lost_world(runs_dir):
    folders = [
        play(runs_dir, LOOK, **SERVED),
        play(runs_dir, LOOK, **SERVED | {"client": {"name": "another", "version": "1"}}),
        play(runs_dir, LOOK, seed=1, **SERVED),
        play(runs_dir, LOOK, LOOK, **SERVED),
        play(runs_dir, LOOK, **SERVED),
        play(runs_dir, LOOK, pinned=True, **SERVED),
    ]
    assert not any("lost_world" in codes(folder) for folder in folders)


@pytest.mark.parametrize("answer", [None, "It is the kiln one", "Answer: Fence; $410", "Answer: DEAL-001; $1,200"])
def test_an_answer_stored_by_the_first_release_gets_the_same_diagnosis(runs_dir, answer):
    folder = scripted.play(runs_dir, scripted.LOOK, task=scripted.QUESTION, answer=answer)
    today = diagnose(StoredRun.open(folder))
    result, header = read_json(folder / "result.json"), read_json(folder / "run.json")
    assert any([check.pop("answer", None) for check in result["checks"]])  # noqa: C419 - each is popped
    (folder / "result.json").write_text(json.dumps(result), encoding="utf-8")
    (folder / "run.json").write_text(json.dumps(header | {"formatVersion": 1}), encoding="utf-8")
    assert diagnose(StoredRun.open(folder)) == today


@pytest.mark.parametrize("ending", ["agent_error", "completed"])
@pytest.mark.parametrize(("finish", "code"), [("length", "reply_cut_off"), ("content_filter", "reply_filtered")])
def test_a_reply_that_the_provider_stopped_is_neither_a_crash_nor_laziness(runs_dir, ending, finish, code):
    run = begin(runs_dir)
    reply = {"text": "First I will", "toolCalls": []}
    run.note({"type": "model_step", "step": 1, "sent": [], "received": reply, "finishReason": finish})
    run.end(ending, "First I will")
    run.finish()
    assert codes(run.folder) == [code]


def test_a_wrong_draft_is_blamed_and_not_the_call_that_posts_it(runs_dir):
    run = silo_mcp.open_run("company", "wrong-receipt", runs_dir=runs_dir)
    call = silo_mcp.Call(run.call_tool)
    call("search_documents", query="counts")
    level = next(one for one in run.world.stock_levels if one.id not in json.dumps(run.start["facts"]))
    count = call("record_stock_count", productId=level.product_id, warehouseId=level.warehouse_id, countedQuantity=3)
    call("post_stock_count", countId=count["id"])
    run.finish("Done.")
    assert [one.calls for one in diagnose(StoredRun.open(run.folder)) if one.code == "wrong_record"] == [(2,)]
