"""Writing Python that a person will go on to edit. Text from outside only ever enters it as a literal."""

import ast
import keyword
import re
import sys
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from pydantic import BaseModel
from pydantic.alias_generators import to_snake

WIDTH = 120
INDENT = "    "

_IMPORTABLE = {
    "typing": "Annotated Any Literal Self",
    "pydantic": "Field",
    "silo_mcp": "Answer AskNumber Call Checks Conflict Dice Limit Offset Page PlainModel PlainRecord Ref Table Task "
    "Timestamp World given page search tool",
}
# What generated code itself refers to, and so must not be hidden by a name taken from the data.
_IN_USE = {"bool", "dict", "float", "int", "list", "str", "self", "NotImplementedError"}
_IN_USE |= {name for names in _IMPORTABLE.values() for name in names.split()}
MODEL_MEMBERS = frozenset(dir(BaseModel))


def snake_case(text: str) -> str:
    """The words of `text` in ASCII; empty if it has none."""
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    if not re.fullmatch(r"[a-z0-9_]*", plain):
        plain = to_snake(plain)
    return "_".join(re.findall(r"[a-z0-9]+", plain.lower()))


def _free(name: str, taken: Collection[str]) -> str:
    if keyword.iskeyword(name) or name in _IN_USE or name in taken:
        name += "_"
    numbered = (f"{name}{number}" for number in range(2, sys.maxsize))
    return next(one for one in numbered if one not in taken) if name in taken else name


def identifier(text: str, taken: Collection[str] = (), kind: str = "field") -> str:
    """A snake_case Python name for `text` that is not in `taken`. `kind` stands in where its words will not do."""
    name = snake_case(text)
    return _free(name if name[:1].isalpha() else f"{kind}_{name}".rstrip("_"), taken)


def identifiers(texts: Iterable[str], taken: Collection[str] = ()) -> dict[str, str]:
    """A Python name for each of `texts`. None of them is another of the texts, which pydantic would confuse."""
    names: dict[str, str] = {}
    texts = list(texts)
    for text in texts:
        names[text] = identifier(text, {*taken, *names.values(), *(other for other in texts if other != text)})
    return names


def class_name(text: str, taken: Collection[str] = (), kind: str = "Item") -> str:
    """A CamelCase name for `text` that is not in `taken`. `kind` is added where its words will not do."""
    name = "".join(word.capitalize() for word in snake_case(text).split("_"))
    if not name[:1].isalpha():
        name = kind + name
    elif keyword.iskeyword(name) or name in _IN_USE or name in taken:
        name += kind
    return _free(name, taken)


def bracketed(opening: str, items: Sequence[str], closing: str, depth: int = 0, used: int = 0) -> str:
    """`items` on one line if that fits, else one to a line. The items are already laid out for `depth + 1`."""
    line = f"{opening}{', '.join(items)}{closing}"
    if not items or ("\n" not in line and len(INDENT * depth) + used + len(line) < WIDTH):
        return line
    return "\n".join([opening, *(f"{INDENT * (depth + 1)}{item}," for item in items), INDENT * depth + closing])


def literal(value: Any, depth: int = 0, used: int = 0) -> str:
    """JSON data as Python. `used` is how much of the first line is already filled."""
    if isinstance(value, dict):
        pairs = [f"{_quoted(key)}: {literal(item, depth + 1, len(key) + 4)}" for key, item in value.items()]
        return bracketed("{", pairs, "}", depth, used)
    if isinstance(value, list):
        return bracketed("[", [literal(item, depth + 1) for item in value], "]", depth, used)
    if not isinstance(value, str):
        return repr(value)
    room = max(WIDTH - len(INDENT * (depth + 1)) - 20, 20)
    if len(INDENT * depth) + used + len(_quoted(value)) < WIDTH:
        return _quoted(value)
    pieces = re.findall(rf"[^\n]{{0,{room}}}(?:\n|\Z)|[^\n]{{1,{room}}} |[^\n]{{1,{room}}}", value)
    return "\n".join(["(", *(INDENT * (depth + 1) + _quoted(piece) for piece in pieces if piece), INDENT * depth + ")"])


def _quoted(text: str) -> str:
    return repr(text) if '"' in text else f'"{repr(text)[1:-1]}"'


def annotated(annotation: str, **settings: Any) -> str:
    """`annotation`, with a pydantic `Field` if there are `settings`."""
    arguments = ", ".join(f"{name}={literal(value)}" for name, value in settings.items())
    if not settings:
        return annotation
    if annotation.startswith("Annotated[") and isinstance(ast.parse(annotation, mode="eval").body, ast.Subscript):
        return f"{annotation.removesuffix(')]')}, {arguments})]"
    return f"Annotated[{annotation}, Field({arguments})]"


def module(blocks: Sequence[str], own_import: str = "") -> str:
    """Top-level `blocks`, under imports of the library names that they use."""
    body = "\n\n\n".join(block.strip("\n") for block in blocks) + "\n"
    used = {node.id for node in ast.walk(ast.parse(body)) if isinstance(node, ast.Name)}
    groups = []
    for library, names in _IMPORTABLE.items():
        if wanted := [name for name in names.split() if name in used]:
            groups.append(f"from {library} import {', '.join(wanted)}")
    # An import of the author's own world shares its group with ours; a relative one stands apart.
    gap = "\n\n" if own_import.startswith("from .") else "\n"
    return gap.join(filter(None, ["\n\n".join(groups), own_import])) + f"\n\n\n{body}"
