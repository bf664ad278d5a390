"""Who was interviewed, and the one rule for when two codes are the same person."""

import unicodedata
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

Role = Literal["patient", "companion", "agent", "other"]
MEASURED_ROLES: tuple[Role, ...] = ("patient", "companion")


@dataclass(frozen=True)
class Visit:
    """Who was interviewed, and when (`date` is ISO 8601, in local time). None means not known."""

    subject: str
    date: str | None = None
    age: int | None = None
    sex: str | None = None
    education: float | None = None
    first_language: str | None = None
    hearing_problem: bool | None = None
    speech_problem: bool | None = None
    present: tuple[Role, ...] = ()
    consented: tuple[Role, ...] = ()
    simulated: bool = False

    @property
    def time(self) -> datetime | None:
        try:
            return datetime.fromisoformat(self.date or "").replace(tzinfo=None)
        except ValueError:
            return None


def subject_key(code: str) -> str:
    """Codes match whatever their letter case and padding, and in no other way: 007 is not 7."""
    return " ".join(unicodedata.normalize("NFKC", code).casefold().split())
