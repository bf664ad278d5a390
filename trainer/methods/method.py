"""What a method is, what it is given, and what it hands back. None of it needs TensorFlow."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from threading import Lock
from typing import Any, ClassVar, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from trainer.data.dataset import Dataset
from trainer.data.rows import Rows

Work = TypeVar("Work")
Tick = Callable[[], object]
"""Called after each stack of networks has trained, to move a progress bar."""


class Predictor(Protocol):
    def predict(self, values: NDArray[np.floating]) -> NDArray[np.float64]:
        """Probabilities (rows, classes), or estimates (rows, 1)."""


@dataclass(frozen=True)
class Candidate:
    """The DNN of one round of Algorithm 1."""

    method: str
    round: int
    train_rows: int
    eval_f1: float
    model: Predictor


@dataclass(frozen=True)
class Fitted:
    model: Predictor
    priors: tuple[float, ...] = ()
    thresholds: tuple[float, ...] = ()
    averaged: NDArray[np.intp] | None = None  # the people whom the scaling came from, if not all
    held_out: NDArray[np.float64] | None = None  # for each training row, from an inner fold that had not seen it
    choice: dict[str, str | float] = field(default_factory=dict)  # what the method settled on
    rounds: tuple[Candidate, ...] = ()  # those that it chose among, if they form one curve
    scatter: dict[str, NDArray] = field(default_factory=dict)  # lines of: x, y, class, for real and generated rows


@dataclass(frozen=True)
class Lesson:
    """The train and eval people, which is all that a method may see."""

    dataset: Dataset
    seed: tuple[int, ...]
    tick: Tick = lambda: None
    pixels: bool = False  # as the paper treats MNIST: no selection, and one scale for all columns
    leaked: Dataset | None = None  # test people whom RFE is shown, for `trainer paper` to measure what that does
    _done: dict[Hashable, Any] = field(default_factory=dict, init=False)
    _locks: dict[Hashable, Lock] = field(default_factory=dict, init=False)

    def once(self, key: Hashable, work: Callable[[], Work]) -> Work:
        """Work that several methods share. Each piece has its own random stream, so their order changes nothing."""
        with self._locks.setdefault(key, Lock()):
            if key not in self._done:
                self._done[key] = work()
        return self._done[key]


@dataclass(frozen=True)
class Method(ABC):
    name: str
    title: str
    for_classes: bool = field(default=True, kw_only=True)
    for_scores: bool = field(default=False, kw_only=True)
    exportable: ClassVar[bool] = False  # its model is a `Network`

    def applies(self, dataset: Dataset) -> bool:
        return self.for_scores if dataset.target else self.for_classes

    def columns(self, dataset: Dataset) -> NDArray[np.intp]:
        """The features that it reads, by name, so that their order in the file changes no result."""
        return dataset.columns()

    def inputs(self, dataset: Dataset) -> Rows:
        """What its model learns from, or is asked about."""
        return dataset.rows.with_values(dataset.rows.values[:, self.columns(dataset)])

    def stacks(self, dataset: Dataset) -> set[Hashable]:
        """A name for each tick that it makes. Methods that share work share names."""
        return set()

    @abstractmethod
    def fit(self, lesson: Lesson) -> Fitted: ...
