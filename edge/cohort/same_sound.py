"""Whether two interviews hold one recording. A codec keeps the waveform, and no one says a thing twice just alike."""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from pathlib import Path

import numpy as np
import soxr
from numpy.typing import NDArray

from edge.speech.audio.files import read_blocks
from edge.store.folder import AUDIO, INTERVIEW
from shared.interview import SAMPLE_RATE, Interview, read_interview
from shared.runtime.errors import InputError

SLACK_S = 2.0  # codecs pad a recording, and editors trim its ends
RATE = 3200  # the poorest codec keeps the waveform below half of this
LOWEST_HZ = 200  # under this lies hum, which one room gives everyone
PROBES, PROBE_S = 8, 0.5
FEWEST_PROBES = 4  # one vowel can be like another
LEAST_LIKENESS = 0.6
LEAST_AGREEING = 0.75
LAG_SLIP_S = 0.005
LEAST_WORDS_SHARED = 0.25
FEW_WORDS = 8

Wave = NDArray[np.floating]


class Sound:
    """An interview's words and waveform, each read only when it is needed."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    @cached_property
    def interview(self) -> Interview:
        return read_interview(self.folder / INTERVIEW)

    @cached_property
    def word_pairs(self) -> set[tuple[str, str]]:
        return set(pairwise(word.text.casefold().strip(".,?!") for word in self.interview.words))

    @cached_property
    def wave(self) -> Wave:
        try:
            return low_wave(self.folder / AUDIO)
        except InputError:  # a site may have deleted the audio, and kept the measurements
            return np.zeros(0)

    def is_same(self, other: "Sound") -> bool:
        """The words rule out nearly every pair, so that little audio is read."""
        both = len(self.word_pairs & other.word_pairs)
        either = len(self.word_pairs) + len(other.word_pairs) - both
        if either > FEW_WORDS and both < LEAST_WORDS_SHARED * either:
            return False
        is_played = self.interview.computer_asked  # and so the same for everyone
        spoken_s = [word.start_s for word in self.interview.words if not (is_played and word.role == "agent")]
        return bool(spoken_s) and agreement(self.wave, other.wave, spoken_s) >= LEAST_AGREEING


def low_wave(path: Path) -> Wave:
    stream = soxr.ResampleStream(SAMPLE_RATE, RATE, 1)
    return np.concatenate([stream.resample_chunk(block) for block in read_blocks(path)]).astype(np.float16)


def agreement(first: Wave, second: Wave, spoken_s: Sequence[float]) -> float:
    """The share of probes, spread over these times in `first`, that `second` holds at one and the same shift.

    It is 0 as soon as so many are absent that `LEAST_AGREEING` is out of reach, which is so for nearly every pair.
    """
    starts = np.unique(np.quantile(spoken_s, (np.arange(PROBES) + 0.5) / PROBES, method="nearest") * RATE).astype(int)
    probes = max(len(starts), FEWEST_PROBES)
    found: list[float] = []
    for tried, start in enumerate(starts):
        if len(found) + len(starts) - tried < LEAST_AGREEING * probes:
            return 0.0
        if (lag_s := _lag_s(first, second, start)) is not None:
            found.append(lag_s)
    lags_s = np.array(found)
    agreeing = max((np.sum(np.abs(lags_s - lag_s) <= LAG_SLIP_S) for lag_s in lags_s), default=0)
    return agreeing / probes


def _lag_s(first: Wave, second: Wave, start: int) -> float | None:
    """Where `second` holds the probe that starts here, if it does. A codec's filters may have turned its phase."""
    length, reach = round(PROBE_S * RATE), round(SLACK_S * RATE)
    begin = max(start - reach, 0)
    probe, near = first[start : start + length].astype(float), second[begin : start + length + reach].astype(float)
    if not 0 < len(probe) <= len(near):
        return None
    size = 1 << len(near).bit_length()
    band = np.fft.fftfreq(size, 1 / RATE) > LOWEST_HZ
    probes, nears = np.fft.fft(probe, size) * band, np.fft.fft(near, size) * band
    products = np.abs(np.fft.ifft(nears * probes.conj()))[: len(near) - len(probe) + 1]
    sums = np.concatenate([[0], np.cumsum(np.abs(np.fft.ifft(nears)[: len(near)]) ** 2)])
    energies = (sums[len(probe) :] - sums[: -len(probe)]) * np.mean(np.abs(probes) ** 2)
    likeness = products / np.sqrt(energies + 1e-6 * energies.max() + 1e-30)
    return (begin + int(likeness.argmax()) - start) / RATE if likeness.max() >= LEAST_LIKENESS else None
