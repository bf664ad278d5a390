"""The nurse's form and the voice samples, asked for in the terminal."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import typer

from edge.capture.intake import PEOPLE, VOICE_SAMPLE_S, VOICE_SAMPLE_TEXT, Form, take_voice
from edge.capture.recorder import Recorder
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


def ask_voices(recorder: Recorder, present: Sequence[Role]) -> dict[Role, np.ndarray]:
    voices = {}
    if present:
        say(f'Each person in turn, alone and from their own seat, counts aloud or says: "{VOICE_SAMPLE_TEXT}"')
    for role in present:
        while role not in voices:
            typer.prompt(
                f"Press Enter, and let the {PEOPLE[role]} talk for {VOICE_SAMPLE_S:g} seconds",
                "",
                show_default=False,
                err=True,
            )
            try:
                voices[role] = take_voice(recorder)
            except InputError as error:
                say(str(error))
    return voices
