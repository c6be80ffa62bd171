"""Settings for a whole process, which suit the ones that we start for long work."""

import contextlib
import gc
import os
import sys

ALLOCATIONS_PER_COLLECTION = 100_000
"""At the default, the garbage collector keeps walking the loaded modules and the link caches."""

_REUSED_BYTES = 4 << 20


def tune_process() -> None:
    """Apply the settings to this thread and to all that it starts."""
    gc.set_threshold(ALLOCATIONS_PER_COLLECTION)
    if sys.platform == "linux":
        # Having freed a block this large, glibc keeps smaller ones instead of asking for new pages.
        bytes(_REUSED_BYTES)
        # Otherwise each thread that wakes pushes another off its core, and out of the cache.
        with contextlib.suppress(OSError):
            if os.sched_getscheduler(0) == os.SCHED_OTHER:
                os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
