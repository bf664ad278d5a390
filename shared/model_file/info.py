"""What a model file says about itself.

Every number in the description is a count or an average over at least `FEWEST_PEOPLE` people. Where there are fewer,
it is None.
"""

from __future__ import annotations

from dataclasses import dataclass, field

from shared import __version__
from shared.interview.recipe import Recipe
from shared.model_file.combination import Combination
from shared.model_file.results import Results, Screening, SiteCheck, Target

FORMAT_VERSION = 2
VISIT_FEATURES = ("age", "sex", "education")  # what a model may take from the visit, beside the measurements
FEWEST_PEOPLE = 5
PAPER_CLASSES = {
    "FMD": "functional memory disorder",
    "HC": "healthy control",
    "MCI": "mild cognitive impairment",
    "ND": "neurodegenerative disorder",
}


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
class Gauge:
    """How far a row's standard scores lie from `centre`: along one axis, with its sign, or in the space of several."""

    columns: tuple[int, ...]
    centre: tuple[float, ...]
    axes: tuple[tuple[float, ...], ...]
    limit: float


@dataclass(frozen=True)
class Rooms:
    """What a model has learnt from copies of its recordings in other rooms."""

    leeway: tuple[float, ...]  # how many SDs they moved each feature; 0 for one that they left alone
    limit: float  # of the strangeness of the features that moved, given their leeway
    gauges: dict[str, Gauge]  # of noise, echo and microphone

    def fits(self, features: int) -> bool:
        return len(self.leeway) == features and all(
            set(gauge.columns) <= set(range(features))
            and {len(part) for part in (gauge.centre, *gauge.axes)} == {len(gauge.columns)}
            and min(len(gauge.axes), gauge.limit) > 0
            for gauge in self.gauges.values()
        )


@dataclass(frozen=True)
class Novelty:
    """What `decision.is_novel` needs beside the cohort's averages."""

    limit: float
    expected: tuple[bool, ...]  # the features that nearly everyone had
    rooms: Rooms | None = None  # if given, `limit` is for the features that rooms leave alone


@dataclass(frozen=True)
class Retest:
    """The change between two visits that 95% of people stayed within, while their class stayed the same."""

    people: int
    features: tuple[float | None, ...]
    outputs: tuple[float | None, ...]  # of each class's probability under `priors`, or of the one estimate


@dataclass(frozen=True)
class ModelInfo:
    """A model has either `classes` with their `priors`, `thresholds` and `results`, or a `target`."""

    classes: tuple[str, ...]
    features: tuple[str, ...]
    recipe: Recipe | None
    simulated: bool
    method: str
    results: Results | None
    cohort: Cohort
    priors: tuple[float, ...]  # the case mix that the probabilities assume
    thresholds: tuple[float, ...]  # a class is plausible when its probability, under `priors`, reaches this
    novelty: Novelty | None
    importance: tuple[float, ...]  # each feature's share of the model's reliance; 0 for one that it ignores
    lineage: tuple[str, ...] = ()  # one line for each model that this one was adapted from, oldest first
    seed: int = 0
    data_digest: str = ""
    captions: dict[str, str] = field(default_factory=dict)  # what the site that trained it means by each class
    screening: Screening | None = None
    target: Target | None = None
    sites: SiteCheck | None = None
    retest: Retest | None = None
    combination: Combination | None = None
    release: str = __version__
    format_version: int = FORMAT_VERSION

    def __post_init__(self) -> None:
        by_class = (self.priors, self.thresholds, set(self.classes))
        by_feature = (self.importance, self.cohort.overall, set(self.features), *self.cohort.by_class.values())
        if (
            (bool(self.classes or self.results) if self.target else len(self.classes) < 2 or not self.results)
            or any(len(part) != len(self.classes) for part in by_class)
            or any(len(part) != len(self.features) for part in by_feature)
            or (self.novelty is not None and len(self.novelty.expected) != len(self.features))
            or (self.novelty and self.novelty.rooms and not self.novelty.rooms.fits(len(self.features)))
            or min(self.priors, default=1) <= 0
            or (self.screening is not None and not set() < set(self.screening.positive) < set(self.classes))
            or (self.retest is not None and len(self.retest.features) != len(self.features))
            or (self.retest is not None and len(self.retest.outputs) != self.outputs)
        ):
            raise ValueError("the description's parts do not fit its classes and features")

    @property
    def outputs(self) -> int:
        return len(self.classes) or 1

    @property
    def untested(self) -> bool:
        """A combined model, until its sites have returned their results."""
        return self.results is not None and self.results.untested

    @property
    def table_digests(self) -> set[str]:
        """Of the tables that it learnt from."""
        return {self.data_digest, *(site.data_digest for site in (self.combination.sites if self.combination else ()))}

    def caption(self, name: str) -> str:
        """A class in words, or "". Only the paper's four together go without saying: "ND" can also be no dementia."""
        implied = PAPER_CLASSES if set(self.classes) == set(PAPER_CLASSES) else {}
        return self.captions.get(name, implied.get(name, ""))
