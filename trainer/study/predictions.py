"""Every test row of every trial, end to end."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from trainer.data import metrics
from trainer.data.dataset import Dataset
from trainer.data.rows import person_weights
from trainer.study.intervals import overlap_inflation
from trainer.study.plan import Split
from trainer.study.records import Trial


@dataclass(frozen=True)
class Predictions:
    dataset: Dataset
    trials: Sequence[Trial]
    inflation: float
    rows: NDArray[np.intp]  # of the dataset
    truth: NDArray  # classes' numbers, or scores
    trial: NDArray[np.intp]
    repeat: NDArray[np.intp]
    outputs: dict[str, NDArray[np.float64]]
    plausible: dict[str, NDArray[np.bool_]]

    @staticmethod
    def of(dataset: Dataset, splits: Sequence[Split], trials: Sequence[Trial], crossed: bool = True) -> "Predictions":
        """`crossed` says that the splits are folds of a cross-validation, and not one test or a test for each site."""
        trial = np.repeat(np.arange(len(splits)), [len(split.test) for split in splits])
        repeats = len({split.repeat for split in splits})
        return Predictions(
            dataset,
            trials,
            overlap_inflation(len(splits) // repeats if crossed else 1, repeats),
            np.concatenate([split.test for split in splits]),
            np.concatenate([split.of(dataset).rows.outcomes[split.test] for split in splits]),
            trial,
            np.array([split.repeat for split in splits])[trial],
            {name: np.concatenate([each.outputs[name] for each in trials]) for name in trials[0].outputs},
            {name: np.concatenate([each.plausible[name] for each in trials]) for name in trials[0].plausible},
        )

    def take(self, part: NDArray[np.bool_]) -> "Predictions":
        parts: dict[str, Any] = {name: each[part] for name, each in vars(self).items() if name in _BY_ROW}
        outputs = {name: each[part] for name, each in self.outputs.items()}
        plausible = {name: each[part] for name, each in self.plausible.items()}
        return replace(self, outputs=outputs, plausible=plausible, **parts)

    @property
    def people(self) -> NDArray[np.intp]:
        return self.dataset.rows.people[self.rows]

    @cached_property
    def tests(self) -> NDArray[np.intp]:
        """A number for each person in each repeat."""
        return np.unique(self.people * (self.repeat.max() + 1) + self.repeat, return_inverse=True)[1]

    @cached_property
    def weights(self) -> NDArray[np.float64]:
        """They add up to the people in one repeat."""
        return person_weights(self.tests) / len(np.unique(self.repeat))

    @property
    def headcount(self) -> int:
        return round(self.weights.sum())

    def by_repeat(self, method: str, metric: Callable[..., float]) -> NDArray[np.float64]:
        found, parts = self.outputs[method], (self.repeat == repeat for repeat in np.unique(self.repeat))
        return np.array([metric(self.truth[part], found[part], self.weights[part]) for part in parts])

    def by_person(self, values: NDArray) -> NDArray[np.float64]:
        """The mean over each person's visits, in each repeat."""
        return np.bincount(self.tests, values) / np.bincount(self.tests)

    def matrix(self, method: str) -> NDArray[np.float64]:
        return metrics.confusion(self.truth, self.outputs[method], self.weights)

    def errors(self, method: str) -> NDArray[np.float64]:
        return self.outputs[method][:, 0] - self.truth

    def screened(self, method: str, positive: Sequence[int]) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
        """Each row's probability of being positive, and whether that reached its own trial's threshold."""
        chances = self.outputs[method][:, list(positive)].sum(axis=1)
        return chances, chances >= np.array([trial.threshold for trial in self.trials], float)[self.trial]

    @property
    def reaches(self) -> NDArray[np.float64]:
        return np.array([trial.reach for trial in self.trials], float)[self.trial]


_BY_ROW = ("rows", "truth", "trial", "repeat")
