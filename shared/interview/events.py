"""The log of an interview."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from shared.interview.visit import Role

EventKind = Literal[
    "question",  # `question` begins, and the one before it ends
    "repeat",  # `question` was asked again
    "skip",  # `question` was passed over
    "agent_start",  # the laptop plays a prompt or a tone, until "agent_stop"
    "agent_stop",
    "nudge",  # the "agent_start" at this same time is no question: "Is there anything more?", "Keep going"
    "aside_start",  # no answer, until "aside_stop": the greeting, the practice question, a spoken command
    "aside_stop",
    "timer_start",  # the timed part of `question`, until "timer_stop"
    "timer_stop",
    "voice_start",  # `role` speaks alone to give a sample of their voice, until "voice_stop"
    "voice_stop",
    "microphone",  # recording is from `device`
    "pause",  # recording was paused here; the break takes no time on the audio's clock
    "gap",  # `lost_s` of audio was lost here
    "dropout",  # the next `lost_s` of the audio hold no sound: it was muted, zeroed or damaged
]


@dataclass(frozen=True, slots=True)
class Event:
    """An entry in the log that the agent, the interviewer's keys and the recorder keep on the audio's clock."""

    kind: EventKind
    at_s: float
    question: str | None = None
    role: Role | None = None
    lost_s: float = 0.0
    device: str | None = None


def spans(log: Sequence[Event], opening: EventKind, closing: EventKind, end_s: float) -> list[tuple[Event, float]]:
    """Each opening event, with the time at which it was closed, by the next opening or by `end_s` at the latest."""
    marks = sorted(
        (event for event in log if event.kind in (opening, closing)), key=lambda e: (e.at_s, e.kind == opening)
    )
    return [
        (event, min(after.at_s, end_s))
        for event, after in pairwise([*marks, Event(closing, end_s)])
        if event.kind == opening and event.at_s < min(after.at_s, end_s)
    ]


def question_numbers(log: Iterable[Event]) -> dict[str | None, int]:
    """Each question's number as the patient saw it, whichever were skipped or returned to."""
    asked = dict.fromkeys(event.question for event in log if event.kind == "question")
    return {question: number for number, question in enumerate(asked, 1)}
