"""Garbage collection. Python looks for cycles after every 700 new objects, and hardly any of ours are in one."""

import gc


def collect_rarely() -> None:
    """For processes that are ours. The Python API leaves its caller's settings alone."""
    gc.set_threshold(50_000)


class CollectionPaused:
    """For one step that makes many objects and soon drops them or keeps them all, such as grading or loading."""

    def __enter__(self) -> None:
        self._was_on = gc.isenabled()
        gc.disable()

    def __exit__(self, *_: object) -> None:
        if self._was_on:
            gc.enable()
