"""What a clinic session works with: the microphone, the models, and the two processes that run them."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from edge.agent.hearing import words_in
from edge.agent.sounds import Cue, load_cues
from edge.capture.devices import find_device, rescan
from edge.capture.intake import take_voice
from edge.capture.recorder import Recorder
from edge.capture.worker import Worker
from edge.interviews.recover import preload
from edge.site.settings import Settings
from edge.store.plan import check_space
from shared.interview import SAMPLE_RATE, Role
from shared.runtime.errors import InputError, SetupError, describe


class Equipment:
    """Nothing is opened until it is needed, so stored visits can be worked on with no microphone.

    `choose` gives the settings as the site has them now. It is sent to another process, so it must pickle.
    """

    def __init__(
        self, out: Path, choose: Callable[[], Settings], microphone: str | None = None, loudspeaker: str | None = None
    ) -> None:
        self.out, self.choose, self.microphone, self.loudspeaker = out, choose, microphone, loudspeaker
        self.analysis = Worker()
        self.quick = Worker()  # for what can't queue behind an analysis: spoken commands, and comparing voices
        self._recorder: Recorder | None = None
        self._loaded: tuple[Settings, tuple[Cue, ...]] | None = None
        self._no_recorder = "The microphone is not open."
        self._no_settings = "The models are still loading."

    @property
    def recorder(self) -> Recorder:
        if self._recorder is None:
            raise SetupError(self._no_recorder)
        return self._recorder

    @property
    def loaded(self) -> tuple[Settings, tuple[Cue, ...]]:
        if self._loaded is None:
            raise SetupError(self._no_settings)
        return self._loaded

    def connect(self) -> None:
        """Open the microphone, or open it again after a fault."""
        if self._recorder:
            self._recorder.resume()
            return
        try:
            check_space(self.out)
            rescan()
            find_device("microphone", self.microphone)
            find_device("loudspeaker", self.loudspeaker)
            self._recorder = Recorder(self.microphone)
        except (InputError, SetupError) as error:
            self._no_recorder = str(error)
            raise

    def load(self) -> None:
        """Take up the site's present model, with its Whisper and script, and load them while the nurse types."""
        try:
            settings = self.choose()
            cues = load_cues(settings.script, settings.script_path.parent)
        except (InputError, SetupError) as error:
            self._loaded, self._no_settings = None, str(error)
            raise
        self._loading = self.analysis.submit(preload, replace(settings, model=None))
        self._trying_commands = self.quick.submit(words_in, np.zeros(SAMPLE_RATE, np.float32))
        self._loaded = settings, cues

    def make_ready(self) -> None:
        """Try both. What fails is shown in the page."""
        for step in (self.connect, self.load):
            with suppress(InputError, SetupError):
                step()

    def take_voice(self, role: Role, others: Mapping[Role, np.ndarray]) -> np.ndarray:
        return take_voice(self.recorder, self.quick, self.loaded[0], role, others)

    def scoring(self) -> str:
        if self._loaded is None:
            return f"No visit can start until this is mended: {self._no_settings}"
        if self._loading.done() and (error := self._loading.exception()):
            return f"A visit can be recorded now, but not measured until this is mended: {describe(error)}"
        if self._trying_commands.done() and (error := self._trying_commands.exception()):
            return f"Spoken commands will not be understood until this is mended: {describe(error)}"
        model = self._loaded[0].model
        if model is None:
            return "No model is installed, so visits are recorded and measured but not scored."
        return f"Scored by the model {model.name}{', which was trained on SIMULATED data' * model.info.simulated}."

    def close(self) -> None:
        for part in (self.analysis, self.quick, self._recorder):
            if part:
                part.close()
