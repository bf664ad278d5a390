"""A microphone at its own rate and channels, as a stream of 16 kHz mono blocks."""

import math
import queue
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import soxr

from edge.capture.devices import Device, portaudio
from edge.capture.sleep import elapsed_s
from shared.interview import SAMPLE_RATE
from shared.runtime.errors import SetupError

BLOCK_S = 0.05
BUFFER_S = 0.2
WAIT_S = 0.5
WAITS_UNTIL_DEAD = 8  # counted one by one, so that a laptop that froze is not taken for a dead microphone


@dataclass(frozen=True)
class Heard:
    block: np.ndarray
    peak: float  # of the loudest channel, before mixing hides its clipping
    lost_s: float = 0.0


class LossCounter:
    """Counts lost audio by holding the samples that arrived against the time that passed.

    A driver says at most that it dropped something, not how much. Blocks that are merely late catch up again, so
    only a lasting step in the smallest delay is a loss.
    """

    WINDOW_S = 0.5
    SMALLEST_UNFLAGGED_S = 0.25

    def __init__(self) -> None:
        self._heard_s = 0.0
        self._usual_delay_s = math.inf
        self._delays_s: list[float] = []
        self._window_start_s = 0.0
        self._flagged = False

    def add(self, arrived_s: float, length_s: float, overflowed: bool) -> float:
        """Note a block, and return the seconds now known to be lost."""
        self._heard_s += length_s
        if overflowed or not self._delays_s or arrived_s - self._heard_s > self._delays_s[-1] + self.WINDOW_S / 2:
            self._delays_s, self._window_start_s = [], arrived_s
        self._flagged |= overflowed
        self._delays_s.append(arrived_s - self._heard_s)
        catching_up = self._delays_s[0] - self._delays_s[-1] > self.SMALLEST_UNFLAGGED_S
        if arrived_s - self._window_start_s < self.WINDOW_S:
            return 0.0
        delay_s, self._delays_s = min(self._delays_s), []
        if catching_up:
            return 0.0
        step_s, self._usual_delay_s = delay_s - self._usual_delay_s, delay_s
        flagged, self._flagged = self._flagged, False
        if flagged:
            return max(step_s, 0.001)
        return step_s if step_s > self.SMALLEST_UNFLAGGED_S else 0.0


class Microphone:
    """The driver's callback only queues what it is given, so that nothing downstream can make it wait."""

    def __init__(self, device: Device) -> None:
        self.device = device
        self._arrivals: queue.SimpleQueue[tuple[np.ndarray, float, bool] | None] = queue.SimpleQueue()
        try:
            self._stream = portaudio().InputStream(
                device=self.device.index,
                samplerate=self.device.rate,
                channels=self.device.channels,
                blocksize=round(BLOCK_S * self.device.rate),
                latency=BUFFER_S,
                callback=self._arrive,
                finished_callback=lambda: self._arrivals.put(None),
            )
            self._stream.start()
        except portaudio().PortAudioError:
            raise SetupError(
                f'The microphone "{self.device.name}" would not open. Close other programs that use it, '
                "and allow this program to use it in the system settings."
            ) from None

    def _arrive(self, frames: np.ndarray, _count: int, _times: Any, status: Any) -> None:
        self._arrivals.put((frames.copy(), elapsed_s(), bool(status.input_overflow)))

    def listen(self) -> Iterator[Heard]:
        """Blocks as they arrive, until the microphone is closed, unplugged or falls dead."""
        resampler = soxr.ResampleStream(self.device.rate, SAMPLE_RATE, 1)
        losses = LossCounter()
        while arrival := self._next_arrival():
            frames, arrived_s, overflowed = arrival  # (samples, channels)
            lost_s = losses.add(arrived_s, len(frames) / self.device.rate, overflowed)
            yield Heard(resampler.resample_chunk(frames.mean(axis=1)), float(np.abs(frames).max()), lost_s)

    def _next_arrival(self) -> tuple[np.ndarray, float, bool] | None:
        for _ in range(WAITS_UNTIL_DEAD):
            try:
                return self._arrivals.get(timeout=WAIT_S)
            except queue.Empty:
                continue
        return None

    def close(self) -> None:
        self._stream.close()
        self._arrivals.put(None)
