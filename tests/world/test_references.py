"""References to records whose keys are numbers."""

import json

import pytest

from silo_mcp import load_world, open_run
from silo_mcp.world.references import dangling_references

MODEL = '''
from silo_mcp import PlainRecord, Record, Ref, Table, World, tool

class Ticket(PlainRecord):
    id: int
    title: str
    parent: Ref["Ticket"] | None = None

class Note(Record):
    ticket_id: Ref[Ticket]
    minutes: dict[Ref[Ticket], int] = {}

class Queue(World):
    tickets: Table[Ticket]
    notes: Table[Note]

@tool
def open_ticket(queue: Queue, title: str, parent: Ref["Ticket"] | None = None) -> Ticket:
    """Open a ticket."""
    return queue.tickets.add(title=title, parent=parent)

@tool
def add_note(queue: Queue, ticket_id: Ref[Ticket]) -> Note:
    """Add a note."""
    return queue.notes.add(ticket_id=ticket_id, minutes={7: 99})
'''


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    root = tmp_path_factory.mktemp("queue")
    calls = [("open_ticket", {"title": "A"}), ("open_ticket", {"title": "B"}), ("add_note", {"ticketId": "8"})]
    gold = [{"tool": tool, "arguments": arguments} for tool, arguments in calls]
    files = {
        "worlds/queue/model.py": MODEL,
        "worlds/queue/data/tickets.json": '[{"id": 7, "title": "First"}]',
        "worlds/queue/data/notes.json": '[{"id": "NOT-001", "ticketId": 7}, {"id": "NOT-002", "ticketId": "7"}]',
        "tasks/queue/rows.jsonl": json.dumps({"id": "T", "prompt": "Open A and B, and note A.", "gold": gold}),
    }
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")
    return root


@pytest.mark.parametrize("key", [7, "7", " 7 "])
def test_a_tool_stores_a_numbered_key_as_a_number(project, key):
    queue = load_world("queue", project=project)
    assert queue.call("add_note", {"ticketId": key}).output["ticketId"] == 7
    assert queue.call("open_ticket", {"title": "Next", "parent": key}).output["parent"] == 7
    assert len(queue.notes.where(ticket_id=7)) == 3 and not list(dangling_references(queue))


@pytest.mark.parametrize(("key", "code"), [(8, "not_found"), ("x", "not_found"), (True, "invalid_input")])
def test_a_wrong_key_is_refused(project, key, code):
    assert load_world("queue", project=project).call("add_note", {"ticketId": key}).code == code


def test_a_numbered_key_can_dangle(project):
    queue = load_world("queue", project=project)
    queue.tickets.remove(7)
    assert [key for _, key, _ in dangling_references(queue)] == ["NOT-001", "NOT-002"]


@pytest.mark.parametrize(("noted", "passed"), [(9, True), (8, False)])
def test_gold_follows_a_numbered_key_when_records_are_added_in_another_order(project, noted, passed):
    run = open_run("queue", "T", project=project, store=False)
    for title in "BA":
        run.call_tool("open_ticket", {"title": title})
    run.call_tool("add_note", {"ticketId": noted})
    assert run.finish().passed is passed
