"""What a run used: calls, text, tokens, time and money. All of it is worked out from the trace, with no world.

None means unknown, which is never the same as nothing. Money is in US dollars.
"""

import math
from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import datetime, timedelta
from typing import NotRequired, TypedDict, cast

from pydantic_core import to_json

from silo_mcp.errors import UsageError
from silo_mcp.runs.events import (
    AgentMessage,
    Event,
    ModelStep,
    Price,
    RunEnd,
    RunOptions,
    UsageReport,
    UserMessage,
    every,
    first,
    start_of,
)
from silo_mcp.text import one_line

ANY_MODEL = "*"
"""The key of the price that holds for every model without one of its own."""
TOKENS = ("inputTokens", "cachedTokens", "cacheWriteTokens", "outputTokens", "reasoningTokens")
_HIGHEST_PRICE = 1e9


class Usage(TypedDict):
    toolCalls: int
    referenceCalls: int | None
    """How many calls the task's reference solution makes at this seed."""
    charactersRead: int
    """The length of the tools' results, as text or compact JSON."""
    inputTokens: int | None
    """With those that were read from the provider's cache or written to it."""
    cachedTokens: int | None
    cacheWriteTokens: int | None
    outputTokens: int | None
    """With the reasoning."""
    reasoningTokens: int | None
    durationMs: int | None
    """From the run's start to its end, without loading, grading or the wait for a model that plays the user."""
    cost: float | None
    userTokens: NotRequired[int]
    """Read and written by a model that played the user. Like `userCost`, they are in none of the above."""
    userCost: NotRequired[float | None]
    judgeTokens: NotRequired[int]
    """Likewise, by the judge."""
    judgeCost: NotRequired[float | None]


def helpers_usage(usage: Usage) -> dict[str, tuple[int, float | None]]:
    """The tokens and cost of the user's model and of the judge, of those that were asked anything."""
    used = {
        "user": (usage.get("userTokens"), usage.get("userCost")),
        "judge": (usage.get("judgeTokens"), usage.get("judgeCost")),
    }
    return {helper: (tokens, cost) for helper, (tokens, cost) in used.items() if tokens is not None}


def parse_prices(texts: Iterable[str]) -> dict[str, Price]:
    """Each text is `[MODEL=]INPUT,OUTPUT[,CACHED[,CACHE_WRITE]]`, in dollars for a million tokens."""
    prices: dict[str, Price] = {}
    for text in texts:
        model, _, listed = text.rpartition("=")
        try:
            figures = [float(figure) for figure in listed.split(",")]
        except ValueError:
            figures = []
        if not 2 <= len(figures) <= 4 or not all(0 <= figure <= _HIGHEST_PRICE for figure in figures):
            raise UsageError(
                f"'{one_line(text)}' is not a price. Give [MODEL=]INPUT,OUTPUT[,CACHED[,CACHE_WRITE]] "
                "in dollars for a million tokens, as in 3,15,0.3."
            )
        if (model := model.strip() or ANY_MODEL) in prices:
            raise UsageError(f"There are two prices for {'every model' if model == ANY_MODEL else one_line(model)}.")
        prices[model] = cast("Price", dict(zip(("input", "output", "cached", "cacheWrite"), figures, strict=False)))
    return prices


def usage_of(events: list[Event], reference_calls: int | None = None) -> Usage:
    start, end = start_of(events), first(events, RunEnd)
    outputs = [event["output"] for event in events if event["type"] == "tool_result"]
    # A request that got no reply was not billed.
    bills: list[ModelStep | UsageReport] = [step for step in every(events, ModelStep) if step["received"]]
    reports = every(events, UsageReport)
    bills += (report for report in reports if "by" not in report)
    took = end and _between(start, end)
    if took and start["config"].get("user"):
        for asked, reply in zip(every(events, AgentMessage), every(events, UserMessage), strict=False):
            took -= _between(asked, reply)
    usage = {
        "toolCalls": len(outputs),
        "referenceCalls": reference_calls,
        "charactersRead": sum(len(one if isinstance(one, str) else to_json(one).decode()) for one in outputs),
        **{name: _sum_of_known(bills, name) for name in TOKENS},
        "durationMs": None if took is None else round(took.total_seconds() * 1000),
        "cost": _total_cost(bills, start["config"]),
    }
    users = [bill for reply in every(events, UserMessage) for bill in reply.get("usage", ())]
    for helper, options, its_bills in (
        ("user", start["config"].get("user"), users),
        ("judge", start["config"].get("judge"), [report for report in reports if "by" in report]),
    ):
        if options and its_bills:
            config = start["config"] | {"model": {"baseUrl": options.get("baseUrl", "")}}
            usage[f"{helper}Tokens"] = sum(one.get("inputTokens", 0) + one.get("outputTokens", 0) for one in its_bills)
            usage[f"{helper}Cost"] = _total_cost(its_bills, config)
    return cast("Usage", usage)


def _between(earlier: Event, later: Event) -> timedelta:
    return datetime.fromisoformat(later["at"]) - datetime.fromisoformat(earlier["at"])


def _total_cost(bills: Iterable[ModelStep | UsageReport], config: RunOptions) -> float | None:
    costs = [cost_of(bill, config) for bill in bills]
    return None if not costs or None in costs else math.fsum(filter(None, costs))


def cost_of(bill: ModelStep | UsageReport, config: RunOptions) -> float | None:
    """What the agent said that it cost; else by the run's own `prices`; else by the list of genai-prices."""
    if bill["type"] == "usage" and "cost" in bill:
        return bill["cost"]
    read, written = bill.get("inputTokens") or 0, bill.get("outputTokens") or 0
    if not read and not written:  # some servers count nothing
        return None
    cached, stored = bill.get("cachedTokens") or 0, bill.get("cacheWriteTokens") or 0
    named = bill.get("model") or ""
    if bill["type"] == "model_step":
        provider, _, asked = config.get("agent", "").removeprefix("model:").partition(":")
    else:
        provider, _, asked = named.partition(":") if ":" in named else ("", "", named)
    prices = config.get("prices") or {}
    if price := next((prices[key] for key in (named, f"{provider}:{asked}", asked, ANY_MODEL) if key in prices), None):
        fresh = max(0, read - cached - stored) * price["input"]
        cache = cached * price.get("cached", price["input"]) + stored * price.get("cacheWrite", price["input"])
        return (fresh + cache + written * price["output"]) / 1e6
    if not (named or asked):
        return None

    import genai_prices  # it takes a fifth of a second, which only a run with tokens should pay

    tokens = genai_prices.Usage(
        input_tokens=read, cache_read_tokens=cached, cache_write_tokens=stored, output_tokens=written
    )
    when = datetime.fromisoformat(bill["at"]) if "at" in bill else None
    url = config.get("model", {}).get("baseUrl")
    for model in filter(None, (named, asked)):
        with suppress(LookupError, ValueError):
            if url:
                priced = genai_prices.calc_price(tokens, model, provider_api_url=url, genai_request_timestamp=when)
                return float(priced.total_price)
        with suppress(LookupError, ValueError):
            priced = genai_prices.calc_price(tokens, model, provider_id=provider or None, genai_request_timestamp=when)
            return float(priced.total_price)
    return None


def _sum_of_known(bills: Iterable[Mapping[str, object]], name: str) -> int | None:
    counts = [count for bill in bills if isinstance(count := bill.get(name), int)]
    return sum(counts) if counts else None
