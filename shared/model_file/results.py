"""How a model did on people whom none of its choices saw. Every interval is a 95% one."""

from dataclasses import dataclass, field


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
    def untested(self) -> bool:
        """Results of no people, whose figures mean nothing."""
        return not self.people

    @property
    def beats_chance(self) -> bool:
        return self.interval[0] > self.chance


@dataclass(frozen=True)
class Figure:
    value: float
    interval: tuple[float, float]


@dataclass(frozen=True)
class Screening:
    """A row screens positive when the model's own probabilities of the `positive` classes add up to `threshold`."""

    positive: tuple[str, ...]
    wanted_sensitivity: float
    threshold: float
    sensitivity: Figure
    specificity: Figure
    auc: Figure


@dataclass(frozen=True)
class Errors:
    """How far a model's estimates of a score fell from the truth, in the score's units."""

    rmse: Figure
    mae: Figure
    mean_rmse: float  # of giving everyone the mean
    beats_mean: bool  # beyond chance, on the same people
    coverage: float  # how often a person's 90% interval held their score
    people: int
    design: str
    age_rmse: float | None = None  # of an estimate from age alone


@dataclass(frozen=True)
class Target:
    """The score that a model estimates, in place of classes."""

    name: str
    reach: float  # nine in ten people's scores lie within this of their estimate
    errors: Errors
    limits: tuple[float, float] | None = None  # of a known test's scale


@dataclass(frozen=True)
class SiteCheck:
    """Whether a model of several sites learnt more than who came from where. Figures are macro-F1, or RMSE."""

    sites: int
    site_alone: Figure  # from knowing nothing of a person but their site
    across: Figure | None  # each site tested by a model of the others; None if too few people would remain
    holds: bool
