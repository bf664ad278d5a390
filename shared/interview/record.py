"""The interview record: all that lies between audio and features. Times are seconds from the start of the audio."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from shared.interview.events import Event
from shared.interview.recipe import Recipe
from shared.interview.script import Task, Units
from shared.interview.visit import Role, Visit
from shared.runtime.storage import read_record

FORMAT_VERSION = 2
MIN_PAUSE_S = 0.25
UNINTELLIGIBLE = "[unintelligible]"  # the text of a `Word` that marks speech in which no word could be made out
# The kinds of `Quality.role_doubt` that no swap of roles would mend.
ALIKE_VOICES = "the voices are too alike to be kept apart"
ASKS_AND_ANSWERS = "one voice seems both to ask and to answer"
MISCOUNTED = "the number of voices does not seem to be the one that was given"
SPEAKS_FOR_ANOTHER = "the one who answers seems to speak for someone else"


@dataclass(frozen=True, slots=True)
class Word:
    """A word as transcribed, with its capitals and punctuation."""

    text: str
    start_s: float
    end_s: float
    role: Role
    filler: bool = False


@dataclass(frozen=True, slots=True)
class Segment:
    """One voice speaking, with no pause inside. Found in the audio, not from word times."""

    start_s: float
    end_s: float
    role: Role


@dataclass(frozen=True, slots=True)
class Pause:
    """A silence of at least `MIN_PAUSE_S` between two segments of the same role."""

    start_s: float
    end_s: float
    role: Role


@dataclass(frozen=True, slots=True)
class Question:
    """Where a question of the script lies. The answer runs from `answer_s` to `end_s`.

    For a timed task these are the two ends of the timer.
    """

    id: str
    task: Task
    start_s: float
    answer_s: float
    end_s: float
    found_by: Literal["log", "task file", "file name", "words"] = "log"
    text: str = ""  # the prompt as the script words it
    timer_s: float | None = None  # how long a timed task should have run
    units: Units | None = None  # what there is to tell of the picture; None if the picture is unknown


@dataclass(frozen=True)
class Quality:
    """How far the recording can be trusted. None means that it could not be measured."""

    clipped_share: float = 0.0  # of the samples in speech
    snr_db: float | None = None  # the patient's speech against the silences
    lost_s: float = 0.0
    english_probability: float | None = None
    role_doubt: str | None = None  # why it is unclear who the patient is
    role_sureness: float | None = None  # the chance that the words taken for the patient's are theirs, and nearly all
    background_talk_s: float = 0.0  # how long talk that is no part of the interview is heard alone


@dataclass(frozen=True)
class Interview:
    """The content of `interview.json`. Each sequence is in order of time."""

    visit: Visit
    recipe: Recipe
    duration_s: float
    words: tuple[Word, ...] = ()
    segments: tuple[Segment, ...] = ()
    pauses: tuple[Pause, ...] = ()
    questions: tuple[Question, ...] = ()
    log: tuple[Event, ...] = ()
    quality: Quality = Quality()
    format_version: int = FORMAT_VERSION

    @property
    def computer_asked(self) -> bool:
        """Whether the role "agent" is the laptop's own voice, and no person's."""
        return any(event.kind == "agent_start" for event in self.log)


def read_interview(path: Path) -> Interview:
    return read_record(path, Interview, FORMAT_VERSION)
