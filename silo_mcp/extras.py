"""Telling a user how to install one of our optional parts."""

import os
import re
import shlex
import sys
from importlib.util import find_spec
from pathlib import Path


def install_command(extra: str) -> str:
    """A command that adds an extra's requirements to this interpreter, from any folder.

    It never names this package, which a registry would not have or would take for somebody else's.
    """
    from importlib.metadata import distributions

    declared = [line for found in distributions(name="silo-mcp") for line in found.requires or ()]
    wanted = [line.partition(";")[0].strip() for line in declared if re.search(rf"extra == ['\"]{extra}['\"]", line)]
    # A checkout that was never installed, or not since it gained the extra, has no metadata for it.
    wanted = wanted or [f"{Path(__file__).parents[1]}[{extra}]"]
    python = _quoted(sys.executable)
    # Environments that uv makes have no pip.
    installer = f"{python} -m pip install" if find_spec("pip") else f"uv pip install --python {python}"
    return " ".join([installer, *map(_quoted, dict.fromkeys(wanted))])


def _quoted(word: str) -> str:
    if os.name == "nt":
        return word if re.fullmatch(r"[\w:\\.-]+", word) else f'"{word}"'
    return shlex.quote(word)
