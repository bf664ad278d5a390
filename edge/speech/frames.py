"""The clock of the speech stages: frames of 10 ms from the start of the audio."""

from collections.abc import Callable

import numpy as np

from shared.interview import SAMPLE_RATE

FRAMES_PER_S = 100
FRAME = SAMPLE_RATE // FRAMES_PER_S  # samples

ReadFrames = Callable[[int, int], np.ndarray]  # the first frame and the one past the last -> their float32 samples


def to_frames(time_s: float) -> int:
    return round(time_s * FRAMES_PER_S)


def to_seconds(frames: float) -> float:
    return frames / FRAMES_PER_S
