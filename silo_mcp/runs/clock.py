"""The clocks by which runs are timed and stamped.

An agent or a test may freeze time, as to the world's date, even before this is imported. That replaces the functions
of the `time` module wherever they are found, so these come from a second copy of it.
"""

import time
from collections.abc import Callable
from importlib.util import module_from_spec

_time = module_from_spec(time.__spec__)

seconds: Callable[[], float] = _time.monotonic
precise_seconds: Callable[[], float] = _time.perf_counter
epoch_nanoseconds: Callable[[], int] = _time.time_ns
