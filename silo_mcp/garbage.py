"""Garbage collection in processes that are ours. The Python API leaves its caller's alone."""

import gc


def collect_rarely() -> None:
    """Python looks for cycles after every 700 new objects, and nearly all of ours are modules and records that stay."""
    gc.set_threshold(50_000)
