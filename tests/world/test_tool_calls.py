import json

import pytest

from silo_mcp import load_world, open_run
from tests.support import DESK


@pytest.fixture
def desk():
    return load_world("desk", project=DESK)


def test_what_clients_do_to_arguments_is_undone(desk):
    sent = {"dealId": " deal-001 ", "amount": "12.50", "lines": json.dumps([{"product": "vent", "unitCount": "2"}])}
    deal = desk.call("update_deal", sent).output
    assert (deal["amount"], deal["lines"]) == (
        {"amount": 12.5, "currency": "USD"},
        [{"product": "vent", "unitCount": 2}],
    )
    assert desk.call("list_deals", {"status": None, "limit": None, "offset": "5"}).output["count"] == 1


@pytest.mark.parametrize(
    ("tool", "arguments", "code", "words"),
    [
        ("list_deal", {}, "tool_not_found", "Did you mean list_deals?"),
        ("list_deals", {"ownerId": "Ben"}, "not_found", "Ids look like USR-001"),
        ("list_deals", {"status": "OPEN"}, "invalid_input", "'open', 'won' or 'lost' (got 'OPEN')"),
        ("update_deal", {"dealId": "DEAL-001"}, "invalid_input", "Nothing to change"),
        ("update_deal", {"dealId": "DEAL-001", "amount": 1.234}, "invalid_input", "decimal places"),
        ("update_deal", {"dealId": "DEAL-001", "amount": {"amount": 5, "currency": "EUR"}}, "invalid_input", "be USD"),
        ("update_deal", {"dealId": "DEAL-001", "lines": [{"product": "x"}]}, "invalid_input", "lines.0.unitCount is"),
        ("reassign_deal", {"dealId": "DEAL-001", "newOwnerId": "USR-004"}, "not_allowed", "deactivated"),
        ("reassign_deal", ["DEAL-001"], "invalid_input", "must be a JSON object"),
    ],
)
def test_an_error_says_how_to_get_it_right_and_changes_nothing(desk, tool, arguments, code, words):
    outcome = desk.call(tool, arguments)
    assert (outcome.is_error, outcome.output["code"], outcome.changes) == (True, code, [])
    assert words in outcome.output["message"] and not desk.deals.changed()


def test_schemas_are_flat_and_described():
    tools = {tool["name"]: tool for tool in open_run("desk", "TASK-001", project=DESK, store=False).tools}
    schema = tools["update_deal"]["inputSchema"]
    assert not any(word in json.dumps(schema) for word in ("$ref", "$defs", "anyOf", "null", "title"))
    assert schema["required"] == ["dealId"]
    assert schema["properties"]["amount"] == {"type": "number", "description": "An amount in USD."}
    assert schema["properties"]["lines"]["items"]["required"] == ["product", "unitCount"]
    assert tools["update_deal"]["description"] == "Change a deal's amount or lines."
