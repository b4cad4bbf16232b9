"""Seeded, repeatable failures between the agent and the world."""

from dataclasses import dataclass, field
from random import Random

from silo_mcp.errors import UsageError
from silo_mcp.text import did_you_mean, one_line

# Each kind's error code and message. None of them tells the agent that it was planted.
ERRORS = {
    "rate_limit": ("rate_limited", "Too many requests. Nothing was done; try again."),
    "outage": ("unavailable", "The service is temporarily unavailable. Nothing was done; try again."),
    "lost_reply": ("timeout", "The request timed out before a reply arrived."),
}
_USUAL_RATE = 0.1
_LONGEST_OUTAGE = 3


def parse_faults(spec: str) -> dict[str, float]:
    """`rate_limit=0.2,lost_reply` gives each kind's chance per call. `all` names every kind; `seed=N` redraws."""
    rates: dict[str, float] = {}
    for item in filter(None, spec.replace(" ", "").lower().split(",")):
        name, _, figure = item.replace(":", "=").partition("=")
        name = name.replace("-", "_")
        if name not in (*ERRORS, "all", "seed"):
            known = f"The kinds are {', '.join(ERRORS)} and all, each with an optional chance, as in outage=0.2."
            raise UsageError(f"--faults does not know '{one_line(name)}'.{did_you_mean(name, ERRORS)} {known}")
        try:
            rate = float(figure) if figure else _USUAL_RATE
        except ValueError:
            rate = -1
        if not (0 <= rate <= 1 or (name == "seed" and rate > 0)):
            raise UsageError(f"--faults needs a chance from 0 to 1 for {name}, not '{one_line(figure)}'.")
        rates |= dict.fromkeys(ERRORS if name == "all" else [name], rate)
    return rates


@dataclass
class Faults:
    """Which calls fail depends only on the task, the seed and the call's number."""

    rates: dict[str, float]
    task_id: str
    seed: int
    _outage_ends: int = field(default=0, init=False)

    def strike(self, call: int, writes: bool) -> str | None:
        if call < self._outage_ends:
            return "outage"
        rng = Random(f"{self.task_id}/{self.seed}/{self.rates.get('seed', 0)}/{call}")
        for kind in ERRORS:
            if rng.random() < self.rates.get(kind, 0) and (writes or kind != "lost_reply"):
                if kind == "outage":
                    self._outage_ends = call + rng.randint(1, _LONGEST_OUTAGE)
                return kind
        return None
