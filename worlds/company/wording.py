"""The many ways to say one thing, and reading it back from any of them.

In a wording, `[this|that]` is a choice and `{name}` is a field. All that a writer may do to a wording is also here,
beside the reading that undoes it.
"""

import re
from functools import cache, cached_property
from itertools import product
from random import Random
from typing import ClassVar

LEAD_INS = (
    "By the way, ",
    "Separately, ",
    "Also, ",
    "On another matter, ",
    "One more thing: ",
    "While I am writing, ",
    "Before I forget, ",
    "Oh, and ",
)
CONTRACTIONS = {
    "do not": "don't",
    "Do not": "Don't",
    "does not": "doesn't",
    "did not": "didn't",
    "cannot": "can't",
    "could not": "couldn't",
    "will not": "won't",
    "is not": "isn't",
    "are not": "aren't",
    "was not": "wasn't",
    "have not": "haven't",
    "has not": "hasn't",
    "I am": "I'm",
    "I will": "I'll",
    "I would": "I'd",
    "We are": "We're",
    "We will": "We'll",
    "It is": "It's",
    "That is": "That's",
}
_IN_FULL = {short: full for full, short in CONTRACTIONS.items()}
_CONTRACTIBLE = re.compile(rf"\b(?:{'|'.join(CONTRACTIONS)})(?= (?!not ))")
_CONTRACTED = re.compile(rf"\b(?:{'|'.join(_IN_FULL)})(?= )")
_SENTENCE_START = r"(?:^|(?<=[.?!] )|(?<=\n))"
_LEAD_IN = re.compile(rf"{_SENTENCE_START}(?:{'|'.join(LEAD_INS)})(.)")
_FIELD = re.compile(r"\{(\w+)\}")
_PIECE = re.compile(r"\{\w+\}|.")

_FIGURE = r"[^\s\d]*\d\S*?"
_SHAPES = {
    **dict.fromkeys(("party", "name", "successor", "merchant", "city"), r"[A-Z][\w-]*(?: [A-Z][\w-]*)*"),
    **dict.fromkeys(("product", "goods", "category", "rfq"), r"[^\n]+?"),
}
"""What these fields look like. Any other is one word with a digit in it."""


def forms(wording: str) -> list[str]:
    """Every way to make its choices."""
    return _forms(wording) if "[" in wording else [wording]


@cache
def _forms(wording: str) -> list[str]:
    return ["".join(parts) for parts in product(*(part.split("|") for part in re.split(r"[\[\]]", wording)))]


def fields_of(wording: str) -> frozenset[str]:
    return frozenset(_FIELD.findall(wording))


def contracted(text: str) -> str:
    return _CONTRACTIBLE.sub(lambda found: CONTRACTIONS[found[0]], text)


def led_in(form: str, rng: Random) -> str:
    """A form, before its fields are filled in, as it follows another subject."""
    return rng.choice(LEAD_INS) + (form[0].lower() + form[1:] if re.match(r"A |[A-Z][a-z]", form) else form)


class Saying:
    """The wordings of one fact that bears on a case. A reference solution reads it back.

    Each is of whole sentences, has the same fields, and reads as no other saying of its job does. A reply names its
    subject, as the message before it may have had two.

    `idle` has sentences of the same build and length, on a subject that decides nothing. Like small talk, they are true
    whatever has become of the record, and give the agent nothing to do. A reply's follow those of what it answers.
    """

    declared: ClassVar[list["Saying"]] = []

    def __init__(self, *wordings: str, idle: tuple[str, ...] = ()) -> None:
        self.wordings, self.idle = wordings, idle
        self.idle_fields = fields_of("".join(idle))
        self.declared.append(self)

    def read(self, text: str) -> dict[str, str] | None:
        """If `text` says this: the fields as they were written, and the whole saying as `text`."""
        if "'" in text:
            text = _CONTRACTED.sub(lambda found: _IN_FULL[found[0]], text)
        text = _LEAD_IN.sub(lambda found: found[1].upper(), text)
        for pattern, names in self._patterns:
            if found := pattern.search(text):
                fields = zip(names, found.groups(), strict=True)
                return {"text": found[0], **{name: value for name, value in fields if value}}
        return None

    @cached_property
    def _patterns(self) -> list[tuple[re.Pattern[str], list[str]]]:
        return [
            (re.compile(rf"{_SENTENCE_START}{_PIECE.sub(_as_pattern, one)}(?!\S)"), _FIELD.findall(one))
            for one in self.wordings
        ]


def _as_pattern(piece: re.Match[str]) -> str:
    if field := _FIELD.match(piece[0]):
        return f"({_SHAPES.get(field[1], _FIGURE)})"
    return {"[": "(?:", "|": "|", "]": ")"}.get(piece[0]) or re.escape(piece[0])
