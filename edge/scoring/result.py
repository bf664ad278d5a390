"""`result.json`: the score of one interview, and all that its report needs to know about the model."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from shared.model_file import Results, Spread
from shared.runtime.storage import read_record

FORMAT_VERSION = 1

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
    results: Results
    people: dict[str, int]
    age: Spread | None
    recipe_known: bool


@dataclass(frozen=True)
class Driver:
    """How far one kind of measurement moved the likeliest class's probability, and the feature that did most."""

    theme: str
    effect: float
    feature: str
    value: float | None
    usual: float | None  # the mean in the training cohort


@dataclass(frozen=True)
class Result:
    """`probabilities` is None exactly when `withheld` has reasons. `subject` comes first, to be found quickly."""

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
    format_version: int = FORMAT_VERSION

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
