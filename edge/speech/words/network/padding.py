"""A few steps that stand for all of a window's padding, each weighing as much as those that it replaces.

Whisper needs its whole 30 s: with the padding cut off, it gives other chances, and can't stop.
"""

import numpy as np

_MARGIN, _SAMPLED, _LAST = 5, 48, 4  # steps of padding: next to the sound, spread over the rest, and at the very end


def sampled(sounding: int, whole: int) -> np.ndarray:
    """How many of the `whole` window's steps each stands for, if the first so many hold sound."""
    start, end = min(sounding + _MARGIN, whole - _LAST), whole - _LAST
    return np.diff(np.unique(np.r_[:start, np.linspace(start, end, _SAMPLED + 1).astype(int), end : whole + 1]))


def middles(counts: np.ndarray) -> np.ndarray:
    return np.cumsum(counts) - counts // 2 - 1
