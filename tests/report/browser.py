"""What the tests of the pages share. Outside CI, importing this skips a module if there is no playwright."""

import pytest

from silo_mcp.report.embedding import run_report
from silo_mcp.runs.stored_run import StoredRun
from tests.support import IN_CI

if not IN_CI:
    pytest.importorskip("playwright", reason="the pages are tested with playwright")

from playwright.sync_api import expect, sync_playwright

__all__ = ["expect", "open_report", "select", "sync_playwright"]

expect.set_options(timeout=30_000)


def open_report(page, folder):
    (folder / "report.html").write_text(run_report(StoredRun.open(folder)), encoding="utf-8")
    page.goto((folder / "report.html").as_uri())


def select(locator):
    locator.evaluate("node => getSelection().selectAllChildren(node)")
    return locator.page.evaluate("getSelection().toString()")
