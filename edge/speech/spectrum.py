"""Mel spectra of 10 ms frames: the level for finding pauses, and the timbre for telling voices apart."""

from dataclasses import dataclass

import numpy as np
from faster_whisper.feature_extractor import FeatureExtractor
from numpy.lib.stride_tricks import sliding_window_view

from edge.speech.frames import FRAME
from shared.interview import SAMPLE_RATE

_LENGTH, _BANDS, _COEFFICIENTS = 400, 48, 24
_TAPER = np.hanning(_LENGTH + 1)[:-1].astype(np.float32)
_FILTERS = FeatureExtractor.get_mel_filters(SAMPLE_RATE, _LENGTH, _BANDS).T.astype(np.float32)
_FILTERS = (_FILTERS / _FILTERS.max(axis=0))[:, 1:]  # the lowest band is hum and rumble
_COSINES = np.cos(np.pi * np.outer(np.arange(_BANDS - 1) + 0.5, np.arange(1, _COEFFICIENTS + 1)) / (_BANDS - 1))


def power(audio: np.ndarray) -> np.ndarray:
    """(frames, bins), with frame i centred on sample i * FRAME, as Whisper has it."""
    frames = sliding_window_view(np.pad(audio, _LENGTH // 2, mode="reflect"), _LENGTH)[::FRAME][: len(audio) // FRAME]
    spectrum = np.fft.rfft(frames * _TAPER)
    return spectrum.real**2 + spectrum.imag**2


def bands(audio: np.ndarray) -> np.ndarray:
    """(frames, mel bands) of power."""
    return power(audio) @ _FILTERS


def decibels(level: np.ndarray) -> np.ndarray:
    return 10 * np.log10(level + 1e-20)


@dataclass(frozen=True)
class Timbre:
    """The mean and scatter of a stretch's cepstra. The zeroth, which is the gain, is left out."""

    frames: int
    mean: np.ndarray
    scatter: np.ndarray


def timbre(mel: np.ndarray) -> Timbre:
    """From the louder frames, since the quiet ones hold more of the room than of the voice."""
    level = mel.sum(axis=1)
    loud = mel[level >= np.percentile(level, 30)]
    cepstra = np.log(loud + 1e-8 * level.max() + 1e-20) @ _COSINES
    centred = cepstra - cepstra.mean(axis=0)
    return Timbre(len(cepstra), cepstra.mean(axis=0), centred.T @ centred)
