"""The verifiers and OpenEnv examples, unchanged, each in its own environment. Run by scripts/test-adapters."""

import json
import os
import re
import subprocess
from pathlib import Path

import silo_mcp
from tests.model_server import model_server
from tests.serving import FAULTY, TOKEN, http_server, runs_in, verdict
from tests.support import ROOT, eventually

SHOP = ROOT / "tests" / "projects" / "shop"
TALK = silo_mcp.Episode("shop", "SECOND-THOUGHTS", 3)._asdict()
WORK = [("ask_user", {"topic": "confirm", "message": f"Refund ${amount} on ORD-103?"}) for amount in (20, 35)]
WORK += [("refund", {"orderId": "ORD-103", "amount": 35})]
CLOSE = ("update_order", {"orderId": "ORD-103", "status": "closed"})
SUBMIT = ("submit_answer", {"answer": "Done."})
OFFLINE = {"NO_PROXY": "127.0.0.1", "DO_NOT_TRACK": "1", "HF_HUB_OFFLINE": "1", "GRADIO_ANALYTICS_ENABLED": "False"}


def environment_of(framework, server):
    """The folder of its programs, and their variables."""
    programs = ROOT / f".venv-{framework}" / ("Scripts" if os.name == "nt" else "bin")
    paths = {"PATH": f"{programs}{os.pathsep}{os.environ['PATH']}", "PYTHONPATH": str(ROOT / "examples")}
    return programs, os.environ | OFFLINE | paths | {"SILO_CONTROL_URL": server.url, "SILO_CONTROL_API_KEY": TOKEN}


def vf_eval(folder, server, model, episodes, *options):
    (folder / "episodes.json").write_text(json.dumps(episodes), encoding="utf-8")
    programs, variables = environment_of("verifiers", server)
    command = [programs / "vf-eval", "silo_verifiers", "--no-push", "--model", "scripted", "--max-concurrent", "1"]
    command += ["--client.base-url", model.url, "--client.api-key-var", "LOCAL_API_KEY", *options]
    command += ["--env.agent.runtime.type", "subprocess", "--env.agent.harness.id", "null"]
    variables |= {"LOCAL_API_KEY": "none"}
    done = subprocess.run(command, cwd=folder, env=variables, capture_output=True, encoding="utf-8", timeout=300)
    written = list(folder.glob("outputs/**/traces.jsonl"))
    assert len(written) == 1, done.stdout + done.stderr
    episodes = [json.loads(line) for line in written[0].read_bytes().splitlines()]
    assert episodes and all(episode["traces"] for episode in episodes), f"{episodes}\n{done.stdout}\n{done.stderr}"
    return [episode["traces"][0] for episode in episodes]


def test_verifiers_gives_each_rollout_its_own_run_and_hears_the_user_out(tmp_path):
    good = [*([call] for call in WORK), "Refunded.", "Finished.", [CLOSE], "It is closed.", "Bye."]
    with (
        http_server(tmp_path, "--env", "shop", "--project", SHOP) as server,
        model_server(*good, [SUBMIT], [SUBMIT]) as model,
    ):
        traces = vf_eval(tmp_path, server, model, [TALK], "--num-rollouts", "2")
    assert [trace["errors"] for trace in traces] == [[], []]
    results = [verdict(server.runs_dir, trace["info"]["run_id"]) for trace in traces]
    assert [result["passed"] for result in results] == [True, False]
    assert results[0]["agentOutput"] == "It is closed.\n\nBye."
    rewards = [trace["rewards"]["training_reward"]["score"] for trace in traces]
    assert rewards == [result["trainingReward"] for result in results] == [1, 0]
    assert len(model.requests) == len(good) + 2
    assert "as goodwill" in json.dumps(model.requests[0]) and "close that order" in json.dumps(model.requests[5])


def test_verifiers_masks_our_error_and_gives_nothing_for_a_loop(tmp_path):
    episodes = [silo_mcp.Episode("faulty", task, 0)._asdict() for task in ("RAISES", "SOUND")]
    with (
        http_server(tmp_path, "--env", "faulty", "--project", FAULTY) as server,
        model_server("Done.", policy=lambda _: [("mark", {})]) as model,
    ):
        broken, looping = vf_eval(tmp_path, server, model, episodes, "--env.agent.max-turns", "2")
    assert not broken["ok"] and broken["rewards"].get("training_reward") is None
    assert "says nothing of the agent" in broken["errors"][0]["message"]
    assert looping["ok"] and looping["rewards"]["training_reward"]["score"] == 0
    assert verdict(server.runs_dir, looping["info"]["run_id"])["reward"] == 1


def test_openenv_plays_sessions_side_by_side(tmp_path):
    plans = [
        {"episode": TALK, "calls": calls} for calls in ([*WORK, SUBMIT, CLOSE, SUBMIT], [SUBMIT] * 2, [("no", {})])
    ]
    log = tmp_path / "openenv.log"
    with http_server(tmp_path, "--env", "shop", "--project", SHOP) as server, log.open("wb") as stderr:
        programs, variables = environment_of("openenv", server)
        app = subprocess.Popen([programs / "uvicorn", "silo_openenv:app", "--port", "0"], env=variables, stderr=stderr)
        try:
            eventually(lambda: "running on" in log.read_text(encoding="utf-8") or app.poll() is not None, 300)
            url = re.search(r"http://127\.0\.0\.1:\d+", log.read_text(encoding="utf-8"))
            assert url, log.read_text(encoding="utf-8")
            command = [programs / "python", Path(__file__).with_name("openenv_trainer.py"), url[0], json.dumps(plans)]
            done = subprocess.run(command, env=variables, capture_output=True, encoding="utf-8", timeout=300)
            assert done.returncode == 0, done.stderr + log.read_text(encoding="utf-8")
            seen = json.loads(done.stdout)
            results = [verdict(server.runs_dir, run_id) for run_id in seen]
        finally:
            app.terminate()
            app.wait(30)
    good, idle, abandoned = seen.values()
    assert "as goodwill" in good[0]["observation"]["text"]
    assert {"refund", "ask_user", "submit_answer"} <= {tool["name"] for tool in good[0]["observation"]["tools"]}
    assert "close that order" in good[4]["observation"]["text"]
    assert [(step["done"], step["reward"]) for step in good] == [(False, None)] * 6 + [(True, 1)]
    assert (idle[-1]["done"], idle[-1]["reward"]) == (True, 0)
    assert abandoned[-1]["observation"]["is_error"]
    assert [result["trainingReward"] for result in results] == [1, 0, None]
    assert len(runs_in(server.runs_dir)) == 3
