"""Ranked full-text search of a table. Runs share the index of the rows that they start with."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from math import log
from typing import Generic, TypeVar

from silo_mcp.world.records import Key, PlainRecord, key_of
from silo_mcp.world.table import Table

R = TypeVar("R", bound=PlainRecord)

_JOINED_WORD = re.compile(r"[^\W_]+(?:[-.,][^\W_]+)*")
_WORD = re.compile(r"[^\W_]+")
# The usual constants of BM25, with a fixed typical length, so that no score depends on how the index is divided.
_SATURATION, _LENGTH_WEIGHT, _TYPICAL_LENGTH = 1.2, 0.75, 80


def _singular(word: str) -> str:
    return word[:-1] if len(word) > 3 and word[-1] == "s" else word


def words_in(query: str) -> list[str]:
    """A reference such as `INV-204` is one word."""
    return list(dict.fromkeys(map(_singular, _JOINED_WORD.findall(query.casefold()))))


@dataclass(frozen=True)
class FullText(Generic[R]):
    """Searches these fields. A joined word such as `INV-204` is also found by its parts."""

    fields: tuple[str, ...]

    def search(self, table: Table[R], query: str, *, every_word: bool) -> list[R]:
        """The rows that have every word of `query`, or any, with the best first."""
        score = self._with_every_word if every_word else self._with_any_word
        scores = score(table, words_in(query))
        return [table[key] for key in sorted(scores, key=lambda key: (-scores[key], str(key)))]

    def _with_every_word(self, table: Table[R], words: list[str]) -> dict[Key, float]:
        """Only the rows of the rarest word are looked at. As each result has all the words, they weigh the same."""
        scores = {}
        for rows, index in table.layers(self._index):
            hits = [index.get(word, {}) for word in words]
            for place in min(hits, key=len, default=()):
                key, row = rows[place]
                if all(place in weights for weights in hits) and table.get(key) is row:
                    scores[key] = sum(weights[place] for weights in hits)
        return scores

    def _with_any_word(self, table: Table[R], words: list[str]) -> dict[Key, float]:
        indexes, size, scores = table.layers(self._index), len(table), defaultdict[Key, float](float)
        for word in words:
            found = ((rows[place], weight) for rows, index in indexes for place, weight in index.get(word, {}).items())
            hits = {key: weight for (key, row), weight in found if table.get(key) is row}
            rarity = log(1 + (size - len(hits) + 0.5) / (len(hits) + 0.5))
            for key, weight in hits.items():
                scores[key] += rarity * weight
        return scores

    def _index(self, rows: Iterable[R]) -> tuple[list[tuple[Key, R]], dict[str, dict[int, float]]]:
        """The rows with their keys, and each word's weight in them by their place in that list."""
        keyed, index = [(key_of(row), row) for row in rows], defaultdict[str, dict[int, float]](dict)
        for place, (_, row) in enumerate(keyed):
            text = " ".join(str(getattr(row, field) or "") for field in self.fields).casefold()
            words = _WORD.findall(text)
            damping = _SATURATION * (1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * len(words) / _TYPICAL_LENGTH)
            words += [word for word in _JOINED_WORD.findall(text) if not word.isalnum()]
            for word, count in Counter(map(_singular, words)).items():
                index[word][place] = count / (count + damping)
        return keyed, index


def excerpt(text: str, query: str, length: int = 200) -> str:
    """The start of the paragraph that has most of the query's words."""
    words = set(words_in(query))
    best = max(text.split("\n"), key=lambda paragraph: len(words.intersection(words_in(paragraph))))
    return best if len(best) <= length else f"{best[:length].rstrip()}…"
