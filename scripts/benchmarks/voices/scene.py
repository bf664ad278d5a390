"""Put people's lines in one made-up room."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import signal

from edge.speech.setup import VoiceTurn
from scripts.simulator import sounds
from shared.interview import SAMPLE_RATE, Event

_SPEECH_DB = -26


@dataclass(frozen=True)
class Line:
    voice: str
    audio: np.ndarray
    wait_s: float  # after the line before; below zero, the two overlap


@dataclass(frozen=True)
class Talk:
    """In an interview the voices of `truth` are named by their roles."""

    kind: str
    audio: np.ndarray
    truth: Sequence[VoiceTurn]
    log: Sequence[Event] = ()

    @property
    def is_real(self) -> bool:
        return self.kind in ("calls", "meetings")


def staged(
    lines: Sequence[Line], rng: np.random.Generator, television: np.ndarray | None = None
) -> tuple[np.ndarray, list[VoiceTurn]]:
    """The sound of one microphone, and who spoke when. Each voice has a seat, and so a level and an echo of its own."""
    reverberation_s, noise_db = rng.uniform(0.15, 0.55), rng.uniform(16, 40)
    seats = {
        voice: (rng.uniform(-7, 0), sounds.room(reverberation_s, rng.uniform(2, 14), rng))
        for voice in dict.fromkeys(line.voice for line in lines)
    }
    truth, now_s = [], 0.0
    for line in lines:
        start_s = max(now_s + line.wait_s, 0.3)
        now_s = start_s + len(line.audio) / SAMPLE_RATE
        truth.append(VoiceTurn(start_s, now_s, line.voice))
    audio = sounds.at_level(sounds.fan(round((now_s + 1.5) * SAMPLE_RATE), rng), _SPEECH_DB - 3 - noise_db)
    for line, turn in zip(lines, truth, strict=True):
        level_db, response = seats[line.voice]
        sound = sounds.at_level(signal.fftconvolve(line.audio, response), _SPEECH_DB + level_db + rng.normal(0, 1.5))
        audio[round(turn.start_s * SAMPLE_RATE) :][: len(sound)] += sound
    if television is not None:
        far = signal.fftconvolve(np.resize(television, len(audio)), sounds.room(reverberation_s, 2, rng))
        audio += sounds.at_level(far[: len(audio)], _SPEECH_DB - 3 - rng.uniform(8, 20))
    return np.clip(audio, -1, 1).astype(np.float32), truth
