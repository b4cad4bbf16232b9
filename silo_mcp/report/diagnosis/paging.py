"""An agent that took one page of a list for all of it."""

from collections import defaultdict

from silo_mcp.report.diagnosis.answers import answer_goals
from silo_mcp.report.diagnosis.finding import Diagnosis
from silo_mcp.report.phrases import canonical, show_call
from silo_mcp.runs.stored_run import StoredCall, StoredRun
from silo_mcp.text import listing

_PAGING = {"offset", "limit", "page", "cursor", "pagesize", "perpage", "pagetoken", "startingafter"}
_TOP_FEW = 5
"""Who asks for no more than this wants the top of a list, and not all of it."""
_MORE = ("hasMore", "has_more", "nextCursor", "next_cursor", "nextPageToken", "next_page_token")


def first_page_only(run: StoredRun) -> Diagnosis | None:
    """It left part of a list unread, and did not narrow the query instead."""
    goals = run.failed("goal")
    if not goals or (run.task.get("asks") and not answer_goals(run, "wrong")):
        return None
    lists = _lists(run)
    # Peeking at a long list and then narrowing the query is good practice.
    narrowed = {pages[0].tool: pages[-1].id for pages in lists if not _unread(pages)}
    unfinished = [pages for pages in lists if _unread(pages) and pages[-1].id > narrowed.get(pages[0].tool, 0)]
    if not unfinished:
        return None
    missed = [one["id"] for goal in goals for one in goal["evidence"]]
    seen = canonical([call.output for call in run.calls])
    unseen = [str(key) for key in missed if canonical(key) not in seen]
    if not unseen and (missed or not (run.task.get("asks") or run.changes)):
        return None
    last = unfinished[-1][-1]
    if not unseen and last.input.get("limit") in range(_TOP_FEW + 1):
        return None
    return Diagnosis(
        "first_page_only",
        "The agent stopped before the last page",
        f"Call {last.id}, {show_call(last)}, left {_unread(unfinished[-1])} unread."
        + (f" It never saw {listing(unseen)}." if unseen else ""),
        "Tell the agent that lists come in pages, and to read on until it has seen the total.",
        (last.id,),
    )


def _lists(run: StoredRun) -> list[list[StoredCall]]:
    """The pages of each distinct query, in order of each one's last page."""
    queries = defaultdict[tuple[str, str], list[StoredCall]](list)
    for call in run.calls:
        if not call.is_error and isinstance(call.input, dict) and _is_page(call):
            query = {k: v for k, v in call.input.items() if v is not None and k.lower().replace("_", "") not in _PAGING}
            queries[call.tool, canonical(query)].append(call)
    return sorted(queries.values(), key=lambda pages: pages[-1].id)


def _is_page(call: StoredCall) -> bool:
    return isinstance(call.output, dict) and (_is_counted(call) or any(name in call.output for name in _MORE))


def _is_counted(call: StoredCall) -> bool:
    return all(isinstance(call.output.get(name), int) for name in ("total", "count", "offset"))


def _unread(pages: list[StoredCall]) -> str:
    """How much of the list was never fetched; empty if none."""
    if not all(map(_is_counted, pages)):
        return "further pages" if any(pages[-1].output.get(name) for name in _MORE) else ""
    total = pages[-1].output["total"]
    read = {page.output["offset"] + n for page in pages for n in range(page.output["count"])}
    return f"{total - len(read)} of {total} results" if len(read) < total else ""
