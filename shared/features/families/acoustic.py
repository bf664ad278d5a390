"""Timing, pitch and voice quality in each turn, for each speaker."""

from collections.abc import Callable
from functools import partial

import numpy as np

from shared.features.feature import MISSING, mean, ratio, sd, summaries
from shared.features.sound import Sound
from shared.features.speech import Speech
from shared.interview import MEASURED_ROLES, Role

VERSION = 2

FEWEST_VOICED_FRAMES, LEAST_VOICED = 5, 0.1
STRAY_SEMITONES = 10  # this far from the middle of a turn, a pitch is a slip of an octave, a creak or a hiss


def _durations(speech: Speech, role: Role) -> list[float]:
    return [turn.duration_s for turn in speech.talk(role)]


def _silences(speech: Speech, role: Role) -> list[float]:
    return [ratio(turn.paused_s, turn.duration_s) for turn in speech.talk(role)]


def of_voiced_turns(measure: Callable[[Sound], float]) -> Callable[[Speech, Role], list[float]]:
    """A measure of each turn that has enough voiced sound. A whisper has none, bar a few frames by chance."""

    def is_voiced(sound: Sound) -> bool:
        return len(sound.pitch_hz) >= max(FEWEST_VOICED_FRAMES, LEAST_VOICED * len(sound.mfcc))

    return lambda speech, role: [measure(sound) for sound in speech.sounds(role) if is_voiced(sound)]


def _melody_hz(sound: Sound) -> np.ndarray:
    usual_hz = np.quantile(sound.pitch_hz, 0.5, method="lower")
    return sound.pitch_hz[np.abs(12 * np.log2(sound.pitch_hz / usual_hz)) <= STRAY_SEMITONES]


def pitch(sound: Sound) -> float:
    return mean(_melody_hz(sound))


def intonation(sound: Sound) -> float:
    return sd(12 * np.log2(_melody_hz(sound)))


def tilt(column: int, sound: Sound) -> float:
    return mean(sound.tilt_db[:, column])


def _per_period(column: int, sound: Sound) -> float:
    """Each stretch counts by its number of glottal periods."""
    known = sound.cycles[np.isfinite(sound.cycles[:, column])]
    return 100 * ratio(known[:, 0] @ known[:, column], known[:, 0].sum()) if len(known) else MISSING


jitter, shimmer = partial(_per_period, 1), partial(_per_period, 2)


def hnr(sound: Sound) -> float:
    return mean(10 * np.log10(sound.periodicity / (1 - sound.periodicity)))


def nhr(sound: Sound) -> float:
    return mean((1 - sound.periodicity) / sound.periodicity)


MEASURES = (
    ("duration", "s", "Length of a turn", _durations),
    ("pitch", "Hz", "Pitch of the voice", of_voiced_turns(pitch)),
    ("intonation", "semitones", "Spread of pitch within a turn", of_voiced_turns(intonation)),
    ("silence", "share", "Time spent in pauses within a turn", _silences),
    ("h1_h2", "dB", "Breathiness (first harmonic less the second)", of_voiced_turns(partial(tilt, 0))),
    ("h1_a1", "dB", "Spectral tilt (first harmonic less the peak at formant 1)", of_voiced_turns(partial(tilt, 1))),
    ("h1_a2", "dB", "Spectral tilt (first harmonic less the peak at formant 2)", of_voiced_turns(partial(tilt, 2))),
    ("h1_a3", "dB", "Spectral tilt (first harmonic less the peak at formant 3)", of_voiced_turns(partial(tilt, 3))),
    ("jitter", "%", "Unsteadiness of pitch from one cycle to the next (local jitter)", of_voiced_turns(jitter)),
    ("shimmer", "%", "Unsteadiness of loudness from one cycle to the next (local shimmer)", of_voiced_turns(shimmer)),
    ("hnr", "dB", "Clearness of the voice (harmonics-to-noise ratio)", of_voiced_turns(hnr)),
    ("nhr", "ratio", "Hoarseness of the voice (noise-to-harmonics ratio)", of_voiced_turns(nhr)),
)

FEATURES = [
    feature for role in MEASURED_ROLES for measure in MEASURES for feature in summaries("acoustic", role, *measure)
]
