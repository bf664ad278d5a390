"""Labelled rows as the methods see them: numbers only, with no subject codes."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from shared.model_file import as_float32


@dataclass(frozen=True)
class Rows:
    values: NDArray[np.float64]  # (rows, features), NaN where missing
    labels: NDArray[np.intp]  # the class's number
    people: NDArray[np.intp]  # the subject's number
    classes: int
    targets: NDArray[np.float64] | None = None  # a score to estimate; everyone is then in one class

    @staticmethod
    def of(values: ArrayLike, labels: ArrayLike, subjects: ArrayLike | None = None) -> "Rows":
        """Number the classes and subjects in sorted order. Values are rounded as the exported graph will round them."""
        names, numbers = np.unique(np.asarray(labels), return_inverse=True)
        people = np.arange(len(numbers)) if subjects is None else np.unique(subjects, return_inverse=True)[1]
        return Rows(as_float32(values).astype(float), numbers, people, len(names))

    def __len__(self) -> int:
        return len(self.labels)

    def take(self, rows: NDArray) -> "Rows":
        targets = None if self.targets is None else self.targets[rows]
        return Rows(self.values[rows], self.labels[rows], self.people[rows], self.classes, targets)

    def join(self, other: "Rows") -> "Rows":
        values, labels, people = (
            np.concatenate([getattr(self, part), getattr(other, part)]) for part in ("values", "labels", "people")
        )
        return Rows(values, labels, people, self.classes)

    def with_values(self, values: NDArray) -> "Rows":
        return replace(self, values=values)

    @property
    def outcomes(self) -> NDArray:
        return self.labels if self.targets is None else self.targets

    def with_outcomes(self, outcomes: NDArray) -> "Rows":
        return replace(self, labels=outcomes) if self.targets is None else replace(self, targets=outcomes)

    @cached_property
    def headcount(self) -> int:
        return len(np.unique(self.people))

    @cached_property
    def weights(self) -> NDArray[np.float64]:
        return person_weights(self.people)

    @cached_property
    def priors(self) -> NDArray[np.float64]:
        """Each class's share of the people. A class with nobody gets half a person."""
        counts = np.bincount(self.labels, self.weights, self.classes).clip(min=0.5)
        return counts / counts.sum()

    @cached_property
    def balanced_weights(self) -> NDArray[np.float64]:
        """Weights under which each class counts the same, and each person within a class."""
        return self.weights / (self.classes * self.priors[self.labels])


def person_weights(people: ArrayLike) -> NDArray[np.float64]:
    """A weight for each row, so that each person's rows add up to one."""
    _, numbers, visits = np.unique(np.asarray(people), return_inverse=True, return_counts=True)
    return 1 / visits[numbers]
