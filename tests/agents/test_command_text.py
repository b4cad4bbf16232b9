"""Text on its way to and from a command agent."""

import json
import shutil
import sys

import pytest

from tests.agents.batches import batch, result_of
from tests.mishaps import windows
from tests.support import DESK, silo

PROMPT = 'Write to Zoë Müller 李 & Co | "100%" of %PATH% ^ <all>.\nThen & echo broken > broken.txt'
ECHO = """
import json, os, sys
file = open(os.environ["SILO_TASK_FILE"], encoding="utf-8", newline="").read()
seen = {"input": sys.stdin.read(), "file": file, "variable": os.environ.get("SILO_TASK"), "arguments": sys.argv[1:]}
print(json.dumps(seen, ensure_ascii=False))
"""


@pytest.fixture
def task(tmp_path):
    """The arguments that choose a task with this prompt."""

    def with_prompt(prompt=PROMPT):
        project = shutil.copytree(DESK, tmp_path / "project")
        (project / "tasks" / "desk" / "say.py").write_text(
            "from silo_mcp import Task\nfrom worlds.desk.model import Desk\n\n"
            "class Say(Task[Desk]):\n"
            f"    id, title, expects_no_change, prompt = 'SAY', 'Say it', True, {prompt!r}\n"
            "    @classmethod\n"
            "    def arrange(cls, desk, rng): return cls()\n"
            "    def verify(self, before, after, answer): return []\n"
            "    def solve(self, call): pass\n",
            encoding="utf-8",
        )
        return "--env", "desk", "--project", project, "--task", "SAY"

    return with_prompt


@pytest.fixture
def echo(tmp_path):
    (tmp_path / "echo.py").write_text(ECHO, encoding="utf-8")
    return sys.executable, tmp_path / "echo.py"


@pytest.fixture
def shim(tmp_path, echo):
    """As npm writes one."""
    (tmp_path / "agent.cmd").write_text(f'@"{echo[0]}" "{echo[1]}" %*\n', encoding="utf-8")
    return tmp_path / "agent.cmd"


def answer(task, *command):
    [row] = batch(*task, "--", *command, status=None)["runs"]
    return result_of(row)["agentOutput"]


def test_the_task_comes_whole_on_standard_input_in_a_file_and_in_a_variable(task, echo):
    seen = json.loads(answer(task(), *echo))
    assert PROMPT in seen["input"] and seen["input"] == seen["file"] == seen["variable"]


@pytest.mark.parametrize("placeholder", ["{task}", "{task_file}"])
def test_a_command_that_asks_for_the_task_does_not_get_it_twice(task, echo, placeholder):
    seen = json.loads(answer(task(), *echo, placeholder))
    assert seen["input"] == ""
    assert (PROMPT if placeholder == "{task}" else "task.txt") in seen["arguments"][0]


def test_a_commands_own_arguments_are_passed_as_they_are(task, echo):
    words = ["*", "~", "$PATH", "%PATH%", "$$5 or 5%%", 'say "Zoë"', "back\\"]
    assert json.loads(answer(task(), *echo, *words))["arguments"] == words


def test_a_task_too_long_for_a_variable_goes_only_by_file(task, echo):
    long = task("word " * 30_000)
    assert "Pass only {task_file}" in silo("run", *long, "--", *echo, status=2).stderr
    count = "import os, sys; print(open(sys.argv[1]).read().count('word '), 'SILO_TASK' in os.environ)"
    assert answer(long, sys.executable, "-c", count, "{task_file}") == "30000 False"


@windows
def test_a_batch_file_gets_the_whole_task_on_standard_input(task, shim):
    seen = json.loads(answer(task(), shim, "--flag", "two words"))
    assert PROMPT in seen["input"] and seen["arguments"] == ["--flag", "two words"]


@windows
def test_no_text_goes_through_cmd_that_it_would_cut_or_run(task, shim, tmp_path):
    chosen = task()
    for command in ([shim, "{task}"], ["cmd", "/c", shim, "Do: {task}"]):
        said = silo("run", *chosen, "--", *command, cwd=tmp_path, status=2).stderr
        assert "standard input" in said and "{task_file}" in said
    for arguments in (["--system-prompt", "Be brief & kind", "--", shim, "{system_prompt}"], ["--", shim, "a&b"]):
        assert "would not pass on the '&'" in silo("run", *chosen, *arguments, cwd=tmp_path, status=2).stderr
    assert not (tmp_path / "broken.txt").exists()


def test_what_a_python_program_prints_is_stored_as_it_was_meant(task):
    assert answer(task(), sys.executable, "-c", "print('Zoë Müller'); print('李')") == "Zoë Müller\n李"


def test_a_byte_that_is_not_utf_8_spoils_only_itself(task):
    write = "import sys; sys.stdout.buffer.write(b'Zo\\xeb ' + 'Müller'.encode())"
    assert answer(task(), sys.executable, "-c", write) == "Zo\ufffd Müller"
