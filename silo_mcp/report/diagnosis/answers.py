"""Failures in what the agent said."""

import re
from decimal import Decimal
from typing import Any

from silo_mcp.report.diagnosis.finding import Diagnosis, describe_checks
from silo_mcp.report.stored import StoredRun
from silo_mcp.report.wording import count
from silo_mcp.text import one_line

# A figure as the answer's parts show it: -$1,200.50, EUR -3.00, 42.5% or 7.
_FIGURE = r"((?:[A-Z]{3} )?-?\$?\d[\d,]*(?:\.\d+)?%?)"
_FIGURES = re.compile(f"answered {_FIGURE}, expected {_FIGURE}")
_NEAR = Decimal("0.05")


def no_answer(run: StoredRun) -> Diagnosis | None:
    if not run.calls or run.of_type("answer_rejected") or not _goals(run, "gave no answer"):
        return None
    served = run.config.get("via") == "serve"
    how = "call submit_answer: a server never sees chat text" if served else "return, print or submit its answer"
    evidence = f"The task asks a question, and the run ended after {count(len(run.calls), 'tool call')} without one."
    if run.answer.strip():
        evidence = "What it said was over the size limit for an answer, so none of it was read."
    return Diagnosis("no_answer", "The agent gave no answer", evidence, f"Have the agent {how}.")


def unreadable_answer(run: StoredRun) -> Diagnosis | None:
    if goals := _goals(run, "The answer is unreadable"):
        said, why = run.answer, goals[0]["detail"]
    elif (rejected := run.of_type("answer_rejected")) and _goals(run, "gave no answer"):
        said, why = rejected[-1]["output"], rejected[-1]["message"]
    else:
        return None
    last_line = said.strip().rpartition("\n")[2]
    return Diagnosis(
        "answer_form",
        "The answer was not in the form asked for",
        f"It ended: {one_line(last_line, 160)}\n{why}",
        "Have the agent close with one `Answer:` line that gives one value for each part, with no alternatives.",
    )


def wrong_answer(run: StoredRun) -> Diagnosis | None:
    goals = _goals(run, "answered ")
    if not goals:
        return None
    slips = [_slip(goal["detail"]) for goal in goals]
    if all(slips):
        return Diagnosis(
            "near_miss",
            "The answer was a near miss",
            "\n".join(f"{describe_checks([goal])} ({slip})" for goal, slip in zip(goals, slips, strict=True)),
            "Have the agent round once, at the end, to the precision and in the unit that the prompt gives.",
        )
    return Diagnosis(
        "wrong_answer",
        "The answer was wrong",
        describe_checks(goals),
        "Check its filters and its arithmetic. `silo-mcp compare RUN reference` shows what the task's solution reads.",
    )


def _goals(run: StoredRun, opening: str) -> list[dict[str, Any]]:
    return [goal for goal in run.failed("goal") if goal["detail"].startswith(opening)]


def _slip(detail: str) -> str | None:
    """How the right figure could have turned into the one given, if it could."""
    found = _FIGURES.fullmatch(detail)
    if not found:
        return None
    given, expected = (Decimal(re.sub(r"[^\d.-]", "", figure)) for figure in found.groups())
    if not given or not expected:
        return None
    if given == -expected:
        return "the sign is wrong"
    for factor in (100, 1000, 1_000_000):
        if any(abs(ratio / factor - 1) < Decimal("0.005") for ratio in (given / expected, expected / given)):
            return f"off by a factor of {factor:,}"
    if found[2].isdigit():  # A count below 1,000 is miscounted, not rounded.
        return None
    miss, last_digit = abs(given - expected), Decimal(1).scaleb(int(given.normalize().as_tuple().exponent))
    return "a matter of rounding" if miss <= max(last_digit, _NEAR) and miss <= _NEAR * abs(expected) else None
