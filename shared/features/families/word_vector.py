"""What the patient talks about: where their words lie on seven axes of meaning that all sites share."""

from functools import partial

import numpy as np

from shared.features.feature import Feature, mean
from shared.features.speech import Speech
from shared.language import word_lists

VERSION = 1

AXES = 7


def _places(speech: Speech) -> np.ndarray:
    axes = word_lists.word_axes()
    return np.array([axes[token] for token in speech.said() if token in axes]).reshape(-1, AXES)


def _place(axis: int, speech: Speech) -> float:
    return mean(speech.once(_places)[:, axis])


FEATURES = [
    Feature(
        f"word_vector_{axis + 1}",
        "word_vector",
        "SD of the vocabulary",
        f"Mean place of the patient's words on axis {axis + 1} of meaning",
        partial(_place, axis),
        original=True,
    )
    for axis in range(AXES)
]
