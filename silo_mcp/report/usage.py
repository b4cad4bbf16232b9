"""What runs used, in the words and units that the terminal and the pages share."""

from collections.abc import Callable

from silo_mcp.batch.summary import UsageFigures
from silo_mcp.report.phrases import count, duration
from silo_mcp.runs.usage import Usage, helpers_usage

UNKNOWN_COST = "unknown: there is no price for the model; `run --price` gives one"


def dollars(amount: float) -> str:
    """Never rounds a cost to nothing."""
    if 0 < amount < 0.0001:
        return "<$0.0001"
    return f"${amount:,.{4 if 0 < amount < 1 else 2}f}"


def quantity(number: float) -> str:
    return f"{number:,.{1 if number < 100 else 0}f}".removesuffix(".0")


_MEASURES: dict[str, tuple[str, Callable[[float], str]]] = {
    "toolCalls": ("Tool calls", quantity),
    "charactersRead": ("Characters read", quantity),
    "inputTokens": ("Input tokens", quantity),
    "cachedTokens": ("  from the cache", quantity),
    "cacheWriteTokens": ("  to the cache", quantity),
    "outputTokens": ("Output tokens", quantity),
    "reasoningTokens": ("  reasoning", quantity),
    "durationMs": ("Time", duration),
    "cost": ("Cost", dollars),
    "userTokens": ("User's tokens", quantity),
    "userCost": ("User's cost", dollars),
    "judgeTokens": ("Judge's tokens", quantity),
    "judgeCost": ("Judge's cost", dollars),
}


def run_usage(usage: Usage) -> dict[str, str]:
    """By label. Tokens and cost are left out for an agent that reported neither."""
    lines = {"Read": count(usage["charactersRead"], "character"), "Time": duration(usage["durationMs"])}
    read = _tokens(usage["inputTokens"], "in", {"cached": usage["cachedTokens"], "to cache": usage["cacheWriteTokens"]})
    written = _tokens(usage["outputTokens"], "out", {"reasoning": usage["reasoningTokens"]})
    lines["Tokens"] = ", ".join(filter(None, (read, written)))
    lines["Cost"] = dollars(usage["cost"]) if usage["cost"] is not None else lines["Tokens"] and UNKNOWN_COST
    for helper, (tokens, cost) in helpers_usage(usage).items():
        price = UNKNOWN_COST if cost is None else dollars(cost)
        lines[f"{helper.title()}'s cost"] = f"{count(tokens, 'token')}, {price}"
    return {label: text for label, text in lines.items() if text}


def usage_table(figures: UsageFigures, runs: int) -> list[list[str]]:
    """Under a row of headings, each measure's name, amounts and remark. Empty if nothing is known."""
    amounts, table = figures["amounts"], [["", "per run", "per pass", "in all", ""]]
    for name, (label, show) in _MEASURES.items():
        if amount := amounts.get(name):
            remark = f"known for {amount['runs']:,} of {runs:,} runs" if amount["runs"] < runs else ""
            if name == "toolCalls" and (ratio := figures["callsOverReference"]) is not None:
                reference = quantity(amounts["referenceCalls"]["perRun"])
                remark = "; ".join(filter(None, (f"{ratio:.2f} × the reference's {reference} a run", remark)))
            if amount["total"] or not label.startswith(" "):
                table.append(
                    [
                        label,
                        *(amount_of(figures, name, per) for per in ("perRun", "perPass")),
                        show(amount["total"]),
                        remark,
                    ]
                )
        elif name == "cost" and amounts.keys() & {"inputTokens", "outputTokens"}:
            table.append([label, "-", "-", "-", UNKNOWN_COST])
    return table if amounts else []


def amount_of(figures: UsageFigures, name: str, per: str) -> str:
    value = figures["amounts"][name].get(per) if name in figures["amounts"] else None
    return _MEASURES[name][1](value) if isinstance(value, int | float) else "-"


def _tokens(total: int | None, direction: str, parts: dict[str, int | None]) -> str:
    among = ", ".join(f"{number:,} {name}" for name, number in parts.items() if number)
    return "" if total is None else f"{total:,} {direction}" + (f" ({among})" if among else "")
