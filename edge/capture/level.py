"""How loud the microphone is, and whether a voice comes through it well enough."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from edge.capture.microphone import Heard
from edge.speech.audio.dead_air import is_dead
from edge.speech.frames import FRAME
from shared.interview import SAMPLE_RATE

FLOOR_DB = -80.0
QUIETEST_SPEECH_DB = -60.0
SPEECH_OVER_NOISE_DB = 10.0
FALL_DB_PER_S = 40.0
CLIPPING = 0.99
LEAST_SPEECH_S = 1.5
NOTHING_HEARD = "Nothing was heard. Unmute the microphone, and allow this program to use it in the system settings."


@dataclass(frozen=True)
class Level:
    db: float = FLOOR_DB  # below full scale; it falls slowly, so that a meter can be read
    clipping_for_s: float = 0.0  # how much longer a meter should show the last clipped block
    mute_s: float = 0.0  # how long there has been no signal at all, not even the room's own noise

    @property
    def share(self) -> float:
        """How full a meter is."""
        return 1 - min(self.db, 0) / FLOOR_DB


def decibels(frames: np.ndarray) -> np.ndarray:
    return 10 * np.log10(np.mean(np.square(frames), axis=-1) + 1e-12)


def measure_level(heard: Heard, before: Level) -> Level:
    if not len(heard.block):
        return before
    length_s = len(heard.block) / SAMPLE_RATE
    return Level(
        db=max(float(decibels(heard.block)), before.db - FALL_DB_PER_S * length_s, FLOOR_DB),
        clipping_for_s=1.0 if heard.peak >= CLIPPING else max(before.clipping_for_s - length_s, 0.0),
        mute_s=before.mute_s + length_s if is_dead(heard.block) else 0.0,
    )


def voice_fault(heard: Sequence[Heard]) -> str | None:
    """What is wrong with a few seconds of one person speaking, and how to mend it."""
    peaks = np.array([part.peak for part in heard])
    sound = np.concatenate([part.block for part in heard])
    if is_dead(sound):
        return NOTHING_HEARD
    if np.mean(peaks >= CLIPPING) > 0.1:
        return "That was too loud, and the sound was clipped. Turn the microphone down, or move it further away."
    levels = decibels(sound[: len(sound) // FRAME * FRAME].reshape(-1, FRAME))
    if np.percentile(levels, 95) < QUIETEST_SPEECH_DB + 5:
        return "That was too quiet. Turn the microphone up, or move it closer."
    speech = levels > max(QUIETEST_SPEECH_DB, np.percentile(levels, 5) + SPEECH_OVER_NOISE_DB)
    if speech.sum() * FRAME / SAMPLE_RATE < LEAST_SPEECH_S:
        return "Too little speech stood out from the room's noise. Keep talking to the end, in a quiet room."
    return None
