import copy
import json
import shutil
import subprocess
import sys
from xml.etree.ElementTree import fromstring

import silo_mcp
from silo_mcp.batch.junit import junit_xml
from silo_mcp.report.catalogue import Filter, entries, read_entry
from silo_mcp.report.compare import compare_runs
from silo_mcp.report.terminal import failure_text, run_text
from silo_mcp.runs.stored_run import StoredRun
from tests.report.scripted import LOOK, QUESTION, SOLVED, begin, copy_desk, edit, hostile_run, move, play
from tests.support import DESK, read_json, silo, words_of


def test_show_walks_from_the_verdict_to_the_next_step_without_the_world(runs_dir, tmp_path):
    project = copy_desk(tmp_path)
    folder = play(runs_dir, LOOK, move("DEAL-001"), project=project, answer="Moved it.")
    shutil.rmtree(project)
    text = silo("show").stdout
    parts = ["FAIL", "1 of 2 have", "DEAL-001 ownerId USR-002 → USR-001 (call 2)", "Moved it.", "undone", "Next:"]
    assert sorted(parts, key=text.index) == parts
    document = json.loads(silo("show", folder.name[:-1], "--json").stdout)
    assert (document["reward"], document["diagnosis"][0]["code"]) == (0.5, "stopped_part_way")
    silo("report", folder)
    assert "left part of the job undone" in (folder / "report.html").read_text(encoding="utf-8")


def test_trace_and_diff(runs_dir):
    folder = play(runs_dir, move("DEAL-001", "USR-004"), move("DEAL-001"))
    text = silo("trace").stdout
    assert "✗1 reassign_deal" in text
    assert "not_allowed: USR-004 is deactivated." in text
    assert "Δ DEAL-001 ownerId USR-002 → USR-001" in text
    whole = silo("trace", "--call", 2).stdout
    assert '"name": "Kiln refit"' in whole
    assert "USR-004" not in whole
    assert "the run made 2 calls" in silo("trace", "--call", 3, status=2).stderr
    assert json.loads(silo("diff", "--json").stdout) == read_json(folder / "state-diff.json")


def test_runs_filters_and_survives_damage(runs_dir):
    passed, failed = play(runs_dir, *SOLVED, agent="good.py"), play(runs_dir, task=QUESTION)
    torn, misshapen, still_open = play(runs_dir), play(runs_dir), begin(runs_dir).folder
    (torn / "run.json").write_text('{"format', encoding="utf-8")
    (misshapen / "result.json").write_text("[]", encoding="utf-8")
    listed = json.loads(silo("runs", "--json").stdout)
    assert [run["status"] for run in listed] == ["open", "unreadable", "unreadable", "fail", "pass"]
    assert len(silo("runs", "--limit", 3).stdout.splitlines()) == 4

    def names(**wanted):
        return [entry["runId"] for entry in entries([runs_dir], Filter(**wanted))]

    assert names(status="PASS") == names(agent="good") == [passed.name]
    assert names(task="task-002", environment="desk") == [failed.name]
    assert "is damaged" in silo("show", misshapen, status=2).stderr
    assert "OPEN" in run_text(still_open)
    assert "one of pass, fail" in silo("runs", "--status", "green", status=2).stderr


def test_a_listing_opens_only_what_it_lists(runs_dir):
    folders, opened = [play(runs_dir) for _ in range(3)], []
    next(entries([runs_dir], Filter(), lambda folder: opened.append(folder) or read_entry(folder)))
    assert opened == folders[-1:]


def test_a_newer_format_is_refused(runs_dir):
    folder = play(runs_dir)
    edit(folder / "run.json", '"formatVersion": 2', '"formatVersion": 99')
    assert "format version 99" in silo("show", status=2).stderr
    assert "Upgrade" in read_entry(folder)["problem"]


def test_runs_and_show_load_nothing_heavy(runs_dir):
    play(runs_dir, LOOK)
    for command in ("runs", "show"):
        arguments = [sys.executable, "-X", "importtime", "-m", "silo_mcp", command]
        log = subprocess.run(arguments, capture_output=True, encoding="utf-8", check=True).stderr
        loaded = {line.rpartition("|")[2].strip() for line in log.splitlines()}
        assert "silo_mcp.runs.stored_run" in loaded
        assert not loaded & {"mcp", "rich", "jinja2", "silo_mcp.world.records", "silo_mcp.world.world"}


def test_the_printed_command_reproduces_the_run(runs_dir, tmp_path):
    program = "import sys; print('Answer: DEAL-002;', sys.argv[1])"
    options = "--seed", 3, "--faults", "outage=0.25", "--max-tool-calls", 7, "--timeout", 99.5, "--project", DESK
    first = silo(
        "run", "--env", "desk", "--task", QUESTION, *options, "--", sys.executable, "-c", program, "$5", status=1
    )
    [line] = [line for line in first.stdout.splitlines() if line.startswith("  Reproduce")]
    silo(*words_of(line)[2:], cwd=tmp_path, status=1)
    was, now = sorted(runs_dir.glob("2*"))
    assert read_json(was / "result.json")["agentOutput"].strip() == "Answer: DEAL-002; $5"
    assert read_json(was / "result.json") == read_json(now / "result.json")
    settings = [read_json(folder / "run.json")["config"] | {"batchId": None} for folder in (was, now)]
    assert settings[0] == settings[1]


def test_hostile_text_stays_text_in_the_terminal_and_in_junit(runs_dir):
    folder = hostile_run(runs_dir)
    case = {"taskId": "T", "seed": 0, "trial": 1, "status": "fail", "message": failure_text(folder)}
    commands = [["runs"], ["show"], ["trace"], ["trace", "--full"], ["diff"], ["compare", folder, "reference"]]
    texts = [silo(*command).stdout for command in commands]
    for text in [*texts, fromstring(junit_xml("desk", [case])).find(".//failure").text]:
        assert "<img src=x" in text
        assert not set(text) & set("\x1b\x07\u202e")
    assert "[bold red]rich[/] \\x1b[2J" in texts[1]


def test_runs_start_alike_if_their_records_do_however_those_were_written():
    run = silo_mcp.open_run("desk", "TASK-002", seed=1, project=DESK, store=False)
    result, [change] = run.finish(), run.start["changes"]

    def starts_alike(*changes):
        events = copy.deepcopy(run.events())
        events[0]["changes"] = list(changes)
        return compare_runs(StoredRun(run.events(), result), StoredRun(events, result))["sameStart"]

    detour = {"table": "users", "id": "U-1", "op": "update", "before": {"name": "A"}, "after": {"name": "B"}}
    back = detour | {"before": detour["after"], "after": detour["before"]}
    assert starts_alike(detour, change, back)
    assert not starts_alike(detour, change)
    assert not starts_alike()
