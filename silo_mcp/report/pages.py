"""Rendering the HTML pages. Each carries its own style and script, and may load nothing else."""

import base64
import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from silo_mcp.report.phrases import count, duration, percent
from silo_mcp.report.usage import dollars
from silo_mcp.runs.result import show_reward
from silo_mcp.runs.stored_run import driver
from silo_mcp.text import listing, printable, seed_and_size
from silo_mcp.world.diff import show_value

_TEMPLATES = Path(__file__).parent / "templates"
_ASSETS = ("page.css", "page.js")
_longest_text = ContextVar[int | None]("longest_text", default=None)


def render(template: str, **context: Any) -> str:
    return _environment().get_template(template).render(context)


def fragment(template: str, macro: str, *arguments: Any) -> Markup:
    """One macro's HTML, for updating a page in place."""
    return Markup(getattr(_environment().get_template(template).module, macro)(*arguments))


@contextmanager
def texts_cut_to(characters: int) -> Iterator[None]:
    """Every text that is rendered meanwhile is cut to this length, and says so."""
    token = _longest_text.set(characters)
    try:
        yield
    finally:
        _longest_text.reset(token)


@cache
def content_policy(live: bool) -> str:
    """Only our own style and script may run, and only a live page may ask its server for more."""
    style, script = (base64.b64encode(hashlib.sha256(_asset(name).encode()).digest()).decode() for name in _ASSETS)
    reach = "'self'" if live else "'none'"
    return (
        f"default-src 'none'; style-src 'sha256-{style}'; script-src 'sha256-{script}'; img-src data:; "
        f"connect-src {reach}; form-action {reach}; base-uri 'none'"
    )


def is_report(path: Path) -> bool:
    """Whether this or an earlier release wrote the file."""
    with path.open("rb") as file:
        start = file.read(200_000)
    return start.startswith(b"<!doctype html>") and b'<span class="brand">silo-mcp</span>' in start


def _asset(name: str) -> Markup:
    return Markup((_TEMPLATES / name).read_text(encoding="utf-8"))


def _as_text(value: object) -> object:
    """Escaping keeps markup inert; this also spells out control characters and marks that reorder a line."""
    if isinstance(value, Markup):
        return value
    if not isinstance(value, str):
        return "" if value is None else value
    if (most := _longest_text.get()) and len(value) > most:
        return f"{printable(value[:most])}… [{count(len(value) - most, 'character')} left out]"
    return printable(value)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(_TEMPLATES, encoding="utf-8"),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_as_text,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters |= {"count": count, "duration": duration, "percent": percent, "reward": show_reward}
    environment.filters |= {"value": show_value, "listing": listing, "driver": driver, "seed_and_size": seed_and_size}
    environment.filters["dollars"] = dollars
    environment.globals |= {"asset": _asset, "content_policy": content_policy}
    return environment
