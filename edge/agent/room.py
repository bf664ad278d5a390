"""All that the agent needs of a room. A simulated one, with a clock of its own, can take the real one's place."""

import time
from collections.abc import Callable
from contextlib import ExitStack
from typing import Protocol

import numpy as np

from edge.capture.loudspeaker import play
from edge.capture.recorder import Recorder
from shared.interview import SAMPLE_RATE, EventKind
from shared.runtime.errors import InputError, SetupError

POLL_S = 0.04


class Room(Protocol):
    @property
    def position_s(self) -> float:
        """The audio's clock, as far as it has been heard. It stands still during a pause."""

    @property
    def now_s(self) -> float:
        """The same clock, as far as it has been recorded. It runs on while the agent speaks."""

    @property
    def paused(self) -> bool: ...

    def pause(self, problem: str) -> None: ...

    def log(self, kind: EventKind, question: str | None, at_s: float) -> None: ...

    def hear(self) -> np.ndarray:
        """What was recorded since the last call. If that is nothing, it takes a moment."""

    def play(self, sound: np.ndarray, interrupted: Callable[[], bool]) -> np.ndarray:
        """Return the part that was played, once it has left the laptop."""


class RealRoom:
    def __init__(self, recorder: Recorder, loudspeaker: str | None) -> None:
        self._recorder, self._loudspeaker, self._open = recorder, loudspeaker, ExitStack()
        self._tap = self._open.enter_context(recorder.tap())
        self.position_s = self._tap.start_s

    @property
    def now_s(self) -> float:
        return self._recorder.position_s

    @property
    def paused(self) -> bool:
        return self._recorder.paused

    def pause(self, problem: str) -> None:
        self._recorder.pause(problem)

    def log(self, kind: EventKind, question: str | None, at_s: float) -> None:
        self._recorder.log(kind, question, at_s)

    def hear(self) -> np.ndarray:
        heard = self._tap.heard
        if not heard:
            time.sleep(POLL_S)
        sound = np.concatenate([np.zeros(0, np.float32), *(heard.pop(0).block for _ in range(len(heard)))])
        self.position_s += len(sound) / SAMPLE_RATE
        if self.paused and not heard:  # a late companion's voice sample moves the clock
            self.position_s = self._recorder.position_s
        return sound

    def play(self, sound: np.ndarray, interrupted: Callable[[], bool]) -> np.ndarray:
        try:
            return play(self._loudspeaker, sound, interrupted)
        except (InputError, SetupError) as error:
            self.pause(str(error))
            return sound[:0]

    def close(self) -> None:
        self._open.close()
