"""Repeats in a transcript, and how many of them the sound has room for."""

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from edge.speech.audio.spectrum import bands, decibels
from edge.speech.pieces.edges import MIN_PAUSE
from edge.speech.words.packing import Spoken
from shared.language.text import syllables, tokens_of

_SENTENCE = 4  # words
_STUTTER = 4  # copies at most
_VOWEL_BANDS, _DIP_DB, _UNDER_PEAK_DB = slice(3, 30), 2.0, 25.0


def _copies(words: Sequence[Spoken]) -> Iterator[tuple[int, int, int]]:
    """Each phrase that is written several times running: where it starts, its length, and how many times."""
    said, at = [tokens_of(word.text) for word in words], 0
    while at < len(said):
        sizes = range(1, (len(said) - at) // 2 + 1)
        size = next((n for n in sizes if said[at : at + n] == said[at + n : at + 2 * n]), 0)
        times = 1
        while size and said[at : at + size] == said[at + times * size : at + (times + 1) * size]:
            times += 1
        if size:
            yield at, size, times
        at += size * times or 1


def repeated(words: Sequence[Spoken]) -> list[Spoken]:
    """The words of a sentence written twice running, or of a phrase three times. Whisper can't count those.

    A stutter is left out. Whisper seldom makes one up, and tidies it away when it reads again.
    """
    text = " ".join(word.text for word in words).encode()
    if len(text) > 2.4 * len(zlib.compress(text)):
        return list(words)
    doubtful: list[Spoken] = []
    for at, size, times in _copies(words):
        copies = words[at : at + size * times]
        is_stutter = times <= _STUTTER and all(after.start - word.end < MIN_PAUSE for word, after in pairwise(copies))
        if size >= _SENTENCE or (times > 2 and not is_stutter):
            doubtful += copies
    return doubtful


def beats(audio: np.ndarray) -> int:
    """The peaks of loudness with a dip between them. Most syllables have one."""
    level = decibels(np.convolve(bands(audio)[:, _VOWEL_BANDS].sum(axis=1), np.hanning(7), "same"))
    count, rising, extreme = 0, True, -np.inf
    for value in [*np.maximum(level, level.max() - _UNDER_PEAK_DB), -np.inf]:
        if value > extreme if rising else value < extreme:
            extreme = value
        elif abs(value - extreme) > _DIP_DB:
            count, rising, extreme = count + rising, not rising, value
    return count


def syllables_of(words: Sequence[Spoken]) -> int:
    return sum(syllables(token) for word in words for token in tokens_of(word.text))


def is_thin(words: Sequence[Spoken], audio: np.ndarray) -> bool:
    """Whether the sound has far more beats than the words have syllables, as when two copies are written as one."""
    return beats(audio) > 1.5 * syllables_of(words) + 2


def without_loops(words: Sequence[Spoken], audio: np.ndarray) -> list[Spoken]:
    """Drop copies of a phrase for as long as the words have far more syllables than the sound has beats."""
    kept, room = list(words), 1.4 * beats(audio) + 0.4
    while syllables_of(kept) > room:
        at, size, times = max(_copies(kept), key=lambda copies: copies[1] * copies[2], default=(0, 0, 0))
        if not times:
            break
        last = at + size * (times - 1)
        kept[last - 1 : last + size] = [replace(kept[last - 1], end=kept[last + size - 1].end)]
    return kept
