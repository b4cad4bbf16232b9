"""Finding the records that an answer names, by id, by full name or by a part of the name."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from silo_mcp.figures import MONTHS
from silo_mcp.grading.answers.lines import plain_letters
from silo_mcp.grading.answers.mentions import MASK, START, Mention, Unreadable, after, before, mask
from silo_mcp.text import one_line

# Never a name by themselves.
GLUE = frozenset(
    """
    a about above according across actually additionally after again against all already also although altogether am
    among an and another any approximately are around as at based be because been before being below besides between
    both but by can cannot certainly clearly could currently d definitely did do does done during each either else etc
    every finally first for from given had has have he hence her here hers him his how however i id ids if in including
    indeed into is it its just likely ll looking m maybe me might more most much must my namely neither no none nor not
    note now of off ok okay on once only or other others otherwise our out over overall per perhaps please possibly
    probably re respectively s same second she should since so some sorry still such sure t than thanks that the their
    them then there therefore these they third this those though through thus to together too under until up us using
    ve very via was we were what when where whether which while who whom whose why with within without would yes yet
    you your
    ag co company corp corporation dr gmbh inc incorporated limited llc llp ltd miss mr mrs ms plc sa
    """.split()  # noqa: SIM905
)

# A name only where nothing else can be meant.
COMMON = GLUE.union(
    MONTHS,
    """
    account active agent amount annual answer approved average balance bank best big biggest bill billed business call
    cancelled case cash cent change check checked client close closed come contact contract correct cost count credit
    current customer data date day deal department director dollar due duplicate early email employee end entry
    event executive expansion expense final find found full general get good great group high highest hold inactive
    invoice issue item job large largest last late latest lead leader least leave left line list look lost low
    lowest made main make manager match matching meeting member missing month monthly name named need net new next
    number old oldest open opportunities opportunity order overdue owe owed own owned owner paid past pay payment
    pending people percent person pipeline plan price priority product project quarter quota quote rate record
    remaining renewal rep report representative request result revenue review right risk sale see service set show
    small smallest stage stale stalled state status sum summary supplier support system take task team ticket time
    today tool top total unpaid user usd value vendor week weighted well will win winner won work worth year
    zero one two three four five six seven eight nine ten eleven twelve twenty hundred thousand million
    """.split(),  # noqa: SIM905
)


def is_common(word: str) -> bool:
    word = word.casefold()
    return word in COMMON or (word.removesuffix("s") in COMMON and word.removesuffix("s") not in GLUE)


Words = tuple[str, ...]

NO_RECORD = "names no record"
_WORD = re.compile(r"[^\W\d_]+|\d+|&")
_LONGEST_PART = 6  # In words.
_WITHIN_NAME = re.compile(r"[ '\-–—]{0,3}")
_GOES_ON = re.compile(r"[^\W_]|[_.]\d|(?<![a-z])-\d")  # In "Kim-4" the name has ended.
_ID_SHAPED = re.compile(r"(?<![\w-])([^\W\d_]++)[-_]?\d\w*+(?:-\w++)*+")
_ITEM_OPENS = re.compile(r"(?:[\n,;:(\[|\"'=/&]|\b(?:and|or|is|are|was|were|be)|'s| [-–—]) ?$", re.IGNORECASE)
_ITEM_CLOSES = re.compile(r" ?[\n,;.!?()\]|\"'/&]| (?:and\b|or\b|[-–—] )", re.IGNORECASE)
_NEXT_WORD = re.compile(r"[ -]([^\W\d_]{2,})(?![\w:]|-\d)")
_NEXT_INITIAL = re.compile(r" ([A-Z])\.")
_PREVIOUS_WORD = re.compile(r"(?<![\w'])([^\W\d_]{2,})[ -]$")
_ID_MARK = re.compile(r"(?:#|\bid:? )$", re.IGNORECASE)
_IN_FIGURE = re.compile(r"(?:[$€£] ?[\d,.]{0,30}|\d\.)$")
_COUNTS_SOMETHING = re.compile(r"[\d,.]{0,30} ?%| (?!(?:and|or|is|has|was|with)\b)[a-z]")
_APART = re.compile(r"[;\n&]|\b(?:and|or)\b", re.IGNORECASE)
_BETWEEN_ITEMS = re.compile(r"[,;\n&]|\band\b|\.(?= |$)", re.IGNORECASE)
_ID = re.compile(r"[^\W\d_]+[-_]\w*\d[\w-]*|#\d+|0\d+|[A-Z]{3,}\d+")
_SENTENCE_OPENS = re.compile(r"[\n.!?:;,] ?$")


@lru_cache(maxsize=4096)  # a table's ids and names are much the same in every run
def _words(text: str) -> Words:
    return tuple(_WORD.findall(plain_letters(text).replace("&", " and ").casefold()))


def find_records(line: str, names: Mapping[str, str], labelled: bool) -> list[Mention]:
    """Each mention's value is the keys of all the records that it could mean."""
    finder = _Finder(line, names, labelled)
    found = [mention for mention in finder.mentions() if not _is_quantity(line, mention)]
    unknown = [
        Mention(*token.span(), frozenset(), NO_RECORD)
        for token in _ID_SHAPED.finditer(mask(line, found))
        if token[1].casefold() in finder.id_prefixes
    ]
    found = sorted(found + unknown, key=START)
    if len(found) < 2:
        return found
    return [_settled(line, one, found[max(index - 1, 0) : index + 2]) for index, one in enumerate(found)]


def _is_quantity(line: str, mention: Mention) -> bool:
    """Whether digits that happen to be a key are really a figure."""
    if not mention.text(line).isdigit():
        return False
    leading = before(line, mention.start)
    in_figure = _IN_FIGURE.search(leading) or _COUNTS_SOMETHING.match(after(line, mention.end))
    return bool(in_figure and not _ID_MARK.search(leading))


def _settled(line: str, mention: Mention, neighbours: Sequence[Mention]) -> Mention:
    """A name that several records share means the one whose id is beside it."""
    sure = (other for other in neighbours if len(other.value) == 1 and other.value < mention.value)
    gaps = {line[min(mention.end, other.end) : max(mention.start, other.start)]: other.value for other in sure}
    near = sorted((gap for gap in gaps if not _APART.search(gap)), key=lambda gap: ("," in gap, len(gap)))
    return mention._replace(value=gaps[near[0]]) if near else mention


class _Finder:
    """Walks the line's words through an index of only those records that share a word with it."""

    def __init__(self, line: str, names: Mapping[str, str], labelled: bool) -> None:
        self.line, self.names, self.labelled = line, names, labelled
        self.tokens = list(_WORD.finditer(line))
        self.words = tuple("and" if token[0] == "&" else token[0].casefold() for token in self.tokens)
        self.ids: dict[Words, set[str]] = defaultdict(set)
        self.full_names: dict[Words, set[str]] = defaultdict(set)
        self.lengths: dict[str, set[int]] = defaultdict(set)  # Of the ids and full names that begin with a word.
        self.id_prefixes: set[str] = set()
        self._by_word: dict[str, set[str]] = defaultdict(set)
        self._holding: dict[frozenset[str], frozenset[str]] = {}
        present = set(self.words)
        for key, name in names.items():
            if id_words := _words(str(key)):
                self.id_prefixes.add(id_words[0])
                if present.issuperset(id_words):
                    self._index(self.ids, id_words, key)
            if not present.isdisjoint(name_words := _words(name)):
                if present.issuperset(name_words):
                    self._index(self.full_names, name_words, key)
                for word in present.intersection(name_words):
                    self._by_word[word].add(key)

    def _index(self, index: dict[Words, set[str]], words: Words, key: str) -> None:
        index[words].add(key)
        self.lengths[words[0]].add(len(words))

    def holding(self, words: frozenset[str]) -> frozenset[str]:
        """The records whose names have all of these words."""
        if words not in self._holding:
            self._holding[words] = frozenset(set.intersection(*(self._by_word[word] for word in words)))
        return self._holding[words]

    def mentions(self) -> Iterator[Mention]:
        position = 0
        for first, token in enumerate(self.tokens):
            if self.words[first] not in self.lengths and not self._by_word.get(self.words[first]):
                continue
            begins_word = token.start() >= position and not self.line[token.start() - 1 : token.start()].isalnum()
            if begins_word and (mention := self._longest_at(first)):
                position = mention.end
                yield mention

    def _longest_at(self, first: int) -> Mention | None:
        whole, part = self._whole_at(first), self._part_at(first)
        beyond = [token[0] for token in self.tokens[first + whole : first + part]]
        is_part = bool(beyond) and not (whole and all(word.islower() and is_common(word) for word in beyond))
        if not (words := self.words[first : first + (part if is_part else whole)]):
            return None
        start, end = self.tokens[first].start(), self.tokens[first + len(words) - 1].end()
        text, is_id = self.line[start:end], not is_part and words in self.ids
        if is_id:  # Keys may differ in nothing but case or punctuation.
            keys = frozenset([text] if text in self.names else self.ids[words])
        else:
            keys = self.holding(frozenset(words)) if is_part else frozenset(self.full_names[words])
        mention = Mention(start, end, keys, fit="bare" if is_part else "marked")
        if (is_part or (len(words) == 1 and text.isalpha())) and not self._is_meant(mention, words, is_part):
            return None
        return mention if is_id else self._unless_a_stranger(mention, is_part)

    def _whole_at(self, first: int) -> int:
        """How many words make the longest id or full name."""
        for length in sorted(self.lengths.get(self.words[first], ()), reverse=True):
            words = self.words[first : first + length]
            if len(words) == length and (words in self.ids or words in self.full_names):
                start, end = self.tokens[first].start(), self.tokens[first + length - 1].end()
                if not _GOES_ON.match(self.line, end) and "\n" not in self.line[start:end]:
                    return length
        return 0

    def _part_at(self, first: int) -> int:
        """How many words make the longest run that some records' names all have, in any order."""
        if not self._by_word.get(self.words[first]) or self.words[first] in GLUE or self.words[first].isdigit():
            return 0
        length = 0
        for last in range(first, min(first + _LONGEST_PART, len(self.words))):
            word, token = self.words[last], self.tokens[last]
            joined = last == first or _WITHIN_NAME.fullmatch(self.line, self.tokens[last - 1].end(), token.start())
            if word == "and" or not joined or not self.holding(frozenset(self.words[first : last + 1])):
                break
            if (word not in GLUE or token[0][0].isupper()) and not _GOES_ON.match(self.line, token.end()):
                length = last - first + 1
        return length

    def _is_meant(self, mention: Mention, words: Words, is_part: bool) -> bool:
        """Whether these words name a record, and are not just words of the sentence."""
        leading, trailing = before(self.line, mention.start), after(self.line, mention.end)
        lowercase = mention.text(self.line).islower()
        opens = _ITEM_OPENS.search(leading)
        alone = bool(opens and _ITEM_CLOSES.match(trailing))
        if all(is_common(word) for word in words):
            if not is_part:
                opens_sentence = not self.labelled and _SENTENCE_OPENS.search(leading)
                return alone or not (lowercase or words[0] in GLUE or opens_sentence)
            listed = alone or leading.endswith((" and ", " or ", " with "))
            return len(words) == len(self.words) or (not lowercase and (listed or len(words) > 1))
        if alone or not lowercase or not is_part or len(words) > 1:
            return True
        following = _NEXT_WORD.match(trailing)
        return bool(opens and following and is_common(following[1]))

    def _unless_a_stranger(self, mention: Mention, is_part: bool) -> Mention:
        """Dana Smith is not Dana Kim, even if Kim is the only Dana."""
        start, end = mention.start, mention.end
        following = _NEXT_WORD.match(after(self.line, end))
        if following and self._is_other_name(following[1], is_part):
            return Mention(start, end + len(following[0]), frozenset(), NO_RECORD)
        if is_part and len(mention.value) == 1 and (initial := _NEXT_INITIAL.match(self.line, end)):
            (key,) = mention.value
            if not any(word.startswith(initial[1].lower()) for word in _words(self.names[key])):
                return Mention(start, initial.end(), frozenset(), NO_RECORD)
        previous = is_part and _PREVIOUS_WORD.search(before(self.line, start))
        if previous and self._is_other_name(previous[1], is_part):
            return Mention(start - len(previous[0]), end, frozenset(), NO_RECORD)
        return mention

    def _is_other_name(self, word: str, is_part: bool) -> bool:
        begins_another = not is_part and word.casefold() in self.lengths
        return word[0].isupper() and not is_common(word) and not begins_another


def record_set(rest: str, members: Sequence[Mention]) -> frozenset[str]:
    """The set that `members` list. `rest` is the line without its asides, and with all that was understood masked."""
    keys: frozenset[str] = frozenset().union(*(member.value for member in members))
    if keys and not all(member.value for member in members):
        raise Unreadable("it says that there are none, and also names a record")
    # Dropping an item that names nothing would let a list with a wrong entry pass.
    for item in _BETWEEN_ITEMS.split(rest):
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
