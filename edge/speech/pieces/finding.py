"""Which frames of a window are speech, and whose.

The segmentation model overlooks a soft answer beside a loud question. So where it passes over a soft sound, it looks
again with everything at one level. That also makes breaths and rustles loud, so then it has to be certain.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from edge.speech.audio.spectrum import decibels
from edge.speech.frames import FRAME
from edge.speech.pieces.edges import MIN_PAUSE, runs, smooth
from edge.speech.pieces.segmentation import activity

_LIKELY, _SURE_IF_LOUD, _SURE, CERTAIN = 0.4, 0.6, 0.7, 0.92  # chances of speech
_SHORTEST_ANSWER = 20  # frames
_OVER_NOISE_DB, _SOFT_DB, _SOFTEST_DB = 8, 12, 36  # the last two are under the window's peak


def _around(chance: np.ndarray, least: float | np.ndarray) -> np.ndarray:
    """The chance in each stretch of likely speech that reaches `least`, and 0 elsewhere."""
    kept, reaches = np.zeros_like(chance), chance > least
    for start, end in runs(chance > _LIKELY):
        if reaches[start:end].any():
            kept[start:end] = chance[start:end]
    return kept


def _soft_sounds(level: np.ndarray, audible: np.ndarray, chance: np.ndarray) -> np.ndarray:
    """The frames of the soft sounds that stand alone and are not certainly speech."""
    level_db, soft = decibels(level), np.zeros(len(level), bool)
    loudest_db = level_db.max()
    faintest_db = max(loudest_db - _SOFTEST_DB, np.percentile(level_db[~audible], 50) + _OVER_NOISE_DB)
    for start, end in runs(audible, MIN_PAUSE):
        is_soft = faintest_db < level_db[start:end].max() < loudest_db - _SOFT_DB
        soft[start:end] = is_soft and end - start >= _SHORTEST_ANSWER and chance[start:end].max() <= CERTAIN
    return soft


def _levelled(audio: np.ndarray) -> np.ndarray:
    """Every sound at one level, and the noise between them 12 dB under it."""
    amplitude = np.sqrt(smooth(audio.reshape(-1, FRAME).var(axis=1), 21))
    envelope = smooth(sliding_window_view(np.pad(amplitude, 25, "edge"), 51).max(axis=1), 21)
    floor = max(4 * np.percentile(envelope, 10), envelope.max() / 40)
    return audio / np.repeat(np.maximum(envelope, floor), FRAME)


def find_speech(
    audio: np.ndarray, level: np.ndarray, audible: np.ndarray, wanted: slice
) -> tuple[np.ndarray, np.ndarray]:
    """The chance of speech (frames,), which is 0 where there is none, and of each voice (frames, voices).

    `level` is each frame's power, and `audible` whether it stands out from the noise. The noises that pass for speech
    here get no words later.
    """
    (chance,), (voices,) = activity(audio[None])
    # The model is never sure of a lone syllable. One as loud as the talk is no breath, so Whisper may judge it.
    chance = _around(chance, np.where(decibels(level) > decibels(level).max() - _SOFT_DB, _SURE_IF_LOUD, _SURE))
    if audible.all() or not (soft := _soft_sounds(level, audible, chance))[wanted].any():
        return chance, voices
    (again,), (soft_voices,) = activity(_levelled(audio)[None])
    found = _around(again * soft, CERTAIN)
    # The model numbers the voices afresh each time.
    is_new = (found > 0)[:, None]
    return np.maximum(chance, found), np.hstack([voices * ~is_new, soft_voices * is_new])
