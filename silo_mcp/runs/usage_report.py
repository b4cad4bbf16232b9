"""Checking what an agent says that it used. Apart from `usage.py`, so that reading a run needs no pydantic model."""

from typing import cast

from pydantic import Field, ValidationError, model_validator

from silo_mcp.errors import UsageError
from silo_mcp.runs.events import UsageReport
from silo_mcp.runs.storable import storable_text
from silo_mcp.text import listing, one_line
from silo_mcp.world.records import Model

_MOST = 2**53


class ReportedUsage(Model):
    """What an agent, or its harness, says that it used."""

    model: str | None = Field(None, max_length=200)
    input_tokens: int | None = Field(None, ge=0, le=_MOST)
    cached_tokens: int | None = Field(None, ge=0, le=_MOST)
    cache_write_tokens: int | None = Field(None, ge=0, le=_MOST)
    output_tokens: int | None = Field(None, ge=0, le=_MOST)
    reasoning_tokens: int | None = Field(None, ge=0, le=_MOST)
    cost: float | None = Field(None, ge=0, le=_MOST, allow_inf_nan=False)

    @model_validator(mode="after")
    def _parts_fit(self) -> "ReportedUsage":
        if (self.cached_tokens or 0) + (self.cache_write_tokens or 0) > (self.input_tokens or 0):
            raise ValueError("the input tokens include those read from the cache or written to it, so cannot be fewer")
        if (self.reasoning_tokens or 0) > (self.output_tokens or 0):
            raise ValueError("the output tokens include the reasoning tokens, so cannot be fewer")
        return self

    def event(self) -> UsageReport:
        event = cast("UsageReport", {"type": "usage", **self.model_dump(by_alias=True, exclude_none=True)})
        if self.model:
            event["model"] = storable_text(self.model)
        return event


def usage_event(reported: object) -> UsageReport:
    return read_usage(reported).event()


def read_usage(reported: object) -> ReportedUsage:
    """From a mapping with the fields of `ReportedUsage`. Raises `UsageError` if it is anything else."""
    try:
        return ReportedUsage.model_validate(reported)
    except ValidationError as error:
        problems = (one_line(": ".join([*map(str, one["loc"]), one["msg"]]), 200) for one in error.errors())
        raise UsageError(f"The usage cannot be recorded. {listing(problems, 5, '; ')}.") from None
