"""What the tests of talking agents and of a model user share."""

import json

from silo_mcp.report.diagnosis.rules import diagnose
from silo_mcp.runs.stored_run import StoredRun
from tests.conversations.test_scripted_user import SHOP

IN_SHOP = "--env", "shop", "--project", SHOP


def failed(result):
    return [check["label"] for check in result.checks if not check["passed"]]


def codes(run):
    return [found.code for found in diagnose(StoredRun(run.events(), run.finish()))]


def send_together(server, *calls):
    requests = (
        {"jsonrpc": "2.0", "id": tool + str(n), "method": "tools/call", "params": {"name": tool, "arguments": given}}
        for n, (tool, given) in enumerate(calls)
    )
    server.send("\n".join(map(json.dumps, requests)).encode())
