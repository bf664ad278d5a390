"""What a model file says about itself.

Every number in the description is a count or an average over at least `FEWEST_PEOPLE` people. Where there are fewer,
it is None.
"""

from __future__ import annotations

from dataclasses import dataclass, field

from shared import __version__
from shared.interview.recipe import Recipe

FORMAT_VERSION = 1
VISIT_FEATURES = ("age", "sex", "education")  # what a model may take from the visit, beside the measurements
FEWEST_PEOPLE = 5


@dataclass(frozen=True)
class Score:
    """Macro-F1, from 0 to 1, with its 95% interval."""

    macro_f1: float
    interval: tuple[float, float]


@dataclass(frozen=True)
class Results:
    """How the procedure that made the model did on people whom none of its choices saw."""

    macro_f1: float
    interval: tuple[float, float]
    chance: float  # the macro-F1 of the best guessing
    people: int  # how many were tested
    age_and_sex: Score | None = None
    paper: Score | None = None
    design: str = ""  # in words, such as "five-fold cross-validation"
    auc: float | None = None
    calibration_error: float | None = None
    sensitivity: dict[str, float | None] = field(default_factory=dict)
    specificity: dict[str, float | None] = field(default_factory=dict)
    coverage: dict[str, float | None] = field(default_factory=dict)  # how often the plausible set held the true class
    set_size: float | None = None
    false_alarms: float | None = None  # the share of test rows that the novelty check flagged

    @property
    def beats_chance(self) -> bool:
        return self.interval[0] > self.chance


@dataclass(frozen=True)
class Spread:
    mean: float
    sd: float


@dataclass(frozen=True)
class Cohort:
    """The people whom the model learnt from. Tuples follow the order of the model's features."""

    people: dict[str, int]
    overall: tuple[Spread | None, ...]
    by_class: dict[str, tuple[Spread | None, ...]]
    age: Spread | None = None
    age_by_class: dict[str, Spread | None] = field(default_factory=dict)


@dataclass(frozen=True)
class Novelty:
    """What `shared.decision.is_novel` needs beside the cohort's averages."""

    limit: float
    expected: tuple[bool, ...]  # the features that nearly everyone had


@dataclass(frozen=True)
class ModelInfo:
    classes: tuple[str, ...]
    features: tuple[str, ...]
    recipe: Recipe | None
    simulated: bool
    method: str
    results: Results
    cohort: Cohort
    priors: tuple[float, ...]  # the case mix that the probabilities assume
    thresholds: tuple[float, ...]  # a class is plausible when its probability, under `priors`, reaches this
    novelty: Novelty | None
    importance: tuple[float, ...]  # each feature's share of the model's reliance; 0 for one that it ignores
    lineage: tuple[str, ...] = ()  # one line for each model that this one was adapted from, oldest first
    seed: int = 0
    data_digest: str = ""
    release: str = __version__
    format_version: int = FORMAT_VERSION

    def __post_init__(self) -> None:
        by_class = (self.priors, self.thresholds, set(self.classes))
        by_feature = (self.importance, self.cohort.overall, set(self.features), *self.cohort.by_class.values())
        if (
            len(self.classes) < 2
            or any(len(part) != len(self.classes) for part in by_class)
            or any(len(part) != len(self.features) for part in by_feature)
            or (self.novelty is not None and len(self.novelty.expected) != len(self.features))
            or min(self.priors) <= 0
        ):
            raise ValueError("the description's parts do not fit its classes and features")
