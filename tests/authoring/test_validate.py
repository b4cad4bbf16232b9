"""Validation finds each flaw planted in a test world, says why and where, and leaves sound tasks alone."""

import json
import re
from pathlib import Path

import pytest

from silo_mcp.authoring.validation.rules import RULES
from tests.support import DESK, ROOT, silo

FLAWED = ROOT / "tests" / "projects" / "flawed"

# A task's id starts with the rule that must catch it. Then come words of the message, and of the line blamed.
TASK_FLAWS = {
    "idle": ("An idle agent passes", "def verify"),
    "claim": ("only claims success scores 0.50", "def verify"),
    "mutant.dropped": ("never calls add_note", "def verify"),
    "mutant.other-record": ("update_deal.dealId DEAL-003 instead of", "def verify"),
    "mutant.other-value": ("closesOn 2026-02-21 instead of 2026-02-20", "def verify"),
    "mutant.other-value/one-sided": ("amount 1650 instead of 1500", "def verify"),
    "mutant.twice": ("calls record_payment twice", "def verify"),
    "mutant.stray": ("also calls update_deal (DEAL-002 amount", "def verify"),
    "mutant.stray/any-field": ("also calls update_deal (DEAL-001", "def verify"),
    "mutant.wrong-answer": ("the reference says 'Answer: $1,200.00; USR-002'", "def verify"),
    "mutant.hedged-answer": ("$1,200.00 or $1,200.02", "def verify"),
    "mutant.dumped-answer": ("pastes the tools' output", "def verify"),
    "variation.extra-reads": ("'No call was wasted' fails", "def verify"),
    "variation.rejected-call": ("'No call failed' fails", "def verify"),
    "variation.order": ("'The first is recorded' fails", "def verify"),
    "blind-replay": ("Seed 0's calls and answer get full marks", "def verify"),
    "arrange.error": ("only 0 to pick from", "rng.pick"),
    "arrange.integrity": ("DEAL-004 ownerId is USR-001, but there is no such User", "def arrange"),
    "verify.error": ("no field onwer_id. Did you mean owner_id?", "onwer_id"),
    "tie": ("DEAL-004 and DEAL-005 tie at $300.00", "least("),
    "reference.missing": ("no reference solution", "class Unsolved"),
    "reference.error": ("dealId is required", 'deal="DEAL-001"'),
    "reference.fails": ("amount is $1,400.00, expected 1500", "def solve"),
    "reference.unseen": ("the id DEAL-001, which was in no prompt", "def solve"),
    "reference.integrity": ("amounts_are_positive does not hold", "def solve"),
    "reference.repeatable": ("What arrange sets up differs in a second process", "class UsesSetOrder"),
}
WORLD_FLAWS = {
    "data.reference:users": ("USR-003 managerId is USR-099", "USR-099"),
    "data.invariant:names_are_unique": ("USR-004 shares a name", "def names_are_unique"),
    "code.clock:flawed_tools": ("datetime.date.today reads the wall clock", "date.today()"),
    "code.random:flawed_tools": ("uuid.uuid4 differs", "uuid4().hex"),
    "tool.repeatable:list_letters": ("differs in a second process", "def "),
    "tool.read-only:get_deal": ("get_deal is read-only, but wrote to notes", "shop.notes.add"),
    "tool.crash:notes_per_payment": ("ZeroDivisionError", "len(shop.payments)"),
    "tool.integrity:write_off": ("amounts_are_positive does not hold", "def "),
    "tool.described:count_deals": ("does not describe status", "def "),
    "tool.portable:echo": ("value has no type", "def "),
    "tool.camel-case:get_totals": ("deal_count", "def "),
    "tool.page-size:get_handbook": ("18,002 bytes", "def "),
    "tool.name:get_task": ("also the name of a task tool", "def "),
    "mirror.parameters:find_user": ("user_name is published but the function does not take it", "def "),
    "task.id:NoId": ("NoId never runs: it has no id", "class NoId"),
    "types:attr-defined": ('"Note" has no attribute "deal"', "note.deal =="),
    "waiver": ("no rule called mutant.droped. Did you mean mutant.dropped?", "class BadWaivers"),
}


@pytest.fixture(scope="module")
def findings():
    report = json.loads(silo("env", "validate", "--env", "flawed", "--json", cwd=FLAWED, status=1).stdout)
    assert (report["ok"], report["types"]) == (False, "checked")
    return report["findings"]


def assert_explained(finding, words, code):
    assert words in finding["message"]
    assert code in Path(finding["file"]).read_text(encoding="utf-8").splitlines()[finding["line"] - 1]
    assert finding["remedy"] == RULES[finding["rule"]].remedy


@pytest.mark.parametrize("task", TASK_FLAWS)
def test_a_flawed_task_is_caught_by_its_rule(findings, task):
    [finding] = [one for one in findings if one["task"] == task and one["rule"] == task.partition("/")[0]][:1]
    assert_explained(finding, *TASK_FLAWS[task])


@pytest.mark.parametrize("key", WORLD_FLAWS)
def test_a_flaw_of_the_world_is_found(findings, key):
    assert_explained(next(one for one in findings if one["key"] == key), *WORLD_FLAWS[key])


def test_sound_tasks_and_tools_get_no_finding(findings):
    assert [one for one in findings if (one["task"] or "").startswith("sound")] == []
    assert {one["key"] for one in findings if one["task"] is None} == WORLD_FLAWS.keys()


def test_a_flaw_is_reported_once_for_all_of_its_seeds(findings):
    assert [one["seeds"] for one in findings if one["task"] == "arrange.error"] == [[1, 2]]


def test_a_waiver_needs_a_reason(findings):
    assert "The waiver of idle gives no reason." in [one["message"] for one in findings if one["rule"] == "waiver"]


def test_a_survivor_is_printed_with_its_place_calls_and_remedy():
    text = silo(
        "env", "validate", "--env", "flawed", "--task", "mutant.twice", "--no-types", cwd=FLAWED, status=1
    ).stdout
    example = re.search(r"```text\n(tasks/.*?)```", (ROOT / "docs" / "validation.md").read_text(encoding="utf-8"), re.S)
    assert re.sub(r":\d+:", ":", example[1]) in re.sub(r":\d+:", ":", text.replace("\\", "/"))
    assert "[idle]" not in text
    assert re.search(r"FAILED flawed: \d+ errors\ndata=5 tasks=1 ", text)


def test_a_sound_world_is_ok():
    text = silo("env", "validate", "--env", "desk", "--seeds", "0-9", "--no-types", cwd=DESK).stdout
    assert text.startswith("OK desk\ndata=3 tasks=2 tools=5 verifiers=2\nPlayed ")


def test_a_mistyped_task_is_wrong_usage():
    assert (
        "Did you mean TASK-001?"
        in silo("env", "validate", "--env", "desk", "--task", "TASK-01", cwd=DESK, status=2).stderr
    )


def test_every_rule_is_listed_with_its_meaning(tmp_path):
    listed = json.loads(silo("env", "rules", "--json", cwd=tmp_path).stdout)
    assert [rule["rule"] for rule in listed] == list(RULES)
    shown = "mutant.twice\n  Full marks go to an agent that makes a write twice.\n  Remedy: Check the count"
    assert shown in silo("env", "rules", cwd=tmp_path).stdout
