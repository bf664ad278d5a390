"""From trials to figures with their uncertainty. Each repeat's folds are pooled, and the repeats averaged."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from trainer.data import metrics
from trainer.data.dataset import Dataset
from trainer.data.rows import person_weights
from trainer.study.plan import Split
from trainer.study.records import Trial

Interval = tuple[float, float]
BOOTSTRAPS = 1000


@dataclass(frozen=True)
class ClassScore:
    sensitivity: float
    sensitivity_interval: Interval
    specificity: float
    specificity_interval: Interval
    precision: float
    coverage: float | None  # how often the set of plausible classes held this one when it was true


@dataclass(frozen=True)
class MethodScore:
    macro_f1: float
    interval: Interval
    precision: float
    recall: float
    auc: float
    brier: float
    calibration: metrics.Calibration
    set_size: float | None
    by_class: dict[str, ClassScore]
    confusion: list[list[float]]  # people, averaged over the repeats
    by_repeat: list[float]


@dataclass(frozen=True)
class Difference:
    """The macro-F1 of `method` minus that of `against`, on the same people."""

    method: str
    against: str
    difference: float
    interval: Interval
    p: float


class Predictions:
    """Every test row of every trial, end to end."""

    def __init__(self, dataset: Dataset, splits: Sequence[Split], trials: Sequence[Trial], crossed: bool = True):
        """`crossed` says that the splits are folds of a cross-validation, and not one test or a test for each site."""
        self.dataset, self.trials = dataset, trials
        self.rows = np.concatenate([split.test for split in splits])
        self.labels = np.concatenate(
            [(dataset.rows.labels if split.labels is None else split.labels)[split.test] for split in splits]
        )
        self.people = dataset.rows.people[self.rows]
        self.fold = np.repeat(np.arange(len(splits)), [len(split.test) for split in splits])
        self.repeat = np.array([split.repeat for split in splits])[self.fold]
        self.repeats = int(self.repeat.max()) + 1
        self.weights = person_weights(self.people * self.repeats + self.repeat)
        self.folds = len(splits) // self.repeats if crossed else 1
        self.inflation = metrics.overlap_inflation(self.folds, self.repeats)

    def probabilities(self, method: str) -> NDArray[np.float64]:
        return np.concatenate([trial.probabilities[method] for trial in self.trials])

    def each(self, method: str, groups: NDArray, metric: Callable[..., float] = metrics.macro_f1) -> NDArray:
        """A metric within each fold or repeat."""
        found, parts = self.probabilities(method), (groups == group for group in np.unique(groups))
        return np.array([metric(self.labels[part], found[part], self.weights[part]) for part in parts])

    def matrix(self, method: str, part: NDArray | slice = slice(None)) -> NDArray[np.float64]:
        return metrics.confusion(self.labels[part], self.probabilities(method)[part], self.weights[part]) / self.repeats

    def score(self, method: str) -> MethodScore:
        found, matrix = self.probabilities(method), self.matrix(method)
        by_repeat, present = self.each(method, self.repeat), matrix.sum(axis=1) > 0
        draws = metrics.plausible_matrices(matrix, self.inflation)
        covered, set_size = None, None
        if method in self.trials[0].plausible:
            sets = np.concatenate([trial.plausible[method] for trial in self.trials])
            covered = metrics.coverage(self.labels, sets, self.weights)
            set_size = float(np.average(sets.sum(axis=1), weights=self.weights))

        def with_interval(metric: Callable[[NDArray], NDArray], label: int) -> tuple[float, Interval]:
            estimate = float(metric(matrix)[label])
            return estimate, metrics.interval(metric(draws)[:, label], estimate)

        return MethodScore(
            macro_f1=float(by_repeat.mean()),
            interval=metrics.interval(np.nanmean(metrics.class_f1(draws), axis=1), float(by_repeat.mean())),
            precision=float(metrics.precision(matrix)[present].mean()),
            recall=float(metrics.sensitivity(matrix)[present].mean()),
            auc=float(self.each(method, self.repeat, metrics.auc).mean()),
            brier=metrics.brier(self.labels, found, self.weights),
            calibration=metrics.calibration(self.labels, found, self.weights),
            set_size=set_size,
            by_class={
                self.dataset.classes[label]: ClassScore(
                    *with_interval(metrics.sensitivity, label),
                    *with_interval(metrics.specificity, label),
                    float(metrics.precision(matrix)[label]),
                    None if covered is None else float(covered[label]),
                )
                for label in np.flatnonzero(present).tolist()
            },
            confusion=matrix.tolist(),
            by_repeat=by_repeat.tolist(),
        )

    def difference(self, method: str, against: str) -> Difference:
        """By Nadeau and Bengio's corrected t-test over the folds or, with no folds, a bootstrap over the people."""
        from scipy import special  # only here, so that `trainer validate` can score without SciPy

        gap = float(np.mean(self.each(method, self.repeat) - self.each(against, self.repeat)))
        if self.folds > 1:
            gaps = self.each(method, self.fold) - self.each(against, self.fold)
            error, freedom = gaps.std(ddof=1) * (self.inflation / self.folds) ** 0.5, len(gaps) - 1
        else:
            error, freedom = self._bootstrap_error(method, against), max(1, len(np.unique(self.people)) - 1)
        # Methods that agreed on everyone tested could still differ on about one person in as many again.
        error = float(max(error, 0.5 / self.weights.sum()))
        reach = float(special.stdtrit(freedom, 0.975)) * error
        return Difference(
            method, against, gap, (gap - reach, gap + reach), float(2 * special.stdtr(freedom, -abs(gap) / error))
        )

    def _bootstrap_error(self, method: str, against: str) -> float:
        rng, pair = np.random.default_rng(0), (self.probabilities(method), self.probabilities(against))
        drawn = (self.weights * rng.exponential(size=self.people.max() + 1)[self.people] for _ in range(BOOTSTRAPS))
        return float(
            np.diff([[metrics.macro_f1(self.labels, each, weights) for each in pair] for weights in drawn]).std()
        )
