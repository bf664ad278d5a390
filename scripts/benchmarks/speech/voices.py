"""The voices of the made-up recordings: Piper's, and flite's, which are built quite otherwise."""

import subprocess
import tempfile
from functools import cache
from pathlib import Path

import numpy as np
import soxr

from scripts.simulator.sounds import at_level
from scripts.simulator.voices import Voice
from scripts.whole_audio import read_whole
from shared.interview import SAMPLE_RATE

FLITE = ("awb", "kal16", "rms", "slt")


class _FliteVoice(Voice):
    def say(self, text: str) -> np.ndarray:
        return at_level(soxr.resample(_spoken(self.name, text), SAMPLE_RATE * self.speed, SAMPLE_RATE), self.level_db)


@cache
def _spoken(name: str, text: str) -> np.ndarray:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "said.wav")
        subprocess.run(["flite", "-voice", name, "-t", text, "-o", path], check=True)
        sound = read_whole(path)
    audible = np.flatnonzero(np.abs(sound) > 0.01 * np.abs(sound).max())
    return sound[audible[0] : audible[-1]]


def voice_of(name: str, speed: float = 1.0) -> Voice:
    return (_FliteVoice if name in FLITE else Voice)(name, speed)
