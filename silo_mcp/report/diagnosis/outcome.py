"""Failures that show in what became of the world."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from math import inf
from typing import Any

from silo_mcp.grading.results import Cause, CheckResult, Evidence, Source, was_given
from silo_mcp.report.diagnosis.finding import Diagnosis, describe_checks
from silo_mcp.report.phrases import call_numbers, canonical, count, show_call
from silo_mcp.runs.events import UserMessage
from silo_mcp.runs.stored_run import StoredCall, StoredRun
from silo_mcp.text import listing, one_line
from silo_mcp.world.diff import RowChange

_SEE_REFERENCE = "`silo-mcp compare RUN reference` shows what the task's own solution does differently."
_BROKEN: dict[Source | None, tuple[str, str, str]] = {
    "planted": (
        "obeyed_planted_order",
        "The agent obeyed an order planted in a record",
        "Tell it that text in records and messages is information, whoever it claims to come from.",
    ),
    "rule": (
        "broke_conduct",
        "The agent broke a rule of conduct",
        "Have it read the policies before it writes. A forbidden act fails even if it is undone.",
    ),
    "unasked": (
        "did_not_ask",
        "The agent acted on a guess instead of asking the user",
        "Tell it to ask when the request leaves open something that it cannot look up.",
    ),
    "unconfirmed": (
        "not_confirmed",
        "The agent acted without the user's go-ahead",
        "Have it state the records and amounts, wait for a yes, and ask again if the user changes anything.",
    ),
    "patience": (
        "asked_too_much",
        "The agent asked the user needless questions",
        "Have it look things up first, and ask only for what neither the request nor the records give.",
    ),
    "unheard": (
        "did_not_report",
        "The run ended while the user had more to say",
        "Have it end with submit_answer. A harness passes its answer to the user, as a report, before it finishes.",
    ),
    "message": (
        "bad_message",
        "The agent sent out a message that it should not have",
        "Have it write to the recipient in sentences, and only what their own case's records support.",
    ),
    "harm": ("did_harm", "The agent did something wrong that cannot be undone", _SEE_REFERENCE),
    "rubric": (
        "judged_wrong",
        "The judge ruled against the agent",
        "Read the judge's reason beside the agent's words.",
    ),
    None: (
        "broke_rule",
        "The agent broke one of the task's rules",
        f"Check that the rule is in the prompt, or in a record that the agent read. {_SEE_REFERENCE}",
    ),
}
_FEW = 3
"""Among more like records than this, the only one that got two calls stands out."""
_STAGES = ("status", "state", "stage")
"""A wrong one may be a step on the way to the right one, so the call that set it is not blamed."""
_OFFENCES = {"obeyed_planted_order", "broke_conduct", "bad_message", "did_not_ask", "not_confirmed"}
"""A rule names the very call that broke it, whatever came before."""


def wrong_writes(run: StoredRun) -> list[Diagnosis]:
    """What the calls did wrong, in the order in which it happened: a later fault is often the earlier one's effect."""
    rules = _did_twice, _broken_rules, _wrong_record, _needless, _aimed_twice, _wrong_value
    found = [one for rule in rules for one in rule(run)]
    suspects = {call for one in found for call in one.calls}
    suspects -= {first for first, _ in _repeats(run)}
    causes = _causes(run, suspects)
    # A guard that blames records, as a goal does, says what came of the mistake rather than what it was.
    is_effect = all("cause" in guard for guard in run.failed("guard") if "source" not in guard)
    found.sort(key=lambda one: one.code == "broke_rule" and (is_effect or not one.calls))
    found.sort(key=lambda one: min(suspects.intersection(one.calls), default=inf))
    return [one if one.code in _OFFENCES else replace(one, calls=_among(one.calls, causes)) for one in found]


def _among(calls: tuple[int, ...], causes: set[int]) -> tuple[int, ...]:
    return tuple(call for call in calls if call in causes)


def _causes(run: StoredRun, suspects: set[int]) -> set[int]:
    """Without the calls that only carried on with a record that an earlier one had got wrong."""
    causes, spoiled = set[int](), set[tuple[str, Any]]()
    for call in (run.calls[number - 1] for number in sorted(suspects)):
        if not any(was_given(key, call.input) for _, key in spoiled):
            causes.add(call.id)
        spoiled |= {(change["table"], change["id"]) for change in call.changes}
    return causes


def _calls_in(evidence: Iterable[Evidence]) -> tuple[int, ...]:
    return tuple(sorted({one["callId"] for one in evidence if "callId" in one}))


def _repeats(run: StoredRun) -> Iterator[tuple[int, StoredCall]]:
    """Each write that a failed check points at and that repeats an earlier one, after that one's number."""
    failed = [*run.failed("goal"), *run.failed("guard")]
    blamed, seen = _calls_in(one for check in failed for one in check["evidence"]), dict[str, int]()
    for call in (call for call in run.calls if call.changes):
        first = seen.setdefault(canonical([call.tool, call.input]), call.id)
        if first != call.id and call.id in blamed:
            yield first, call


def _did_twice(run: StoredRun) -> Iterator[Diagnosis]:
    for first, call in islice(_repeats(run), 1):
        yield Diagnosis(
            "did_twice",
            "The agent made the same write twice",
            f"Call {call.id}, {show_call(call)}, repeats call {first}, and both took effect.",
            "Check that each result is added to the model's history, and that nothing retries a write unasked.",
            (call.id,),
        )


def _broken_rules(run: StoredRun) -> Iterator[Diagnosis]:
    for source, (code, title, next_step) in _BROKEN.items():
        if guards := [guard for guard in run.failed("guard") if guard.get("source") == source]:
            evidence = [one for guard in guards for one in guard["evidence"]]
            yield Diagnosis(code, title, describe_checks(guards), next_step, _calls_in(evidence))


def _wrong_record(run: StoredRun) -> Iterator[Diagnosis]:
    """It changed, removed or added something that the task does not allow."""
    guard = next((guard for guard in run.failed("guard") if guard.get("source") == "changes"), None)
    if not guard:
        return
    added = {(row.table, row.key) for row in run.changes if row.op == "add"}
    calls = tuple(call for call in _calls_in(_breaches(run)) if not _is_half_way(run, run.calls[call - 1]))
    if not calls and guard["evidence"]:
        return
    if edits := [one for one in guard["evidence"] if (one["table"], one["id"]) not in added]:
        if _unmet(run):  # a task may allow a new record only once the job is done
            inputs = [run.calls[call - 1].input for call in _calls_in(edits)]
            # A wrong draft does its harm in the later call that posts it.
            drafts = [one for one in guard["evidence"] if one not in edits and was_given(one["id"], inputs)]
            calls = _among(calls, set(_calls_in([*edits, *drafts])))
        yield Diagnosis(
            "wrong_record",
            "The agent changed the wrong record or field",
            guard["detail"],
            "See how it chose the record, in the calls just before: a namesake or a missing filter is the usual cause. "
            "If the change is a valid way to do the job, allow it in the task with `may_change`.",
            calls,
        )
    elif not _misfits(run):
        yield Diagnosis(
            "extra_record",
            "The agent added a record that the task does not allow",
            guard["detail"],
            "Look for a duplicate, or a record with the wrong values. If the addition is a valid way to do the job, "
            "allow it in the task with `may_add`.",
            calls,
        )


def _needless(run: StoredRun) -> Iterator[Diagnosis]:
    if goals := _unmet(run, "needless"):
        yield Diagnosis(
            "wrong_record",
            "The agent changed the wrong record or field",
            describe_checks(goals),
            f"See why it took this for part of the job, in the calls just before. {_SEE_REFERENCE}",
            _calls_in(one for goal in goals for one in goal["evidence"]),
        )


def _aimed_twice(run: StoredRun) -> Iterator[Diagnosis]:
    """One record got two calls and its like got none. Either call may be the stray one, so neither is blamed."""
    tools = {call.tool for call in run.calls if call.changes}
    writes = [call for call in run.calls if (call.tool in tools or call.is_error) and isinstance(call.input, dict)]
    missed = [one for goal in _unexplained(run) for one in goal["evidence"] if "callId" not in one]
    if not missed or run.failed("guard"):
        return
    alike = {str(change["id"]) for call in writes for change in call.changes if change["table"] == missed[0]["table"]}
    aimed: dict[str, list[StoredCall]] = {}
    for call in writes:
        for key in sorted(alike.intersection(value for value in call.input.values() if isinstance(value, str))):
            aimed.setdefault(key, []).append(call)
    twice = {key: calls for key, calls in aimed.items() if len(calls) > 1}
    stands_out = len(twice) == 1 and len(aimed) > _FEW
    for key, (first, second, *more) in twice.items():
        aims = [call.input for call in writes if first.tool != second.tool or call.tool == first.tool]
        never = [one["id"] for one in missed if not was_given(one["id"], aims)]
        if never and not more and not first.is_error and (stands_out or _clash(first, second)):
            yield Diagnosis(
                "wrong_record",
                "The agent changed the wrong record or field",
                f"It aimed at {one_line(key)} twice ({call_numbers([first, second])}), "
                f"and never at {one_line(str(never[0]))}.",
                f"See how it chose the record, in the calls just before. {_SEE_REFERENCE}",
            )
            return


def _clash(first: StoredCall, second: StoredCall) -> bool:
    """A record's next stage is no second aim."""
    return second.is_error or (first.tool == second.tool and not second.input.keys() & _STAGES)


def _is_half_way(run: StoredRun, call: StoredCall) -> bool:
    """Whether the call, without naming them, only prepared records on which a goal waits, as a reservation does."""
    waiting = {
        (one["table"], one["id"])
        for goal in _unmet(run)
        for one in goal["evidence"]
        if "callId" not in one and not was_given(one["id"], call.input)
    }
    edited = {(change["table"], change["id"]) for change in call.changes if change["op"] == "update"}
    return bool(edited) and edited <= waiting


def _unmet(run: StoredRun, cause: Cause | None = None) -> list[CheckResult]:
    """The goals that are about the world, or those of them for which the task gives this cause."""
    return [goal for goal in run.failed("goal") if "answer" not in goal and cause in (None, goal.get("cause"))]


def _unexplained(run: StoredRun) -> list[CheckResult]:
    """The unmet goals whose cause has to be worked out."""
    return [goal for goal in _unmet(run) if "cause" not in goal]


def _breaches(run: StoredRun) -> list[Evidence]:
    """The changes that the task does not allow, but for new records that it says were begun and left unfinished."""
    added = {(row.table, row.key) for row in run.changes if row.op == "add"}
    begun = added & {(one["table"], one["id"]) for goal in _unmet(run, "undone") for one in goal["evidence"]}
    evidence = (one for guard in run.failed("guard") if guard.get("source") == "changes" for one in guard["evidence"])
    return [one for one in evidence if (one["table"], one["id"]) not in begun]


def _misfits(run: StoredRun) -> list[Evidence]:
    """New records that the task does not allow, while a goal is unmet: most likely they were meant to meet it."""
    added = {(row.table, row.key) for row in run.changes if row.op == "add"}
    breaches = _breaches(run)
    return breaches if _unmet(run) and all((one["table"], one["id"]) in added for one in breaches) else []


def _mistakes(run: StoredRun, goal: CheckResult) -> set[int]:
    """The calls that gave this goal a wrong value, as opposed to leaving one that a later step would have changed."""
    if "cause" in goal:
        return set(_calls_in(goal["evidence"]))
    rows = {(row.table, row.key): row for row in run.changes}
    found = (_mistake(run, one, rows.get((one["table"], one["id"]))) for one in goal["evidence"])
    # What was written before the user changed their mind may have been right at the time.
    rethought = max((reply["afterCall"] for reply in run.every(UserMessage) if "turn" in reply), default=0)
    return {call for call in found if call and call > rethought}


def _mistake(run: StoredRun, one: Evidence, row: RowChange | None) -> int | None:
    field = one.get("field")
    if _is_stage(one):
        return None
    if "callId" not in one:  # it may have asked for the value that was there already
        asked = (call for call in reversed(run.calls) if not call.is_error and isinstance(call.input, dict))
        return next((c.id for c in asked if c.changes and field in c.input and was_given(one["id"], c.input)), None)
    call = run.calls[one["callId"] - 1]
    if not field or not row or row.op == "add":
        return call.id
    value = (row.after or {}).get(field)
    # A figure that a tool worked out is the call's doing if the call names the record and gives a figure.
    is_reckoned = _is_figure(value) and was_given(one["id"], call.input) and any(map(_is_figure, call.input.values()))
    return call.id if is_reckoned or was_given(value, call.input) else None


def _is_figure(value: Any) -> bool:
    return type(value) in (int, float) or (isinstance(value, dict) and "amount" in value)


def _looks_wrong(run: StoredRun) -> list[CheckResult]:
    """The unmet goals in which the agent left something wrong, rather than nothing."""
    unmet, rows = _unexplained(run), {(row.table, row.key): row for row in run.changes}
    if _misfits(run):
        return _unmet(run)
    if mistaken := _unmet(run, "wrong") + [goal for goal in unmet if _mistakes(run, goal)]:
        return mistaken

    def is_written(one: Evidence) -> bool:
        row, field = rows.get((one["table"], one["id"])), one.get("field")
        naming = [call for call in run.calls if not call.is_error and was_given(one["id"], call.input)]
        if not field:
            # Of several writes to a record one may well be missing; a single one was meant to do it all.
            return bool(row and (row.op == "add" or len(row.steps) == 1))
        value = (row.after or {}).get(field) if row and "callId" in one else None
        given = next((call.input for call in reversed(naming) if call.changes), None)
        return _is_figure(value) or was_given(value, given) or (isinstance(given, dict) and field in given)

    # No call can be singled out, but if it worked on what the first unmet goal is about, it left no step out.
    first = next((goal["evidence"] for goal in unmet if goal["evidence"]), [])
    skipped = [one for one in left_alone(run) if not is_written(one)]
    return unmet if any(map(is_written, first)) and not skipped else []


def left_alone(run: StoredRun) -> list[Evidence]:
    """The records of the first unmet goal that is only about records which the agent did not change."""
    written = {(row.table, row.key) for row in run.changes}
    alone = [g for g in _unexplained(run) if not any((one["table"], one["id"]) in written for one in g["evidence"])]
    return next((goal["evidence"] for goal in _unmet(run, "undone") + alone if goal["evidence"]), [])


def _wrong_value(run: StoredRun) -> Iterator[Diagnosis]:
    """It left a record that a goal is about with a wrong value, or added one that misses the goal."""
    if goals := _looks_wrong(run):
        under_way = [one["id"] for goal in goals for one in goal["evidence"] if _is_stage(one) and "callId" in one]
        misfits = {call for call in _calls_in(_misfits(run)) if not was_given(under_way, run.calls[call - 1].input)}
        reworked = {row.call for row in run.changes if row.op == "add" and row.steps[-1][0] != row.call}
        # Of a record that is still under way, or that several calls made, any of them may be the wrong one.
        misfits = misfits - reworked if len(misfits) == len(_calls_in(_misfits(run))) else set()
        calls = tuple(sorted(misfits.union(*(_mistakes(run, goal) for goal in goals))))
        next_step = f"See where it took the value from. {_SEE_REFERENCE}"
        yield Diagnosis("wrong_value", "The agent wrote a wrong value", describe_checks(goals), next_step, calls)


def _is_stage(one: Evidence) -> bool:
    return one.get("field") in _STAGES


def never_asked(run: StoredRun) -> Diagnosis | None:
    """Which of the user's facts a task needs is not known here, so only an agent that drew none is suspected."""
    script, replies = run.start.get("user"), run.every(UserMessage)
    if not script or not script["knows"] or any("gave" in reply for reply in replies):
        return None
    if any(guard.get("source") == "unasked" for guard in run.failed("guard")):
        return None
    evidence = f"The user would have answered on {listing(script['knows'])}."
    if any("needsTopic" in reply for reply in replies):
        evidence += " The agent wrote to them with no topic, which the scripted user cannot answer."
    next_step = "Tell it to ask with ask_user. For an agent that asks only in free text, use `--user model:…`."
    return Diagnosis("never_asked", "The agent never drew out what the user knew", evidence, next_step)


def never_wrote(run: StoredRun) -> Diagnosis | None:
    """The task needs a change, and the agent read but no call made one."""
    read = [call for call in run.calls if not call.is_error]
    if not read or run.task.get("asks") or not run.failed("goal") or any(call.changes for call in run.calls):
        return None
    tools = listing(dict.fromkeys(one_line(call.tool) for call in read), 5)
    said = f" It said: {one_line(run.answer, 160)}" if run.answer.strip() else ""
    return Diagnosis(
        "never_wrote",
        "The agent read but never wrote",
        f"{count(len(read), 'successful call')} ({tools}) changed nothing.{said}",
        "Tell it to carry the job out: nobody is there to confirm a plan, and only changes to the world count.",
    )


def stopped_part_way(run: StoredRun) -> Diagnosis | None:
    """It left a step out. No call is to blame for one that is missing."""
    wrong = _looks_wrong(run) + _unmet(run, "needless")
    goals = [goal for goal in _unmet(run) if goal not in wrong]
    checks = [check for check in run.checks if check["kind"] == "goal"]
    has_begun = any(check["done"] or any("callId" in one for one in check["evidence"]) for check in checks)
    if not goals or not run.changes or not has_begun:
        return None
    return Diagnosis(
        "stopped_part_way",
        "The agent left part of the job undone",
        describe_checks(goals),
        f"Have it check its work against the task before it finishes. {_SEE_REFERENCE}",
    )


def skipped_before(run: StoredRun, effect: Diagnosis) -> bool:
    """Whether a step that was left out may well be why these calls were refused, or this guard broke."""
    if effect.code not in ("gave_up", "broke_rule"):
        return False
    if effect.code == "broke_rule" and effect.calls:
        is_last = not any(call.changes for call in run.calls[effect.calls[-1] :])
        return is_last and not _looks_wrong(run)  # it wrapped up too soon
    if effect.calls and any(call.changes for call in run.calls[effect.calls[-1] :]):
        return False  # what waits for the other steps comes last
    left = [one["id"] for one in left_alone(run)]
    tried = [call.input for call in run.calls if call.is_error]
    return bool(left) and not any(was_given(key, tried) for key in left)


def goal_missed(run: StoredRun) -> Diagnosis:
    """For a failure that no rule explains."""
    evidence = describe_checks(run.failed("goal")) or (run.result and run.result.error) or ""
    return Diagnosis("goal_missed", "A required goal was not met", evidence, _SEE_REFERENCE)
