"""What the transcriber asks of a speech recogniser. `whisper.py` is one."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Protocol

import numpy as np

WINDOW = 3000  # frames; the most that a recogniser is given at once


@dataclass(frozen=True)
class Recognised:
    """A word, in frames of the window, and how sure the recogniser is of it (0 to 1)."""

    text: str
    start: int
    end: int
    probability: float


class Recogniser(Protocol):
    readers: int  # how many windows it can read at once

    def readings(self, audio: np.ndarray, styles: Iterable[str]) -> Iterator[list[Recognised]]:
        """The words of a window, as if they followed each of the `styles` in turn. The same audio gives the same."""
