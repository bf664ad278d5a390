"""How many cores this process may use."""

import os
from contextlib import AbstractContextManager


def cores() -> int:
    """All that the process may run on, unless MEMVOICE_THREADS names a number, as it does for workers."""
    chosen = os.environ.get("MEMVOICE_THREADS", "")
    if chosen.isdecimal() and int(chosen) > 0:
        return int(chosen)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def threads() -> int:
    """The cores for one interview, which gains nothing from more than 8."""
    return min(cores(), 8)


def one_blas_thread() -> AbstractContextManager[object]:
    """NumPy rounds matrix products differently on more threads, which is enough to tip one of Whisper's words."""
    from threadpoolctl import threadpool_limits

    return threadpool_limits(1, "blas")
