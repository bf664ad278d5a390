"""A human interviewer's key presses, as entries in the log. Each method returns what to show them."""

import math

from edge.capture.recorder import Recorder
from shared.interview.script import Prompt, Script


class Marker:
    def __init__(self, script: Script, recorder: Recorder) -> None:
        self._prompts, self._recorder = script.prompts, recorder
        self._number = 0
        self._deadline_s: float | None = None
        self._timed = False

    @property
    def _prompt(self) -> Prompt | None:
        return self._prompts[self._number - 1] if self._number else None

    def next(self) -> str:
        self.stop_timer()
        if self._number == len(self._prompts):
            return "That was the last question. Press Q to finish."
        prompt = self._prompts[self._number]
        self._number, self._timed = self._number + 1, False
        self._recorder.log("question", prompt.id)
        hint = " (Press T as you finish asking.)" if prompt.timer_s else ""
        return f">> {self._number} of {len(self._prompts)}. {prompt.text}{hint}"

    def skip(self) -> str:
        if self._prompt:
            self._recorder.log("skip", self._prompt.id)
        return self.next()

    def repeat(self) -> str:
        if not self._prompt:
            return "Press Enter as you begin the first question."
        self._recorder.log("repeat", self._prompt.id)
        return f">> Again: {self._prompt.text}"

    def start_timer(self) -> str:
        prompt = self._prompt
        if not (prompt and prompt.timer_s) or self._timed:
            return "There is no timer to start."
        self._timed, self._deadline_s = True, self._recorder.position_s + prompt.timer_s
        self._recorder.log("timer_start", prompt.id)
        return f"The timer is running: {prompt.timer_s:g} s."

    def stop_timer(self) -> None:
        if self._prompt and self._deadline_s is not None:
            self._deadline_s = None
            self._recorder.log("timer_stop", self._prompt.id)

    def time_is_up(self) -> bool:
        """True once, when a running timer ends."""
        if self._deadline_s is None or self._recorder.position_s < self._deadline_s:
            return False
        self.stop_timer()
        return True

    def status(self) -> str:
        if self._deadline_s is not None:
            return f"{math.ceil(self._deadline_s - self._recorder.position_s)} s left"
        return f"question {self._number} of {len(self._prompts)}" if self._number else "Enter: first question"
