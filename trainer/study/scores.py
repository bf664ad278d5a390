"""From predictions to figures with their uncertainty. Each repeat's folds are pooled, and the repeats averaged."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from shared.model_file import FEWEST_PEOPLE, Figure
from trainer.data import metrics
from trainer.study import intervals
from trainer.study.intervals import Interval
from trainer.study.predictions import Predictions


@dataclass(frozen=True)
class ClassScore:
    sensitivity: float
    sensitivity_interval: Interval
    specificity: float | None  # None where the test people are all of this class
    specificity_interval: Interval | None
    precision: float
    coverage: float | None  # how often the set of plausible classes held this one when it was true


@dataclass(frozen=True)
class MethodScore:
    macro_f1: float
    interval: Interval
    precision: float
    recall: float
    auc: float | None
    brier: float
    calibration: metrics.Calibration
    set_size: float | None
    by_class: dict[str, ClassScore]
    confusion: list[list[float]]  # people, averaged over the repeats
    by_repeat: list[float]


@dataclass(frozen=True)
class TargetScore:
    """In the units of the score that is estimated."""

    rmse: float
    interval: Interval
    mae: float
    mae_interval: Interval
    bias: float  # the mean of estimate less truth


@dataclass(frozen=True)
class Group:
    """The headline figure for some of the test people: macro-F1 for classes, or RMSE for a score."""

    people: int
    interval: Interval
    macro_f1: float | None = None
    classes: int | None = None  # how many are present; the mean runs over these alone
    rmse: float | None = None

    @property
    def figure(self) -> Figure:
        return Figure(self.rmse or self.macro_f1 or 0.0, self.interval)


@dataclass(frozen=True)
class Difference:
    """The headline figure of `method` minus that of `against`, on the same people."""

    method: str
    against: str
    difference: float
    interval: Interval
    p: float


def score_classes(found: Predictions, method: str) -> MethodScore:
    chances, matrix = found.outputs[method], found.matrix(method)
    by_repeat, present = found.by_repeat(method, metrics.macro_f1), matrix.sum(axis=1) > 0
    draws, several = intervals.plausible_matrices(matrix, found.inflation), present.sum() > 1
    covered, set_size = None, None
    if (sets := found.plausible.get(method)) is not None:
        covered = metrics.coverage(found.truth, sets, found.weights)
        set_size = float(np.average(sets.sum(axis=1), weights=found.weights))

    def with_interval(metric: Callable[[NDArray], NDArray], label: int) -> tuple[float, Interval]:
        estimate = float(metric(matrix)[label])
        return estimate, intervals.interval(metric(draws)[:, label], estimate)

    def of_class(label: int) -> ClassScore:
        specificity, its_interval = with_interval(metrics.specificity, label) if several else (None, None)
        return ClassScore(
            *with_interval(metrics.sensitivity, label),
            specificity,
            its_interval,
            float(metrics.precision(matrix)[label]),
            None if covered is None else float(covered[label]),
        )

    return MethodScore(
        macro_f1=float(by_repeat.mean()),
        interval=intervals.interval(intervals.plausible_f1(matrix, found.inflation), float(by_repeat.mean())),
        precision=float(metrics.precision(matrix)[present].mean()),
        recall=float(metrics.sensitivity(matrix)[present].mean()),
        auc=float(np.nanmean(found.by_repeat(method, metrics.auc))) if several else None,
        brier=metrics.brier(found.truth, chances, found.weights),
        calibration=metrics.calibration(found.truth, chances, found.weights),
        set_size=set_size,
        by_class={found.dataset.classes[label]: of_class(label) for label in np.flatnonzero(present).tolist()},
        confusion=matrix.tolist(),
        by_repeat=by_repeat.tolist(),
    )


def score_target(found: Predictions, method: str) -> TargetScore:
    errors, sample = found.errors(method), (found.headcount, found.inflation)
    squared = intervals.mean_loss(found.by_person(errors**2), *sample, intervals.SQUARED_SPREAD)
    mae = intervals.mean_loss(found.by_person(np.abs(errors)), *sample, intervals.ABSOLUTE_SPREAD)
    low, high = squared.interval
    bias = float(np.average(errors, weights=found.weights))
    return TargetScore(squared.value**0.5, (low**0.5, high**0.5), mae.value, mae.interval, bias)


def headline(found: Predictions, method: str) -> Group:
    if found.dataset.target:
        score = score_target(found, method)
        return Group(found.headcount, score.interval, rmse=score.rmse)
    draws = intervals.plausible_f1(found.matrix(method), found.inflation)
    f1 = float(found.by_repeat(method, metrics.macro_f1).mean())
    return Group(found.headcount, intervals.interval(draws, f1), f1, len(np.unique(found.truth)))


def difference(found: Predictions, method: str, against: str) -> Difference:
    if found.dataset.target:
        own, other = (found.by_person(found.errors(name) ** 2) for name in (method, against))
        both = float(own.mean() ** 0.5 + other.mean() ** 0.5) or 1.0  # a - b = (a² - b²) / (a + b)
        gaps = (own - other) / both
        return Difference(
            method, against, float(gaps.mean()), *intervals.mean_gap(gaps, found.headcount, found.inflation)
        )
    gap = float(np.mean(found.by_repeat(method, metrics.macro_f1) - found.by_repeat(against, metrics.macro_f1)))
    calls = found.outputs[method].argmax(axis=1), found.outputs[against].argmax(axis=1)
    draws = intervals.plausible_gaps(found.truth, calls, found.weights, found.dataset.rows.classes, found.inflation)
    p = 2 * min(np.mean(draws <= 0), np.mean(draws >= 0))
    return Difference(method, against, gap, intervals.interval(draws, gap), float(np.clip(p, 1 / len(draws), 1)))


def auc_difference(found: Predictions, method: str, against: str) -> Difference | None:
    """Of the areas under the ROC curve, which show a small gain that changes few people's likeliest class.

    None where a class has too few test people to show how its area varies.
    """
    if np.bincount(found.truth, found.weights, found.dataset.rows.classes).round().min() < FEWEST_PEOPLE:
        return None
    gaps = np.zeros(len(found.rows))
    for part in (found.repeat == repeat for repeat in np.unique(found.repeat)):
        own, other = (
            metrics.auc_by_row(found.truth[part], found.outputs[name][part], found.weights[part])
            for name in (method, against)
        )
        gaps[part] = np.nan_to_num(own - other)
    gaps = found.by_person(gaps)
    # Two rankings that agree on everyone tested could still differ by half on one more person.
    return Difference(
        method, against, float(gaps.mean()), *intervals.mean_gap(gaps, found.headcount, found.inflation, unseen=0.5)
    )


def beats_guessing(found: Predictions, method: str) -> bool:
    """Beyond doubt. For a score, guessing is the baseline that gives everyone the mean."""
    if found.dataset.target:
        return difference(found, method, "mean").interval[1] < 0
    return headline(found, method).interval[0] > metrics.chance(found.truth)
