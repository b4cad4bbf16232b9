"""The package as users get it: from a wheel or a git URL, outside the checkout."""

import ast
import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tomllib
import zipfile
from itertools import chain
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters

from tests.serving import call, runs_in, verdict
from tests.support import ROOT, read_json, silo

SHIPPED = ["pyproject.toml", "README.md", ".gitignore", "silo_mcp", "worlds", "tasks"]
# The dependencies and the build backend come from the test venv, so that no network is needed.
OFFLINE = ["--no-deps", "--no-build-isolation", "--no-index", "--quiet"]


def run(*command, cwd=None):
    done = subprocess.run([*map(str, command)], cwd=cwd, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
    return done


def source_copy(folder):
    folder.mkdir()
    for name in SHIPPED:
        copy = shutil.copytree if (ROOT / name).is_dir() else shutil.copy
        copy(ROOT / name, folder / name)
    return folder


def wheel(tmp_path):
    run(sys.executable, "-m", "pip", "wheel", *OFFLINE, "-w", tmp_path, source_copy(tmp_path / "source"))
    [built] = tmp_path.glob("*.whl")
    tops = {name.partition("/")[0] for name in zipfile.ZipFile(built).namelist()}
    assert {top for top in tops if not top.endswith(".dist-info")} == {"silo_mcp"}
    return built


def git_url(tmp_path):
    source = source_copy(tmp_path / "source")
    identity = ("-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false")
    for command in (("init",), ("add", "."), (*identity, "commit", "-m", "Copy")):
        run("git", *command, cwd=source)
    return f"git+{source.as_uri()}"


@pytest.mark.anyio
@pytest.mark.parametrize("package", [wheel, git_url])
async def test_an_installed_package_does_the_main_job_from_an_empty_folder(package, tmp_path, monkeypatch):
    monkeypatch.delenv("SILO_RUNS_DIR")
    venv, empty = tmp_path / "venv", tmp_path / "empty"
    run(sys.executable, "-m", "venv", "--without-pip", venv)
    paths = sysconfig.get_paths("venv", vars={"base": venv, "platbase": venv})
    (Path(paths["purelib"]) / "dependencies.pth").write_text(sysconfig.get_path("purelib"), encoding="utf-8")
    python, command = Path(paths["scripts"]) / "python", Path(paths["scripts"]) / "silo-mcp"
    run(python, "-m", "pip", "install", "--ignore-installed", *OFFLINE, package(tmp_path))
    shutil.rmtree(tmp_path / "source", ignore_errors=True)
    empty.mkdir()
    (empty / "tasks.py").write_text("raise SystemExit('the project has its own tasks.py')", encoding="utf-8")

    shown = json.loads(run(command, "task", "show", "TASK-002", "--env", "crm", "--json", cwd=empty).stdout)
    assert Path(shown["file"]).is_relative_to(venv.resolve())
    serve = StdioServerParameters(command=str(command), args=["serve", "--env", "crm", "--task", "TASK-002"], cwd=empty)
    async with Client(serve) as client:
        for deal in (await call(client, "list_opportunities", ownerId="USR-004", status="open"))["results"]:
            await call(client, "reassign_opportunity", opportunityId=deal["id"], newOwnerId="USR-003")
    [folder] = runs_in(empty / ".silo" / "runs")
    assert verdict(folder.parent, folder.name)["reward"] == 1


def test_the_demo_fails_a_claim_and_passes_the_work(tmp_path):
    run(sys.executable, ROOT / "examples" / "demo.py", cwd=tmp_path)
    runs_dir = tmp_path / ".silo" / "runs"
    assert [verdict(runs_dir, folder.name)["reward"] for folder in runs_in(runs_dir)] == [0, 1]


@pytest.mark.anyio
async def test_a_written_config_works_with_no_path_from_the_root_folder(tmp_path, runs_dir):
    file = tmp_path / "claude.json"
    file.write_text('{"mcpServers": {"other": {"command": "x"}}}', encoding="utf-8")
    silo("config", "claude-desktop", "--env", "crm", "--task", "TASK-002", "--write", "--file", file, cwd=tmp_path)
    servers = read_json(file)["mcpServers"]
    assert servers["other"] == {"command": "x"}
    entry = servers["silo-crm"]
    serve = StdioServerParameters(command=entry["command"], args=entry["args"], env={"PATH": ""}, cwd=os.sep)
    async with Client(serve) as client:
        run_id = (await call(client, "submit_answer", answer="Done."))["runId"]
    assert verdict(runs_dir, run_id)["status"] == "fail"


def test_every_library_that_the_source_imports_is_declared():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    wanted = chain(project["dependencies"], *project["optional-dependencies"].values())
    declared = {re.match(r"[\w-]+", line)[0].removesuffix("-slim").replace("-", "_") for line in wanted}
    imported = set()
    for file in (ROOT / "silo_mcp").rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                names = [node.module] if isinstance(node, ast.ImportFrom) else [alias.name for alias in node.names]
                imported |= {name.partition(".")[0] for name in names}
    # Only pytest loads the plugin that imports it.
    assert imported - sys.stdlib_module_names - declared == {"silo_mcp", "pytest"}
