"""Which interviews repeat another: the same sound, in whatever format, or an earlier version of the same file."""

from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from edge.cohort.notes import Cause, Note
from edge.speech.audio import read_blocks
from edge.store.folder import AUDIO, INTERVIEW
from edge.store.visits import Entry, grouped, versions
from shared.interview import SAMPLE_RATE, read_interview, subject_key
from shared.runtime.errors import InputError

SLACK_S = 2.0  # codecs pad a recording, and editors trim its ends
FRAME_S = 0.01
LEAST_WORDS_SHARED = 0.25
FEW_WORDS = 20
LEAST_LIKENESS = 0.9


def without_repeats(entries: Sequence[Entry], notes: list[Note]) -> list[Entry]:
    """Each recording once. One that stands under two codes could sit on both sides of a fold, so it goes."""
    distinct = []
    for same in _same_sound(entries):
        if len({subject_key(entry.visit.subject) for entry in same}) > 1:
            codes = ", ".join(sorted({entry.visit.subject for entry in same}))
            reason = f"the same recording stands under {codes}; remove the wrong one"
            notes += [Note(Cause.DUPLICATE, one.visit.subject, reason, one.folder, visit=one.occasion) for one in same]
        else:
            ranked = sorted(same, key=lambda one: (one.recipe.transcript == "corrected", one.source.analysed))
            distinct.append(_first(ranked[::-1], "the same recording as", notes))
    return [_first(same, "an earlier version of the file in", notes) for same in versions(distinct)]


def _first(entries: list[Entry], relation: str, notes: list[Note]) -> Entry:
    best, *rest = entries
    notes += [Note(Cause.DUPLICATE, one.visit.subject, f"{relation} {best.folder.name}", one.folder) for one in rest]
    return best


def _same_sound(entries: Sequence[Entry]) -> list[list[Entry]]:
    """Lengths and words rule out nearly every pair, so that little audio is read."""
    words, sound = cache(_word_pairs), lru_cache(64)(loudness)

    def is_same(first: Path, second: Path) -> bool:
        either = words(first) | words(second)
        if len(either) > FEW_WORDS and len(words(first) & words(second)) < LEAST_WORDS_SHARED * len(either):
            return False
        try:
            return likeness(sound(first / AUDIO), sound(second / AUDIO)) >= LEAST_LIKENESS
        except InputError:  # a site may have deleted the audio, and kept the measurements
            return False

    firsts: list[Entry] = []
    first_of = {}
    for entry in sorted(entries, key=lambda entry: entry.duration_s):
        firsts = [first for first in firsts if entry.duration_s - first.duration_s <= SLACK_S]
        first = next((first for first in firsts if is_same(first.folder, entry.folder)), entry)
        firsts += [entry] * (first is entry)
        first_of[entry.folder] = first.folder
    return grouped(entries, lambda entry: first_of[entry.folder])


def _word_pairs(folder: Path) -> frozenset[int]:
    words = (word.text.casefold().strip(".,?!") for word in read_interview(folder / INTERVIEW).words)
    return frozenset(map(hash, pairwise(words)))


def loudness(path: Path) -> NDArray[np.float32]:
    """How a recording's loudness moves by the syllable. Its slow course, which a script can set, is taken out."""
    frame, rest, levels = round(FRAME_S * SAMPLE_RATE), np.empty(0, np.float32), []
    for block in read_blocks(path):
        samples = np.concatenate([rest, block])
        whole, rest = np.split(samples, [len(samples) // frame * frame])
        levels.append((whole.reshape(-1, frame) ** 2).mean(axis=1))
    level = np.convolve(np.concatenate([*levels, [0]]), np.hanning(7)) ** 0.25
    return (level - np.convolve(level, np.ones(50) / 50)[25 : 25 + len(level)]).astype(np.float32)


def likeness(first: NDArray[np.float32], second: NDArray[np.float32]) -> float:
    """The correlation of two courses of loudness, at the shift that suits them best."""
    reach = round(SLACK_S / FRAME_S)
    size = 1 << (max(len(first), len(second)) + reach).bit_length()
    products = np.fft.irfft(np.fft.rfft(first, size) * np.fft.rfft(second, size).conj())
    scale = np.linalg.norm(first) * np.linalg.norm(second)
    return float(np.roll(products, reach)[: 2 * reach + 1].max() / scale) if scale else 0.0
