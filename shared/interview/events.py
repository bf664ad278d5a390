"""The log of an interview."""

from dataclasses import dataclass
from typing import Literal

from shared.interview.visit import Role

EventKind = Literal[
    "question",  # `question` begins, and the one before it ends
    "repeat",  # `question` was asked again
    "skip",  # `question` was passed over
    "agent_start",  # the laptop plays a prompt or a tone, until "agent_stop"
    "agent_stop",
    "timer_start",  # the timed part of `question`, until "timer_stop"
    "timer_stop",
    "voice_start",  # `role` speaks alone to give a sample of their voice, until "voice_stop"
    "voice_stop",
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
