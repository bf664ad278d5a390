"""The agent's side of the interview: it asks each question, runs the timers, and logs it all on the audio's clock."""

import queue
import time
from dataclasses import dataclass
from typing import Literal

import numpy as np

from edge.agent.sounds import STOP_TONE, Cue
from edge.capture import echo
from edge.capture.loudspeaker import play
from edge.capture.microphone import BUFFER_S
from edge.capture.recorder import Recorder
from shared.interview import SAMPLE_RATE
from shared.runtime.errors import InputError, SetupError

Command = Literal["next", "repeat", "skip", "stop"]
Activity = Literal["speaking", "listening", "time_up"]

POLL_S = 0.02
LONGEST_DELAY_S = 0.7  # from the laptop's last sample to the recorder, through the slowest loudspeaker
DOUBLE_PRESS_S = 1.0


@dataclass(frozen=True)
class Screen:
    """All that the patient is shown."""

    number: int
    total: int
    text: str
    picture: bool
    activity: Activity
    timer_s: float | None
    left_s: float | None


class Conductor:
    """`run` gives the interview on one thread. The page's threads call `screen` and `command`."""

    def __init__(self, cues: tuple[Cue, ...], recorder: Recorder, loudspeaker: str | None) -> None:
        self._cues = cues
        self._recorder = recorder
        self._loudspeaker = loudspeaker
        self._commands: queue.SimpleQueue[tuple[Command, int]] = queue.SimpleQueue()
        self._delay_s = BUFFER_S
        self._show(1)

    def _show(self, number: int) -> None:
        self._pressed_at_s = time.monotonic()
        self._activity: Activity = "speaking"
        self._deadline_s: float | None = None  # set while a timer runs
        self._left_s = self._cues[number - 1].prompt.timer_s
        self._number = number

    def screen(self) -> Screen:
        cue = self._cues[self._number - 1]
        left_s = self._left_s
        if self._activity == "listening" and self._deadline_s is not None:
            left_s = max(self._deadline_s - self._recorder.position_s, 0.0)
        return Screen(
            self._number,
            len(self._cues),
            cue.prompt.text,
            bool(cue.picture),
            self._activity,
            cue.prompt.timer_s,
            left_s,
        )

    def command(self, command: Command, number: int = 0) -> None:
        """`number` is the question that was on the screen, so that a late or doubled press can't pass over the next."""
        hasty = command != "skip" and time.monotonic() - self._pressed_at_s < DOUBLE_PRESS_S
        if command == "stop" or (number == self._number and not hasty and not self._recorder.paused):
            self._pressed_at_s = time.monotonic()
            self._commands.put((command, number))

    def run(self) -> None:
        for number, cue in enumerate(self._cues, 1):
            self._show(number)
            if self._ask(cue) == "stop":
                return

    def _ask(self, cue: Cue) -> Command:
        """One question, until the command that ends it."""
        recorder, question = self._recorder, cue.prompt.id
        recorder.log("question", question)
        asked, due = False, True
        while True:
            if due and not recorder.paused and self._commands.empty():
                due = not self._say_prompt(cue)
                asked |= not due
            if self._deadline_s is not None and recorder.position_s >= self._deadline_s:
                self._stop_timer(question)
                self._activity, self._left_s = "time_up", 0.0
                self._say(STOP_TONE, question)
            command = self._next_command()
            if command == "repeat" and self._activity != "time_up":
                recorder.log("repeat", question)
                due = True
            elif command and command != "repeat":
                self._stop_timer(question)
                if command == "skip" or not asked:
                    recorder.log("skip", question)
                return command

    def _next_command(self) -> Command | None:
        try:
            command, number = self._commands.get(timeout=POLL_S)
        except queue.Empty:
            return None
        return command if command == "stop" or number == self._number else None

    def _stop_timer(self, question: str) -> None:
        if self._deadline_s is not None:
            self._deadline_s = None
            self._recorder.log("timer_stop", question)

    def _say_prompt(self, cue: Cue) -> bool:
        """Whether it was said to the end. A running timer waits while the prompt is repeated."""
        self._left_s = self.screen().left_s
        self._activity = "speaking"
        starts_timer = self._left_s is not None and self._deadline_s is None
        whole, stop_s = self._say(cue.sound, cue.prompt.id, starts_timer)
        if self._left_s is not None and (whole or not starts_timer):
            self._deadline_s = stop_s + self._left_s
        return whole

    def _say(self, sound: np.ndarray, question: str, starts_timer: bool = False) -> tuple[bool, float]:
        """Play a sound and log when the microphone had it. Return whether it was whole, and when it ended."""
        recorder = self._recorder
        if not len(sound):
            self._activity = "listening"
            return True, recorder.position_s
        with recorder.tap() as tap:
            recorder.log("agent_start", question, tap.start_s)
            played = self._play(sound)
            left_laptop_s = recorder.position_s
            if self._activity == "speaking":
                if self._deadline_s is not None and self._left_s is not None:
                    self._deadline_s = left_laptop_s + self._left_s
                self._activity = "listening"
            while recorder.position_s < left_laptop_s + LONGEST_DELAY_S and not recorder.paused:
                time.sleep(POLL_S)
        if span := echo.locate(played, tap.sound):
            start_s, stop_s = (tap.start_s + sample / SAMPLE_RATE for sample in span)
            self._delay_s = max(stop_s - left_laptop_s, 0.0)
        else:
            start_s, stop_s = tap.start_s, min(left_laptop_s + self._delay_s, recorder.position_s)
        stop_s = max(stop_s, start_s + 0.001)  # the log's own resolution, so that the stop sorts after the start
        whole = len(played) == len(sound)
        recorder.log("agent_start", question, start_s)
        if starts_timer and whole:
            recorder.log("timer_start", question, stop_s)
        recorder.log("agent_stop", question, stop_s)
        return whole, stop_s

    def _play(self, sound: np.ndarray) -> np.ndarray:
        try:
            return play(self._loudspeaker, sound, lambda: self._recorder.paused or not self._commands.empty())
        except (InputError, SetupError) as error:
            self._recorder.pause(str(error))
            return sound[:0]
