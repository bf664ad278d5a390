"""Keeping the laptop awake, and telling how long it slept all the same."""

import sys
import threading
import time
from collections.abc import Callable


def elapsed_s() -> float:
    """A clock that runs on while the laptop sleeps, which `time.monotonic` does only on Windows."""
    if sys.platform == "win32":
        return time.monotonic()
    return time.clock_gettime(time.CLOCK_BOOTTIME if sys.platform == "linux" else time.CLOCK_MONOTONIC)


def stay_awake() -> Callable[[], None]:
    """Hold off sleep and the screen's lock until the returned function is called. A closed lid still wins."""
    from wakepy import keep

    released = threading.Event()

    def hold() -> None:  # wakepy must be entered and left on one thread, and a visit begins and ends on two
        with keep.presenting(on_fail="pass"):
            while not released.wait(0.5) and threading.main_thread().is_alive():
                pass

    threading.Thread(target=hold).start()
    return released.set
