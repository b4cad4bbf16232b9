"""Each example, unchanged, through its real framework. Only the model is scripted. Run by scripts/test-frameworks."""

import json
import os
from pathlib import Path

import pytest

from tests.model_server import hand_over, model_server
from tests.support import ROOT, read_json, silo

EXAMPLES = ROOT / "examples"
ADAPTERS_PYTHON = ROOT / ".venv-frameworks-adapters" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
ADAPTERS = ["--", ADAPTERS_PYTHON, "../with_langchain_adapters.py"]
TYPESCRIPT = ["--", "node", "--import", "tsx", "agent.ts"]
AGENTS = {
    "function": ["--agent", "../function_agent.py"],
    "openai-agents-http": ["--agent", "../with_openai_agents.py"],
    "openai-agents-stdio": ["--agent", "../with_openai_agents.py:over_stdio"],
    "pydantic-ai-http": ["--agent", "../with_pydantic_ai.py"],
    "pydantic-ai-stdio": ["--agent", "../with_pydantic_ai.py:over_stdio"],
    "langchain-http": ["--agent", "../with_langchain.py"],
    "langchain-stdio": ["--agent", "../with_langchain.py:over_stdio"],
    "langchain-adapters-http": ADAPTERS,
    "langchain-adapters-stdio": [*ADAPTERS, "--stdio"],
    "typescript-http": TYPESCRIPT,
    "typescript-stdio": [*TYPESCRIPT, "--stdio"],
}
NO_TELEMETRY = {
    "DO_NOT_TRACK": "1",
    "FASTMCP_CHECK_FOR_UPDATES": "off",
    "LANGCHAIN_TRACING_V2": "false",
    "LANGSMITH_TRACING": "false",
    "OPENAI_AGENTS_DISABLE_TRACING": "1",
    "OTEL_SDK_DISABLED": "true",
    "PYDANTIC_AI_NO_VERSION_CHECK": "1",
}


@pytest.mark.parametrize("name", AGENTS)
def test_the_example_hands_over_the_deals(name):
    with model_server(policy=hand_over) as model:
        local = {"OPENAI_BASE_URL": model.url, "OPENAI_API_BASE": model.url, "OPENAI_API_KEY": "not-a-real-key"}
        variables = NO_TELEMETRY | local | {"NO_PROXY": "127.0.0.1"}
        options = ["--env", "crm", "--task", "TASK-002", "--timeout", 200, "--system-prompt", "Be brief.", "--json"]
        done = silo("run", *options, *AGENTS[name], cwd=EXAMPLES / "typescript", env=variables, status=None)
    assert done.stdout, done.stderr
    folder = Path(json.loads(done.stdout)["runs"][0]["dir"])
    result = read_json(folder / "result.json")
    assert result["passed"], silo("trace", folder).stdout + _log(folder)
    assert (result["toolCalls"], result["agentOutput"]) == (4, "Priya has the open deals now."), _log(folder)
    first_request = json.dumps(model.requests[0])
    assert all(text in first_request for text in ("Be brief.", "has left the company", "reassign_opportunity"))


def _log(folder):
    return "".join(log.read_text(encoding="utf-8") for log in folder.glob("agent.log"))
