"""The records between audio and features: the interview, people's edits, the recipe and the script."""

from shared.interview.clock import SAMPLE_RATE, rounded
from shared.interview.events import Event, EventKind
from shared.interview.record import (
    FORMAT_VERSION,
    MIN_PAUSE_S,
    UNINTELLIGIBLE,
    Interview,
    Pause,
    Quality,
    Question,
    Segment,
    Word,
    read_interview,
)
from shared.interview.visit import MEASURED_ROLES, Role, Visit, subject_key

__all__ = [
    "FORMAT_VERSION",
    "MEASURED_ROLES",
    "MIN_PAUSE_S",
    "SAMPLE_RATE",
    "UNINTELLIGIBLE",
    "Event",
    "EventKind",
    "Interview",
    "Pause",
    "Quality",
    "Question",
    "Role",
    "Segment",
    "Visit",
    "Word",
    "read_interview",
    "rounded",
    "subject_key",
]
