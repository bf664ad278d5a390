"""Mel spectra of 10 ms frames, whose level finds the pauses."""

import numpy as np
from faster_whisper.feature_extractor import FeatureExtractor
from numpy.lib.stride_tricks import sliding_window_view

from edge.speech.frames import FRAME
from shared.interview import SAMPLE_RATE

_LENGTH, _BANDS = 400, 48
_TAPER = np.hanning(_LENGTH + 1)[:-1].astype(np.float32)
_FILTERS = FeatureExtractor.get_mel_filters(SAMPLE_RATE, _LENGTH, _BANDS).T.astype(np.float32)
_FILTERS = (_FILTERS / _FILTERS.max(axis=0))[:, 1:]  # the lowest band is hum and rumble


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
