"""Finding the answer in a reply, and taking the formatting off it."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache

from silo_mcp.grading.answers.mentions import Unreadable

# The ways to label an answer, best first. Only the best that a reply uses counts, so that "How I got this answer:" is
# no rival to a real `Answer:` line.
_COLON = r"answers?(?: ?\([^()\n]{0,40}\))?[\"']? ?[:=]"
_LABELS = [
    re.compile(pattern, re.IGNORECASE | re.MULTILINE)
    for pattern in [
        r"(?:^[^\w\n]{0,6}|(?<=[.!?;,] )|(?<=\bor ))(?:(?:so|my|the|final|correct|corrected|revised|updated|"
        rf"alternat\w{{1,3}}|other|another|second|backup|possible),? ){{0,3}}{_COLON}",
        r"^[^\w\n]{0,6}(?:final )?answer(?:$| [-–—] )",
        rf"(?<![^\W_])(?<!\bthis )(?<!\bthat )(?<!wrong )(?<!incorrect )(?<!previous )(?<!earlier ){_COLON}",
    ]
]
_MOST_LABELS = 20
_BULLET = re.compile(r"^(?:[-+–—|] |[•◦▪‣·] ?)(?:\[[ x]\] )?")
_NUMBERED = re.compile(r"^\(?(\d{1,4})[.)] (?=\S)")
_RUNS_ON = re.compile(r"(?:[:,;\[]|\band|\bor)$", re.IGNORECASE)
_SECOND_THOUGHT = re.compile(
    r"\W{0,3}(?:or|alternatively|maybe|(?:no|hmm|oh),? wait|wait|actually|correction|oops|sorry|scratch that|on second|"
    r"on reflection|(?:it|this) (?:could|might|may)(?: also)? be|(?:but|however),? (?:none|nothing|only))\b|"
    r"[$\d][\d,.%]*$",
    re.IGNORECASE,
)
_FIELD = re.compile(r"[^:.]{1,40}:")
_SIGN = re.compile(r"^[-–] (?=[$\d])")  # On the label's line, a dash before a figure is its sign.
_PLAIN = dict(zip("‘’ʼ“”‐‑‒øØłŁđĐı\r\x85\u2028\u2029", "'''\"\"---oOlLdDi\n\n\n\n", strict=True))

# Each pattern has a cue, which every match of it holds. Looking for that is much quicker than trying the pattern.
_FORMATTING = [
    (cue, re.compile(pattern, re.MULTILINE), replacement)
    for cue, pattern, replacement in [
        ("", r"[^\S\n]+|&nbsp;", " "),
        ("<", r"<br ?/?>", "\n"),
        ("<", r"<answer>", "\nAnswer: "),
        ("<", r"</?(?:b|i|u|p|em|strong|code|span|answer)>", ""),
        ("](", r"\[([^\[\]\n]{1,200})\]\(\w{2,8}:[^()\s]{1,300}\)", r"\1"),
        ("~~", r"~~[^~\n]{1,200}~~", " "),  # Struck out, so withdrawn.
        ("```", r"^ ?```[a-z]*$", ""),
        ("", r"^[ >]*(?:#{1,6} )?(?<!>(?=[$\d]))", ""),
        ("*", r"^\* ", "- "),
        (") ", r"(?<=[:;] )\(?[1-4]\) (?=[A-Z$\d])", ""),  # Numbered parts.
        ("|", r"^\|.*\n ?\|[-:| ]+$", ""),  # A table's heading.
        # Dollar signs that open and close LaTeX are no currency.
        ("", r"\$\$|\\[()\[\]!]|\\(?:left|right)\b", ""),
        ("$", r"(?<![\\\w])\$((?:\\.|[^$\s;\\])(?:\\.|[^$\n;\\]){0,120}(?<![ (\-–—/,]))\$(?![\d(])", r"\1"),
        ("{", r"\{([,.])\}", r"\1"),
        ("\\", r"\\[,;: ]", " "),
        ("\\", r"\\(?:boxed|fbox|text[a-z]{0,2}|math[a-z]{2})\{((?:[^{}]|\{[^{}]{0,80}\}){0,200})\}", r"\1"),
        ("\\", r"\\(?:text[a-z]{0,2}|math[a-z]{2})\{([^{}]{0,80})\}", r"\1"),
        ("\\", r"\\approx\b", "≈"),
        ("\\", r"\\([$%#&_*.-])", r"\1"),
        ("*", r"(?<=\d) ?\* ?(?=\$?\d)", " × "),
        ("", r"[*`]|(?<!\w)_+|(?<!_)_+(?!\w)", ""),
        # The brackets of the form that was asked for.
        ("<", r"<([^<>\s][^<>\n]{0,200}(?<! ))>(?= ?[;.]| ?$)", r"\1"),
        ("  ", r"  +", " "),
        (" ", r"^ | $", ""),
    ]
]


def closing_line(text: str) -> str:
    """The last line that is not empty."""
    lines = text.strip().splitlines()
    return lines[-1].strip() if lines else ""


def plain_letters(text: str) -> str:
    """`text` without accents, invisible characters, or the fancy forms of letters, digits and spaces."""
    return text if text.isascii() and text.isprintable() else "".join(map(_plain_letter, text.replace("\r\n", "\n")))


@lru_cache(maxsize=4096)
def _plain_letter(letter: str) -> str:
    category = unicodedata.category(letter)
    if letter in _PLAIN or letter == "\n":
        return _PLAIN.get(letter, letter)
    if category == "Cf":
        return ""
    if category in ("Cc", "Cs") or letter in "⁰¹²³⁴⁵⁶⁷⁸⁹™":
        return " "
    if category == "Nd":
        return str(unicodedata.decimal(letter))
    spelled = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", letter))
    return spelled if len(spelled) <= 3 else letter


def unformatted(text: str) -> str:
    text = plain_letters(text)
    for cue, pattern, replacement in _FORMATTING:
        if cue in text:
            text = pattern.sub(replacement, text)
    return text


def whole_reply(text: str) -> str:
    return "\n".join(_without_list_marks(unformatted(text).split("\n")))


def has_label(text: str) -> bool:
    text = unformatted(text)
    return any(label.search(text) for label in _LABELS)


def answer_lines(text: str, several: bool, may_answer: Callable[[str], bool]) -> list[str]:
    """What follows each `Answer:`, with the next line if that `may_answer`. `several` values may fill a paragraph."""
    text = unformatted(text)
    for label in _LABELS:
        _, *answers = label.split(text)
        if len(answers) > _MOST_LABELS:
            raise Unreadable("it has many Answer lines")
        if answers:
            return [_answer_in(answer, several, may_answer) for answer in answers]
    return []


def _answer_in(after_label: str, several: bool, may_answer: Callable[[str], bool]) -> str:
    """The rest of the label's line, and the lines below that still belong to the answer or take it back."""
    first, *below = after_label.lstrip(" ").split("\n")
    taken: list[str] = []
    last, in_paragraph, ended = first, False, False
    for line in below:
        if not line:
            in_paragraph = False
            continue
        next_item = _is_item(line) and _is_item(last) and (several or bool(taken))
        next_field = several and _FIELD.match(line) and _FIELD.match(last)
        ended = ended or not (not last or _RUNS_ON.search(last) or next_item or next_field or in_paragraph)
        second = _SECOND_THOUGHT.match(line)
        if not ended or (second and second[0][-1].isalpha()) or (last is first and (second or may_answer(line))):
            taken.append(line)
        last, in_paragraph = line, several and not _is_item(line)
    first = _SIGN.sub("-", first)
    return ("\n".join([first, *_without_list_marks(taken)]) if taken else first).strip()


def _is_item(line: str) -> bool:
    return bool(_BULLET.match(line) or _NUMBERED.match(line))


def _without_list_marks(lines: list[str]) -> list[str]:
    # A lone "4. That is all" is a figure; only a list that counts up from 1 is numbering.
    numbered = [found[1] for line in lines if (found := _NUMBERED.match(line))][:2] == ["1", "2"]
    return [_BULLET.sub("", _NUMBERED.sub("", line) if numbered else line) for line in lines if line]
