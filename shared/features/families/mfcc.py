"""The shape of each speaker's spectrum, as Kaldi's 13 mel-frequency cepstral coefficients."""

from functools import partial

import numpy as np

from shared.features.feature import summaries
from shared.features.sound import MFCC_COUNT, pool
from shared.features.speech import Speech
from shared.interview import MEASURED_ROLES, Role

VERSION = 2


def _frames(speech: Speech, role: Role) -> np.ndarray:
    """(frames, coefficients). The log energy is taken against the speaker's own mean power, so gain has no effect."""
    frames = pool(speech.sounds(role)).mfcc
    if len(frames):
        frames[:, 0] -= np.log(np.exp(frames[:, 0]).mean())
    return frames


def _coefficient(index: int, speech: Speech, role: Role) -> np.ndarray:
    return speech.once(_frames, role)[:, index]


FEATURES = [
    feature
    for role in MEASURED_ROLES
    for index in range(MFCC_COUNT)
    for feature in summaries(
        "mfcc",
        role,
        f"mfcc{index}",
        "log units",
        f"Shape of the spectrum (cepstral coefficient {index})"
        if index
        else "Energy against the speaker's own average",
        partial(_coefficient, index),
        over="frames of speech",
        original=False,
    )
]
