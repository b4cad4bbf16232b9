"""A trace may be cut, damaged or written from hostile values. Reading it never crashes or invents a call."""

import json
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from silo_mcp import open_run
from silo_mcp.errors import UsageError
from silo_mcp.project.suite import Suite
from silo_mcp.runs.closing import close_folder
from silo_mcp.runs.events import ended
from silo_mcp.runs.stored_run import StoredRun
from silo_mcp.runs.trace import Trace, parse_trace
from silo_mcp.runs.verdict import verdict_on
from tests.mishaps import graded_once
from tests.serving import FAULTY

TEXT = st.text(st.characters() | st.characters(categories=["Cs"]), max_size=8)
ATOMS = st.none() | st.booleans() | st.integers() | st.floats() | TEXT
VALUES = st.recursive(ATOMS, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXT, inner, max_size=3))


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    with open_run("faulty", "SOUND", project=FAULTY, runs_dir=tmp_path_factory.mktemp("whole")) as run:
        run.call_tool("count_marks")
        run.call_tool("mark", {"text": "né\u2028\n𝄞"})
        run.finish("Done.")
    return (run.folder / "trace.jsonl").read_bytes()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzzed")


def test_a_trace_cut_at_any_byte_gives_the_whole_calls_before_the_cut(whole):
    events = parse_trace(whole)[0]
    for cut in range(len(whole) + 1):
        read, size = parse_trace(whole[:cut])
        lines = whole[:cut].count(b"\n")
        assert read == events[: lines - (lines > 0 and events[lines - 1]["type"] == "tool_call")]
        assert whole[:size].count(b"\n") == len(read) and whole[:size][-1:] in (b"", b"\n")


def test_a_run_cut_anywhere_passes_only_if_its_write_was_whole(whole, tmp_path):
    suite, lines = Suite.load("faulty", FAULTY), whole.splitlines(keepends=True)
    for cut in range(len(lines[0]), len(whole), 23):
        (tmp_path / str(cut)).mkdir()
        (tmp_path / str(cut) / "trace.jsonl").write_bytes(whole[:cut])
        close_folder(tmp_path / str(cut), ended("interrupted"), lambda events: verdict_on(suite, events).for_trace())
        assert graded_once(tmp_path, str(cut))[0] == ("pass" if cut >= len(b"".join(lines[:5])) else "fail")


@settings(max_examples=200)
@given(st.data())
def test_damaged_bytes_are_read_or_named(whole, folder, data):
    start = data.draw(st.integers(0, len(whole)))
    damaged = whole[:start] + data.draw(st.binary(max_size=8)) + whole[start + data.draw(st.integers(0, 300)) :]
    read_or_named(folder, damaged)


@settings(max_examples=200)
@given(st.data())
def test_events_of_the_wrong_shape_are_read_or_named(whole, folder, data):
    events = parse_trace(whole)[0]
    event = data.draw(st.sampled_from(events))
    event[data.draw(st.sampled_from(sorted(event)))] = data.draw(VALUES)
    read_or_named(folder, "".join(f"{json.dumps(one)}\n" for one in events).encode())


def read_or_named(folder, damaged):
    (folder / "trace.jsonl").write_bytes(damaged)
    try:
        assert len(StoredRun.open(folder).calls) <= 2
    except UsageError as error:
        assert str(folder) in str(error)


def hands_over(value):
    """Whatever a Python agent passes, its call is traced and its run can be read back."""
    with open_run("faulty", "SOUND", project=FAULTY, store=False) as run:
        refused = [run.call_tool("mark", {"text": value}).is_error, run.call_tool("mark", value).is_error]
        run.call_tool("mark")
        result = run.finish(value if isinstance(value, str) else None, conversation=[{"content": value}])
    assert (result.status, result.tool_calls, result.tool_errors) == ("pass", 3, sum(refused))


@settings(max_examples=100)
@given(VALUES)
def test_no_json_value_from_an_agent_loses_its_run(value):
    hands_over(value)


def test_no_python_value_from_an_agent_loses_its_run():
    loop, deep = [], []
    loop.append(loop)
    for _ in range(5000):
        deep = [deep]
    for value in (10**5000, [{"n": -(10**5000)}], loop, deep, b"\xff", object(), {date(2026, 1, 5): {1}}):
        hands_over(value)


@pytest.mark.parametrize(("depth", "digits"), [(198, 1), (199, 1), (200, 1), (201, 1), (0, 5000)])
def test_a_trace_in_memory_is_read_or_named_as_a_file_is(depth, digits):
    output = b"[" * depth + b"9" * digits + b"]" * depth
    line, trace = b'{"type":"tool_result","output":%b}\n' % output, Trace(None)
    trace.append_lines(line)
    try:
        expected = parse_trace(line)[0]
    except UsageError:
        with pytest.raises(UsageError, match="line 1, is damaged"):
            trace.kept()
    else:
        assert trace.kept() == expected
