"""Plays scripted episodes side by side through OpenEnv's own client, and prints what each one saw."""

import json
import sys
from contextlib import ExitStack

from openenv.core import GenericEnvClient

plans = json.loads(sys.argv[2])
with ExitStack() as stack:
    clients = [stack.enter_context(GenericEnvClient(base_url=sys.argv[1]).sync()) for _ in plans]
    seen = [[client.reset(**plan["episode"])] for client, plan in zip(clients, plans, strict=True)]
    for client, plan, steps in zip(clients, plans, seen, strict=True):
        steps += [client.step({"tool": tool, "arguments": arguments}) for tool, arguments in plan["calls"]]
    ids = [client.state()["episode_id"] for client in clients]
print(json.dumps({run_id: [vars(step) for step in steps] for run_id, steps in zip(ids, seen, strict=True)}))
