"""What the agent has put up for its user's go-ahead."""

from silo_mcp import PlainRecord


class SignOffItem(PlainRecord, key="record_id"):
    record_id: str
    """An expense claim to approve, or a sales order to release."""
