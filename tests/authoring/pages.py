"""Doing what a documentation page says."""

import re
import shlex

from tests.support import ROOT, silo

_BLOCK = re.compile(r'^```(\w+)(?: title="([^"]+)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)


def text_of(page):
    return (ROOT / "docs" / page).read_text(encoding="utf-8")


def follow(page, folder, section=None):
    """Save each block that has a title, and run each `console` block. Every line shown as output must appear."""
    text = text_of(page)
    if section:
        text = text.split(f"\n## {section}\n")[1].split("\n## ")[0]
    outputs = []
    for language, path, content in _BLOCK.findall(text):
        if path:
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_text(content, encoding="utf-8")
        elif language == "console":
            for step in re.split(r"^\$ silo-mcp ", content, flags=re.MULTILINE)[1:]:
                command, *shown = step.splitlines()
                done = silo(*shlex.split(command), cwd=folder, status=2 if "\nError: " in step else 0)
                outputs.append(done.stdout + done.stderr)
                for line in shown:
                    assert line.strip("… ") in outputs[-1], f"{command}\n{outputs[-1]}"
    return outputs
