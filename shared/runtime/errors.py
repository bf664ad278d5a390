"""Failures that a user can mend. Each message is one line that names the cause and the mend.

A message names a parameter as Python does, `speakers=` or `speakers=2`. The commands print it as their option.
"""

import sys
import traceback
from pathlib import Path


class InputError(ValueError):
    """The user's file or option is wrong. Commands exit with status 2."""


class SetupError(RuntimeError):
    """The machine lacks something: a package, a model, a device or disk space. Commands exit with status 1."""


def how_to_install(extra: str) -> str:
    """This Python's own pip keeps the memvoice that it has, wherever that came from, and adds the extra's libraries."""
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    return f'Run: {python} -m pip install "memvoice[{extra}]"'


def describe(error: BaseException) -> str:
    """An error in words that are safe to print or store.

    The text of an unexpected exception can quote a patient's words or values, so only its type and place are given.
    """
    if isinstance(error, InputError | SetupError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.strerror}: {error.filename}" if error.filename else error.strerror
    frames = traceback.extract_tb(error.__traceback__)[-6:]
    places = " > ".join(f"{'/'.join(Path(frame.filename).parts[-2:])}:{frame.lineno}" for frame in frames)
    return f"unexpected {type(error).__name__} at {places}. This is a fault in memvoice; please report it."
