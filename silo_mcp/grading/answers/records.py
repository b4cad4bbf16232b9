"""From mentions that could each mean several records to the records that are meant."""

import re
from collections.abc import Sequence
from dataclasses import replace

from silo_mcp.grading.answers.hedges import refuse_doubtful_members
from silo_mcp.grading.answers.mentions import MASK, Mention, Unreadable
from silo_mcp.grading.answers.names import NO_RECORD
from silo_mcp.grading.answers.vocabulary import is_common
from silo_mcp.text import one_line

_APART = re.compile(r"[;\n&]|\b(?:and|or)\b", re.IGNORECASE)
_ASIDE = re.compile(r"\([^()]{0,200}\)")
_BETWEEN_ITEMS = re.compile(r"[,;\n&]|\band\b|\.(?= |$)", re.IGNORECASE)
_COMPANION = re.compile(r" (?:and|&) ([A-Z][a-z]{1,30})\b")
_ID = re.compile(r"[^\W\d_]+[-_]\w*\d[\w-]*|#\d+|0\d+|[A-Z]{3,}\d+")


def narrow(line: str, mentions: Sequence[Mention], only_one: bool) -> list[Mention]:
    """Settle each shared name by the id beside it or, when `only_one` record is asked for, by the other mentions."""
    if only_one and mentions:
        common = frozenset.intersection(*{mention.value for mention in mentions})
        if len(common) == 1 and not any(word.lower() == "or" for word in _APART.findall(line)):
            return [replace(mention, value=common) for mention in mentions]
    narrowed = []
    for index, mention in enumerate(mentions):
        if len(mention.value) > 1:
            beside = [
                (len(gap) + ("," in gap) * 10, other.value)
                for other in mentions[max(index - 1, 0) : index + 2]
                if len(other.value) == 1 and other.value <= mention.value
                if not _APART.search(gap := line[min(mention.end, other.end) : max(mention.start, other.start)])
            ]
            if not beside:
                raise Unreadable(f"{mention.quoted(line)} fits more than one record; give the id")
            mention = replace(mention, value=min(beside, key=lambda option: option[0])[1])
        narrowed.append(mention)
    return narrowed


def refuse_companions(rest: str, mentions: Sequence[Mention]) -> None:
    """Where one record is asked for, "Dana and Bob" gives two, even if there is no Bob."""
    for mention in mentions:
        if (other := _COMPANION.match(rest, mention.end)) and not is_common(other[1]):
            raise Unreadable(f'"{other[1]}" {NO_RECORD}')


def record_set(line: str, rest: str, members: Sequence[Mention]) -> frozenset[str]:
    """The set that `members` list. `rest` is the line with everything that was understood masked."""
    refuse_doubtful_members(line, members)
    keys: frozenset[str] = frozenset().union(*(member.value for member in members))
    if keys and not all(member.value for member in members):
        raise Unreadable("it says that there are none, and also names a record")
    # Dropping an item that names nothing would let a list with a wrong entry pass.
    for item in _BETWEEN_ITEMS.split(_ASIDE.sub("", rest)):
        item = item.rpartition(":")[2].strip(" \"'[]{}")
        if MASK not in item and _looks_like_a_record(item):
            raise Unreadable(f'"{one_line(item, 40)}" {NO_RECORD}')
    return keys


def _looks_like_a_record(item: str) -> bool:
    words = item.split()
    if not words or len(words) > 4 or len(item) > 80:
        return False
    if _ID.fullmatch(words[0]) or item.isdigit():
        return True
    unusual = [word for word in words if word.isalpha() and not is_common(word)]
    return bool(unusual) and (all(word[0].isupper() for word in words) or len(unusual) == len(words))
