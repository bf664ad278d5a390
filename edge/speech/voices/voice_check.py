"""Whether two voice samples are one person."""

import numpy as np

from edge.speech.frames import FRAME
from edge.speech.pieces.segmentation import WINDOW
from edge.speech.pieces.segmenter import Segmenter
from edge.speech.voices import voice_model as voice_models
from edge.speech.voices.evidence import Evidence
from edge.speech.voices.grouping import members_of
from edge.speech.voices.phrases import Phraser
from edge.speech.voices.sorting import chance, fitted_weights

_SURELY = 0.9  # a false alarm holds up a visit, and a miss is still caught when the voices are sorted


def same_voice(first: np.ndarray, second: np.ndarray, voice_model: str) -> bool:
    """For two samples of a few seconds at 16 kHz. `voice_model` is the recipe's. False if either holds no speech."""
    # Silence keeps the two out of each other's windows, so that they are judged by their sound alone.
    audio = np.concatenate([np.pad(sample, WINDOW * FRAME) for sample in (first, second)]).astype(np.float32)

    def read(start: int, end: int) -> np.ndarray:
        return audio[start * FRAME : end * FRAME]

    model = voice_models.load(voice_model)
    pieces = [piece for window in Segmenter(read).advance(len(audio) // FRAME, last=True) for piece in window]
    phrases = Phraser(read, model).phrases(pieces)
    sides = members_of(np.array([phrase.start > len(first) // FRAME + 1.5 * WINDOW for phrase in phrases], int))
    if sides.shape[1] < 2:
        return False
    return (
        chance(Evidence(phrases, model.strangers).of_pairs(sides)[0, 1] @ fitted_weights(model.built_in).of_pairs)
        > _SURELY
    )
