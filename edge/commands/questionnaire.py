"""The nurse's form and the voice samples, asked for in the terminal."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import typer

from edge.capture.intake import PEOPLE, VOICE_SAMPLE_S, VOICE_SAMPLE_TEXT, Form, SameVoice, take_voice
from edge.capture.recorder import Recorder
from edge.capture.worker import Worker
from edge.site.settings import Settings
from shared.interview import Role
from shared.runtime.command import say
from shared.runtime.errors import InputError

QUESTIONS = {
    "subject": "Subject code (not a name)",
    "age": "Age",
    "sex": "Sex (F or M)",
    "education": "Years of education",
    "first_language": "First language",
}


def ask_form(form: Form) -> Form:
    """Ask for whatever the command line did not give, and for each person's consent."""
    for name, question in QUESTIONS.items():
        while not getattr(form, name):
            answer: dict[str, Any] = {name: typer.prompt(question, default="", show_default=False, err=True)}
            try:
                replace(form, **answer).visit()
            except InputError as error:
                say(str(error))
                continue
            form = replace(form, **answer)
            break
    hearing = typer.confirm("Does the patient have a hearing problem?", err=True)
    speech = typer.confirm("Does the patient have a speech problem?", err=True)
    present: tuple[Role, ...] = ("patient", "agent")
    if typer.confirm("Is a companion present?", err=True):
        present = ("patient", "companion", "agent")
    consented = tuple(
        role for role in present if typer.confirm(f"Does the {PEOPLE[role]} agree to be recorded?", None, err=True)
    )
    form = replace(form, hearing_problem=hearing, speech_problem=speech, present=present, consented=consented)
    form.check_consent()
    return form


def ask_voices(
    recorder: Recorder, worker: Worker, settings: Settings, present: Sequence[Role]
) -> dict[Role, np.ndarray]:
    voices: dict[Role, np.ndarray] = {}
    if present:
        say(f'Each person in turn, alone and from their own seat, counts aloud or says: "{VOICE_SAMPLE_TEXT}"')
    for role in present:
        vouched = False
        while role not in voices:
            typer.prompt(
                f"Press Enter, and let the {PEOPLE[role]} talk for {VOICE_SAMPLE_S:g} seconds",
                "",
                show_default=False,
                err=True,
            )
            try:
                voices[role] = take_voice(recorder, worker, settings, role, {} if vouched else voices)
            except SameVoice as error:
                say(str(error))
                vouched = typer.confirm("Are they two people who sound alike?", err=True)
            except InputError as error:
                say(str(error))
    return voices


def with_stated_consent(form: Form, typed: str) -> Form:
    """From a list such as "patient,interviewer": all who will be in the room, each of whom has agreed."""
    roles = {name: role for role, name in PEOPLE.items()}
    names = re.findall(r"\w+", typed.lower())
    if "patient" not in names or not set(names) <= set(roles):
        raise InputError(
            f"--consented names all who are in the room, the patient too, from: {', '.join(roles)}. "
            "For example: --consented patient,interviewer"
        )
    people = tuple(role for name, role in roles.items() if name in names)
    return replace(form, present=people, consented=people)
