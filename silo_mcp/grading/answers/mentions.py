"""What every finder yields, and how it fails."""

from collections.abc import Sequence
from operator import attrgetter
from typing import Any, Literal, NamedTuple

from silo_mcp.figures import Figure
from silo_mcp.text import one_line

MASK = "\x00"  # Stands in for text that is already accounted for.
_CONTEXT = 80  # Looking only this far around a mention keeps reading linear in the text.

# How surely a mention is of a part's kind. "marked": a figure in its unit, an id or a whole name. "bare": a figure
# with no unit, or a piece of a name. "foreign": a figure in a unit that could be mistaken for the part's. "other": a
# figure that plainly counts something else.
Fit = Literal["marked", "bare", "foreign", "other"]


class Unreadable(Exception):
    """The text does not give exactly one value for each part. The message tells nothing about the truth."""


class Mention(NamedTuple):
    """A stretch of the answer that may give a value."""

    start: int
    end: int
    value: Any
    flaw: str = ""  # Why it gives no value, as the rest of a sentence that begins by quoting it.
    fit: Fit = "marked"
    figure: Figure | None = None

    @property
    def places(self) -> range:
        return range(self.start, self.end)

    def text(self, line: str) -> str:
        return line[self.start : self.end]

    def quoted(self, line: str) -> str:
        return f'"{one_line(self.text(line), 40)}"'


START = attrgetter("start")
"""The key that puts mentions in order."""


def before(line: str, position: int) -> str:
    """The text that leads up to `position`. The start of the answer shows as a newline."""
    return line[position - _CONTEXT : position] if position > _CONTEXT else "\n" + line[:position]


def after(line: str, position: int) -> str:
    """The text that follows `position`. The end of the answer shows as a newline."""
    return line[position : position + _CONTEXT] + "\n"


def mask(line: str, mentions: Sequence[Mention]) -> str:
    if not mentions:
        return line
    characters = list(line)
    for mention in mentions:
        characters[mention.start : mention.end] = MASK * (mention.end - mention.start)
    return "".join(characters)
