"""The examples in agents.md, batches.md and python-api.md."""

import doctest
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

from tests.authoring.pages import follow, text_of
from tests.model_server import model_server
from tests.serving import runs_in
from tests.support import ROOT, silo


def python(*arguments, cwd, **variables):
    options = {"cwd": cwd, "env": os.environ | variables, "capture_output": True, "encoding": "utf-8", "timeout": 120}
    done = subprocess.run([sys.executable, *arguments], **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_the_agents_work_as_shown(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    assert len(follow("agents.md", tmp_path)) == 3


def test_the_model_commands_work_as_shown():
    hosted, local = re.findall(r"^silo-mcp (run .* --agent model:.*)$", text_of("agents.md"), re.MULTILINE)
    with model_server() as server:
        variables = {"OPENAI_BASE_URL": server.url, "OPENAI_API_KEY": "not-a-real-key"}
        for command in (hosted, re.sub(r"http://\S+", server.url, local)):
            assert "PASS" in silo(*shlex.split(command), env=variables).stdout


def test_every_example_that_is_linked_exists():
    linked = re.findall(r"\]\(\.\./(examples/[^)]+)\)", text_of("agents.md"))
    assert linked
    assert [path for path in linked if not (ROOT / path).is_file()] == []


def test_batches_work_as_shown(tmp_path, runs_dir):
    follow("batches.md", tmp_path)
    assert len(ElementTree.parse(tmp_path / "reports" / "silo.xml").findall(".//testcase")) == 4
    assert len(runs_in(runs_dir)) == 12 + 4 + 1  # resuming a finished batch adds none


def test_the_python_api_works_as_shown(tmp_path):
    failed, attempted = doctest.testfile(str(ROOT / "docs" / "python-api.md"), module_relative=False, encoding="utf-8")
    assert attempted and not failed
    follow("python-api.md", tmp_path)
    assert "1 passed" in python("-m", "pytest", "-q", "test_my_agent.py", cwd=tmp_path)
