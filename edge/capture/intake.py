"""What the nurse provides before recording: who is interviewed, their consent, and a sample of each voice."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

import numpy as np

from edge.capture.level import voice_fault
from edge.capture.recorder import Recorder
from edge.capture.worker import Worker
from edge.interviews.details import read_details, read_text, subject_code
from edge.site.settings import Settings
from edge.store.spool import Item
from shared.interview import SAMPLE_RATE, Event, Role, Visit, rounded
from shared.runtime.errors import InputError, SetupError

VOICE_SAMPLE_S = 6.0
VOICE_SAMPLE_TEXT = (
    "I am saying a few words, so that the computer can learn the sound of my voice. One, two, three, four, five."
)
PEOPLE: dict[Role, str] = {"patient": "patient", "companion": "companion", "other": "nurse", "agent": "interviewer"}


@dataclass(frozen=True)
class Form:
    """The nurse's entries, as typed."""

    subject: str = ""
    age: str = ""
    sex: str = ""
    education: str = ""
    first_language: str = ""
    hearing_problem: bool | None = None
    speech_problem: bool | None = None
    present: tuple[Role, ...] = ()
    consented: tuple[Role, ...] = ()

    def check_consent(self) -> None:
        for role in self.present:
            if role not in self.consented:
                raise InputError(f"The {PEOPLE[role]} has not agreed to be recorded. Everyone in the room must.")

    def visit(self) -> Visit:
        """The visit that starts now. Raises `InputError` for the first entry that is wrong."""
        details = read_details(self.subject, None, self.age, self.sex, self.education)
        self.check_consent()
        return Visit(
            subject=subject_code(self.subject),
            date=datetime.now().isoformat(timespec="seconds"),
            age=details.age,
            sex=details.sex,
            education=details.education,
            first_language=read_text(self.first_language, "first language") or None,
            hearing_problem=self.hearing_problem,
            speech_problem=self.speech_problem,
            present=self.present,
            consented=self.present,
        )


class SameVoice(InputError):
    """Kin can sound alike, so the nurse may then vouch for the next sample."""


def take_voice(
    recorder: Recorder, worker: Worker, settings: Settings, role: Role, others: Mapping[Role, np.ndarray]
) -> np.ndarray:
    """Listen to one person, and refuse a sample that is poor or is one of the `others` again."""
    tap = recorder.hear(VOICE_SAMPLE_S)
    if fault := voice_fault(tap.heard):
        raise InputError(fault)
    for other, sound in others.items():
        with suppress(SetupError):  # a visit can be recorded while the speech models are missing
            if worker.submit(_same_voice, sound, tap.sound, settings.recipe.voice_model).result():
                raise SameVoice(
                    f"That sounded like the {PEOPLE[other]}. Let the {PEOPLE[role]} speak alone, from their own seat. "
                    f"If they did, record the {PEOPLE[other]} again."
                )
    return tap.sound


def _same_voice(first: np.ndarray, second: np.ndarray, voice_model: str) -> bool:
    from edge.speech.voices.voice_check import same_voice

    return same_voice(first, second, voice_model)


def voice_stream(voices: Mapping[Role, np.ndarray]) -> Iterator[Item]:
    """The samples one after another, with their events: the opening of a recording."""
    samples = 0
    for role, sound in voices.items():
        yield Event("voice_start", rounded(samples / SAMPLE_RATE), role=role)
        samples += len(sound)
        yield Event("voice_stop", rounded(samples / SAMPLE_RATE), role=role)
        yield sound
