"""How a site's features differ from those of a model's training people, of whom only averages are known."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from shared.model_file import FEWEST_PEOPLE, ModelInfo
from trainer.data.averages import count_people, moments, tamed
from trainer.data.metrics import share
from trainer.data.rows import Rows

Floats = NDArray[np.float64]
FALSE_DISCOVERIES = 0.05
SMALLEST_SHIFT_SDS = 0.5
MOST_EMPTY = 0.4  # of a feature that 90% of the training people had


@dataclass(frozen=True)
class Comparison:
    """By feature, and NaN where either site has too few people.

    What is expected is worked out for this site's own mix of classes, so that seeing more dementia is no shift.
    """

    mean: Floats
    sd: Floats
    expected_mean: Floats
    expected_sd: Floats
    error: Floats  # the standard error of mean - expected_mean
    people: NDArray[np.intp]


@dataclass(frozen=True)
class Shift:
    feature: str
    sds: float | None  # how far its mean has moved; None if the finding is that it is missing
    empty: float  # the share of people who lack it
    importance: float


def compare(info: ModelInfo, rows: Rows) -> Comparison:
    rows, groups = tamed(rows), info.classes or tuple(info.cohort.people)
    cohort, present = info.cohort, ~np.isnan(rows.values)
    stated = [
        [own or overall for own, overall in zip(cohort.by_class.get(name, cohort.overall), cohort.overall, strict=True)]
        for name in groups
    ]
    means = np.array([[each.mean if each else np.nan for each in one] for one in stated])  # (classes, features)
    variances = np.array([[each.sd**2 if each else np.nan for each in one] for one in stated])
    sent = np.array([max(cohort.people.get(name, 0), FEWEST_PEOPLE) for name in groups])[:, None]
    counts = (np.eye(rows.classes)[rows.labels].T * rows.weights) @ present
    mix = share(counts, counts.sum(axis=0))
    people = count_people(present, rows.people)
    people = np.where(people >= FEWEST_PEOPLE, people, 0)

    mean, sd = moments(rows.values, rows.weights)
    expected_mean = np.where(people > 0, (mix * means).sum(axis=0), np.nan)
    expected_sd = np.sqrt((mix * (variances + (means - expected_mean) ** 2)).sum(axis=0))
    # The larger of the two sites' spreads, as a few people easily understate that of a skewed feature.
    within = np.maximum(moments(rows.values - means[rows.labels], rows.weights)[1] ** 2, (mix * variances).sum(axis=0))
    error = np.sqrt(share(within, people - 1) + (mix**2 * variances / (sent - 1)).sum(axis=0))
    return Comparison(mean, sd, expected_mean, expected_sd, error, people)


def find_shifts(info: ModelInfo, rows: Rows) -> list[Shift]:
    """The features that have clearly moved or gone missing; first those that matter most to the model."""
    found = compare(info, rows)
    gaps = found.mean - found.expected_mean
    # The floor covers the rounding of the stated means, for a feature that does not vary.
    floor = 1e-5 * np.abs(found.expected_mean)
    sds = share(gaps, np.maximum(np.where(found.expected_sd > 0, found.expected_sd, found.sd), floor))
    moved = _discoveries(share(gaps, np.maximum(found.error, floor))) & (np.abs(sds) >= SMALLEST_SHIFT_SDS)
    empty = np.average(np.isnan(rows.values), axis=0, weights=rows.weights)
    gone = np.array(info.novelty.expected if info.novelty else False) & (empty > MOST_EMPTY)
    shifts = [
        Shift(info.features[at], float(sds[at]) if moved[at] else None, float(empty[at]), info.importance[at])
        for at in np.flatnonzero(moved | gone)
    ]
    return sorted(shifts, key=lambda each: (-each.importance * abs(each.sds or 1), each.feature))


def _discoveries(z: Floats) -> NDArray[np.bool_]:
    """Two-sided tests, under Benjamini and Hochberg's control of false discoveries."""
    p = np.array([math.erfc(abs(each) / 2**0.5) for each in z])
    ordered = np.sort(p[~np.isnan(p)])
    passing = ordered[ordered * len(ordered) <= FALSE_DISCOVERIES * np.arange(1, len(ordered) + 1)]
    return p <= passing.max(initial=-1)
