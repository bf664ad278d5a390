"""All that the page shows and can do. The state lives here, so the page can be closed or reloaded at any time."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

import numpy as np

from edge.agent.conductor import Command, Conductor, Screen
from edge.agent.sounds import START_TONE, load_cues
from edge.agent.visits import Visits
from edge.capture.analyst import Analyst
from edge.capture.intake import PEOPLE, VOICE_SAMPLE_S, VOICE_SAMPLE_TEXT, Form, take_voice
from edge.capture.live import LiveInterview
from edge.capture.loudspeaker import play
from edge.capture.recorder import Recorder
from edge.interviews.recover import preload
from edge.site.settings import Settings
from edge.store import plan
from shared.interview import Role
from shared.runtime.command import say
from shared.runtime.errors import InputError, describe

MUTE_NOTICE_S = 15.0


@dataclass(frozen=True)
class SetupState:
    form: Form
    scoring: str
    microphone: str
    level: float
    clipping: bool
    mute: bool
    problem: str | None
    voices: tuple[Role, ...]
    sampling: Role | None
    sampled: float  # the share of the sample that has been taken
    revision: int
    sentence: str = VOICE_SAMPLE_TEXT
    phase: Literal["setup"] = "setup"


@dataclass(frozen=True)
class PatientState:
    phase: Literal["interview", "thanks"]
    screen: Screen | None = None
    paused: bool = False
    mute: bool = False
    problem: str | None = None
    deleted: bool = False


class Desk:
    """A clinic session goes round from "setup" through "interview" to "thanks", once for each patient."""

    def __init__(
        self,
        recorder: Recorder,
        analyst: Analyst,
        settings: Settings,
        out: Path,
        form: Form,
        loudspeaker: str | None = None,
        model: str | None = None,
    ) -> None:
        self._recorder, self._analyst, self._settings, self._out = recorder, analyst, settings, out
        self._form, self._loudspeaker = form, loudspeaker
        self._loading = analyst.submit(preload, replace(settings, model=None))
        self._cues = load_cues(settings.script, settings.script_path.parent)
        self._visits = Visits(out, analyst, model)
        self._phase: Literal["setup", "interview", "thanks"] = "setup"
        self._voices: dict[Role, np.ndarray] = {}
        self._sampling: tuple[Role, float] | None = None
        self._deleting = self._deleted = False
        self._changing = threading.Lock()
        self._interviews: dict[Path, threading.Thread] = {}
        self.quitting = threading.Event()

    def actions(self) -> dict[str, Callable[..., None]]:
        """What the page may ask for just now. While the patient has the screen, nothing of the nurse's is offered."""
        visits = self._visits
        offered: list[Callable[..., None]]
        if self._phase == "setup":
            offered = [self.form, self.test_sound, self.voice, self.resume, self.begin, self.quit]
            offered += [visits.mend, visits.rescore, visits.recover, visits.hide_scores]
        elif self._phase == "interview":
            offered = [self.command, self.pause, self.resume, self.delete]
        else:
            offered = [self.hand_back]
        return {action.__name__: action for action in offered}

    def state(self) -> SetupState | PatientState:
        recorder, level, sampling = self._recorder, self._recorder.level, self._sampling
        if self._phase == "thanks":
            return PatientState("thanks", deleted=self._deleted)
        if self._phase == "interview":
            mute = level.mute_s > MUTE_NOTICE_S
            return PatientState("interview", self._conductor.screen(), recorder.paused, mute, recorder.problem)
        return SetupState(
            self._form,
            self._scoring(),
            recorder.microphone.device.name,
            level.share,
            clipping=level.clipping_for_s > 0,
            mute=level.mute_s > 1,
            problem=recorder.problem,
            voices=tuple(self._voices),
            sampling=sampling[0] if sampling else None,
            sampled=(time.monotonic() - sampling[1]) / VOICE_SAMPLE_S if sampling else 0.0,
            revision=self._visits.revision,
        )

    def picture(self, number: int) -> Path:
        if not (1 <= number <= len(self._cues) and (path := self._cues[number - 1].picture)):
            raise InputError("That question has no picture.")
        return path

    def nurse_visits(self) -> Visits:
        if self._phase != "setup":
            raise InputError("Visits are not shown while the patient has the screen. Finish the interview first.")
        return self._visits

    def form(self, form: Form) -> None:
        self._form = replace(
            form, present=("patient", *(role for role in ("companion", "other") if role in form.present))
        )
        self._voices = {role: sound for role, sound in self._voices.items() if self._may_keep(role)}

    def test_sound(self) -> None:
        spoken = next((cue.sound for cue in self._cues if len(cue.sound)), START_TONE)
        if self._sampling is None:
            play(self._loudspeaker, spoken, lambda: self._sampling is not None or self._phase != "setup")

    def voice(self, role: Role) -> None:
        with self._changing:
            self._form.check_consent()
            if self._sampling or not self._may_keep(role):
                raise InputError("Tick who is in the room, and record one voice at a time.")
            self._voices.pop(role, None)
            self._sampling = (role, time.monotonic())
        try:
            sound = take_voice(self._recorder)
            if self._may_keep(role):
                self._voices[role] = sound
        finally:
            self._sampling = None

    def begin(self) -> None:
        with self._changing:
            if self._phase != "setup":
                return
            visit = self._form.visit()
            if lacking := [role for role in visit.present or ("patient",) if role not in self._voices]:
                raise InputError(
                    f"Record the {PEOPLE[lacking[0]]}'s voice first, so that the voices can be told apart."
                )
            voices = {role: self._voices[role] for role in visit.present}
            self._live = LiveInterview(self._recorder, self._analyst, self._settings, self._out, visit, voices)
            self._conductor = Conductor(self._cues, self._recorder, self._loudspeaker)
            self._deleting = self._deleted = False
            self._form, self._voices, self._phase = Form(), {}, "interview"
            thread = threading.Thread(target=self._interview, args=(self._live,), daemon=True)
            self._interviews[self._live.folder] = thread
            thread.start()

    def command(self, command: Command, number: int) -> None:
        self._conductor.command(command, number)

    def pause(self) -> None:
        self._recorder.pause()

    def resume(self) -> None:
        with self._changing:
            (self._live if self._phase == "interview" else self._recorder).resume()

    def delete(self) -> None:
        self._deleting = True
        self._conductor.command("stop")

    def hand_back(self) -> None:
        self._phase = "setup"

    def quit(self) -> None:
        self.quitting.set()

    def close(self) -> None:
        """Stop any interview where it is, and wait for all results."""
        if self._phase == "interview":
            self._conductor.command("stop")
        for thread in self._interviews.values():
            while thread.is_alive():
                thread.join(0.2)  # in steps, as Ctrl-C can't break an endless wait on Windows
        self._visits.wait()

    def unfinished(self) -> list[Path]:
        """This session's interviews that have no result."""
        return [folder for folder in plan.unfinished(self._out) if folder in self._interviews]

    def _may_keep(self, role: Role) -> bool:
        return role in self._form.present and role in self._form.consented

    def _scoring(self) -> str:
        if self._loading.done() and (error := self._loading.exception()):
            return f"A visit can be recorded now, but not measured until this is mended: {describe(error)}"
        model = self._settings.model
        if model is None:
            return "No model is installed, so this visit will be recorded and measured but not scored."
        return f"Scored by the model {model.name}{', which was trained on SIMULATED data' * model.info.simulated}."

    def _interview(self, live: LiveInterview) -> None:
        """The terminal may be in the patient's sight, so it gets neither words nor a score."""
        try:
            if self._record(live):
                live.finish()
                print(live.folder, flush=True)
        except Exception as error:
            say(f"Error: {describe(error)}")
        finally:
            self._visits.changed()

    def _record(self, live: LiveInterview) -> bool:
        """Whether the recording was kept. However it ends, recording stops and the page says so."""
        try:
            say("Recording. It goes on if the page is closed; the link above opens it again.")
            self._conductor.run()
            if self._deleting:
                live.delete()
                self._deleted = True
                return False
            return True
        finally:
            if not self._deleted:
                live.stop()
            self._phase = "thanks"
