import re
import shlex

from silo_mcp.report.diagnosis.outcome import _BROKEN
from tests.support import ROOT, silo

DOC = (ROOT / "docs" / "debugging.md").read_text(encoding="utf-8")


def test_the_example_prints_what_the_page_says(tmp_path):
    blocks = dict(re.findall(r"```(\w+)\n(.*?)```", DOC, re.DOTALL))
    (tmp_path / "silo_agent.py").write_text(blocks["python"], encoding="utf-8")
    printed = {}
    for _, command, *options in map(shlex.split, blocks["sh"].splitlines()):
        printed[command] = silo(command, *options, cwd=tmp_path, status=int(command == "run")).stdout
    assert set(blocks["text"].splitlines()) <= set(printed["show"].splitlines())
    assert "OPP-056" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_every_diagnosis_is_listed():
    rules = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "silo_mcp/report/diagnosis").glob("*.py"))
    listed = re.findall(r"^- \*\*.*?\*\* ([^.]+)", DOC, re.MULTILINE)
    codes = {*re.findall(r'Diagnosis\(\s*"(\w+)"', rules), *(code for code, _, _ in _BROKEN.values())}
    assert set(re.findall(r"\w+", " ".join(listed))) == codes
