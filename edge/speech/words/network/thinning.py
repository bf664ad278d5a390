"""Fewer steps for the network to work on. Each stands for a count of Whisper's 1,500, and weighs as much as they.

Whisper needs its whole 30 s, but most steps tell it nothing new: the padding, and the middle of a vowel or a pause.
"""

import numpy as np

_MARGIN, _SAMPLED, _LAST = 5, 48, 4  # steps of padding: next to the sound, spread over the rest, and at the very end


def sampled_padding(sounding: int, whole: int) -> np.ndarray:
    """The count that each step stands for, in a window of which the first steps hold sound."""
    start, end = min(sounding + _MARGIN, whole - _LAST), whole - _LAST
    return np.diff(np.unique(np.r_[:start, np.linspace(start, end, _SAMPLED + 1).astype(int), end : whole + 1]))


def middles(counts: np.ndarray) -> np.ndarray:
    return np.cumsum(counts) - counts // 2 - 1


def merged(states: np.ndarray, counts: np.ndarray, most: int) -> tuple[np.ndarray, np.ndarray]:
    """Join the neighbours that are most alike into their mean, until at `most` so many steps are left."""
    while len(counts) > most:
        shapes = states - states.mean(axis=0)
        shapes /= np.sqrt(np.einsum("ij,ij->j", shapes, shapes)) + 1e-9
        lengths = np.sqrt(np.vecdot(shapes, shapes)) + 1e-9
        cosines = np.vecdot(shapes[:-1], shapes[1:]) / (lengths[:-1] * lengths[1:])
        firsts = _pairs((1 - cosines) / (1 / counts[:-1] + 1 / counts[1:]))[: len(counts) - most]
        shares = (counts[firsts + 1] / (counts[firsts] + counts[firsts + 1])).astype(np.float32)
        kept = np.delete(np.arange(len(counts)), firsts + 1)
        pulls = (states[firsts + 1] - states[firsts]) * shares[:, None]
        states, counts = states[kept], np.add.reduceat(counts, kept)
        states[np.searchsorted(kept, firsts)] += pulls
    return states, counts


def _pairs(losses: np.ndarray) -> np.ndarray:
    """The first steps of pairs that share no step, least loss first. The worst wait for another round."""
    is_free, found = [True] * (len(losses) + 1), []
    for at in np.argsort(losses, kind="stable")[: 1 + len(losses) * 3 // 5].tolist():
        if is_free[at] and is_free[at + 1]:
            is_free[at] = is_free[at + 1] = False
            found.append(at)
    return np.array(found)
