import time
from contextlib import suppress

from silo_mcp import World, tool


class Stubborn(World):
    """A world whose tool no exception can stop."""


@tool
def retry(world: Stubborn) -> None:
    """Try for ever."""
    while True:
        with suppress(BaseException):
            time.sleep(0.05)
