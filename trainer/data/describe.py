"""What a model file says about its training people. Every number is an average over five or more of them."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, special, stats

from shared.model_file import FEWEST_PEOPLE, Cohort, Novelty, Spread
from shared.model_file.decision import COVERAGE, FALSE_ALARMS, standard_scores, strangeness
from trainer.data.averages import moments, publishable
from trainer.data.rows import Rows
from trainer.data.splits import assign_folds, people_by_class, seeded

Spreads = tuple[Spread | None, ...]
NEARLY_EVERYONE = 0.9
NOVELTY_FOLDS = 8


def spreads(rows: Rows) -> Spreads:
    if not len(rows):
        return (None,) * rows.values.shape[1]
    allowed, varying = publishable(rows.values, rows.people)
    means, sds = moments(rows.values, rows.weights)
    return tuple(
        Spread(float(f"{mean:.7g}"), float(f"{sd:.5g}")) if shown else None
        for shown, mean, sd in zip(allowed, means, sds * varying, strict=True)
    )


def class_spreads(rows: Rows) -> list[Spreads]:
    """By class. A feature is left out of all if taking them from the overall figures would reveal a few people."""
    found = [spreads(rows.take(rows.labels == label)) for label in range(rows.classes)]
    hidden = np.array([[each is None for each in one] for one in found])
    rest = np.where(hidden[rows.labels], rows.values, np.nan)
    safe = publishable(rest, rows.people)[0] | np.isnan(rest).all(axis=0)
    return [tuple(each if shown else None for each, shown in zip(one, safe, strict=True)) for one in found]


def describe_cohort(rows: Rows, classes: Sequence[str], age: NDArray | None, averaged: Rows | None = None) -> Cohort:
    """`averaged` are the rows behind the model's scaling, if not all.

    Feature averages come from those same rows, as two averages over nearly the same people would reveal the rest.
    """
    averaged = averaged or rows
    ages = rows.with_values(np.full((len(rows), 1), np.nan) if age is None else age[:, None])
    return Cohort(
        people=dict(zip(classes, people_by_class(rows), strict=True)),
        overall=spreads(averaged),
        by_class=dict(zip(classes, class_spreads(averaged), strict=True)),
        age=spreads(ages)[0],
        age_by_class={name: each for name, (each,) in zip(classes, class_spreads(ages), strict=True)},
    )


def set_thresholds(held_out: Rows, probabilities: NDArray) -> tuple[float, ...]:
    """For each class, the probability that 90% of its people reach, from predictions that did not learn from them.

    This is class-wise conformal prediction with a smoothed quantile, since the plain one is one person's score. A class
    of too few people gets 0: it is never ruled out.
    """
    thresholds = [0.0] * held_out.classes
    for label, people in enumerate(people_by_class(held_out)):
        if people >= FEWEST_PEOPLE:
            own = held_out.labels == label
            scores = special.logit(probabilities[own, label].clip(1e-9, 1 - 1e-9))
            level = ((1 - COVERAGE) * (people + 1) - 0.5) / people
            thresholds[label] = float(special.expit(_smooth_quantile(scores, held_out.weights[own], level, people)))
    return tuple(thresholds)


def _smooth_quantile(scores: NDArray, weights: NDArray, level: float, people: int) -> float:
    width = 0.6 * max(float(scores.std()), 1e-6) * people**-0.2
    return optimize.brentq(
        lambda point: np.average(special.ndtr((point - scores) / width), weights=weights) - level,
        scores.min() - 9 * width,
        scores.max() + 9 * width,
    )


def novelty_check(rows: Rows) -> Novelty | None:
    """The strangeness that 99% of new people stay under, from a log-normal fit to that of held-out training people."""
    missing = np.isnan(rows.values)
    expected = np.average(~missing, axis=0, weights=rows.weights) >= NEARLY_EVERYONE
    folds = assign_folds(rows, NOVELTY_FOLDS, seeded("novelty"))
    scores = np.zeros(len(rows))
    for fold in np.unique(folds):
        held = folds == fold
        distances = standard_scores(spreads(rows.take(~held)), rows.values[held])
        scores[held] = strangeness(distances, missing[held] & expected)
    if rows.headcount < FEWEST_PEOPLE or not scores.any():
        return None
    # The offset keeps rows that lie almost on the mean, as happens with few features, from stretching the fit.
    offset = 0.5 * scores.mean()
    (mean,), (sd,) = moments(np.log(scores + offset)[:, None], rows.weights)
    people = rows.headcount
    reach = stats.t.ppf(1 - FALSE_ALARMS, people - 1) * np.sqrt((people + 1) / (people - 1))
    return Novelty(float(np.exp(mean + reach * sd) - offset), tuple(expected.tolist()))
