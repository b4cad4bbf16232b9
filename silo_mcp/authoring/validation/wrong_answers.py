"""Wrong agents that do the reference's work, but answer wrongly, hedge or paste what the tools said."""

import json
import re
from collections.abc import Iterator
from datetime import timedelta
from decimal import Decimal
from typing import Any

from silo_mcp.authoring.validation.bench import Bench
from silo_mcp.authoring.validation.plays import Play, play_steps
from silo_mcp.grading.answer import answer_line
from silo_mcp.grading.answers.parts import AskChoice, AskDate, AskRecord, AskRecords, Part
from silo_mcp.grading.answers.reading import Unreadable, read_answer
from silo_mcp.runs.limits import MAX_ANSWER_BYTES
from silo_mcp.text import one_line


def audit_answers(bench: Bench) -> None:
    right = parts_of_answer(bench, bench.reference)
    if bench.task.asks and right:
        wrong_answers = _with_wrong_parts(bench, right)
    elif answer_matters(bench):
        wrong_answers = _with_wrong_words(bench, bench.reference.answer or "")
    else:
        return
    caught: set[str] = set()
    for rule, subject, text in (*wrong_answers, ("mutant.dumped-answer", "", _dump(bench))):
        if subject in caught and subject:
            continue
        play = bench.play_answering(rule, bench.script, text)
        if play.full_marks and (not right or parts_of_answer(bench, play) != right):
            caught.add(subject)
            said = "pastes the tools' output" if rule == "mutant.dumped-answer" else f"says '{one_line(text, 120)}'"
            message = f"An agent that {said} gets full marks; the reference says '{_shown(bench)}'."
            bench.report(play, subject, message)


def parts_of_answer(bench: Bench, play: Play) -> dict[str, Any] | None:
    try:
        return read_answer(play.answer or "", bench.task.asks, play.world.names_in) if bench.task.asks else None
    except Unreadable:
        return None


def answer_matters(bench: Bench) -> bool:
    """A reference may sign off with words that nobody asked for."""
    return bool(bench.reference.answer) and not play_steps("silent", bench.reference.run, bench.script, None).full_marks


def _shown(bench: Bench) -> str:
    return one_line(bench.reference.answer or "", 120)


def _with_wrong_parts(bench: Bench, right: dict[str, Any]) -> Iterator[tuple[str, str, str]]:
    form = bench.task.asks
    for name, part in form.items():
        others = _other_values(bench, part, right[name])
        for other in others:
            yield "mutant.wrong-answer", name, answer_line(form, right | {name: other})
        if others:
            shown = {key: one.show(right[key]) for key, one in form.items()}
            shown[name] += f" or {part.show(others[0])}"
            yield "mutant.hedged-answer", name, f"Answer: {'; '.join(shown.values())}"


def _other_values(bench: Bench, part: Part, value: Any) -> list[Any]:
    if isinstance(part, AskChoice):
        return [option for option in part.options if option != value][:3]
    if isinstance(part, AskDate):
        return [value + timedelta(days=1), value - timedelta(days=1)]
    if isinstance(part, AskRecord | AskRecords):
        chosen = {value} if isinstance(part, AskRecord) else value
        rest = [key for key in bench.reference.world.names_in(part.table) if key not in chosen]
        others = bench.rng.sample(rest, min(2, len(rest)))
        if isinstance(part, AskRecord):
            return others
        return [chosen | {key} for key in others[:1]] + ([chosen - {min(chosen)}] if chosen else [])
    gap = 2 * Decimal(str(part.to))
    return [value + gap, value - gap]


def _with_wrong_words(bench: Bench, answer: str) -> Iterator[tuple[str, str, str]]:
    """For checks that read the text themselves: every figure and every record's name is changed."""
    swaps: dict[str, str] = {}
    for spec in bench.before.blueprint.tables:
        names = list(dict.fromkeys(filter(None, bench.before.names_in(spec.name).values())))
        unsaid = next((name for name in names if name not in answer), None)
        swaps |= {name: unsaid for name in names if unsaid and name in answer}
    pattern = "|".join([*map(re.escape, sorted(swaps, key=len, reverse=True)), r"\d"])
    wrong = re.sub(pattern, lambda found: swaps.get(found[0]) or str(int(found[0]) % 9 + 1), answer)
    if wrong != answer:
        yield "mutant.wrong-answer", "", wrong
        yield "mutant.hedged-answer", "", f"{answer} or {wrong}"


def _dump(bench: Bench) -> str:
    outputs = [step.outcome.output for step in bench.reference.steps]
    return json.dumps(outputs, ensure_ascii=False)[-MAX_ANSWER_BYTES // 4 :]
