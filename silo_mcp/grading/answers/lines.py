"""Finding the answer in a reply, and taking the formatting off it."""

import re
import unicodedata
from functools import lru_cache

_LABEL = re.compile(
    r"(?<![^\W_])(?P<rival>(?:or|alternat\w{1,3}|other|another|wrong|incorrect|previous|earlier|backup) )?"
    r"answers?(?: ?\([^()\n]{0,40}\))?[\"']? ?[:=]"
    r"|^(?:final )?answer(?:$| [-–—] )",
    re.IGNORECASE,
)
_BULLET = re.compile(r"^(?:[-+–—] |[•◦▪‣·] ?)(?:\[[ x]\] )?")
_NUMBERED = re.compile(r"^\(?(\d{1,4})[.)] (?=\S)")
_RUNS_ON = re.compile(r"(?:[:,;\[]|\band|\bor)$", re.IGNORECASE)
_ALTERNATIVE = re.compile(r"\(?(?:or|alternatively)\b", re.IGNORECASE)
_PLAIN = dict(zip("‘’ʼ“”‐‑‒øØłŁđĐı\r\x85\u2028\u2029", "'''\"\"---oOlLdDi\n\n\n\n", strict=True))

_FORMATTING = [
    (re.compile(pattern, re.MULTILINE), replacement)
    for pattern, replacement in [
        (r"[^\S\n]+|&nbsp;", " "),
        (r"<br ?/?>", "\n"),
        (r"<answer>", "\nAnswer: "),
        (r"</?(?:b|i|u|p|em|strong|code|span|answer)>", ""),
        (r"\[([^\[\]\n]{1,200})\]\(\w{2,8}:[^()\s]{1,300}\)", r"\1"),
        (r"~~[^~\n]{1,200}~~", " "),  # Struck out, so withdrawn.
        (r"^ ?```[a-z]*$", ""),
        (r"^[ >]*(?:#{1,6} )?(?<!>(?=[$\d]))", ""),
        (r"^\* ", "- "),
        # Dollar signs that open and close LaTeX are no currency.
        (r"\$\$|\\[()\[\]!]|\\(?:left|right)\b", ""),
        (r"(?<![\\\w])\$((?:\\.|[^$\s;\\])(?:\\.|[^$\n;\\]){0,120}(?<![ (\-–—/,]))\$(?![\d(])", r"\1"),
        (r"\{([,.])\}", r"\1"),
        (r"\\[,;: ]", " "),
        (r"\\(?:boxed|fbox|text[a-z]{0,2}|math[a-z]{2})\{((?:[^{}]|\{[^{}]{0,80}\}){0,200})\}", r"\1"),
        (r"\\(?:text[a-z]{0,2}|math[a-z]{2})\{([^{}]{0,80})\}", r"\1"),
        (r"\\approx\b", "≈"),
        (r"\\([$%#&_*.-])", r"\1"),
        (r"(?<=\d) ?\* ?(?=\$?\d)", " × "),
        (r"[*`]|(?<!\w)_+|(?<!_)_+(?!\w)", ""),
        (r"<([^<>\s][^<>\n]{0,200}(?<! ))>(?= ?[;.]| ?$)", r"\1"),  # The brackets of the form that was asked for.
        (r" +", " "),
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
    for pattern, replacement in _FORMATTING:
        text = pattern.sub(replacement, text)
    return text


def answer_text(text: str, several: bool) -> str:
    """What follows the last `Answer:`, else the whole text. An answer of `several` values may fill a paragraph."""
    lines = [line.strip() for line in unformatted(text).split("\n")]
    for index in reversed(range(len(lines))):
        label = next((found for found in _LABEL.finditer(lines[index]) if not found["rival"]), None)
        if label:
            first = re.sub(r"^[-–] (?=[$\d])", "-", lines[index][label.end() :].strip())
            below = _continuation(first, lines[index + 1 :], several)
            return "\n".join([first, *_without_list_marks(below)]).strip()
    return "\n".join(_without_list_marks(lines)).strip()


def _continuation(first: str, below: list[str], several: bool) -> list[str]:
    """The lines below the label that still belong to the answer."""
    taken: list[str] = []
    last, in_paragraph = first, False
    for line in below:
        if not line:
            in_paragraph = False
            continue
        next_item = _is_item(line) and _is_item(last) and (several or bool(taken))
        if not (not last or _RUNS_ON.search(last) or _ALTERNATIVE.match(line) or next_item or in_paragraph):
            break
        taken.append(line)
        last, in_paragraph = line, several and not _is_item(line)
    return taken


def _is_item(line: str) -> bool:
    return bool(_BULLET.match(line) or _NUMBERED.match(line))


def _without_list_marks(lines: list[str]) -> list[str]:
    # A lone "4. That is all" is a figure; only a list that counts up from 1 is numbering.
    numbered = [found[1] for line in lines if (found := _NUMBERED.match(line))][:2] == ["1", "2"]
    return [_BULLET.sub("", _NUMBERED.sub("", line) if numbered else line) for line in lines if line]
