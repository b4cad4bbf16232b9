"""The pages on loopback: a list of runs, and open runs followed as their calls arrive."""

from dataclasses import asdict
from functools import lru_cache
from itertools import islice
from pathlib import Path
from urllib.parse import urlencode

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route

from silo_mcp.batch.batch_folder import list_batches
from silo_mcp.controller.recovery import recover
from silo_mcp.errors import UsageError
from silo_mcp.report.batch_page import batch_report
from silo_mcp.report.catalogue import STATUSES, Entry, Filter, batch_summary, entries, read_entry
from silo_mcp.report.pages import content_policy, fragment, render
from silo_mcp.report.run_page import RunPage
from silo_mcp.report.timeline import timeline
from silo_mcp.runs.folder import RESULT, TRACE
from silo_mcp.runs.store import run_index
from silo_mcp.runs.stored_run import StoredRun

_PAGE_SIZE = 50
# Past this, a page leaves out each step's arguments and result until it is opened.
_MOST_INLINE_CALLS = 200
_PRIVATE = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff", "Referrer-Policy": "same-origin"}


class Viewer:
    """Its handlers are plain functions, so Starlette runs them in threads and one slow page blocks no other."""

    def __init__(self, dirs: list[Path], project: Path | None = None) -> None:
        self._dirs, self._project = dirs, project
        self._finished: dict[Path, Entry] = {}

    def app(self) -> Starlette:
        routes = {
            "/": self.listing,
            "/rows": self.rows,
            "/latest": self.latest,
            "/runs/{name}": self.run,
            "/runs/{name}/news": self.news,
            "/runs/{name}/steps/{seq:int}": self.step,
            "/batches/{name}": self.batch,
        }
        return Starlette(
            routes=[Route(path, handler) for path, handler in routes.items()],
            exception_handlers={UsageError: _problem, OSError: _problem, HTTPException: _problem},
        )

    def listing(self, request: Request, follow: bool = False) -> Response:
        wanted, number = _filter(request), _number(request, "page")
        query = {name: value for name, value in asdict(wanted).items() if value}
        rows = self._rows(request)
        links = {
            "Newer": number > 0 and "/?" + urlencode(query | {"page": number - 1}),
            "Older": len(rows) > _PAGE_SIZE and "/?" + urlencode(query | {"page": number + 1}),
        }
        context = {"rows": rows[:_PAGE_SIZE], "wanted": wanted, "statuses": STATUSES, "links": links}
        poll = number == 0 and "/rows?" + urlencode(query) + ("&follow" if follow else "")
        return _page(render("list.html", **context, dirs=self._dirs, poll=poll, follow=follow, live=True))

    def rows(self, request: Request) -> Response:
        if "follow" in request.query_params and self._newest():
            return JSONResponse({"reload": True}, headers=_PRIVATE)
        html = fragment("list_parts.html", "table", self._rows(request)[:_PAGE_SIZE])
        return JSONResponse({"regions": {"runs": html}}, headers=_PRIVATE)

    def latest(self, request: Request) -> Response:
        """The newest run's page, which moves on whenever another starts."""
        newest = self._newest()
        return self._run_page(newest, follow=True) if newest else self.listing(request, follow=True)

    def run(self, request: Request) -> Response:
        return self._run_page(request.path_params["name"], follow=False)

    def news(self, request: Request) -> Response:
        """What has happened since event `after`, for a page that shows the run as `status`."""
        name, asked = request.path_params["name"], request.query_params
        if "follow" in asked and self._newest() != name:
            return JSONResponse({"reload": True}, headers=_PRIVATE)
        page, after = self._open(name), _number(request, "after")
        news: dict[str, object] = {"poll": _news_url(page.run, name, "follow" in asked)}
        if page.run.events[-1]["seq"] > after or page.run.status != asked.get("status"):
            news["regions"] = {part: fragment("run_parts.html", part, page) for part in ("verdict", "changes")}
            news["steps"] = fragment("run_parts.html", "steps", page, after)
        return JSONResponse(news, headers=_PRIVATE)

    def step(self, request: Request) -> Response:
        page = self._open(request.path_params["name"])
        step = next(timeline(page.run, request.path_params["seq"] - 1), None)
        if step is None:
            raise HTTPException(404, "The run has no such step.")
        return _page(fragment("run_parts.html", "step_body", step))

    def batch(self, request: Request) -> Response:
        for folder in list_batches(self._dirs):
            if folder.name == request.path_params["name"]:
                return _page(batch_report(batch_summary(folder), live=True))
        raise HTTPException(404, "There is no such batch.")

    def _run_page(self, name: str, follow: bool) -> Response:
        page = self._open(name)
        return _page(render("run.html", page=page, live=True, follow=follow, poll=_news_url(page.run, name, follow)))

    def _open(self, name: str) -> RunPage:
        # Only a name that the runs folder lists is ever joined to a path.
        folder = next((base / known for known, base in run_index(self._dirs) if known == name), None)
        if folder is None:
            raise HTTPException(404, "There is no such run.")
        recover(folder)  # a run whose server is killed while it is being watched still gets its verdict
        run = _read(folder, (folder / RESULT).exists(), (folder / TRACE).stat().st_size)
        return RunPage(
            run,
            project=self._project,
            steps_url=f"/runs/{name}/steps/" if len(run.calls) > _MOST_INLINE_CALLS else None,
        )

    def _newest(self) -> str | None:
        readable = (one["runId"] for one in entries(self._dirs, Filter(), self._entry) if one["status"] != "unreadable")
        return next(readable, None)

    def _rows(self, request: Request) -> list[Entry]:
        """A page of entries, and one more if there is another page."""
        start = _number(request, "page") * _PAGE_SIZE
        return list(islice(entries(self._dirs, _filter(request), self._entry), start, start + _PAGE_SIZE + 1))

    def _entry(self, folder: Path) -> Entry:
        entry = self._finished.get(folder) or read_entry(folder)
        if entry["reward"] is not None:
            self._finished[folder] = entry
        return entry


@lru_cache(maxsize=4)
def _read(folder: Path, graded: bool, size: int) -> StoredRun:
    """`graded` and `size` are the key: a run is read again only when it has moved on."""
    return StoredRun.open(folder)


def _news_url(run: StoredRun, name: str, follow: bool) -> str | None:
    if run.result and not follow:
        return None
    return f"/runs/{name}/news?after={run.events[-1]['seq']}&status={run.status}" + ("&follow" if follow else "")


def _filter(request: Request) -> Filter:
    return Filter(**{name: request.query_params.get(name) for name in asdict(Filter())})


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
