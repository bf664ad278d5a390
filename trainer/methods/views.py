"""The default method's first layers: three ways to look at robustly scaled features."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from trainer.data.rows import Rows
from trainer.networks.network import View

KNOTS = np.linspace(-2.4, 2.4, 9, dtype=np.float32)
STEP_SLOPE = 3.0
SMOOTH_SLOPE = 0.3
GATED_SLOPE = 0.6
MOST_STEPS = 1024
FAINT_VARIANCE = 0.02  # keeps a unit that hardly varies from seeming to explain much


def smooth_view(rows: Rows, slope: float = SMOOTH_SLOPE, most: int | None = None) -> View:
    """Every feature, or the `most` that tell the outcome best alone, nearly linear, with its tails bent in."""
    sources = np.sort(np.argsort(-_explained(np.tanh(slope * rows.values), rows), kind="stable")[:most])
    return _centred(rows, sources, np.zeros(len(sources)), slope, np.ones(len(sources)))


def gated_view(rows: Rows, power: float) -> View:
    """Every feature, bent harder, and gated by a power of how well it tells the outcome alone."""
    columns = rows.values.shape[1]
    merits = _explained(np.tanh(GATED_SLOPE * rows.values), rows)
    return _centred(rows, np.arange(columns), np.zeros(columns), GATED_SLOPE, merits**power)


def step_views(rows: Rows, powers: Sequence[float]) -> list[View]:
    """The best soft thresholds, which act like a forest's splits, gated by each of the powers of their merits.

    Steps are evened out in size, and those of a feature with many near copies are turned down, so that one thing
    measured ten ways does not get ten votes.
    """
    merits = np.stack([_explained(np.tanh(STEP_SLOPE * (rows.values - knot)), rows) for knot in KNOTS], axis=1).ravel()
    best = np.argsort(-merits, kind="stable")[:MOST_STEPS]
    sources, knots = best // len(KNOTS), KNOTS[best % len(KNOTS)]
    sizes = np.tanh(STEP_SLOPE * (rows.values[:, sources] - knots)).var(axis=0) + 5 * FAINT_VARIANCE
    evening = (sizes * _copies(rows.values, sources)) ** -0.5
    return [_centred(rows, sources, knots, STEP_SLOPE, evening * merits[best] ** power) for power in powers]


def _copies(values: NDArray, sources: NDArray) -> NDArray:
    """About how many features each source nearly equals, itself included: the sum of its correlations to the fourth."""
    bent = np.tanh(values)
    bent -= bent.mean(axis=0)
    bent /= np.linalg.norm(bent, axis=0).clip(min=1e-6)
    distinct, places = np.unique(sources, return_inverse=True)
    return np.square(np.square(bent[:, distinct].T @ bent)).sum(axis=1).clip(min=1)[places]


def _explained(units: NDArray, rows: Rows) -> NDArray:
    """The share of each unit's variance that lies between the classes, or that follows the score."""
    weights = (rows.balanced_weights / rows.balanced_weights.sum()).astype(np.float32)
    centred = units - weights @ units
    if rows.targets is None:
        by_class = np.eye(rows.classes, dtype=np.float32)[rows.labels].T * weights
        between = ((by_class @ centred) ** 2 / by_class.sum(axis=1, keepdims=True).clip(min=1e-12)).sum(axis=0)
    else:
        scores = rows.targets - weights @ rows.targets
        between = ((weights * scores) @ centred) ** 2 / max(weights @ scores**2, 1e-12)
    return between / (weights @ centred**2 + FAINT_VARIANCE) + 1e-6


def _centred(rows: Rows, sources: NDArray, knots: NDArray, slope: float, gates: NDArray) -> View:
    """A view whose units have mean zero, and variances that average one."""
    knots = knots.astype(np.float32)
    weights = rows.balanced_weights / rows.balanced_weights.sum()
    units = np.tanh(slope * (rows.values[:, sources] - knots))
    means = weights @ units
    gains = gates / np.sqrt(max(np.mean(gates**2 * (weights @ (units - means) ** 2)), 1e-30))
    return View(sources.astype(np.int32), knots, slope, gains.astype(np.float32), (gains * means).astype(np.float32))
