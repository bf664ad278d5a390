"""The edges of speech, from the signal's level. The segmentation model blurs them, and bridges short pauses."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from edge.speech.audio.spectrum import decibels
from edge.speech.frames import to_frames
from shared.interview import MIN_PAUSE_S

MIN_PAUSE = to_frames(MIN_PAUSE_S)
MIN_SPEECH = 8  # frames
_OVER_NOISE_DB, _UNDER_PEAK_DB, _ECHO_DB = 4.0, 40.0, 30.0
_REACH = 8  # frames by which the level may extend what the model found


def runs(mask: np.ndarray, bridge: int = 0) -> list[tuple[int, int]]:
    """The stretches where `mask` holds, joined across gaps shorter than `bridge`."""
    found = np.flatnonzero(mask)
    groups = np.split(found, np.flatnonzero(np.diff(found) > max(bridge, 1)) + 1)
    return [(int(group[0]), int(group[-1]) + 1) for group in groups if len(group)]


def smooth(values: np.ndarray, frames: int) -> np.ndarray:
    return np.convolve(np.pad(values, frames // 2, mode="edge"), np.ones(frames) / frames, "valid")


def over_noise(mel: np.ndarray) -> np.ndarray:
    """Which frames stand out from the quietest moment, band by band, so that a hiss shows over a fan."""
    heard = mel.sum(axis=1) > 0
    if heard.sum() < 2 * MIN_SPEECH:
        return np.zeros(len(mel), bool)
    live = mel[heard]
    quietest = np.argsort(smooth(live.sum(axis=1), 11), kind="stable")[: max(len(live) // 30, 10)]
    noise = live[quietest].mean(axis=0) + 1e-7 * live.mean()
    return decibels(smooth((mel / noise).mean(axis=1), 3)) > _OVER_NOISE_DB


def speech_runs(mel: np.ndarray, audible: np.ndarray, speech: np.ndarray) -> list[tuple[int, int]]:
    """Trim the stretches of `speech` to the audible frames that are not far below their peak."""
    level, loud = decibels(mel.sum(axis=1)), np.zeros(len(mel), bool)
    for start, end in runs(speech):
        near = slice(max(start - _REACH, 0), end + _REACH)
        # Peaks are local, as a quiet voice may follow a loud one. The room's echo only ever follows one.
        around = sliding_window_view(np.pad(level[near], 50, mode="edge"), 101)
        floor = np.maximum(around.max(axis=1) - _UNDER_PEAK_DB, around[:, 15:51].max(axis=1) - _ECHO_DB)
        loud[near] |= audible[near] & (level[near] > floor)
    for start, end in runs(loud):
        loud[start:end] = end - start > 2  # a click does not end a pause
    return [(start, end) for start, end in runs(loud, MIN_PAUSE) if end - start >= MIN_SPEECH]
