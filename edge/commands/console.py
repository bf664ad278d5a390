"""`edge listen --no-agent`: a person asks the questions, and the terminal shows what is heard."""

import queue
import sys
import time
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

from blessed import Terminal

from edge.capture.intake import Form
from edge.capture.live import LiveInterview
from edge.capture.marker import Marker
from edge.capture.recorder import Recorder
from edge.capture.worker import Worker
from edge.commands.printing import show_words
from edge.commands.questionnaire import ask_form, ask_voices
from edge.interviews.recover import preload
from edge.scoring.result import Result
from edge.site.settings import Settings
from edge.store.plan import check_space
from shared.interview import Word
from shared.runtime.command import say
from shared.runtime.errors import InputError, SetupError

KEYS = "Keys: Enter next question, T start timer, Space asked again, S skip, P pause, Q finish, D delete."
REDRAW_S = 0.1
METER_WIDTH = 20


def listen_in_terminal(settings: Settings, out: Path, form: Form, microphone: str | None) -> tuple[Path, Result] | None:
    """Return the interview's folder and result, or None if it was deleted.

    A `form` that comes with consent is recorded at once, with no questions and no voice samples.
    """
    attended = bool(sys.stdin) and sys.stdin.isatty() and sys.stderr.isatty()
    if not (attended or form.consented):
        raise InputError(
            "There is no keyboard at which to confirm consent, so nothing was recorded. Run this in a terminal, or "
            "name all who are in the room and have agreed: --consented patient,interviewer"
        )
    check_space(out)
    with closing(Recorder(microphone)) as recorder, closing(Worker()) as worker:
        worker.submit(preload, replace(settings, model=None))
        if form.consented:
            form, voices = replace(form, subject=form.subject or time.strftime("%Y%m%d-%H%M%S")), {}
        else:
            form = ask_form(form)
            voices = ask_voices(recorder, worker, settings, form.present)
        console = _Console(recorder, Marker(settings.script, recorder), attended)
        live = LiveInterview(recorder, worker, settings, out, form.visit(), voices, console.words.put)
        with suppress(KeyboardInterrupt):
            console.run(live)
        if console.deleting:
            live.delete()
            return None
        console.marker.stop_timer()
        live.stop()
        say("Measuring.")
        result = live.finish()
        console.show_words()
        return live.folder, result


class _Console:
    def __init__(self, recorder: Recorder, marker: Marker, attended: bool) -> None:
        self._recorder, self.marker, self._attended = recorder, marker, attended
        self._terminal = Terminal(stream=sys.__stderr__)
        self.words: queue.SimpleQueue[Sequence[Word]] = queue.SimpleQueue()
        self.deleting = False

    def run(self, live: LiveInterview) -> None:
        """Until the interviewer ends it."""
        say(f"Recording from {self._recorder.microphone.device.name}.")
        say(KEYS if self._attended else "Ctrl-C finishes.")
        if not self._attended:
            while not self._recorder.problem:
                time.sleep(REDRAW_S)
                self.show_words()
            say(self._recorder.problem)
            return
        problem = None
        try:
            with self._terminal.cbreak():
                while self._press(str(self._terminal.inkey(REDRAW_S)).lower(), live):
                    self.show_words()
                    if self.marker.time_is_up():
                        self._line("\aTime is up. Press Enter for the next question.")
                    if self._recorder.problem not in (None, problem):
                        self._line(f"\aNOT RECORDING. {self._recorder.problem} Then press P, or Q to finish.")
                    problem = self._recorder.problem
                    self._draw(self._status(live)[: self._terminal.width - 1])
        finally:
            self._draw("")

    def show_words(self) -> None:
        while not self.words.empty():
            self._draw("")
            show_words(self.words.get())

    def _press(self, key: str, live: LiveInterview) -> bool:
        """Whether the interview goes on."""
        marks = {"\n": self.marker.next, "\r": self.marker.next, "s": self.marker.skip, " ": self.marker.repeat}
        if key == "p" and self._recorder.paused:
            try:
                live.resume()
            except (InputError, SetupError) as error:
                self._line(f"NOT RECORDING. {error}")
        elif key == "p":
            self._recorder.pause()
        elif key == "d":
            self._recorder.pause()
            self._line("Delete this recording for good? Press Y to delete it, or any other key to keep it.")
            self.deleting = self._terminal.inkey().lower() == "y"
        elif (mark := (marks | {"t": self.marker.start_timer}).get(key)) and not self._recorder.paused:
            self._line(mark())
        return key != "q" and not self.deleting

    def _status(self, live: LiveInterview) -> str:
        recorder, level = self._recorder, self._recorder.level
        minutes, seconds = divmod(int(recorder.position_s), 60)
        parts = [
            f"{'PAUSED (P goes on)' if recorder.paused else 'REC'} {minutes}:{seconds:02}",
            f"[{'#' * round(level.share * METER_WIDTH):<{METER_WIDTH}}]",
            "TOO LOUD" if level.clipping_for_s else "MUTED?" if level.mute_s > 3 else "",
            f"lag {live.lag_s:.0f} s",
            f"lost {recorder.lost_s:.1f} s" if recorder.lost_s else "",
            self.marker.status(),
        ]
        return "  ".join(filter(None, parts))

    def _draw(self, text: str) -> None:
        if self._attended:
            print(f"\r{text}{self._terminal.clear_eol}", end="", file=sys.stderr, flush=True)

    def _line(self, text: str) -> None:
        self._draw("")
        say(text)
