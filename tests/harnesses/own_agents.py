"""Solvers and agents as a user of Inspect AI would write them, for `--solver`."""

from inspect_ai.agent import react
from inspect_ai.solver import solver

from silo_mcp.adapters.inspect_ai import converse, silo_tools


@solver
def reacting():
    return converse(react(prompt="Be brief.", tools=[silo_tools()]))


@solver
def crashing():
    async def solve(state, generate):
        await generate(state)
        raise RuntimeError("The harness broke.")

    return solve
