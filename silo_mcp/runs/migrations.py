"""Reading what earlier releases stored. The files stay as they are; what is read is brought up to date."""

import re

from silo_mcp.grading.results import AnswerMiss
from silo_mcp.runs.events import StoredResult

# Version 1 told how an answer fell short only in a check's detail, with figures as -$1,200.50, EUR -3.00, 42.5% or 7.
_FIGURE = r"((?:[A-Z]{3} )?-?\$?\d[\d,]*(?:\.\d+)?%?)"
_WRONG_FIGURE = f"answered {_FIGURE}, expected {_FIGURE}"


def migrate_result(result: StoredResult, version: int) -> StoredResult:
    if version == 1:
        # Under a broken guard it did not work out the goals' share. Today's verifiers may have graded its trace.
        was_graded_then = "progress" not in result
        result.setdefault("progress", result["reward"])
        result.setdefault("unjudged", [])
        for check in result["checks"]:
            if was_graded_then and check["kind"] == "guard" and any("callId" in one for one in check["evidence"]):
                check.setdefault("source", "changes")
            if "answer" not in check and (miss := _answer_miss(check["detail"])):
                check["answer"] = miss
    return result


def _answer_miss(detail: str) -> AnswerMiss | None:
    if found := re.fullmatch(_WRONG_FIGURE, detail):
        figures = [re.sub(r"[^\d.-]", "", figure) for figure in found.groups()]
        return {"problem": "wrong", "figures": figures, "count": found[2].isdigit()}
    if detail.startswith("answered "):
        return {"problem": "wrong"}
    if detail.startswith("gave no answer"):
        return {"problem": "missing"}
    return {"problem": "unreadable"} if detail.startswith("The answer is unreadable") else None
