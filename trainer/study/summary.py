"""What a fit or an evaluation found: `results.json`. It holds no subject code and no single person's prediction."""

from dataclasses import dataclass, field

from shared.model_file import Figure, SiteCheck
from trainer.study.intervals import Interval
from trainer.study.scores import Difference, Group, MethodScore, TargetScore

FORMAT_VERSION = 2


@dataclass(frozen=True)
class Curve:
    """Macro-F1 after each round from the first, averaged over the folds. A gated method stands still when it skips."""

    eval: list[float]
    test: list[float]


@dataclass(frozen=True)
class Permutation:
    observed: float  # in the first repeat
    shuffled: list[float]
    p: float


@dataclass(frozen=True)
class Sites:
    """Each site tested by models that learnt only from the others."""

    methods: dict[str, Group]
    by_site: dict[str, Group]
    skipped: list[str]
    check: SiteCheck | None = None
    outcome_follows_site: bool = False
    works_within: bool = True  # false if it follows the site, and one site's people are not shown to be told apart


@dataclass(frozen=True)
class Screened:
    """A screen whose threshold each fold set without its test people."""

    positive: tuple[str, ...]
    wanted_sensitivity: float
    prevalence: float  # that the predictive values and net benefits assume
    sensitivity: Figure
    specificity: Figure
    ppv: Figure
    npv: Figure
    auc: Figure
    roc: dict[str, list[float]]  # columns: false_positive_rate, sensitivity, low, high
    decision_curve: dict[str, list[float]]  # columns: risk_threshold, model, everyone


@dataclass(frozen=True)
class Comparison:
    """A known test's score against speech, on the people who have it."""

    column: str
    methods: dict[str, Group]
    auc: dict[str, float]
    gain: Difference  # of both over the score alone
    auc_gain: Difference | None = None


@dataclass(frozen=True)
class LeftOut:
    features: int
    without: Group
    change: Difference  # without them, against with them


@dataclass(frozen=True)
class Needed:
    """The people for a 95% interval of `margin` either way."""

    measure: str
    margin: float
    cross_validated: int
    in_a_new_test: int  # of a finished model


@dataclass(frozen=True, kw_only=True)
class Findings:
    """What a study of classes and a study of a score have in common. Figures are macro-F1, or RMSE."""

    interval: Interval
    method: str
    design: str
    simulated: bool
    people: dict[str, int]
    tested: int  # people, in each repeat
    rows: int
    features: int
    differences: list[Difference]  # `method` against each other one
    groups: dict[str, Group]
    importance: dict[str, float]
    false_alarms: float | None
    seed: int
    data_digest: str
    versions: dict[str, str]
    options: dict[str, str | int | float] = field(default_factory=dict)
    choice: dict[str, str | float] = field(default_factory=dict)  # what the exported model's method settled on
    copied: int | None = None  # people whose copies in other rooms `method` learnt from, if it could have
    permutation: Permutation | None = None
    sites: Sites | None = None
    comparison: Comparison | None = None
    left_out: dict[str, LeftOut] = field(default_factory=dict)  # by family or task
    learning_curve: dict[int, Group] = field(default_factory=dict)  # by the number of people learnt from
    people_needed: list[Needed] = field(default_factory=list)
    table_1: list[list[str]] = field(default_factory=list)  # the first line is its header
    flow: list[tuple[str, int, int]] = field(default_factory=list)  # each step, with its people and visits
    format_version: int = FORMAT_VERSION


@dataclass(frozen=True, kw_only=True)
class Summary(Findings):
    macro_f1: float
    chance: float
    methods: dict[str, MethodScore]
    augmentation: list[Difference]  # with generated rows against without
    curves: dict[str, Curve]
    screening: Screened | None = None

    @property
    def guessing(self) -> float:
        return self.chance


@dataclass(frozen=True, kw_only=True)
class TargetSummary(Findings):
    target: str
    rmse: float
    mae: float
    methods: dict[str, TargetScore]
    beats_mean: bool
    reach: float  # of a person's 90% interval, on average over the folds
    coverage: float  # how often that interval held their score
    agreement: dict[str, list[float]]  # columns: estimate, truth, sd; means over bands of five or more people

    @property
    def guessing(self) -> float:
        return self.methods["mean"].rmse
