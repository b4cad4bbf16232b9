"""Ranked full-text search of a table. Runs share the index of the rows that they start with."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from math import log
from typing import Any, Generic, TypeVar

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
        indexes, size, words = table.layers(self._index), len(table), words_in(query)
        scores, matched = defaultdict[Key, float](float), Counter[Key]()
        for word in words:
            hits = {key: hit for index in indexes for key, row, hit in index.get(word, ()) if table.get(key) is row}
            rarity = log(1 + (size - len(hits) + 0.5) / (len(hits) + 0.5))
            matched.update(hits.keys())
            for key, weight in hits.items():
                scores[key] += rarity * weight
        keys = [key for key in scores if not every_word or matched[key] == len(words)]
        return [table[key] for key in sorted(keys, key=lambda key: (-scores[key], str(key)))]

    def _index(self, rows: Iterable[R]) -> dict[str, list[tuple[Key, Any, float]]]:
        index = defaultdict[str, list[tuple[Key, Any, float]]](list)
        for row in rows:
            text = " ".join(str(getattr(row, field) or "") for field in self.fields).casefold()
            words = _WORD.findall(text)
            damping = _SATURATION * (1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * len(words) / _TYPICAL_LENGTH)
            words += [word for word in _JOINED_WORD.findall(text) if not word.isalnum()]
            key = key_of(row)
            for word, count in Counter(map(_singular, words)).items():
                index[word].append((key, row, count / (count + damping)))
        return index


def excerpt(text: str, query: str, length: int = 200) -> str:
    """The start of the paragraph that has most of the query's words."""
    words = set(words_in(query))
    best = max(text.split("\n"), key=lambda paragraph: len(words.intersection(words_in(paragraph))))
    return best if len(best) <= length else f"{best[:length].rstrip()}…"
