"""Rendering the HTML pages. Each carries its own style and script, and may load nothing else."""

import base64
import hashlib
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from silo_mcp.report.phrases import STANDINGS, count, duration, percent
from silo_mcp.runs.result import show_reward
from silo_mcp.runs.stored_run import driver
from silo_mcp.text import listing, printable, seed_and_size
from silo_mcp.world.diff import show_value

_TEMPLATES = Path(__file__).parent / "templates"
_ASSETS = ("page.css", "page.js")


def render(template: str, **context: Any) -> str:
    return _environment().get_template(template).render(context)


def fragment(template: str, macro: str, *arguments: Any) -> str:
    """One macro's HTML, for updating a page in place."""
    return str(getattr(_environment().get_template(template).module, macro)(*arguments))


@cache
def content_policy(live: bool) -> str:
    """Only our own style and script may run, and only a live page may ask its server for more."""
    style, script = (base64.b64encode(hashlib.sha256(_asset(name).encode()).digest()).decode() for name in _ASSETS)
    reach = "'self'" if live else "'none'"
    return (
        f"default-src 'none'; style-src 'sha256-{style}'; script-src 'sha256-{script}'; img-src data:; "
        f"connect-src {reach}; form-action {reach}; base-uri 'none'"
    )


def _asset(name: str) -> Markup:
    return Markup((_TEMPLATES / name).read_text(encoding="utf-8"))


def _as_text(value: object) -> object:
    """Escaping keeps markup inert; this also spells out control characters and marks that reorder a line."""
    if isinstance(value, Markup):
        return value
    return printable(value) if isinstance(value, str) else "" if value is None else value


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
    environment.globals |= {"asset": _asset, "content_policy": content_policy, "standings": STANDINGS}
    return environment
