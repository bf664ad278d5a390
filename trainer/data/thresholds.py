"""Cut-offs that a stated share of new people will reach, from predictions for people whom a model had not seen.

This is conformal prediction with a smoothed quantile, since the plain one is one person's score.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, special

from shared.model_file import FEWEST_PEOPLE
from shared.model_file.decision import COVERAGE
from trainer.data.rows import Rows


def set_thresholds(held_out: Rows, probabilities: NDArray) -> tuple[float, ...]:
    """For each class, the probability that 90% of its people reach."""
    return tuple(screening_threshold(held_out, probabilities, [label], COVERAGE) for label in range(held_out.classes))


def screening_threshold(held_out: Rows, probabilities: NDArray, positive: Sequence[int], sensitivity: float) -> float:
    """The summed probability that this share of the positive people reach. With too few it is 0: none is ruled out."""
    own = np.isin(held_out.labels, positive)
    people = len(np.unique(held_out.people[own]))
    if people < FEWEST_PEOPLE:
        return 0.0
    scores = special.logit(probabilities[own][:, list(positive)].sum(axis=1).clip(1e-9, 1 - 1e-9))
    return float(special.expit(_reached_by(sensitivity, scores, held_out.weights[own], people)))


def interval_reach(held_out: Rows, estimates: NDArray) -> float:
    """The error that 90% of people stay within."""
    roots = np.sqrt(np.abs(estimates[:, 0] - held_out.outcomes))  # nearly symmetrical, as the smoothing assumes
    return _reached_by(COVERAGE, -roots, held_out.weights, held_out.headcount) ** 2


def _reached_by(share: float, scores: NDArray, weights: NDArray, people: int) -> float:
    # Where there are too few people for even the lowest score to do, the smoothed tail reaches beyond it.
    level = max(((1 - share) * (people + 1) - 0.5) / people, (1 - share) / 5)
    width = 0.6 * max(float(scores.std()), 1e-6) * people**-0.2
    return optimize.brentq(
        lambda point: np.average(special.ndtr((point - scores) / width), weights=weights) - level,
        scores.min() - 9 * width,
        scores.max() + 9 * width,
    )
