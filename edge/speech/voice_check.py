"""Whether two voice samples are one person."""

import numpy as np

from edge.speech.frames import FRAME
from edge.speech.segmenter import Segmenter
from edge.speech.voices import find_voices


def same_voice(first: np.ndarray, second: np.ndarray, voice_model: str) -> bool:
    """For two samples of a few seconds at 16 kHz. `voice_model` is the recipe's. False if either holds no speech."""
    audio = np.concatenate([first, second]).astype(np.float32)

    def read(start: int, end: int) -> np.ndarray:
        return np.pad(audio, 1000 * FRAME)[(start + 1000) * FRAME : (end + 1000) * FRAME]

    pieces = [piece for window in Segmenter(read).advance(len(audio) // FRAME, last=True) for piece in window]
    return (
        len({piece.middle * FRAME < len(first) for piece in pieces}) == 2
        and len(find_voices(pieces, read).centres) == 1
    )
