"""Coding agents that are missing or broken. `tests/coding_agents` has the real ones."""

import sys

import pytest

from silo_mcp.agents.spec import AgentName, parse_agent
from silo_mcp.errors import UsageError
from tests.serving import runs_in
from tests.support import DESK, read_json, silo

posix = pytest.mark.skipif(sys.platform == "win32", reason="the stand-in is a shell script")


@pytest.fixture
def run(tmp_path):
    """Runs an agent, with `claude` as the only program on PATH if it is given a `script`."""

    def command(*options, script=None, version="1.0"):
        if script:
            program = tmp_path / "claude"
            text = f'#!/bin/sh\n[ "$1" = --version ] && echo {version} && exit\n{script}\n'
            program.write_text(text, encoding="utf-8")
            program.chmod(0o755)
        variables = {"PATH": str(tmp_path), "CLAUDE_CONFIG_DIR": str(tmp_path)}
        world = () if "--resume" in options else ("--env", "desk", "--task", "TASK-001")
        return silo("run", *world, "--project", DESK, *options, env=variables, status=2).stderr

    return command


def test_a_model_is_named_after_a_colon():
    assert parse_agent("codex") == AgentName("coding", "codex", "")
    assert parse_agent("codex:qwen3:8b") == AgentName("coding", "codex", "qwen3:8b")
    assert parse_agent("claude-code:opus[1m]") == AgentName("coding", "claude-code", "opus[1m]")
    assert parse_agent("codex.py").kind == "function"


@pytest.mark.parametrize(
    ("text", "message"),
    [("codex:", "not the name of a model"), ("codex:a & b", "not the name"), ("claudecode:opus", "mean claude-code")],
)
def test_a_wrong_name_is_explained(text, message):
    with pytest.raises(UsageError, match=message):
        parse_agent(text)


@pytest.mark.parametrize(
    ("agent", "package"), [("claude-code", "@anthropic-ai/claude-code"), ("codex", "@openai/codex")]
)
def test_a_missing_program_starts_no_run(run, runs_dir, agent, package):
    assert f"npm install -g {package}" in run("--agent", agent)
    assert not runs_in(runs_dir)


@posix
@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("echo unknown option --tools >&2; exit 1", "ended with status 1. unknown option --tools"),
        ("""echo '{"type": "result", "result": "I have no tools."}'""", "did not connect to the run's tools"),
    ],
)
def test_a_program_that_cannot_work_is_not_scored(run, runs_dir, script, message):
    assert message in run("--agent", "claude-code", script=script)
    [folder] = runs_in(runs_dir)
    assert read_json(folder / "result.json")["terminationReason"] == "interrupted"


@posix
def test_a_batch_does_not_go_on_with_another_version(run):
    run("--agent", "claude-code", script="exit 1")
    assert "the version of claude-code has changed" in run("--resume", "latest", script="exit 1", version="2.0")


@posix
def test_settings_that_cannot_be_read_are_named(run, tmp_path):
    (tmp_path / "settings.json").write_text("{", encoding="utf-8")
    assert "settings.json may say how to log in" in run("--agent", "claude-code", script="exit 0")
