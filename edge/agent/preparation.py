"""Setting up one visit: the details, the consent and the voices, all of which belong to one subject code."""

import threading
import time
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Literal

import numpy as np

from edge.agent.equipment import Equipment
from edge.agent.sounds import phrase
from edge.capture.intake import PEOPLE, VOICE_SAMPLE_S, VOICE_SAMPLE_TEXT, Form, SameVoice
from edge.capture.level import Level
from edge.capture.loudspeaker import play
from shared.interview import Role, Visit, subject_key
from shared.runtime.errors import InputError, SetupError

_revisions = count(time.time_ns() // 10**6)


@dataclass(frozen=True)
class Sampling:
    role: Role
    share: float  # 1 while the sample is being checked


@dataclass(frozen=True)
class SetupState:
    form: Form
    revision: int
    scoring: str
    microphone: str
    level: float
    clipping: bool
    mute: bool
    problem: str | None
    voices: tuple[Role, ...]
    sampling: Sampling | None
    alike: bool
    cleared: bool = False  # by the request that this answers
    sentence: str = VOICE_SAMPLE_TEXT
    phase: Literal["setup"] = "setup"


@dataclass
class VoiceSamples:
    """They stay in memory until the interview begins."""

    equipment: Equipment
    sounds: dict[Role, np.ndarray] = field(default_factory=dict)
    alike: bool = False  # a sample has been refused as someone else's
    _taking: tuple[Role, float] | None = None
    _one_at_a_time: threading.Lock = field(default_factory=threading.Lock)

    @property
    def sampling(self) -> Sampling | None:
        taking = self._taking
        return taking and Sampling(taking[0], min((time.monotonic() - taking[1]) / VOICE_SAMPLE_S, 1.0))

    def take(self, role: Role, vouched: bool) -> np.ndarray:
        if not self._one_at_a_time.acquire(blocking=False):
            raise InputError("Record one voice at a time.")
        try:
            self.sounds.pop(role, None)
            self._taking = (role, time.monotonic())
            others = {} if vouched and self.alike else dict(self.sounds)
            self.sounds[role] = sound = self.equipment.take_voice(role, others)
            return sound
        except SameVoice:
            self.alike = True
            raise
        finally:
            self._taking = None
            self._one_at_a_time.release()


class Preparation:
    """Each request quotes the `revision` that its page showed, so that a stale tab can change and start nothing."""

    def __init__(self, equipment: Equipment, form: Form) -> None:
        self._equipment, self._form, self._revision = equipment, form, next(_revisions)
        self._voices = VoiceSamples(equipment)
        self._changing = threading.Lock()
        self._over = False

    def state(self) -> SetupState:
        try:
            recorder = self._equipment.recorder
            microphone, level, problem = recorder.microphone.device.name, recorder.level, recorder.problem
        except SetupError as error:
            microphone, level, problem = "none", Level(), str(error)
        return SetupState(
            self._form,
            self._revision,
            self._equipment.scoring(),
            microphone,
            level.share,
            clipping=level.clipping_for_s > 0,
            mute=level.mute_s > 1,
            problem=problem,
            voices=tuple(self._voices.sounds),
            sampling=self._voices.sampling,
            alike=self._voices.alike,
        )

    def form(self, form: Form, revision: int) -> SetupState:
        """Another code is another person, who starts with an empty form."""
        with self._changing:
            self._check(revision)
            if cleared := subject_key(self._form.subject) not in ("", subject_key(form.subject)):
                form, self._voices = Form(form.subject), VoiceSamples(self._equipment)
            present: tuple[Role, ...] = ("patient", *(role for role in ("companion", "other") if role in form.present))
            self._form = replace(form, present=present, consented=tuple(r for r in present if r in form.consented))
            self._revision = next(_revisions)
            self._drop_unconsented()
            return replace(self.state(), cleared=cleared)

    def voice(self, role: Role, revision: int, vouched: bool = False) -> None:
        with self._changing:
            self._check(revision)
            if role not in self._form.visit().present:
                raise InputError("Tick who is in the room first.")
            voices = self._voices
        voices.take(role, vouched)
        self._drop_unconsented()

    def test_sound(self) -> None:
        if self._voices.sampling is None:
            play(self._equipment.loudspeaker, phrase("greeting"), lambda: bool(self._voices.sampling or self._over))

    def reconnect(self) -> None:
        before = self.state().microphone
        self._equipment.connect()
        if self.state().microphone != before:  # through another microphone, a voice sounds like another
            self._voices = VoiceSamples(self._equipment)

    def finish(self, revision: int) -> tuple[Visit, VoiceSamples]:
        with self._changing:
            self._check(revision)
            visit = self._form.visit()
            if lacking := [role for role in visit.present or ("patient",) if role not in self._voices.sounds]:
                raise InputError(f"Record the {PEOPLE[lacking[0]]}'s voice first, so that voices can be told apart.")
            self._over = True
            return visit, self._voices

    def _check(self, revision: int) -> None:
        if revision != self._revision:
            raise InputError("The form was changed in another window. Check it, and try again.")

    def _drop_unconsented(self) -> None:
        for role in set(self._voices.sounds) - set(self._form.consented):
            self._voices.sounds.pop(role, None)
