"""The pages on loopback: runs, batches and comparisons, each kept up to date while it is open.

A page's `data-poll` is where its script asks for news. The reply is the page again, or 204 if nothing has changed; a
run's page, which may be very long, gets JSON with only what is new.
"""

import time
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response
from starlette.routing import Route

from silo_mcp.batch.batch_folder import LATEST, PLAN, SUMMARY, list_batches
from silo_mcp.controller.recovery import recover
from silo_mcp.errors import UsageError
from silo_mcp.report.batch_page import BatchPage, batch_html, is_running
from silo_mcp.report.catalogue import STATUSES, Entry, Filter, entries, known_kinds
from silo_mcp.report.comparison_page import comparison_html
from silo_mcp.report.pages import content_policy, fragment, render
from silo_mcp.report.run_page import RunPage
from silo_mcp.report.timeline import timeline
from silo_mcp.runs.folder import RESULT, TRACE, reading
from silo_mcp.runs.store import run_named
from silo_mcp.runs.stored_run import StoredRun

_PAGE_SIZE = 50
_MOST_CHOICES = 300
# Past either, a page leaves out each step's arguments and result until it is opened.
_MOST_INLINE_CALLS, _MOST_INLINE_BYTES = 200, 2_000_000
# Following takes runs in order, but catches up with a fast batch, and does not wait for ever on an abandoned run.
_MOST_BEHIND, _ABANDONED_AFTER = 5, 60
_FILTERS = ("status", "environment", "task", "agent", "batch")
_PRIVATE = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff", "Referrer-Policy": "same-origin"}


class Viewer:
    """Its handlers are plain functions, so Starlette runs them in threads and one slow page blocks no other."""

    def __init__(self, dirs: list[Path], project: Path | None = None) -> None:
        self._dirs, self._project = dirs, project

    def app(self) -> Starlette:
        routes = {
            "/": self.listing,
            "/latest": self.latest,
            "/runs/{name}": self.run,
            "/runs/{name}/news": self.news,
            "/runs/{name}/steps/{seq:int}": self.step,
            "/runs/{name}/beside/{other}": self.pair,
            "/batches": self.batches,
            "/batches/{name}": self.batch,
            "/compare": self.comparison,
        }
        return Starlette(
            routes=[Route(path, handler) for path, handler in routes.items()],
            exception_handlers={UsageError: _problem, OSError: _problem, HTTPException: _problem},
        )

    def listing(self, request: Request) -> Response:
        """Pages begin at a run, not at a count, so that they keep their rows while newer runs arrive."""
        query = {name: text for name in _FILTERS if (text := request.query_params.get(name))}
        wanted, before = Filter(**query, by_parts=True), request.query_params.get("before")
        rows = list(islice(entries(self._dirs, wanted, past=before), _PAGE_SIZE + 1))
        links = {}
        if before:
            newer = list(islice(entries(self._dirs, wanted, past=before, upward=True), _PAGE_SIZE))
            links["Newer"] = query | ({"before": newer[-1]["runId"]} if len(newer) == _PAGE_SIZE else {})
        if len(rows) > _PAGE_SIZE:
            links["Older"] = query | {"before": rows[_PAGE_SIZE - 1]["runId"]}
        context = {"rows": rows[:_PAGE_SIZE], "wanted": wanted, "statuses": STATUSES, "choices": self._choices()}
        return self._list("list.html", request, links, **context, before=before)

    def batches(self, request: Request) -> Response:
        number, folders = _number(request, "page"), list_batches(self._dirs)
        lines = [_batch_line(folder) for folder in folders[number * _PAGE_SIZE :][:_PAGE_SIZE]]
        links = {"Newer": {"page": number - 1}} if number else {}
        links |= {"Older": {"page": number + 1}} if len(folders) > (number + 1) * _PAGE_SIZE else {}
        return self._list("batches.html", request, links, lines=lines)

    def batch(self, request: Request) -> Response:
        folder = self._batch_folder(request.path_params["name"])
        version = _version(folder)
        if version and version == request.query_params.get("version"):
            return Response(status_code=204, headers=_PRIVATE)
        poll = f"{request.url.path}?version={version or ''}"
        return _page(batch_html(BatchPage.open(folder), live=True, poll=poll))

    def comparison(self, request: Request) -> Response:
        asked = request.query_params
        if not (asked.get("a") and asked.get("b")):
            raise UsageError("Choose two batches to compare: a baseline as A, and another as B.")
        folders = [self._batch_folder(asked[side]) for side in "ab"]
        versions = [_version(folder) or "" for folder in folders]
        if all(versions) and versions == asked.getlist("version"):
            return Response(status_code=204, headers=_PRIVATE)
        query = [(name, text) for name, text in asked.multi_items() if name != "version"]
        poll = "/compare?" + urlencode(query + [("version", version) for version in versions])
        (a, b), agents = map(BatchPage.open, folders), asked.getlist("agent")
        strict, include_changed = "strict" in asked, "include-changed" in asked
        return _page(comparison_html(a, b, agents, strict=strict, include_changed=include_changed, poll=poll))

    def latest(self, request: Request) -> Response:
        """Begins to follow at the newest run, or waits for the first."""
        if newest := next(filter(_is_readable, entries(self._dirs, Filter())), None):
            return RedirectResponse(f"/runs/{newest['runId']}?follow", 303, _PRIVATE)
        return _page(render("waiting.html", live=True, follow=True, poll="/latest"))

    def run(self, request: Request) -> Response:
        name, follow = request.path_params["name"], "follow" in request.query_params
        page = self._open(name)
        body, poll = fragment("run_parts.html", "whole", page), _news_url(page.run, name, follow)
        return _page(render("run.html", page=page, body=body, live=True, follow=follow, poll=poll))

    def pair(self, request: Request) -> Response:
        pages = [self._open(request.path_params[name], f"{name}-") for name in ("name", "other")]
        return _page(render("pair.html", pages=pages, live=True))

    def news(self, request: Request) -> Response:
        """What has happened since event `after`, for a page that shows the run as `status`."""
        name, asked = request.path_params["name"], request.query_params
        following = self._next_after(name) if "follow" in asked else None
        try:
            page, after = self._open(name), _number(request, "after")
        except (UsageError, HTTPException):
            if following:
                return JSONResponse({"next": following, "leave": True}, headers=_PRIVATE)
            raise
        run = page.run
        news: dict[str, object] = {"poll": _news_url(run, name, "follow" in asked)}
        if following and run.folder:
            silent_for = time.time() - (run.folder / TRACE).stat().st_mtime
            news |= {"next": following, "leave": bool(run.result) or silent_for > _ABANDONED_AFTER}
        if run.events[-1]["seq"] > after or run.status != asked.get("status"):
            regions = {part: fragment("run_parts.html", part, page) for part in ("verdict", "changes")}
            regions["standing"] = fragment("parts.html", "standing", run.status, run.status, run.title)
            if run.result:  # the diagnosis marks steps that are already on the page
                regions["steps"] = fragment("run_parts.html", "steps", page, 0)
            else:
                news["steps"] = fragment("run_parts.html", "steps", page, after)
            news["regions"] = regions
        return JSONResponse(news, headers=_PRIVATE)

    def step(self, request: Request) -> Response:
        page = self._open(request.path_params["name"])
        step = next(timeline(page.run, request.path_params["seq"] - 1), None)
        if step is None:
            raise HTTPException(404, "The run has no such step.")
        return _page(fragment("run_parts.html", "step_body", step))

    def _list(self, template: str, request: Request, links: object, **context: object) -> Response:
        here = f"{request.url.path}?{urlencode(request.query_params.multi_items())}"
        return _page(render(template, **context, links=links, dirs=self._dirs, poll=here, live=True))

    def _choices(self) -> dict[str, list[str]]:
        kinds = known_kinds(self._dirs)
        batches = sorted({kind.batch for kind in kinds} - {""}, reverse=True)
        choices = {
            "environment": sorted({kind.environment for kind in kinds}),
            "task": sorted({f"{kind.task} {kind.title}" for kind in kinds}),
            "agent": sorted({kind.agent for kind in kinds} - {""}),
            "batch": [LATEST, *batches] if batches else [],
        }
        return {name: values[:_MOST_CHOICES] for name, values in choices.items()}

    def _open(self, name: str, prefix: str = "") -> RunPage:
        folder = run_named(name, self._dirs)
        if folder is None:
            raise HTTPException(404, "There is no such run. It may have been deleted.")
        recover(folder)  # a run whose server is killed while it is being watched still gets its verdict
        with reading(folder):
            size = (folder / TRACE).stat().st_size
        run = _read(folder, _modified(folder / RESULT), size)
        is_long = len(run.calls) > _MOST_INLINE_CALLS or size > _MOST_INLINE_BYTES
        return RunPage(run, prefix, f"/runs/{name}/steps/" if is_long else None, self._project)

    def _next_after(self, name: str) -> str | None:
        newer = filter(_is_readable, entries(self._dirs, Filter(), past=name, upward=True))
        ahead = list(islice(newer, _MOST_BEHIND + 1))
        if len(ahead) > _MOST_BEHIND:
            return "/latest"
        return f"/runs/{ahead[0]['runId']}?follow" if ahead else None

    def _batch_folder(self, name: str) -> Path:
        # Only a name that the runs folder lists is ever joined to a path.
        for folder in list_batches(self._dirs):
            if name in (folder.name, LATEST):
                return folder
        raise HTTPException(404, "There is no such batch. It may have been deleted.")


class BatchLine(NamedTuple):
    """A batch in the list. One that cannot be read has the reason for its `agent`."""

    name: str
    words: str
    tone: str
    agent: str
    worlds: str = ""
    settings: str = ""
    cost: float | None = None


def _batch_line(folder: Path) -> BatchLine:
    version = _version(folder)
    return _read_line(folder, version) if version else _read_line.__wrapped__(folder, None)


@lru_cache(maxsize=10 * _PAGE_SIZE)
def _read_line(folder: Path, version: str | None) -> BatchLine:
    try:
        page = BatchPage.open(folder)
        with reading(folder, "batch"):
            settings, cost = page.settings, page.summary["usage"]["amounts"].get("cost")
            shown = ("Seeds", "Sizes", "Runs of each", "Faults")
            brief = "; ".join(
                f"{name.lower()} {settings[name]}" for name in shown if settings.get(name, "none") != "none"
            )
            total = cost["total"] if cost else None
            return BatchLine(folder.name, *page.verdict, page.agent, settings["Tasks"], brief, total)
    except UsageError as error:
        return BatchLine(folder.name, "unreadable", "unreadable", str(error))


def _version(batch: Path) -> str | None:
    """Changes whenever the batch does. None while it is running."""
    return None if is_running(batch) else f"{batch.name}-{_modified(batch / PLAN)}-{_modified(batch / SUMMARY)}"


def _modified(path: Path) -> int | None:
    try:
        return path.stat().st_mtime_ns
    except OSError:
        return None


def _is_readable(entry: Entry) -> bool:
    return bool(entry["status"] != "unreadable")


@lru_cache(maxsize=4)
def _read(folder: Path, graded_at: int | None, size: int) -> StoredRun:
    """`graded_at` and `size` are the key: a run is read again only when it has moved on."""
    return StoredRun.open(folder)


def _news_url(run: StoredRun, name: str, follow: bool) -> str | None:
    if run.result and not follow:
        return None
    return f"/runs/{name}/news?after={run.events[-1]['seq']}&status={run.status}" + ("&follow" if follow else "")


def _number(request: Request, name: str) -> int:
    text = request.query_params.get(name, "0")
    if not (text.isdecimal() and len(text) < 10):
        raise UsageError(f"`{name}` must be a whole number.")
    return int(text)


def _page(html: str, status: int = 200) -> Response:
    policy = f"{content_policy(True)}; frame-ancestors 'none'"
    return HTMLResponse(html, status, headers=_PRIVATE | {"Content-Security-Policy": policy})


def _problem(request: Request, error: Exception) -> Response:
    status, message = (error.status_code, error.detail) if isinstance(error, HTTPException) else (400, str(error))
    return _page(render("problem.html", message=message, live=True), status)
