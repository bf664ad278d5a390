"""The agent in a simulated room with a clock of its own, so that a ten-minute interview takes seconds."""

import heapq
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from itertools import count

import numpy as np

from edge.agent.conductor import Conductor
from edge.agent.hearing import words_in
from edge.agent.screen import Button
from edge.agent.sounds import Cue
from edge.store.spool import in_order
from scripts.simulator.sounds import at_level, fan
from shared.interview import SAMPLE_RATE, Event, EventKind, rounded

BLOCK = SAMPLE_RATE // 20
LOUDSPEAKER_DELAY_S = 0.15
LONGEST_S = 1800


class Rehearsal:
    """`replies` holds, for each question, what happens once it has been asked. None is the practice question.

    `noise_db` None is a microphone that suppresses noise, and `echo` 0 is headphones.
    """

    def __init__(
        self,
        cues: Sequence[Cue],
        replies: dict[str | None, Callable[["Rehearsal"], object]],
        *,
        noise_db: float | None = -60.0,
        echo: float = 0.2,
        read: Callable[[np.ndarray], str] = words_in,
    ) -> None:
        self.paused, self.problem, self.gain = False, "", 1.0
        self.on_pause: Callable[[], None] = self.resume
        self.on_nudge: dict[str, Callable[[], object]] = {}
        self.nudges: list[tuple[str, float]] = []
        self.replies, self._echo, self._read = dict(replies), echo, read
        self._air = np.zeros(LONGEST_S * SAMPLE_RATE, np.float32)
        noise = at_level(fan(97 * SAMPLE_RATE, np.random.default_rng(0)), noise_db or 0) * (noise_db is not None)
        self._noise = noise.astype(np.float32)
        self._recorded = self._heard = 0
        self._events: list[Event] = []
        self._planned: list[tuple[float, int, Callable[[], object]]] = []
        self._order = count()
        self._nudged: str | None = None
        self.conductor = Conductor(tuple(cues), self, self._recognise)

    def run(self) -> "Rehearsal":
        self.conductor.run()
        self.events = [event for event in in_order(self._events) if isinstance(event, Event)]
        self.audio = self._air[: self._recorded]
        return self

    # What the people in the room can do.

    def speak(self, sound: np.ndarray, after_s: float = 1.0) -> float:
        """Return when it will end."""
        start = self._recorded + round(after_s * SAMPLE_RATE)
        self._air[start : start + len(sound)] += sound
        return (start + len(sound)) / SAMPLE_RATE

    def after(self, time_s: float, action: Callable[[], object]) -> None:
        heapq.heappush(self._planned, (self.now_s + time_s, next(self._order), action))

    def press(self, button: Button, after_s: float = 0.0) -> None:
        dialogue = self.conductor.dialogue
        self.after(after_s, lambda: dialogue.press(button, dialogue.screen().number))

    def resume(self) -> None:
        self.paused, self.gain = False, 1.0

    # The agent's `Room`.

    @property
    def position_s(self) -> float:
        return self._heard / SAMPLE_RATE

    @property
    def now_s(self) -> float:
        return self._recorded / SAMPLE_RATE

    def pause(self, problem: str = "") -> None:
        self.paused, self.problem = True, problem
        self.log("pause", None, self.now_s)

    def log(self, kind: EventKind, question: str | None, at_s: float) -> None:
        self._events.append(Event(kind, rounded(at_s), question))

    def hear(self) -> np.ndarray:
        self._react()
        if self.paused:
            self.on_pause()
        elif self._heard == self._recorded:
            self._record()
        first, self._heard = self._heard, self._recorded
        return self._air[first : self._heard]

    def play(self, sound: np.ndarray, interrupted: Callable[[], bool]) -> np.ndarray:
        played = 0
        while played < len(sound) and not interrupted():
            self.speak(self._echo * sound[played : played + BLOCK], LOUDSPEAKER_DELAY_S)
            self._record()
            played += BLOCK
        return sound[:played]

    def _record(self) -> None:
        block = self._air[self._recorded : self._recorded + BLOCK]
        block[:] = self.gain * (block + self._noise[self._recorded % len(self._noise) :][:BLOCK])
        self._recorded += BLOCK
        while self._planned and self._planned[0][0] <= self.now_s:
            heapq.heappop(self._planned)[2]()

    def _react(self) -> None:
        dialogue = self.conductor.dialogue
        if dialogue.asked and (reply := self.replies.pop(dialogue.question, None)):
            reply(self)
        if dialogue.nudged and dialogue.nudged != self._nudged:
            self.nudges.append((dialogue.nudged, self.now_s))
            self.on_nudge.pop(dialogue.nudged, lambda: None)()
        self._nudged = dialogue.nudged

    def _recognise(self, sound: np.ndarray) -> "Future[str]":
        reading: Future[str] = Future()
        reading.set_result(self._read(sound))
        return reading
