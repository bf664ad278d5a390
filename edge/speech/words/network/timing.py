"""When each token was said, from where the decoder's alignment heads listened."""

from collections.abc import Iterable

import numpy as np

from edge.speech.words.network.search import log_chances

_REACH = 3  # steps on each side of a running median


def _running_median(values: np.ndarray) -> np.ndarray:
    """Along each row. Sorting whole shifted copies is ten times as quick as sorting each window."""
    padded = np.pad(values, ((0, 0), (_REACH, _REACH)), "reflect")
    lanes = [padded[:, at : at + values.shape[1]] for at in range(2 * _REACH + 1)]
    for _ in range(_REACH + 1):
        highest = lanes.pop()
        for at, lane in enumerate(lanes):
            lanes[at], highest = np.minimum(lane, highest), np.maximum(lane, highest)
    return highest


def fit(heads: Iterable[tuple[np.ndarray, np.ndarray]]) -> np.ndarray:
    """How well each token fits each step, from each head's queries (tokens, n) and keys (n, steps)."""
    total = np.zeros((), np.float32)
    for queries, keys in heads:
        attention = np.exp(log_chances((queries / len(keys) ** 0.5) @ keys))
        total = total + _running_median((attention - attention.mean(axis=0)) / (attention.std(axis=0) + 1e-30))
    return total


def starts(fits: np.ndarray) -> np.ndarray:
    """The step at which each token starts, on the path through (tokens, steps) that fits best."""
    gained = np.cumsum(fits, axis=1, dtype=float)
    best, entries = gained[0], []
    for row, sums in zip(fits[1:], gained[1:], strict=True):
        is_from_left = np.r_[False, best[:-1] > best[1:]]
        entering = np.where(is_from_left, np.roll(best, 1), best) + row - sums
        entries.append((entering, is_from_left))
        best = sums + np.maximum.accumulate(entering)
    found, last = [], len(best) - 1
    for entering, is_from_left in reversed(entries):
        found.append(int(entering[: last + 1].argmax()))
        last = found[-1] - int(is_from_left[found[-1]])
    return np.array([0, *reversed(found)])
