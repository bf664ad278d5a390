"""What speech sounds like to Whisper's encoder, as one vector."""

import numpy as np

from edge.speech.frames import FRAME
from edge.speech.words import whisper
from edge.speech.words.recogniser import WINDOW

_STEP = 2  # frames to each of the encoder's states


def embed(identity: str, audio: np.ndarray) -> np.ndarray:
    """The mean state over the sound. The window is always whole, so that its length tells nothing."""
    (states,) = np.array(whisper.load(identity).encode(audio, WINDOW))
    return states[: len(audio) // FRAME // _STEP].mean(axis=0)


def width(identity: str) -> int:
    return whisper.load(identity).encode(np.zeros(10 * FRAME, np.float32), 10).shape[-1]
