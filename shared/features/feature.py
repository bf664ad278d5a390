"""What a feature is, and the arithmetic that all families share. What can't be measured is NaN, never zero."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import SupportsFloat

import numpy as np

from shared.features.speech import Speech
from shared.interview import Role
from shared.interview.script import Task

MISSING = math.nan


@dataclass(frozen=True)
class Feature:
    """`compute` is called only if `speaker` spoke and the interview holds all of the `tasks` and the `question`."""

    name: str
    family: str
    unit: str
    meaning: str
    compute: Callable[[Speech], float] = field(repr=False, compare=False)
    original: bool = False  # one of the paper's first 78
    beyond: bool = False  # not one of the paper's 324
    speaker: Role = "patient"
    tasks: tuple[Task, ...] = ()
    question: str | None = None  # the id of the one prompt whose answer it measures


def ratio(part: float, whole: float) -> float:
    return part / whole if whole > 0 else MISSING


@dataclass(frozen=True)
class Statistic:
    """A summary of the known values, which is missing if they are too few."""

    name: str
    word: str
    function: Callable[[np.ndarray], SupportsFloat]
    fewest: int = 1

    def __call__(self, values: Sequence[float] | np.ndarray) -> float:
        known = np.asarray(values, dtype=float)
        known = known[np.isfinite(known)]
        return float(self.function(known)) if len(known) >= self.fewest else MISSING


mean = Statistic("mean", "mean", np.mean)
lowest = Statistic("min", "lowest", np.min)
highest = Statistic("max", "highest", np.max)
sd = Statistic("sd", "standard deviation", partial(np.std, ddof=1), fewest=2)
STATISTICS = (mean, lowest, highest, sd)


def summaries(
    family: str,
    speaker: Role,
    name: str,
    unit: str,
    meaning: str,
    values: Callable[[Speech, Role], Sequence[float] | np.ndarray],
    over: str = "turns",
    original: bool = True,
    statistics: Iterable[Statistic] = STATISTICS,
) -> list[Feature]:
    """A feature for each statistic of one speaker's `values`. Of these, only a mean can be among the first 78."""

    def compute(statistic: Statistic, speech: Speech) -> float:
        return statistic(speech.once(values, speaker))

    return [
        Feature(
            f"{speaker}_{name}_{statistic.name}",
            family,
            unit,
            f"{meaning}: {statistic.word} over the {speaker}'s {over}",
            partial(compute, statistic),
            original=original and statistic is mean,
            speaker=speaker,
        )
        for statistic in statistics
    ]
