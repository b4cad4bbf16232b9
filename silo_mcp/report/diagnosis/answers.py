"""Failures in what the agent said."""

from decimal import Decimal

from silo_mcp.grading.results import AnswerMiss, CheckResult
from silo_mcp.report.diagnosis.finding import Diagnosis, describe_checks
from silo_mcp.report.phrases import count
from silo_mcp.runs.events import AnswerRejected
from silo_mcp.runs.stored_run import StoredRun
from silo_mcp.text import one_line

_NEAR = Decimal("0.05")


def no_answer(run: StoredRun) -> Diagnosis | None:
    if not run.calls or run.every(AnswerRejected) or not answer_goals(run, "missing"):
        return None
    served = run.config.get("via") == "serve"
    how = "call submit_answer: a server never sees chat text" if served else "return, print or submit its answer"
    evidence = f"The task asks a question, and the run ended after {count(len(run.calls), 'tool call')} without one."
    if run.answer.strip():
        evidence = "What it said was over the size limit for an answer, so none of it was read."
    return Diagnosis("no_answer", "The agent gave no answer", evidence, f"Have the agent {how}.")


def unreadable_answer(run: StoredRun) -> Diagnosis | None:
    if goals := answer_goals(run, "unreadable"):
        said, why = run.answer, goals[0]["detail"]
    elif (rejected := run.every(AnswerRejected)) and answer_goals(run, "missing"):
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
    """A near miss is a figure that is wrong only in rounding, in sign, or by a factor of 100, 1,000 or a million."""
    goals = answer_goals(run, "wrong")
    if not goals:
        return None
    slips = [_slip(goal["answer"]) for goal in goals]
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


def answer_goals(run: StoredRun, problem: str) -> list[CheckResult]:
    """The required goals that the answer missed in this way."""
    return [goal for goal in run.failed("goal") if "answer" in goal and goal["answer"]["problem"] == problem]


def _slip(wrong: AnswerMiss) -> str | None:
    """How the right figure could have turned into the one given, if it could."""
    if "figures" not in wrong:
        return None
    given, expected = map(Decimal, wrong["figures"])
    if not given or not expected:
        return None
    if given == -expected:
        return "the sign is wrong"
    for factor in (100, 1000, 1_000_000):
        if any(abs(ratio / factor - 1) < Decimal("0.005") for ratio in (given / expected, expected / given)):
            return f"off by a factor of {factor:,}"
    if wrong["count"]:
        return None
    miss, last_digit = abs(given - expected), Decimal(1).scaleb(int(given.normalize().as_tuple().exponent))
    return "a matter of rounding" if miss <= max(last_digit, _NEAR) and miss <= _NEAR * abs(expected) else None
