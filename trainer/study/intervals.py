"""95% intervals, in NumPy alone. `scripts/benchmarks/training_intervals.py` measures how often each holds the truth.

`inflation` multiplies a variance, for test people whose predictions came from overlapping training sets.
"""

import math

import numpy as np
from numpy.typing import NDArray

from shared.model_file import Figure
from trainer.data.metrics import Floats, class_f1, share

Interval = tuple[float, float]
Z = 1.959964
SQUARED_SPREAD = 2**0.5  # SD over mean, of the squares of normal errors
ABSOLUTE_SPREAD = (math.pi / 2 - 1) ** 0.5  # the same, of their sizes
RANKS = 200
DRAWS = 4000


def overlap_inflation(folds: int, repeats: int) -> float:
    """Nadeau and Bengio's variance of a cross-validated mean, over that of one independent test of everyone."""
    return 1.0 if folds < 2 else 1 / repeats + folds / (folds - 1)


def interval(draws: Floats, estimate: float) -> Interval:
    """The middle 95% of the draws, stretched to hold the estimate, which the prior can leave outside at 0 or 1."""
    low, high = np.quantile(draws, [0.025, 0.975])
    return min(float(low), estimate), max(float(high), estimate)


def figure(draws: Floats, estimate: float | NDArray) -> Figure:
    return Figure(float(estimate), interval(draws, float(estimate)))


def mean_f1(matrices: Floats) -> Floats:
    return np.nanmean(class_f1(matrices), axis=-1)


def plausible_matrices(matrix: Floats, inflation: float = 1.0, prior: float = 0.5) -> Floats:
    """Draws of the true matrix, by the Bayesian bootstrap. Each class gains `prior` of a hit and of a miss."""
    classes = len(matrix)
    gained = np.where(np.eye(classes, dtype=bool), prior, prior / (classes - 1)) * matrix.any(axis=1, keepdims=True)
    sizes = matrix.sum(axis=1)
    # A class of a few people understates its own variance, as any small sample does.
    return _sized(_counts(matrix + gained, np.maximum(inflation, 1 + 2 / sizes.clip(min=1))[:, None]), sizes)


def plausible_f1(matrix: Floats, inflation: float = 1.0) -> Floats:
    """Draws of macro-F1. The classes share one hit and one miss: half of each for ten would drag the mean to 50."""
    return mean_f1(plausible_matrices(matrix, inflation, 1 / max(matrix.any(axis=1).sum(), 2)))


def plausible_gaps(
    labels: NDArray, calls: tuple[NDArray, NDArray], weights: NDArray, classes: int, inflation: float
) -> Floats:
    """Draws of one method's macro-F1 less another's, from the class that each called for the same rows.

    The prior is one more person whom only the first gets right, and one whom only the second does. Without them, a few
    people who happen to fall one way leave no room for the other.
    """
    present = np.unique(labels)
    true, wrong = np.nonzero(np.isin(np.arange(classes), present)[:, None] & ~np.eye(classes, dtype=bool))
    triples = np.hstack([[labels, *calls], [true, true, wrong], [true, wrong, true]])
    cells, places = np.unique(triples, axis=1, return_inverse=True)
    drawn = _counts(np.bincount(places.ravel(), np.r_[weights, np.full(2 * len(true), 1 / len(true))]), inflation)
    scores = []
    for called in cells[1:]:
        spots = np.arange(len(drawn))[:, None] * classes**2 + cells[0] * classes + called
        matrices = np.bincount(spots.ravel(), drawn.ravel(), len(drawn) * classes**2).reshape(-1, classes, classes)
        scores.append(mean_f1(_sized(matrices, np.bincount(labels, weights, classes))))
    return scores[0] - scores[1]


def plausible_rankings(positive: NDArray, scores: NDArray, weights: NDArray, inflation: float) -> tuple[Floats, Floats]:
    """The shares of negative and of positive people at each rank, the highest first: as seen (2, ranks), and draws.

    The prior puts part of a person of each kind beyond either end, so that a perfect ranking is not taken as certain.
    """
    edges = np.unique(np.quantile(scores, np.linspace(0, 1, RANKS), method="nearest"))
    ranks = len(edges) + 1 - np.searchsorted(edges, scores, side="right")
    counts = np.array([np.bincount(ranks, weights * kind, len(edges) + 2) for kind in (~positive, positive)])
    prior = np.zeros_like(counts)
    prior[:, [0, -1]] = 0.25
    return _sized(counts, np.ones(2)), _sized(_counts(counts + prior, inflation), np.ones(2))


def mean_loss(losses: Floats, people: float, inflation: float, least_spread: float) -> Figure:
    """The mean of people's losses, with a t interval on its logarithm.

    A few people seldom show how long the tail is, so their spread is taken as at least that which normal errors have.
    """
    mean = float(losses.mean())
    spread = max(float(losses.std()) / (mean or 1), least_spread)
    factor = math.exp(min(_t(people - 1) * spread * (inflation / max(people - 1, 1)) ** 0.5, 50))
    return Figure(mean, (mean / factor, mean * factor))


def mean_gap(gaps: Floats, people: float, inflation: float, unseen: float = 0) -> tuple[Interval, float]:
    """The t interval of the mean of people's paired differences, and its p. `unseen` is one more that could be."""
    mean, error = float(gaps.mean()), float((gaps.var() + unseen**2 / people) * inflation / max(people - 1, 1)) ** 0.5
    reach = _t(people - 1) * error
    return (mean - reach, mean + reach), math.erfc(Z * abs(mean) / reach / 2**0.5) if reach else float(mean == 0)


def _t(freedom: float) -> float:
    """Student's 97.5% point, by Fisher's expansion."""
    return Z + 2.3723 / max(freedom, 1) + 2.8225 / max(freedom, 1) ** 2 + 2.5558 / max(freedom, 1) ** 3


def _counts(seen: NDArray, inflation: float | NDArray) -> Floats:
    draws = max(200, min(DRAWS, 4_000_000 // seen.size))
    return np.random.default_rng(0).gamma(seen / inflation, size=(draws, *seen.shape))


def _sized(matrices: NDArray, sizes: NDArray) -> Floats:
    """Each class keeps its size, as it does in a stratified design."""
    return np.nan_to_num(share(matrices, matrices.sum(axis=-1, keepdims=True))) * sizes[:, None]
