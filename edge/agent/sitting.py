"""One patient at the screen, from Start to the finished folder."""

import logging
import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal

from edge.agent.conductor import Conductor
from edge.agent.equipment import Equipment
from edge.agent.hearing import load_detector, words_in
from edge.agent.preparation import Sampling, VoiceSamples
from edge.agent.room import RealRoom
from edge.agent.screen import Button, Screen
from edge.agent.sounds import phrase
from edge.capture.intake import VOICE_SAMPLE_TEXT
from edge.capture.live import LiveInterview
from shared.interview import Visit
from shared.runtime.errors import InputError, describe

notices = logging.getLogger("memvoice")


@dataclass(frozen=True)
class PatientState:
    """It never holds a code, a word that was said, or a score."""

    phase: Literal["interview", "thanks"]
    screen: Screen | None = None
    paused: bool = False
    problem: str | None = None
    accompanied: bool = False
    sampling: Sampling | None = None
    alike: bool = False
    sentence: str = VOICE_SAMPLE_TEXT
    deleted: bool = False


class Sitting:
    """Recording starts as soon as this is made. `on_end` gets the folder if there is a result, and otherwise None."""

    def __init__(
        self, equipment: Equipment, visit: Visit, voices: VoiceSamples, on_end: Callable[[Path | None], None]
    ) -> None:
        settings, self._cues = equipment.loaded
        load_detector()
        self._recorder, self._voices = equipment.recorder, voices
        self._live = LiveInterview(self._recorder, equipment.analysis, settings, equipment.out, visit, voices.sounds)
        self._room = RealRoom(self._recorder, equipment.loudspeaker)
        self._conductor = Conductor(self._cues, self._room, partial(equipment.quick.submit, words_in))
        self.folder, self.is_over, self._deleting = self._live.folder, False, False
        self._changing = threading.Lock()
        self._thread = threading.Thread(target=self._run, args=(on_end,), daemon=True)
        self._thread.start()

    def state(self) -> PatientState:
        if self.is_over:
            return PatientState("thanks", deleted=self._deleting and not self.folder.exists())
        recorder, voices, screen = self._recorder, self._voices, self._conductor.dialogue.screen()
        accompanied = "companion" in voices.sounds
        return PatientState(
            "interview", screen, recorder.paused, recorder.problem, accompanied, voices.sampling, voices.alike
        )

    def picture(self, number: int) -> Path:
        if not (1 <= number <= len(self._cues) and (path := self._cues[number - 1].picture)):
            raise InputError("That question has no picture.")
        return path

    def command(self, command: Button, number: int = 0) -> None:
        self._conductor.dialogue.press(command, number)

    def pause(self) -> None:
        self._recorder.pause()

    def resume(self) -> None:
        with self._changing:
            self._live.resume()

    def add_companion(self, consented: bool, vouched: bool = False) -> None:
        """For one who comes late. Their sample goes into the recording, where it stands for their consent too."""
        with self._changing:
            if not consented:
                raise InputError("The companion has not agreed to be recorded. Everyone in the room must.")
            if not self._recorder.paused or "companion" in self._voices.sounds:
                raise InputError("One companion can be added, while the interview is paused.")
            if self._conductor.dialogue.screen().left_s:
                raise InputError("A word task is under way. Add the companion after its tone.")
            self._recorder.add_voice("companion", self._voices.take("companion", vouched))

    def delete(self) -> None:
        self._deleting = True
        self.command("stop")

    def wait(self) -> None:
        while self._thread.is_alive():
            self._thread.join(0.2)  # in steps, as Ctrl-C can't break an endless wait on Windows

    def _run(self, on_end: Callable[[Path | None], None]) -> None:
        """The terminal may be in the patient's sight, so it gets neither words nor a score."""
        finished = None
        try:
            self._record()
            if not self._deleting:
                self._live.finish()
                finished = self.folder
        except Exception as error:
            notices.error("Error: %s", describe(error))
        finally:
            on_end(finished)

    def _record(self) -> None:
        """However it ends, recording stops and the page says so."""
        notices.info("Recording. It goes on if the page is closed; the link above opens it again.")
        came_to_end = False
        try:
            came_to_end = self._conductor.run()
        except Exception as error:  # what was recorded is still worth measuring
            notices.error("Error: %s", describe(error))
        with self._changing:
            try:
                self._room.close()
                self._live.delete() if self._deleting else self._live.stop()
            finally:
                self._voices.sounds.clear()
                self.is_over = True
        if came_to_end:
            threading.Thread(target=self._room.play, args=(phrase("end"), lambda: False)).start()
