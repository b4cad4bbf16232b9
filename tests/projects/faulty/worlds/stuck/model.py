"""A world whose tools never return."""

import re
import threading
import time

from silo_mcp import Record, Table, World, tool


class Mark(Record, prefix="MARK"):
    text: str


class Stuck(World):
    marks: Table[Mark]


@tool
def mark(world: Stuck) -> Mark:
    """Add a mark."""
    return world.marks.add(text="x")


@tool
def spin(world: Stuck) -> None:
    """Write, then loop."""
    world.marks.add(text="half done")
    while world.marks:
        pass


@tool
def nap(world: Stuck, seconds: float = 600) -> None:
    """Sleep."""
    time.sleep(seconds)


@tool
def wait(world: Stuck) -> None:
    """Wait for what never comes."""
    threading.Event().wait()


@tool
def backtrack(world: Stuck) -> None:
    """Loop in C, where no other thread can run."""
    re.fullmatch("(a+)+b", "a" * 60)
