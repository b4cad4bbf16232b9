"""Finding the records that an answer names, by id, by full name or by a part of the name."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from silo_mcp.figures import MONTHS
from silo_mcp.grading.answers.lines import plain_letters
from silo_mcp.grading.answers.mentions import MASK, Mention, Unreadable, after, before, mask
from silo_mcp.text import one_line


def _split(text: str) -> tuple[str, ...]:
    return tuple(text.split())


# Never a name by themselves.
GLUE = frozenset(
    _split("""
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
    """)
)

# A name only where nothing else can be meant.
COMMON = GLUE | {
    *MONTHS,
    *_split("""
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
    """),
}


def is_common(word: str) -> bool:
    word = word.casefold()
    return word in COMMON or (word.removesuffix("s") in COMMON and word.removesuffix("s") not in GLUE)


Words = tuple[str, ...]
Keys = frozenset[str]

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
_SENTENCE_OPENS = re.compile(r"[\n.!?:;,] ?$")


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
    return sorted(found + unknown, key=lambda mention: mention.start)


def _is_quantity(line: str, mention: Mention) -> bool:
    """Whether digits that happen to be a key are really a figure."""
    leading = before(line, mention.start)
    if not mention.text(line).isdigit() or _ID_MARK.search(leading):
        return False
    return bool(_IN_FIGURE.search(leading) or _COUNTS_SOMETHING.match(after(line, mention.end)))


class _Finder:
    """Walks the line's words through an index of only those records that share a word with it."""

    def __init__(self, line: str, names: Mapping[str, str], labelled: bool) -> None:
        self.line, self.names, self.labelled = line, names, labelled
        self.tokens = list(_WORD.finditer(line))
        self.words = tuple("and" if token[0] == "&" else token[0].casefold() for token in self.tokens)
        self.ids: dict[Words, Keys] = {}
        self.full_names: dict[Words, Keys] = {}
        self.holding: dict[Keys, Keys] = {}  # For a set of words, the records whose names have them all.
        self.lengths: dict[str, set[int]] = defaultdict(set)  # Of the ids and full names that begin with a word.
        self.id_prefixes: set[str] = set()
        self._index()

    def _index(self) -> None:
        present = set(self.words)
        ids: dict[Words, set[str]] = defaultdict(set)
        full_names: dict[Words, set[str]] = defaultdict(set)
        holding: dict[str, set[str]] = defaultdict(set)
        for key, name in self.names.items():
            id_words, name_words = _words(str(key)), _words(name)
            self.id_prefixes.update(id_words[:1])
            for words, index in ((id_words, ids), (name_words, full_names)):
                if words and present.issuperset(words):
                    index[words].add(key)
                    self.lengths[words[0]].add(len(words))
            for word in present.intersection(name_words):
                holding[word].add(key)
        self.ids = {words: frozenset(keys) for words, keys in ids.items()}
        self.full_names = {words: frozenset(keys) for words, keys in full_names.items()}
        self.holding = {frozenset([word]): frozenset(holding[word]) for word in present}

    def mentions(self) -> Iterator[Mention]:
        first = 0
        while first < len(self.words):
            length, mention = self._longest_at(first)
            if mention:
                yield mention
            first += length if mention else 1

    def _longest_at(self, first: int) -> tuple[int, Mention | None]:
        start = self.tokens[first].start()
        if start and self.line[start - 1].isalnum():
            return 0, None
        whole, keys = self._whole_at(first)
        part, sharing = self._part_at(first)
        beyond = [token[0] for token in self.tokens[first + whole : first + part]]
        is_part = bool(beyond) and not (whole and all(word.islower() and is_common(word) for word in beyond))
        length = part if is_part else whole
        if not length:
            return 0, None
        end = self.tokens[first + length - 1].end()
        mention = Mention(start, end, sharing, fit="bare") if is_part else Mention(start, end, keys)
        words, text = self.words[first : first + length], mention.text(self.line)
        is_id = not is_part and words in self.ids
        if is_id and text in self.names:  # Keys may differ in nothing but case or punctuation.
            mention = replace(mention, value=frozenset([text]))
        if (is_part or (length == 1 and text.isalpha())) and not self._is_meant(mention, words, is_part):
            return 0, None
        return length, mention if is_id else self._unless_a_stranger(mention, is_part)

    def _whole_at(self, first: int) -> tuple[int, Keys]:
        for length in sorted(self.lengths.get(self.words[first], ()), reverse=True):
            words = self.words[first : first + length]
            keys = self.ids.get(words) or self.full_names.get(words)
            if keys and len(words) == length:
                start, end = self.tokens[first].start(), self.tokens[first + length - 1].end()
                if not _GOES_ON.match(self.line, end) and "\n" not in self.line[start:end]:
                    return length, keys
        return 0, frozenset()

    def _part_at(self, first: int) -> tuple[int, Keys]:
        """The longest run of words, in any order, that some records' names all have."""
        best: tuple[int, Keys] = 0, frozenset()
        if self.words[first] in GLUE or self.words[first].isdigit():
            return best
        keys = self.holding[frozenset([self.words[first]])]
        for last in range(first, min(first + _LONGEST_PART, len(self.words))):
            word, token = self.words[last], self.tokens[last]
            if last > first:
                if word == "and" or not _WITHIN_NAME.fullmatch(self.line, self.tokens[last - 1].end(), token.start()):
                    break
                run = frozenset(self.words[first : last + 1])
                if run not in self.holding:
                    self.holding[run] = keys & self.holding[frozenset([word])]
                keys = self.holding[run]
            if not keys:
                break
            if (word not in GLUE or token[0][0].isupper()) and not _GOES_ON.match(self.line, token.end()):
                best = last - first + 1, keys
        return best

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


_APART = re.compile(r"[;\n&]|\b(?:and|or)\b", re.IGNORECASE)
_ASIDE = re.compile(r"\([^()]{0,200}\)")
_BETWEEN_ITEMS = re.compile(r"[,;\n&]|\band\b|\.(?= |$)", re.IGNORECASE)
_ID = re.compile(r"[^\W\d_]+[-_]\w*\d[\w-]*|#\d+|0\d+|[A-Z]{3,}\d+")


def identify(line: str, chosen: Sequence[Mention], mentions: Sequence[Mention], only_one: bool) -> list[Mention]:
    """Settle each shared name by the id beside it or, where `only_one` record may be named, by any other mention."""
    places = {mention.start: index for index, mention in enumerate(mentions)}
    settled = []
    for mention in chosen:
        if len(mention.value) > 1:
            index = places[mention.start]
            beside = [
                (len(gap) + ("," in gap) * 10, other.value)
                for other in (mentions[:50] if only_one else mentions[max(index - 1, 0) : index + 2])
                if len(other.value) == 1 and other.value <= mention.value
                for gap in [line[min(mention.end, other.end) : max(mention.start, other.start)]]
                if only_one or not _APART.search(gap)
            ]
            if not beside:
                raise Unreadable(f"{mention.quoted(line)} fits more than one record; give the id")
            mention = replace(mention, value=min(beside, key=lambda option: option[0])[1])
        settled.append(mention)
    return settled


def record_set(rest: str, members: Sequence[Mention]) -> frozenset[str]:
    """The set that `members` list. `rest` is the line with everything that was understood masked."""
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
