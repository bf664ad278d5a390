"""The recorder: it moves the microphone's audio to the spool, and keeps the log on the audio's clock."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import numpy as np

from edge.capture.devices import Device, find_again, find_device, rescan
from edge.capture.level import Level, measure_level
from edge.capture.microphone import Heard, Microphone
from edge.capture.sleep import elapsed_s, stay_awake
from edge.speech.audio.files import MAX_AUDIO_S
from edge.store.spool import Item, Spool
from shared.interview import SAMPLE_RATE, Event, EventKind, Role, rounded
from shared.runtime.errors import SetupError

SYNC_EVERY_S = 0.5
LONGEST_GAP_S = 30.0  # after a longer one, who knows who is in the room
SLEPT = "The laptop was asleep, and recorded nothing. Keep its lid open."
UNPLUGGED = "The microphone has stopped. Plug it in again."


def disk_problem(error: OSError) -> str:
    return f"The disk takes no more ({error.strerror}). Free some space."


@dataclass
class Tap:
    """A copy, in memory, of what was heard from `start_s` on."""

    start_s: float
    through_pauses: bool = False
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
        self._let_sleep: Callable[[], None] = lambda: None
        self._open(find_device("microphone", microphone_name))

    @property
    def position_s(self) -> float:
        """The audio's clock. It stands still during a pause."""
        spool = self._spool
        return rounded(spool.samples / SAMPLE_RATE) if spool else 0.0

    def begin(self, spool: Spool) -> None:
        with self._lock:
            self._spool, self.lost_s = spool, 0.0
            self._let_sleep = stay_awake()
            self._write(Event("microphone", self.position_s, device=self.microphone.device.name))

    def log(self, kind: EventKind, question: str | None = None, at_s: float | None = None) -> None:
        with self._lock:
            self._write(Event(kind, self.position_s if at_s is None else rounded(at_s), question))

    def add_voice(self, role: Role, sound: np.ndarray) -> None:
        """Put a sample of a voice into the recording, paused or not."""
        with self._lock:
            self._write(Event("voice_start", self.position_s, role=role))
            self._write(Event("voice_stop", rounded(self.position_s + len(sound) / SAMPLE_RATE), role=role))
            self._write(sound)

    def pause(self, problem: str | None = None) -> None:
        with self._lock:
            self.problem = problem or self.problem
            if not self.paused and (self._spool or problem):
                self.paused = True
                self.log("pause")

    def resume(self) -> None:
        """Raises if the fault is still there. A recording stays with its microphone, as another sounds different."""
        if self.problem:
            self.close()
            rescan()
            before = self.microphone.device
            self._open(find_again("microphone", before) if self._spool else find_device("microphone", self._name))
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
            self._let_sleep()
        if spool:
            spool.end()

    @contextmanager
    def tap(self, through_pauses: bool = False) -> Iterator[Tap]:
        with self._lock:
            tap = Tap(self.position_s, through_pauses)
            self._taps[id(tap)] = tap
        try:
            yield tap
        finally:
            with self._lock:
                del self._taps[id(tap)]

    def hear(self, length_s: float) -> Tap:
        """Wait for this much sound, even in a pause. Raises if the microphone stops first."""
        with self.tap(through_pauses=True) as tap:
            while len(tap.sound) < length_s * SAMPLE_RATE:
                if self.problem:
                    raise SetupError(self.problem)
                time.sleep(0.05)
        return tap

    def close(self) -> None:
        self._closing = True
        self.microphone.close()
        self._listener.join()

    def _open(self, device: Device) -> None:
        self.microphone = Microphone(device)
        self._closing = False
        self._listener = threading.Thread(target=self._listen, daemon=True)
        self._listener.start()

    def _listen(self) -> None:
        heard_at_s = synced_at_s = elapsed_s()
        for heard in self.microphone.listen():
            heard_at_s = elapsed_s()
            self.level = measure_level(heard, self.level)
            self._keep(heard)
            if heard_at_s - synced_at_s > SYNC_EVERY_S:
                synced_at_s = heard_at_s
                self._sync()
        self.level = Level()
        if not self._closing:
            self._keep(Heard(np.zeros(0, np.float32), 0.0, lost_s=elapsed_s() - heard_at_s))
            self.pause(UNPLUGGED)

    def _keep(self, heard: Heard) -> None:
        with self._lock:
            if not self.paused:
                self._record(heard)
            for tap in self._taps.values():
                if tap.through_pauses or not self.paused:
                    tap.heard.append(heard)

    def _record(self, heard: Heard) -> None:
        if lost_s := rounded(heard.lost_s):
            self.lost_s += lost_s
            self._write(Event("gap", self.position_s, lost_s=lost_s))
        if lost_s >= LONGEST_GAP_S and self._spool:
            self.pause(SLEPT)
        elif self.position_s > MAX_AUDIO_S - 1:
            self.pause(f"The recording has reached its limit of {MAX_AUDIO_S // 3600} hours. Finish it.")
        else:
            self._write(heard.block)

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
