"""`result.json`: the score of one interview, and all that its report needs to know about the model."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from shared.model_file import Results, Screening, SiteCheck, Spread, Target
from shared.runtime.storage import read_record

FORMAT_VERSION = 2

# The features that a report sets against the training cohort's groups and against earlier visits.
KEY_MEASURES = {
    "patient_pause_length": "Length of pauses",
    "patient_pauses": "Number of pauses",
    "patient_speech_rate": "Speech rate",
    "patient_turn_words": "Length of answers",
    "animals_correct": "Animals named",
    "letter_correct": "Words for the letter",
}


@dataclass(frozen=True)
class Scorer:
    """The model that the interview was put to."""

    name: str
    sha256: str
    classes: tuple[str, ...]
    method: str
    simulated: bool
    results: Results | None  # None for one that estimates a `target`
    people: dict[str, int]
    age: Spread | None
    recipe_known: bool
    captions: dict[str, str] = field(default_factory=dict)
    screening: Screening | None = None
    target: Target | None = None
    sites: SiteCheck | None = None


@dataclass(frozen=True)
class Screen:
    """The model's call at its threshold, and how often such calls are right under the case mix."""

    positive: bool
    positive_predictive_value: float
    negative_predictive_value: float


@dataclass(frozen=True)
class Estimate:
    """A test's score as the model estimates it, with the person's 90% interval."""

    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Chance:
    """How far a measure, a class's probability or the estimate moved between two visits of 95% of stable people."""

    people: int
    moves: dict[str, float]


@dataclass(frozen=True)
class Driver:
    """How far one kind of measurement moved the top probability or the estimate, and the feature that did most."""

    theme: str
    effect: float
    feature: str
    value: float | None
    usual: float | None  # the mean in the training cohort


@dataclass(frozen=True)
class Joint:
    """A visit that was recorded as several files, which are scored as one."""

    folders: tuple[str, ...]  # their names, in the order in which they are joined
    measures: dict[str, float | None]  # the key measures of the whole


@dataclass(frozen=True)
class Result:
    """It has `probabilities` or an `estimate` exactly when `withheld` has no reasons."""

    subject: str
    date: str | None
    probabilities: dict[str, float] | None = None
    withheld: tuple[str, ...] = ()
    predicted: str | None = None
    plausible: tuple[str, ...] = ()
    case_mix: dict[str, float] | None = None
    case_mix_from: Literal["site", "model"] | None = None
    simulated_interview: bool = False
    model: Scorer | None = None
    drivers: tuple[Driver, ...] = ()
    groups: dict[str, dict[str, Spread]] = field(default_factory=dict)  # key measure -> class -> its training people
    screen: Screen | None = None
    estimate: Estimate | None = None
    findings: tuple[str, ...] = ()  # what stands out in the interview, whatever the model says
    chance: Chance | None = None
    joint: Joint | None = None
    format_version: int = FORMAT_VERSION

    @property
    def score(self) -> dict[str, float] | Estimate | None:
        return self.probabilities or self.estimate

    @property
    def ranked(self) -> dict[str, float]:
        """The probabilities, the highest first."""
        return dict(sorted((self.probabilities or {}).items(), key=lambda item: -item[1]))

    @property
    def simulated(self) -> str | None:
        """What is simulated, in words, or None if nothing is."""
        parts = ["the interview is simulated"] * self.simulated_interview
        parts += ["the model was trained on simulated data"] * bool(self.model and self.model.simulated)
        return " and ".join(parts) or None


def read_result(path: Path) -> Result:
    return read_record(path, Result, FORMAT_VERSION)
