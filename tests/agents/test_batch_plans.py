"""What one batch holds: its worlds, agents, options, versions and money."""

import json
import shutil
import sys

import pytest

from tests.agents.batches import CRM, TASK, batch, served, write_agent
from tests.model_server import TOKENS_IN, TOKENS_OUT, model_server
from tests.serving import runs_in
from tests.support import DESK, ROOT, eventually, read_json, silo


def test_worlds_and_agents_repeat_and_resume_tells_their_runs_apart(runs_dir):
    agents = ("--agent", "reference", "--agent", "idle")
    summary = batch("--env", "crm", "--env", "erp", "--task", "TASK-002", *agents, "--jobs", 2, status=1)
    wanted = [("crm", "reference", True), ("crm", "idle", False), ("erp", "reference", True), ("erp", "idle", False)]
    assert [(row["environment"], row["agent"], row["passed"]) for row in summary["runs"]] == wanted
    shutil.rmtree(summary["runs"][2]["dir"])
    resumed = batch("--resume", "latest", status=1)
    assert [(row["environment"], row["agent"], row["passed"]) for row in resumed["runs"]] == wanted
    assert len(runs_in(runs_dir)) == 4


def test_all_is_every_world_and_a_task_may_name_its_own():
    tasks = ("--task", "desk/TASK-001", "--task", "erp/TASK-003")
    summary = batch("--env", "all", "--project", DESK, *tasks, "--agent", "reference")
    assert [(row["environment"], row["taskId"]) for row in summary["runs"]] == [
        ("desk", "TASK-001"),
        ("erp", "TASK-003"),
    ]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("run --env crm --agent idle --seed 1 --seed=2", "--seed is given 2 times"),
        ("serve --env crm --env erp", "--env is given 2 times"),
        ("task list --env crm --env erp", "--env is given 2 times"),
        ("report -o a.html --output b.html", "--output is given 2 times"),
        ("run --resume latest --env erp --runs 1", "--env, --runs cannot go with --resume"),
        ("serve --attach http://127.0.0.1:1/mcp --seed 3", "--seed cannot go with --attach"),
        ("serve --env crm --port 9000", "--port would have no effect on stdio"),
        ("config cursor --env crm --file mcp.json", "--file would have no effect without --write"),
        ("init shop --encoding cp1252 --project nowhere", "--encoding would have no effect"),
        ("run --env crm --agent idle --reasoning-effort low", "--reasoning-effort would have no effect"),
        ("run --env crm --agent idle --max-cost 1", "--max-cost would have no effect"),
        ("run --env crm --agent idle --agent idle", "given twice"),
        ("run --env crm --env erp --task crm/TASK-001 --agent idle", "nothing to run in erp"),
    ],
)
def test_no_option_is_dropped(words, message, runs_dir):
    assert message in silo(*words.split(), status=2).stderr and not runs_in(runs_dir)


def test_compare_names_an_option_that_only_one_batch_had():
    a = batch(*TASK, "--agent", "reference", "--max-tool-calls", 1, status=1)["batchId"]
    b = batch(*TASK, "--agent", "reference")["batchId"]
    assert "maxToolCalls  1 → null" in silo("compare", a, b).stdout
    assert json.loads(silo("compare", a, b, "--json").stdout)["changedOptions"] == {"maxToolCalls": {"a": 1, "b": None}}


def test_a_system_prompt_that_would_not_reach_a_function_is_refused(tmp_path):
    agent = write_agent(tmp_path, "def agent(task): pass")
    assert "would not reach" in silo("run", *TASK, "--agent", agent, "--system-prompt", "Be brief.", status=2).stderr


@pytest.fixture
def project(tmp_path):
    return shutil.copytree(DESK, tmp_path / "project")


def append(path, text="\n# edited\n"):
    path.write_text(path.read_text(encoding="utf-8") + text, encoding="utf-8")


@pytest.mark.parametrize(
    ("file", "named", "kept"),
    [("tasks/desk/hand_over.py", "TASK-001 of desk", 1), ("helper.py", "helper.py of agent 1", 2)],
)
def test_a_replaced_worker_or_a_resume_never_mixes_two_versions(project, file, named, kept):
    code = f"""
    import helper

    def agent(call_tool):
        if turn() == 2:
            with open(HERE / "{file}", "a") as edited:
                edited.write("# edited")
            os._exit(1)
        solve(call_tool)
    """
    (project / "helper.py").touch()
    original, agent = (project / file).read_bytes(), write_agent(project, code)
    stopped = batch("--env", "desk", "--task", "TASK-001", "--agent", agent, "--runs", 4, cwd=project, status=2)
    assert f"{named} has changed" in stopped["said"] and stopped["total"] == kept
    assert f"{named} has changed" in silo("run", "--resume", "latest", status=2).stderr
    (project / file).write_bytes(original)
    append(project / "tasks" / "desk" / "largest_deal.py")  # which this batch does not run
    resumed = batch("--resume", "latest", status=1)
    assert [row["status"] for row in resumed["runs"]] == ["pass", "fail", "pass", "pass"]  # the crash still counts


@pytest.mark.parametrize("edit", ["# edited", "def ("])
def test_a_run_that_an_edit_kept_from_its_verdict_gets_it_once_that_is_undone(project, runs_dir, edit):
    code = """
    def agent(call_tool):
        import psutil

        solve(call_tool)
        call_tool("submit_answer", {"answer": "Done."})
        psutil.Process().parent().kill()
        time.sleep(600)
    """
    task = project / "tasks" / "desk" / "hand_over.py"
    original, agent = task.read_bytes(), write_agent(project, code)
    silo("run", "--env", "desk", "--task", "TASK-001", "--agent", agent, cwd=project, status=None)
    append(task, edit)
    eventually(lambda: "ERROR" in silo("show", runs_in(runs_dir)[0], status=None).stdout)
    task.write_bytes(original)
    assert batch("--resume", "latest")["passed"] == len(runs_in(runs_dir)) == 1


def test_a_commands_script_may_not_change_but_its_other_files_may(tmp_path):
    code = """
    with open(__file__ if turn() == 2 else sys.argv[1], "a") as file:
        file.write("# edited")
    """
    command = ("--", sys.executable, write_agent(tmp_path, code).name, "notes.txt")
    stopped = batch(*TASK, "--runs", 3, *command, cwd=tmp_path, status=2)
    assert stopped["total"] == 2 and "agent.py of agent 1 has changed" in stopped["said"]
    assert "not the command" in silo("run", "--resume", "latest", "--", "another", status=2).stderr


@pytest.mark.parametrize("words", [("--", sys.executable, "agent.py"), ("--", sys.executable, "-m", "agent"), ()])
def test_a_module_that_an_agent_imports_late_may_not_change_either(tmp_path, words):
    code = """
    def agent():
        from parts import steps

        (HERE / "parts" / "prompt.py").write_text("# edited")
        os._exit(0)

    if __name__ == "__main__":
        agent()
    """
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts" / "steps.py").write_text("from . import prompt", encoding="utf-8")
    (tmp_path / "parts" / "prompt.py").touch()
    agent = write_agent(tmp_path, code)
    stopped = batch(*TASK, "--runs", 2, *(words or ("--agent", agent)), cwd=tmp_path, status=2)
    assert stopped["total"] == 1 and "parts/prompt.py of agent 1 has changed" in stopped["said"]


def test_a_plan_of_format_1_resumes(runs_dir):
    summary = batch(*TASK, "--agent", "reference", "--runs", 2)
    [stored] = (ROOT / "tests" / "stored" / "format-1").glob("batches/*/plan.json")
    old = read_json(stored)
    old["plan"] |= {"batch_id": summary["batchId"], "environment": "desk", "project": str(DESK), "repeats": 3}
    old["plan"]["task_ids"], old["plan"]["agent"] = ["TASK-001"], {"name": "reference", "folder": str(DESK)}
    (runs_dir / "batches" / summary["batchId"] / "plan.json").write_text(json.dumps(old), encoding="utf-8")
    resumed = batch("--resume", "latest")
    assert resumed["passed"] == 3 and resumed["runs"][0]["runId"] == summary["runs"][0]["runId"]


def test_a_batch_of_format_1_whose_world_has_changed_says_so(runs_dir, tmp_path):
    shutil.copytree(ROOT / "tests" / "stored" / "format-1", runs_dir)
    [file] = runs_dir.glob("batches/*/plan.json")
    file.write_text(file.read_text(encoding="utf-8").replace('"/project"', json.dumps(str(tmp_path))), encoding="utf-8")
    assert "Since the batch began, the world crm" in silo("run", "--resume", "latest", status=2).stderr


def test_max_cost_stops_a_batch_that_can_go_on_with_a_higher_one():
    each = 4 * (TOKENS_IN * 100 + TOKENS_OUT * 1000) / 1e6
    with model_server() as server:
        options = (*served(server), "--price", "100,1000", "--runs", 6, "--jobs", 6, "--fail-under", 0)
        stopped = batch(*CRM, *options, "--max-cost", 2.5 * each, status=2)
        assert [row["usage"]["cost"] for row in stopped["runs"]] == [pytest.approx(each)] * 3
        assert "--max-cost" in stopped["said"] and len(server.requests) == 12
        assert batch("--resume", "latest", "--max-cost", 10 * each)["passed"] == 6


def test_max_cost_is_not_dropped_when_the_cost_is_unknown(tmp_path):
    agent = write_agent(tmp_path, "def agent(): pass")
    stopped = batch(*TASK, "--agent", agent, "--runs", 5, "--jobs", 2, "--max-cost", 1, status=2)
    assert stopped["total"] == 1 and "is not known" in stopped["said"]


def test_functions_and_commands_report_their_usage(tmp_path):
    code = """
    def agent(report_usage):
        report_usage(input_tokens=1000, output_tokens=10)
        report_usage(input_tokens=1000, output_tokens=10)

    if __name__ == "__main__":
        assert sys.argv[1] == os.environ["SILO_USAGE_FILE"]
        Path(sys.argv[1]).write_text('{"inputTokens": 1000, "outputTokens": 10}\\n' * 2)
    """
    file = write_agent(tmp_path, code)
    agents = ("--agent", file, "--agent", "command", "--", sys.executable, file, "{usage}")
    rows = batch(*TASK, "--price", "1,100", *agents, status=1)["runs"]
    assert [(row["usage"]["inputTokens"], row["usage"]["cost"]) for row in rows] == [(2000, pytest.approx(0.004))] * 2
