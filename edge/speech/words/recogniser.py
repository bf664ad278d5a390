"""What the transcriber asks of a speech recogniser. `whisper.py` is one."""

from collections.abc import Sequence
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


@dataclass(frozen=True)
class Transcript:
    words: list[Recognised]
    speech: float  # the chance that the sound is speech at all


class Clip(Protocol):
    """Sound that a recogniser has taken in. A `style` is the text that it should suppose came just before."""

    def transcribe(self, style: str) -> Transcript:
        """The same sound and style always give the same words."""

    def log_chances(self, texts: Sequence[str], style: str) -> np.ndarray:
        """How likely it is that the speech is each text."""

    def log_chances_of_start(self, texts: Sequence[str], style: str) -> np.ndarray:
        """How likely it is that the speech starts as each text does. Quick, even for thousands."""


class Recogniser(Protocol):
    readers: int  # how many clips it can work on at once

    def take_in(self, audio: np.ndarray, draft: str = "") -> Clip:
        """A `draft` of the words saves time where it is right, and suggests nothing."""
