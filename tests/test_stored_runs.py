"""Runs stored by earlier releases must open, whole, with no world installed. Never edit tests/stored."""

import html
import json
import shutil

import pytest

from tests.serving import runs_in, trace_of
from tests.support import ROOT, read_json, silo

FORMATS = sorted((ROOT / "tests" / "stored").glob("format-*"))


@pytest.mark.parametrize("stored", FORMATS, ids=lambda folder: folder.name)
def test_every_stored_format_opens(stored, runs_dir, tmp_path):
    shutil.copytree(stored, runs_dir)
    folders = runs_in(runs_dir)
    assert {read_json(folder / "result.json")["status"] for folder in folders} == {"pass", "fail"}
    listed = silo("runs", "--json").stdout
    for folder in folders:
        assert folder.name in listed
        shown, traced = silo("show", folder.name, status=None), silo("trace", folder.name).stdout
        page = tmp_path / "report.html"
        silo("report", folder.name, "--output", page)
        assert shown.returncode in (0, 1) and read_json(folder / "run.json")["taskId"] in shown.stdout
        for check in read_json(folder / "result.json")["checks"]:
            assert check["passed"] or check["label"] in shown.stdout
            assert check["label"] in html.unescape(page.read_text(encoding="utf-8"))
        assert all(event["tool"] in traced for event in trace_of(folder) if event["type"] == "tool_call")
    [batch] = (runs_dir / "batches").iterdir()
    assert json.dumps(batch.name) in silo("show", batch.name, "--json", status=None).stdout
