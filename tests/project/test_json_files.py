import pytest

from silo_mcp import GoldTask
from silo_mcp.agents.recorded import read_recordings
from silo_mcp.errors import AuthorError
from silo_mcp.project.recordings import read_recording
from silo_mcp.project.task_files import tasks_in
from silo_mcp.project.tool_listing import read_tool_listing

# For each kind of file: a line, and how to get its text back.
KINDS = {
    "tasks": (
        '{"id": "A", "prompt": "Café", "gold": []}',
        lambda path: [task.prompt for task in tasks_in(path, GoldTask, "USD")],
    ),
    "runs": (
        '{"taskId": "A", "calls": [], "output": "Café"}',
        lambda path: [run.output for run in read_recordings(path)],
    ),
    "calls": (
        '{"tool": "Café", "arguments": {}, "result": {}}',
        lambda path: [call["tool"] for _, call in read_recording(path)],
    ),
}


@pytest.fixture
def file(tmp_path):
    return tmp_path / "saved.jsonl"


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("form", ["\ufeffLINE\r\n\r\nLINE\r\n", "LINE\rLINE", " \nLINE\nLINE"])
def test_line_ends_and_blank_lines_make_no_difference(file, kind, form):
    line, read = KINDS[kind]
    file.write_bytes(form.replace("LINE", line).encode())
    assert read(file) == ["Café", "Café"]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("form", "encoding", "message"),
    [
        ('LINE\n{"é": 1,}', "utf-8", """saved.jsonl:2: This is not JSON: trailing comma, near '{"é": 1,}'"""),
        ("```json\nLINE\n```", "utf-8", "Delete comments and code fences"),
        ("[\nLINE\n]", "utf-8", "with no array around them"),
        ("LINE", "utf-16", "save it as UTF-8"),
    ],
)
def test_a_fault_is_named_with_its_line(file, kind, form, encoding, message):
    line, read = KINDS[kind]
    file.write_bytes(form.replace("LINE", line).encode(encoding))
    with pytest.raises(AuthorError) as caught:
        read(file)
    assert message in str(caught.value)


@pytest.mark.parametrize(
    ("text", "message"),
    [("\n", "is empty"), ('{"tools": [\n// none yet\n]}', ":2: .* Delete comments"), ("[" * 999, "recursion limit")],
    ids=["empty", "comment", "deep"],
)
def test_a_tool_listing_that_is_not_json_says_why(file, text, message):
    file.write_text(text, encoding="utf-8")
    with pytest.raises(AuthorError, match=message):
        read_tool_listing(file)
