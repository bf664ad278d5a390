"""The audio heard so far together with its log, which says what in it is not the interview."""

import numpy as np

from edge.speech.audio import log
from edge.speech.audio.tape import Tape
from edge.speech.frames import FRAME, to_frames, to_seconds
from shared.interview import Event, Role
from shared.interview.events import spans


class Soundtrack:
    def __init__(self, tape: Tape) -> None:
        self.tape = tape
        self.events: list[Event] = []

    @property
    def heard_s(self) -> float:
        return to_seconds(self.tape.frames)

    def played(self) -> list[tuple[float, float]]:
        """When the agent spoke."""
        return [(e.at_s, end_s) for e, end_s in spans(self.events, "agent_start", "agent_stop", self.heard_s)]

    def sampled_at(self, at_s: float) -> Role | None:
        """Who is giving a sample of their voice at this time."""
        samples = spans(self.events, "voice_start", "voice_stop", self.heard_s)
        return next((sample.role for sample, end_s in samples if sample.at_s <= at_s < end_s), None)

    def read(self, start: int, end: int) -> np.ndarray:
        """Frames of the audio, with the agent's own voice silenced."""
        audio = self.tape.read(start, end)
        for start_s, end_s in self.played():
            first, last = to_frames(start_s) - start, to_frames(end_s + log.ECHO_S) - start
            audio[max(first, 0) * FRAME : max(last, 0) * FRAME] = 0
        return audio

    def read_seconds(self, start_s: float, end_s: float) -> np.ndarray:
        return self.read(to_frames(start_s), to_frames(end_s))
