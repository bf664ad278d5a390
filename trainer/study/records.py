"""What goes to a worker and what comes back. None of it needs TensorFlow."""

from dataclasses import dataclass, field

import numpy as np

from shared.model_file import Cohort, Novelty, Retest
from trainer.data.dataset import Dataset


@dataclass(frozen=True)
class Screen:
    positive: tuple[int, ...]  # the classes' numbers
    sensitivity: float
    prevalence: float | None = None  # the site's, if not the table's


@dataclass(frozen=True)
class TrialJob:
    train: Dataset  # the train and eval people
    test: Dataset  # empty for the fit on everyone
    methods: tuple[str, ...]  # the first is the one that is explained and exported
    seed: tuple[int, ...]
    export: bool = False
    explain: bool = False  # find the features that the first method relies on
    illustrate: bool = False
    pixels: bool = False  # as the paper treats MNIST: no selection, and one scale for all columns
    leak: bool = False  # let RFE see the test people, to show what that does
    screen: Screen | None = None  # set the first method a threshold for this
    compare: bool = False  # also predict from the known score, alone and with the first method


@dataclass(frozen=True)
class Exported:
    graph: bytes
    cohort: Cohort
    priors: tuple[float, ...]
    thresholds: tuple[float, ...]
    novelty: Novelty | None
    retest: Retest | None = None


@dataclass
class Trial:
    """One job's outcome. Arrays run over its test rows, and dictionaries over its methods."""

    outputs: dict[str, np.ndarray] = field(default_factory=dict)  # probabilities (rows, classes) or estimates (rows, 1)
    plausible: dict[str, np.ndarray] = field(default_factory=dict)
    novel: np.ndarray | None = None
    curves: dict[str, np.ndarray] = field(default_factory=dict)  # lines of: round, train rows, eval F1, test F1
    choices: dict[str, dict[str, str | float]] = field(default_factory=dict)
    importance: np.ndarray | None = None
    scatter: dict[str, np.ndarray] = field(default_factory=dict)  # lines of: x, y, class, for real and generated rows
    exported: Exported | None = None
    threshold: float | None = None  # the first method's, for a screen
    reach: float | None = None  # of the first method's 90% intervals, for a score
