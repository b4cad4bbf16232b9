import shlex
import subprocess
import sys
import tomllib

import pytest
from packaging.requirements import Requirement

from silo_mcp import extras
from silo_mcp.errors import UsageError
from silo_mcp.models import names
from tests.support import ROOT

DECLARED = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["optional-dependencies"]


def words_of(command):
    return [word.strip('"') for word in shlex.split(command, posix=sys.platform != "win32")]


@pytest.mark.parametrize("extra", ["models", "ray", "typecheck"])
def test_the_command_gives_this_interpreter_the_extras_own_requirements(extra):
    words = words_of(extras.install_command(extra))
    assert words[:4] == [sys.executable, "-m", "pip", "install"]
    assert set(map(Requirement, words[4:])) == set(map(Requirement, DECLARED[extra]))


def test_a_shell_runs_the_command_from_any_folder(tmp_path):
    command = f"{extras.install_command('typecheck')} --dry-run --no-index --no-deps"
    done = subprocess.run(command, shell=True, cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert "mypy>=" in done.stdout + done.stderr
    assert not list(tmp_path.iterdir())  # An unquoted > would have made a file.


def test_without_pip_or_metadata_the_command_uses_uv_and_the_checkout(monkeypatch):
    monkeypatch.setattr(extras, "find_spec", lambda name: None)
    monkeypatch.setattr("importlib.metadata.distributions", lambda name: [])
    assert words_of(extras.install_command("ray")) == [
        "uv",
        "pip",
        "install",
        "--python",
        sys.executable,
        f"{ROOT}[ray]",
    ]


def test_a_missing_extra_is_told_with_the_command(monkeypatch):
    monkeypatch.setattr(names, "find_spec", lambda name: None)
    with pytest.raises(UsageError) as caught:
        names.require_clients()
    assert str(caught.value).endswith(extras.install_command("models"))


def test_no_other_module_words_a_command_of_its_own():
    sources = (ROOT / "silo_mcp").rglob("*.py")
    assert [path.name for path in sources if "pip install" in path.read_text(encoding="utf-8")] == ["extras.py"]
