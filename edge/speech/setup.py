"""What the speech stages are told before they hear anything."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from shared.interview import Question, Role
from shared.interview.recipe import Recipe
from shared.interview.script import Script


class VoiceTurn(NamedTuple):
    """One voice speaking, whose role is not yet known."""

    start_s: float
    end_s: float
    voice: str


@dataclass(frozen=True, kw_only=True)
class SpeechSettings:
    recipe: Recipe
    script: Script
    speakers: int | None = None
    diariser: str | None = None  # the hub name or folder of a pyannote.audio pipeline; None for the built-in one


@dataclass(frozen=True)
class Hints:
    """What is known about one recording."""

    turns: Sequence[VoiceTurn] | None = None  # who spoke when, in place of the diariser
    roles: Sequence[Role] | None = None  # in order of first speaking
    file_name: str | None = None
    questions: Sequence[Question] = ()  # from a task file
