"""The recorder: it moves the microphone's audio to the spool, and keeps the log on the audio's clock."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import numpy as np

from edge.capture.devices import rescan
from edge.capture.level import Level, measure_level
from edge.capture.microphone import Heard, Microphone
from edge.speech.audio import MAX_AUDIO_S
from edge.store.spool import Item, Spool
from shared.interview import SAMPLE_RATE, Event, EventKind, rounded
from shared.runtime.errors import SetupError

SYNC_EVERY_S = 0.5
UNPLUGGED = "The microphone has stopped. Plug it in again."


def disk_problem(error: OSError) -> str:
    return f"The disk takes no more ({error.strerror}). Free some space."


@dataclass
class Tap:
    """A copy, in memory, of what was heard from `start_s` on."""

    start_s: float
    heard: list[Heard] = field(default_factory=list)

    @property
    def sound(self) -> np.ndarray:
        return np.concatenate([np.zeros(0, np.float32), *(heard.block for heard in self.heard[:])])


class Recorder:
    """Until `begin`, it only shows the level. A fault pauses it and sets `problem`, and `resume` tries again."""

    def __init__(self, microphone_name: str | None) -> None:
        self.level = Level()
        self.paused = False
        self.problem: str | None = None
        self.lost_s = 0.0
        self._name = microphone_name
        self._spool: Spool | None = None
        self._taps: dict[int, Tap] = {}
        self._lock = threading.RLock()
        self._open()

    @property
    def position_s(self) -> float:
        """The audio's clock. It stands still during a pause."""
        spool = self._spool
        return rounded(spool.samples / SAMPLE_RATE) if spool else 0.0

    def begin(self, spool: Spool) -> None:
        with self._lock:
            self._spool, self.lost_s = spool, 0.0

    def log(self, kind: EventKind, question: str | None = None, at_s: float | None = None) -> None:
        with self._lock:
            self._write(Event(kind, self.position_s if at_s is None else rounded(at_s), question))

    def pause(self, problem: str | None = None) -> None:
        with self._lock:
            self.problem = problem or self.problem
            if not self.paused and (self._spool or problem):
                self.paused = True
                self.log("pause")

    def resume(self) -> None:
        """Raises if the fault is still there."""
        if self.problem:
            self.close()
            rescan()
            self._open()
        with self._lock:
            try:
                if self._spool:
                    self._spool.flush()
            except OSError as error:
                raise SetupError(disk_problem(error)) from None
            self.paused, self.problem = False, None

    def end(self) -> None:
        """Close the spool. Raises `OSError` if the disk would not take its last frames."""
        with self._lock:
            spool, self._spool = self._spool, None
            self.paused = self.problem is not None
        if spool:
            spool.end()

    @contextmanager
    def tap(self) -> Iterator[Tap]:
        with self._lock:
            tap = Tap(self.position_s)
            self._taps[id(tap)] = tap
        try:
            yield tap
        finally:
            with self._lock:
                del self._taps[id(tap)]

    def hear(self, length_s: float) -> Tap:
        """Wait for this much sound. Raises if the microphone stops first."""
        with self.tap() as tap:
            while len(tap.sound) < length_s * SAMPLE_RATE:
                if self.problem:
                    raise SetupError(self.problem)
                time.sleep(0.05)
        return tap

    def close(self) -> None:
        self._closing = True
        self.microphone.close()
        self._listener.join()

    def _open(self) -> None:
        self.microphone = Microphone(self._name)
        self._closing = False
        self._listener = threading.Thread(target=self._listen, daemon=True)
        self._listener.start()

    def _listen(self) -> None:
        heard_at_s = synced_at_s = time.monotonic()
        for heard in self.microphone.listen():
            heard_at_s = time.monotonic()
            self.level = measure_level(heard, self.level)
            self._keep(heard)
            if heard_at_s - synced_at_s > SYNC_EVERY_S:
                synced_at_s = heard_at_s
                self._sync()
        self.level = Level()
        if not self._closing:
            self._keep(Heard(np.zeros(0, np.float32), 0.0, lost_s=time.monotonic() - heard_at_s))
            self.pause(UNPLUGGED)

    def _keep(self, heard: Heard) -> None:
        with self._lock:
            if self.paused:
                return
            if lost_s := rounded(heard.lost_s):
                self.lost_s += lost_s
                self._write(Event("gap", self.position_s, lost_s=lost_s))
            if self.position_s > MAX_AUDIO_S - 1:
                self.pause(f"The recording has reached its limit of {MAX_AUDIO_S // 3600} hours. Finish it.")
                return
            self._write(heard.block)
            for tap in self._taps.values():
                tap.heard.append(heard)

    def _write(self, item: Item) -> None:
        if self._spool:
            try:
                self._spool.write(item)
            except OSError as error:
                self.pause(disk_problem(error))

    def _sync(self) -> None:
        # Outside the lock, as a slow disk must not hold up the keys.
        if spool := self._spool:
            try:
                spool.sync()
            except OSError as error:
                self.pause(disk_problem(error))
