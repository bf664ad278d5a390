"""What speech sounds like to Whisper's encoder, as one vector."""

import numpy as np

from edge.speech.frames import FRAME
from edge.speech.words import whisper
from edge.speech.words.recogniser import WINDOW


def embed(identity: str, audio: np.ndarray) -> np.ndarray:
    """The mean state over the sound. The window is always whole, so that its length tells nothing."""
    states, _ = whisper.load(identity).encode(audio, WINDOW)
    return states[: len(audio) // FRAME // whisper.STEP].mean(axis=0)


def width(identity: str) -> int:
    return whisper.load(identity).encode(np.zeros(10 * FRAME, np.float32), 10)[0].shape[-1]
