"""From what `--agent` said to something that can be called. Each kind is imported only when it is asked for."""

import re
from importlib.util import find_spec
from pathlib import Path

from silo_mcp.agents.spec import AgentSpec
from silo_mcp.agents.turn import Agent
from silo_mcp.errors import UsageError
from silo_mcp.text import did_you_mean, one_line

BUILT_IN: dict[str, Agent] = {"reference": lambda turn: turn.run.solve(), "idle": lambda turn: None}


def load_agent(spec: AgentSpec) -> Agent:
    if spec.name in BUILT_IN:
        return BUILT_IN[spec.name]
    if spec.command:
        from silo_mcp.agents.command import load_command

        return load_command(spec.command)
    if spec.name.startswith("calls:"):
        from silo_mcp.agents.recorded import play_recording

        return play_recording
    if spec.name.startswith("model:"):
        if not find_spec("pydantic_ai"):
            raise UsageError("Model agents need an extra: pip install 'silo-mcp[models]'")
        from silo_mcp.agents.model import load_model

        return load_model(spec)
    if named := re.fullmatch(r"(.+\.py)(?::(\w+))?", spec.name):
        from silo_mcp.agents.function import load_function

        return load_function(Path(spec.folder) / Path(named[1]).expanduser(), named[2] or "agent")
    kinds = "FILE.py[:NAME], model:PROVIDER:NAME, calls:FILE.jsonl, reference or idle; or put a command after --"
    raise UsageError(f"There is no agent '{one_line(spec.name)}'.{did_you_mean(spec.name, BUILT_IN)} Use {kinds}.")
