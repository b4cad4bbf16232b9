"""The index spares a listing the runs that it does not show, and never changes what is listed."""

import os
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from silo_mcp.report.catalogue import Filter, entries, index_all, read_entry
from silo_mcp.runs import index
from silo_mcp.runs.closing import withdraw_verdict
from silo_mcp.runs.folder import read_events
from tests.report.scripted import QUESTION, SOLVED, begin, play


@pytest.fixture(autouse=True)
def small_steps(monkeypatch):
    monkeypatch.setattr(index, "_AT_ONCE", 2)


def listed(runs_dir, **wanted):
    """The folders that are listed, and those that were opened for it."""
    opened = []
    found = entries([runs_dir], Filter(**wanted), lambda folder: opened.append(folder) or read_entry(folder))
    return [runs_dir / entry["runId"] for entry in found], opened


def test_a_filter_opens_only_its_matches_and_lists_no_unchanged_folder(runs_dir, monkeypatch):
    passed, *_ = play(runs_dir, *SOLVED), *(play(runs_dir, task=QUESTION) for _ in range(6))
    assert len(listed(runs_dir, agent="nobody")[1]) == 7
    os.utime(runs_dir, (0, 0))
    assert listed(runs_dir, status="pass") == ([passed], [passed])
    with monkeypatch.context() as patch:
        patch.setattr(os, "listdir", None)
        assert listed(runs_dir, agent="nobody") == ([], [])
    new = play(runs_dir, *SOLVED)
    shutil.rmtree(passed)
    assert listed(runs_dir, status="pass") == ([new], [new])


def test_a_run_that_changes_is_found_under_its_new_status(runs_dir):
    run, graded = begin(runs_dir), play(runs_dir)
    index_all([runs_dir])
    run.finish()
    withdraw_verdict(graded, read_events(graded))
    assert (listed(runs_dir, status="fail")[0], listed(runs_dir, status="open")[0]) == ([run.folder], [graded])


def test_a_verdict_withdrawn_while_it_is_being_listed_is_not_remembered(runs_dir):
    folder = play(runs_dir)
    for _ in entries([runs_dir], Filter()):
        withdraw_verdict(folder, read_events(folder))
    assert listed(runs_dir, status="open")[0] == [folder]


def test_a_damaged_index_is_rebuilt_and_one_that_cannot_be_kept_is_done_without(runs_dir):
    folders = [play(runs_dir) for _ in range(3)][::-1]
    index_all([runs_dir])
    [file] = (runs_dir / ".index").iterdir()
    file.write_bytes(b"not a database" * 100)
    assert [listed(runs_dir, status="fail")[0] for _ in range(2)] == [folders, folders]
    assert listed(runs_dir, status="pass") == ([], [])
    shutil.rmtree(file.parent)
    file.parent.touch()
    assert listed(runs_dir, status="fail")[0] == folders


def test_readers_beside_a_writer_miss_nothing(runs_dir):
    done = [play(runs_dir)]

    def read():
        for _ in range(15):
            before = set(done)
            assert before <= set(listed(runs_dir, status="fail")[0])

    with ThreadPoolExecutor() as pool:
        readers = [pool.submit(read) for _ in range(4)]
        for number in range(30):
            done.append(play(runs_dir, agent=f"agent-{number}"))
        for reader in readers:
            reader.result()
    assert listed(runs_dir, status="fail")[0] == done[::-1]
