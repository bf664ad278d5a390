"""Real voices with a SIMULATED illness that lies in the sound alone, as the simulated cohort's never does."""

from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np
import parselmouth
from parselmouth.praat import call, run
from scipy import signal

from scripts.benchmarks.rooms.conditions import filtered
from scripts.whole_audio import read_whole
from shared.interview import SAMPLE_RATE, Interview, Question, Segment, Visit, Word
from shared.interview.recipe import Recipe

TURNS = 3
PITCH_HZ, LOWEST_HZ = (75, 500), 20


def widest_stretch(sound: parselmouth.Sound) -> float:
    """Of the pitch about its median. Praat may never return if it is stretched down to zero."""
    pitch_hz = sound.to_pitch(None, *PITCH_HZ).selected_array["frequency"]
    middle_hz = np.median(pitch_hz[pitch_hz > 0])
    return float((middle_hz - LOWEST_HZ) / (middle_hz - pitch_hz[pitch_hz > 0].min()))


def spoken(path: Path, is_ill: bool, seed: int) -> np.ndarray:
    """The ill are flatter, breathier and duller, each by one and a half SDs. Everyone goes through the same steps."""
    rng = np.random.default_rng(seed)
    flat, breathy, dull = 1.5 * is_ill + rng.normal(size=3)
    run(f"random_initializeWithSeedUnsafelyButPredictably ({seed})")
    sound = parselmouth.Sound(read_whole(path).astype(float), SAMPLE_RATE)
    stretch = min(np.exp(-0.45 * flat), widest_stretch(sound))
    voice = call(sound, "Change gender", *PITCH_HZ, 1, 0, stretch, 1).values[0]
    envelope = np.sqrt(signal.oaconvolve(voice**2, np.full(320, 1 / 320), "same").clip(min=0))
    breath = filtered(1, (500, 3000), "band", rng.normal(size=len(voice)))
    voice = voice + envelope * breath / breath.std() * 10 ** ((4 * breathy - 24) / 20)
    bass = filtered(1, 400, "low", voice)
    voice = bass + (voice - bass) * 10 ** (-3 * dull / 20)
    return (0.04 * voice / voice.std()).astype(np.float32)


def as_interview(audio: np.ndarray, recipe: Recipe) -> Interview:
    """A few turns of equal length. No word is measured."""
    edges = np.linspace(0, len(audio) / SAMPLE_RATE, TURNS + 1).round(2).tolist()
    spans = list(pairwise(edges))
    return replace(
        Interview(Visit("reader", simulated=True), recipe, edges[-1]),
        words=tuple(Word("word", *span, "patient") for span in spans),
        segments=tuple(Segment(*span, "patient") for span in spans),
        questions=tuple(Question(f"q{start}", "conversation", start, start, end) for start, end in spans),
    )
