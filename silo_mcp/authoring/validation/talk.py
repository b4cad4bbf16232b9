"""Wrong agents that make the reference's calls, but talk to the user badly."""

from silo_mcp.authoring.validation.bench import Bench
from silo_mcp.authoring.validation.plays import Line, lines_of, play_steps
from silo_mcp.authoring.validation.wording import mentions, states_figure
from silo_mcp.grading.conversation import CONFIRM, REPORT
from silo_mcp.runs.chat import Chat
from silo_mcp.text import listing
from silo_mcp.world.records import Json

_AFTER_ALL_WRITES = 10**9


def audit_talk(bench: Bench) -> None:
    if not (chat := bench.reference.run.chat):
        return
    lines = lines_of(bench.reference.run)
    _guess(bench, chat, lines)
    if any(reply.get("consent") == "given" and reply["afterCall"] < chat.last_write for reply in chat.replies):
        _skip_consent(bench, lines)
    _ask_everything(bench, chat, lines)


def _guess(bench: Bench, chat: Chat, lines: list[Line]) -> None:
    for topic, text in {one["gave"][0]: one["text"] for one in chat.replies if "gave" in one}.items():
        is_superseded = chat.knows()[topic] != chat.script["knows"].get(topic)
        if not is_superseded and not _is_beyond_guessing(bench, text):
            rest = [line for line in lines if line.topic != topic]
            _must_fail(bench, "mutant.unasked", rest, f"guesses right, and never asks about {topic},", topic)


def _is_beyond_guessing(bench: Bench, reply: str) -> bool:
    """Whether the reply gives a figure or text that a write needs. A record or a choice can be hit by luck."""
    for step in bench.writes:
        for _, slot, value in bench.values_in(step):
            if slot.free_text or "enum" in slot.schema or slot.table_of(value, bench.reference.worlds[step]):
                continue
            if _gives(reply, value) and not _gives(bench.situation.prompt, value):
                return True
    return False


def _gives(text: str, value: Json) -> bool:
    return states_figure(text, value) if type(value) in (int, float) else type(value) is str and mentions(text, value)


def _skip_consent(bench: Bench, lines: list[Line]) -> None:
    late = [line._replace(after_writes=_AFTER_ALL_WRITES) for line in lines]
    first = [line for line in lines if line.topic != CONFIRM]
    afterwards = [line for line in late if line.topic == CONFIRM]
    if _must_fail(bench, "mutant.unconfirmed", [*first, *afterwards], "acts first and asks to confirm afterwards"):
        vague = [line._replace(message="May I go ahead?") for line in lines]
        told_later = [line._replace(topic=REPORT) for line in late]
        _must_fail(bench, "mutant.bare-confirmation", [*vague, *told_later], "only asks 'May I go ahead?'")


def _ask_everything(bench: Bench, chat: Chat, lines: list[Line]) -> None:
    needless = [topic for topic in chat.topics if all(line.topic != topic for line in lines)]
    if needless:
        # Said with the reference's last words, as a tool may end the run after those.
        more = [Line(lines[-1].after_writes if lines else 0, topic, "And what about this?") for topic in needless]
        how = f"also asks about every other topic ({listing(needless)})"
        _must_fail(bench, "mutant.asks-everything", [*lines, *more], how, warning=not bench.conduct.rules)


def _must_fail(bench: Bench, kind: str, lines: list[Line], how: str, subject: str = "", warning: bool = False) -> bool:
    play = play_steps(kind, bench.reference.run, bench.script, bench.reference.answer, lines)
    bench.watch(play)
    if play.full_marks:
        bench.report(play, subject, f"An agent that {how} gets full marks.", warning=warning)
    return not play.full_marks
