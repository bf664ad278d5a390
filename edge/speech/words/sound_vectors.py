"""What speech sounds like to Whisper's encoder, as one vector."""

import numpy as np

from edge.speech.frames import FRAME
from edge.speech.words import whisper
from edge.speech.words.network.encoder import STEP


def embed(identity: str, audio: np.ndarray) -> np.ndarray:
    """The mean state over the sound."""
    return whisper.load(identity).network.encode(audio)[0][: len(audio) // FRAME // STEP].mean(axis=0)


def width(identity: str) -> int:
    return whisper.load(identity).width
