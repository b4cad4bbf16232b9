"""The clocks by which runs are timed and stamped."""

import time
from functools import partial

# An agent may freeze time, as to the world's date. freezegun then replaces each module's own copy of a function too,
# but not one that is wrapped.
seconds = partial(time.monotonic)
epoch_nanoseconds = partial(time.time_ns)
