"""What the nurse provides before recording: who is interviewed, their consent, and a sample of each voice."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime

import numpy as np

from edge.capture.level import voice_fault
from edge.capture.recorder import Recorder
from edge.store.spool import Item
from shared.interview import SAMPLE_RATE, Event, Role, Visit, rounded
from shared.runtime.errors import InputError
from shared.table.describing import tidy_sex

VOICE_SAMPLE_S = 6.0
VOICE_SAMPLE_TEXT = (
    "I am saying a few words, so that the computer can learn the sound of my voice. One, two, three, four, five."
)
LONGEST_TEXT = 64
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
        subject = subject_code(self.subject)
        age = _number(self.age, "age", 120)
        education = _number(self.education, "years of education", 40)
        self.check_consent()
        return Visit(
            subject=subject,
            date=datetime.now().isoformat(timespec="seconds"),
            age=None if age is None else int(age),
            sex=tidy_sex(_text(self.sex, "sex")) or None,
            education=education,
            first_language=_text(self.first_language, "first language") or None,
            hearing_problem=self.hearing_problem,
            speech_problem=self.speech_problem,
            present=self.present,
            consented=self.present,
        )


def subject_code(typed: str) -> str:
    if code := _text(typed, "subject code"):
        return code
    raise InputError("The subject code is missing. Give the study's code for this patient, not their name.")


def _text(typed: str, name: str) -> str:
    text = " ".join(typed.split())
    if len(text) > LONGEST_TEXT or not text.isprintable():
        raise InputError(f"The {name} must be at most {LONGEST_TEXT} ordinary characters. Type it again.")
    return text


def _number(typed: str, name: str, most: int) -> float | None:
    text = typed.strip().replace(",", ".")
    if text and not (re.fullmatch(r"[0-9]{1,3}(\.[0-9]+)?", text) and float(text) <= most):
        raise InputError(f"The {name} must be a number from 0 to {most}. Mend it, or leave it empty if unknown.")
    return float(text) if text else None


def take_voice(recorder: Recorder) -> np.ndarray:
    """Listen to one person. The sample stays in memory until the interview begins."""
    tap = recorder.hear(VOICE_SAMPLE_S)
    if fault := voice_fault(tap.heard):
        raise InputError(fault)
    return tap.sound


def voice_stream(voices: Mapping[Role, np.ndarray]) -> Iterator[Item]:
    """The samples one after another, with their events: the opening of a recording."""
    samples = 0
    for role, sound in voices.items():
        yield Event("voice_start", rounded(samples / SAMPLE_RATE), role=role)
        samples += len(sound)
        yield Event("voice_stop", rounded(samples / SAMPLE_RATE), role=role)
        yield sound
