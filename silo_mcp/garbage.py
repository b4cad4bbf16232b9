"""Garbage collection. Python looks for cycles after every 700 new objects, and hardly any of ours are in one."""

import gc

_RARELY = 50_000


def collect_rarely() -> None:
    """For processes that are ours."""
    gc.set_threshold(_RARELY)


class CollectingRarely:
    """For one step that makes many objects, such as grading or loading, in a process that may be the user's.

    Collection is never turned off: the step may hang, or another thread fork. Of steps that overlap, only one that
    found the user's threshold puts it back.
    """

    def __enter__(self) -> None:
        self._found = gc.get_threshold()[0]
        if 0 < self._found < _RARELY:
            collect_rarely()

    def __exit__(self, *_: object) -> None:
        if 0 < self._found < _RARELY:
            gc.set_threshold(self._found)
