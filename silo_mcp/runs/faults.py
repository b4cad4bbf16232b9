"""Seeded, repeatable failures between the agent and the world."""

from dataclasses import dataclass, field
from random import Random

from silo_mcp.errors import UsageError
from silo_mcp.runs.events import Fault
from silo_mcp.text import did_you_mean, one_line

# Each kind's error code and message. None of them tells the agent that it was planted.
ERRORS: dict[Fault, tuple[str, str]] = {
    "rate_limit": ("rate_limited", "Too many requests. Nothing was done; try again."),
    "outage": ("unavailable", "The service is temporarily unavailable. Nothing was done; try again."),
    "lost_reply": ("timeout", "The request timed out before a reply arrived."),
}
_USUAL_RATE = 0.1
_LONGEST_OUTAGE = 3


def parse_faults(spec: str, option: str = "--faults") -> dict[str, float]:
    """`rate_limit=0.2,lost_reply` gives each kind's chance per call. `all` names every kind; `seed=N` redraws."""
    rates: dict[str, float] = {}
    for item in filter(None, spec.replace(" ", "").lower().split(",")):
        name, _, figure = item.replace(":", "=").partition("=")
        name = name.replace("-", "_")
        if name not in (*ERRORS, "all", "seed"):
            known = f"The kinds are {', '.join(ERRORS)} and all, each with an optional chance, as in outage=0.2."
            raise UsageError(f"{option} does not know '{one_line(name)}'.{did_you_mean(name, ERRORS)} {known}")
        try:
            rate = float(figure) if figure else _USUAL_RATE
        except ValueError:
            rate = -1
        if not (0 <= rate <= 1 or (name == "seed" and rate > 0)):
            raise UsageError(f"{option} needs a chance from 0 to 1 for {name}, not '{one_line(figure)}'.")
        rates |= dict.fromkeys(list[str](ERRORS) if name == "all" else [name], rate)
    return rates


@dataclass
class Faults:
    """Which calls fail depends only on the task, the seed, the call's number and the outages that the trace shows."""

    rates: dict[str, float]
    task_id: str
    seed: int
    _outage_ends: int = field(default=0, init=False)

    def draw(self, call: int, writes: bool) -> Fault | None:
        if call < self._outage_ends:
            return "outage"
        rng = self._dice(call)
        struck = (kind for kind in ERRORS if rng.random() < self.rates.get(kind, 0))
        return next((kind for kind in struck if writes or kind != "lost_reply"), None)

    def follow(self, call: int, fault: Fault | None) -> None:
        """Take note of a call that is in the trace, as an outage that begins there goes on for a few more."""
        if fault == "outage" and call >= self._outage_ends:
            rng = self._dice(call)
            for _ in range(list(ERRORS).index("outage") + 1):  # the throws that began it
                rng.random()
            self._outage_ends = call + rng.randint(1, _LONGEST_OUTAGE)

    def _dice(self, call: int) -> Random:
        return Random(f"{self.task_id}/{self.seed}/{self.rates.get('seed', 0)}/{call}")
