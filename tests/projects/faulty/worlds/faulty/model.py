"""A world whose tools and verifiers misbehave on purpose."""

import os

from silo_mcp import Record, Table, World, tool


class Mark(Record, prefix="MARK"):
    text: str


class Faulty(World):
    marks: Table[Mark]


@tool
def mark(world: Faulty, text: str = "x") -> Mark:
    """Add a mark."""
    return world.marks.add(text=text)


@tool(read_only=True)
def count_marks(world: Faulty) -> dict[str, int]:
    """Count the marks."""
    return {"marks": len(world.marks)}


@tool
def mark_then_crash(world: Faulty) -> None:
    """Write, then break."""
    world.marks.add(text="half done")
    raise KeyError("a secret of the implementation")


@tool
def chatter(world: Faulty) -> dict[str, bool]:
    """Print in every way."""
    print("noise from Python")
    os.write(1, b"noise from a descriptor\n")
    return {"said": True}


@tool
def garble(world: Faulty) -> str:
    """Write, then give text that is not Unicode."""
    world.marks.add(text="garbled")
    return "\ud800"
