"""Playing the agent's sounds."""

import threading
from collections.abc import Callable
from contextlib import closing
from typing import Any

import numpy as np
import soxr

from edge.capture.devices import PLAYING, find_device, portaudio
from shared.interview import SAMPLE_RATE
from shared.runtime.errors import SetupError

BUFFER_S = 0.2
POLL_S = 0.05
LEAD_IN_S = 0.15  # some loudspeakers swallow the start of a sound while they wake
DEAD_AFTER_S = 3.0


class _Feed:
    """Hands a sound to the driver as it asks, and then silence."""

    def __init__(self, samples: np.ndarray) -> None:
        self.samples = samples
        self.position = 0
        self.asked = threading.Event()

    def __call__(self, frames: np.ndarray, count: int, _times: Any, _status: Any) -> None:
        part = self.samples[self.position : self.position + count]
        frames[: len(part)], frames[len(part) :] = part[:, None], 0
        self.position += count
        self.asked.set()


def play(name: str | None, sound: np.ndarray, interrupted: Callable[[], bool] = lambda: False) -> np.ndarray:
    """Play a 16 kHz sound. Return the part that was played, once it has left the laptop.

    The driver calls back for the sound, as a blocking write to an unplugged loudspeaker never returns.
    """
    device = find_device("loudspeaker", name)
    lead_in = round(LEAD_IN_S * device.rate)
    whole = np.pad(soxr.resample(sound, SAMPLE_RATE, device.rate), (lead_in, 0))
    feed = _Feed(whole)
    dead = SetupError(f'The loudspeaker "{device.name}" would not play. Check that it is plugged in.')
    options = {"device": device.index, "channels": min(device.channels, 2), "latency": BUFFER_S}
    try:
        with PLAYING, closing(portaudio().OutputStream(device.rate, callback=feed, **options)) as stream:
            stream.start()
            # Closing drops the driver's buffer, so push the sound out with silence.
            tail = round((stream.latency + 2 * POLL_S) * device.rate)
            idle_s = 0.0  # counted wait by wait, so that a laptop that froze is not taken for a dead loudspeaker
            while feed.position < len(feed.samples) + tail:
                if interrupted():
                    feed.samples = feed.samples[: feed.position]
                idle_s = 0.0 if feed.asked.wait(POLL_S) else idle_s + POLL_S
                feed.asked.clear()
                if idle_s > DEAD_AFTER_S:
                    raise dead
    except portaudio().PortAudioError:
        raise dead from None
    played = max(len(feed.samples) - lead_in, 0)
    return sound if len(feed.samples) == len(whole) else sound[: played * SAMPLE_RATE // device.rate]
