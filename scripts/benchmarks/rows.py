"""The lines of the table."""

from scripts.benchmarks.measuring import Cost

HEADING = "| Work | silo-mcp | Beside | Ratio | By CPU | Target | Met |\n|---|---|---|---|---|---|---|"


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


def row(work: str, ours: str, beside: str = "", ratios: str = " | ", target: str = "", met: bool | None = None) -> str:
    verdict = "" if met is None else "yes" if met else "**no**"
    return f"| {work} | {ours} | {beside} | {ratios} | {target} | {verdict} |"


def speed(work: str, ours: Cost, peer: str, theirs: Cost, target: float | None) -> str:
    """How many times as fast as the peer we are. The wall clock decides whether the target is met."""
    wall, cpu = theirs.wall / ours.wall, theirs.cpu / ours.cpu
    beside, ratios = f"{peer}: {duration(theirs.wall)}", f"{wall:.2f}× | {cpu:.2f}×"
    if target is None:
        return row(work, duration(ours.wall), beside, ratios)
    return row(work, duration(ours.wall), beside, ratios, f"≥ {target:g}×", wall >= target)
