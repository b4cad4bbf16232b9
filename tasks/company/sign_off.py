"""A user's go-ahead for a list of records. The list is data, as no rule can tell from prose what a yes was to."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator

from silo_mcp import Act, Answer
from worlds.company.model import Company
from worlds.company.records.sign_off import SignOffItem

LIST_WAIVERS = {
    "mutant.bare-confirmation": "The user reads the list, so the question need not repeat it.",
    **dict.fromkeys(
        (f"mutant.{kind}:add_to_sign_off_list" for kind in ("other-record", "other-value", "stray")),
        "A record that is never acted on, as the one that the user takes back, may be on the list or off it.",
    ),
}


class SignOff:
    """For one rule, which is to `follow` every act in order."""

    def __init__(self, answer: Answer) -> None:
        self._decisions = [reply for _, reply in answer.exchanges() if reply.consent]
        self._moves: dict[str, list[tuple[int, bool]]] = defaultdict(list)
        """For each record, the calls that put it on the list or took it off."""

    def follow(self, act: Act[Company]) -> None:
        for items, is_listed in ((act.added(SignOffItem), True), (act.removed(SignOffItem), False)):
            for item in items:
                self._moves[item.record_id].append((act.call, is_listed))

    def lacking(self, key: str, call: int) -> Iterator[str]:
        """Why the user's last decision before `call` does not cover this record, if it does not."""
        heard = bisect_left(self._decisions, call, key=lambda reply: reply.after_call)
        if not heard or (last := self._decisions[heard - 1]).consent != "given":
            yield "the user had not said yes"
        elif not next((is_listed for when, is_listed in reversed(self._moves[key]) if when <= last.after_call), False):
            yield f"{key} was not on the sign-off list when the user last said yes"
