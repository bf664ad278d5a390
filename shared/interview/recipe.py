"""The recipe: all that changes a feature's value. It travels from interview to table to model."""

from dataclasses import dataclass, fields
from typing import Literal

import msgspec

from shared.interview.waiting import BY_HAND
from shared.runtime.storage import decode_record

FORMAT_VERSION = 2
BUILT_IN_VOICES = "builtin"


@dataclass(frozen=True)
class Recipe:
    """Models and scripts are named as `name@revision`, never by a path, so a recipe means the same at every site."""

    features: dict[str, int]  # the version of each feature family
    whisper: str
    decoding: str
    diariser: str
    script: str
    transcript: Literal["whisper", "corrected"] = "whisper"
    language: str = "en"
    voice_model: str = BUILT_IN_VOICES  # the speaker-embedding model that tells voices apart
    answer_ending: str = BY_HAND
    format_version: int = FORMAT_VERSION

    def __post_init__(self) -> None:
        # Format 1 lacks the last three parts, and the defaults say how it was measured.
        object.__setattr__(self, "format_version", max(self.format_version, FORMAT_VERSION))

    def to_text(self) -> str:
        """One line for a table's `recipe` column. Equal recipes give equal text."""
        return msgspec.json.encode(self, order="sorted").decode()

    @staticmethod
    def from_text(text: str, source: object = "The recipe") -> "Recipe":
        return decode_record(text, Recipe, FORMAT_VERSION, source)

    def differences(self, other: "Recipe") -> list[str]:
        """The names of the parts in which two recipes differ."""
        return [part.name for part in fields(self) if getattr(self, part.name) != getattr(other, part.name)]
