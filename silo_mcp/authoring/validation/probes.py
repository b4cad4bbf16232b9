"""Calling every tool a few times, whether or not a task uses it."""

from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

from silo_mcp.authoring.validation.plays import Step
from silo_mcp.authoring.validation.sampling import Sampler
from silo_mcp.authoring.validation.slots import slots_of
from silo_mcp.project.environment import Environment
from silo_mcp.world.tools import Tool
from silo_mcp.world.world import World

# The chance of each optional argument, call by call.
_CALLS = (0, 0, 0, 0.3, 0.3, 0.5, 0.5, 1)


@dataclass
class Probe:
    tool: Tool
    steps: list[Step]
    world: World
    """As the calls left it."""


def probe_tools(environment: Environment) -> Iterator[Probe]:
    for tool in environment.tools.values():
        world, steps = environment.world(), list[Step]()
        sampler = Sampler(world, Random(tool.name))
        try:
            slots_of(tool)
            attempts = [sampler.arguments(tool, chance) for chance in _CALLS]
        except Exception:  # Its schema cannot be built, which is a finding of its own.
            continue
        for arguments in attempts:
            if all(step.arguments != arguments for step in steps):
                steps.append(Step(tool.name, arguments, world.call(tool.name, arguments)))
        yield Probe(tool, steps, world)
