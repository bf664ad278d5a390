"""How good predictions are. Rows are scored one by one, and `weights` make each person count once.

These are written out in NumPy so that a laptop without scikit-learn can validate a model.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
CALIBRATION_BINS = 10


def confusion(labels: NDArray, probabilities: NDArray, weights: NDArray) -> Floats:
    """People by true class (down) and likeliest class (across)."""
    classes = probabilities.shape[1]
    cells = np.bincount(labels * classes + probabilities.argmax(axis=1), weights, classes**2)
    return cells.astype(float).reshape(classes, classes)


def share(part: NDArray, whole: NDArray) -> Floats:
    """part / whole, and NaN where the whole is nothing."""
    return np.divide(part, whole, out=np.full(np.shape(part), np.nan), where=np.asarray(whole) > 0)


def sensitivity(matrix: Floats) -> Floats:
    """By class. Like its neighbours, it also takes a stack of matrices."""
    return share(matrix.diagonal(axis1=-2, axis2=-1), matrix.sum(axis=-1))


def precision(matrix: Floats) -> Floats:
    return np.nan_to_num(share(matrix.diagonal(axis1=-2, axis2=-1), matrix.sum(axis=-2)))


def specificity(matrix: Floats) -> Floats:
    others = matrix.sum(axis=(-2, -1))[..., None] - matrix.sum(axis=-1)
    return 1 - share(matrix.sum(axis=-2) - matrix.diagonal(axis1=-2, axis2=-1), others)


def class_f1(matrix: Floats) -> Floats:
    """NaN for a class that nobody has."""
    present = matrix.sum(axis=-1)
    return share(2 * matrix.diagonal(axis1=-2, axis2=-1), np.where(present > 0, present + matrix.sum(axis=-2), 0))


def macro_f1(labels: NDArray, probabilities: NDArray, weights: NDArray) -> float:
    """The mean F1 of the classes that are present."""
    return float(np.nanmean(class_f1(confusion(labels, probabilities, weights))))


def chance(labels: NDArray) -> float:
    """The macro-F1 of the best guessing, which guesses each class as often as it occurs."""
    return 1 / len(np.unique(labels))


def auc(labels: NDArray, probabilities: NDArray, weights: NDArray) -> float:
    """The area under the ROC curve of each class against the rest, averaged. NaN with only one class."""
    return float(np.average(auc_by_row(labels, probabilities, weights), weights=weights))


def auc_by_row(labels: NDArray, probabilities: NDArray, weights: NDArray) -> Floats:
    """Each row's part in the area, after DeLong: their mean is the area, and their spread gives its error."""
    present = np.unique(labels)
    if len(present) < 2:
        return np.full(len(labels), np.nan)
    parts = []
    for label in present:
        own, ranks = labels == label, np.unique(probabilities[:, label], return_inverse=True)[1]
        inside, outside = (np.bincount(ranks, weights * kind) / (weights @ kind) for kind in (own, ~own))
        # The share of the other kind that a row is rightly ranked against.
        right = np.where(own, (outside.cumsum() - outside / 2)[ranks], 1 - (inside.cumsum() - inside / 2)[ranks])
        area, common = inside @ (outside.cumsum() - outside / 2), np.average(own, weights=weights)
        parts.append(area + (right - area) / np.where(own, common, 1 - common))
    return np.mean(parts, axis=0)


def brier(labels: NDArray, probabilities: NDArray, weights: NDArray) -> float:
    errors = probabilities - np.eye(probabilities.shape[1])[labels]
    return float(np.average((errors**2).sum(axis=1), weights=weights))


@dataclass(frozen=True)
class Calibration:
    """Stated probabilities, of every class, in bins, beside how often they came true."""

    stated: tuple[float, ...]
    observed: tuple[float, ...]
    shares: tuple[float, ...]
    error: float  # the mean gap between the likeliest class's probability and how often it was right


def calibration(labels: NDArray, probabilities: NDArray, weights: NDArray) -> Calibration:
    def binned(stated: NDArray, true: NDArray, counts: NDArray) -> tuple[Floats, Floats, Floats]:
        bins = (stated * CALIBRATION_BINS).astype(int).clip(max=CALIBRATION_BINS - 1)
        totals, said, seen = (np.bincount(bins, counts * each) for each in (1, stated, true))
        used = totals > 0
        return said[used] / totals[used], seen[used] / totals[used], totals[used] / totals.sum()

    classes = probabilities.shape[1]
    stated, observed, shares = binned(probabilities.max(axis=1), probabilities.argmax(axis=1) == labels, weights)
    curve = binned(probabilities.ravel(), np.eye(classes)[labels].ravel(), np.repeat(weights, classes))
    said, seen, sizes = (tuple(each.tolist()) for each in curve)
    return Calibration(said, seen, sizes, float(shares @ np.abs(stated - observed)))


def coverage(labels: NDArray, sets: NDArray[np.bool_], weights: NDArray) -> Floats:
    """By class, how often the plausible set held it."""
    held, classes = sets[np.arange(len(labels)), labels], sets.shape[1]
    return share(np.bincount(labels, weights * held, classes), np.bincount(labels, weights, classes))


def rmse(targets: NDArray, estimates: NDArray, weights: NDArray) -> float:
    """`estimates` is (rows, 1), as a model gives them."""
    return float(np.sqrt(np.average((estimates[:, 0] - targets) ** 2, weights=weights)))
