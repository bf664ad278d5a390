"""How often Python looks for garbage. At its usual pace, the libraries' many objects take a tenth of a small job."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

NEW_OBJECTS = 200_000  # between two collections


@contextmanager
def seldom_collected() -> Iterator[None]:
    """For work in a process that may be someone else's, such as a notebook."""
    usual = gc.get_threshold()
    gc.set_threshold(NEW_OBJECTS)
    try:
        yield
    finally:
        gc.set_threshold(*usual)
