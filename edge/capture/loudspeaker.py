"""Playing the agent's sounds."""

from collections.abc import Callable

import numpy as np
import soxr

from edge.capture.devices import PLAYING, find_device, portaudio
from shared.interview import SAMPLE_RATE
from shared.runtime.errors import SetupError

BUFFER_S = 0.2
CHUNK_S = 0.05
LEAD_IN_S = 0.15  # some loudspeakers swallow the start of a sound while they wake


def play(name: str | None, sound: np.ndarray, interrupted: Callable[[], bool] = lambda: False) -> np.ndarray:
    """Play a 16 kHz sound. Return the part that was played, once it has left the laptop."""
    device = find_device("loudspeaker", name)
    channels = min(device.channels, 2)
    frames = np.repeat(soxr.resample(sound, SAMPLE_RATE, device.rate)[:, None], channels, axis=1)
    chunk = round(CHUNK_S * device.rate)
    played = 0
    try:
        with (
            PLAYING,
            portaudio().OutputStream(device.rate, device=device.index, channels=channels, latency=BUFFER_S) as stream,
        ):
            stream.write(np.zeros((round(LEAD_IN_S * device.rate), channels), np.float32))
            while played < len(frames) and not interrupted():
                stream.write(frames[played : played + chunk])
                played += chunk
            # Some drivers drop their buffer on closing, so push the sound out with silence.
            stream.write(np.zeros((round((stream.latency + 2 * CHUNK_S) * device.rate), channels), np.float32))
    except portaudio().PortAudioError:
        raise SetupError(f'The loudspeaker "{device.name}" would not play. Check that it is plugged in.') from None
    return sound if played >= len(frames) else sound[: played * SAMPLE_RATE // device.rate]
