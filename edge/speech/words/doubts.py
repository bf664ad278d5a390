"""Where a recogniser's words don't fit the speech that they were laid over."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import groupby

import numpy as np

from edge.speech.frames import ReadFrames
from edge.speech.pieces.segmenter import Piece
from edge.speech.words.packing import Spoken, frames_of, text_of, unbroken, within
from edge.speech.words.repeats import is_thin, repeated

SLOWEST_WORD = 120  # frames of speech for each word, past which some were skipped
SHORT_ANSWER, _APART = 150, 60  # frames of its speech at most, and of silence on each side at least
_MISPLACED = 0.1  # the chance of a word


def skipped(words: Sequence[Spoken], pieces: Sequence[Piece]) -> Iterator[list[Piece]]:
    """The stretches of speech in which hardly a word was written."""
    wordless = [run for run in unbroken(pieces) if not within(words, run)]
    for bare, group in groupby(pieces, lambda piece: len(within(words, [piece])) < piece.frames / SLOWEST_WORD):
        stretch = list(group)
        if bare and frames_of(stretch) >= SLOWEST_WORD:
            yield stretch
        elif bare:
            yield from (run for run in wordless if stretch[0].start <= run[0].start < stretch[-1].end)


def _lost_answers(words: Sequence[Spoken], pieces: Sequence[Piece]) -> Iterator[list[Piece]]:
    """Each series of short answers in which one was skipped.

    Whisper may lay the start of the next sentence over such an answer, though it doesn't believe in it there.
    """
    runs = unbroken(pieces)
    gaps = np.diff([-np.inf, *(edge for run in runs for edge in (run[0].start, run[-1].end)), np.inf])[::2]

    def is_answer(at: int) -> bool:
        return frames_of(runs[at]) <= SHORT_ANSWER and min(gaps[at : at + 2]) >= _APART

    def is_lost(own: Sequence[Spoken]) -> bool:
        return not own or (own[0].probability < _MISPLACED and own[-1].text[-1].isalnum())

    for are_answers, places in groupby(range(len(runs)), is_answer):
        series = [runs[at] for at in places]
        if are_answers and any(is_lost(within(words, run)) for run in series):
            yield [piece for run in series for piece in run]


def doubts(words: Sequence[Spoken], pieces: Sequence[Piece], read: ReadFrames) -> Iterator[list[Piece]]:
    """The speech to read again."""
    copies, runs = repeated(words), unbroken(pieces)
    yield from (unit for unit in (runs if len(runs) > 1 else [[piece] for piece in pieces]) if within(copies, unit))
    yield from _lost_answers(words, pieces)
    yield from skipped(words, pieces)
    if len(runs) > 1:
        yield from (run for run in runs if is_thin(within(words, run), read(run[0].start, run[-1].end)))


def shares(text: str, other: str) -> bool:
    """Whether most of `text` is to be found in `other`."""
    blocks = SequenceMatcher(None, text.lower(), other.lower(), autojunk=False).get_matching_blocks()
    return sum(block.size for block in blocks) >= 0.6 * len(text)


def has_moved(words: Sequence[Spoken], stretch: Sequence[Piece], again: Sequence[Spoken]) -> bool:
    """Whether the words around a stretch may be out of place: it had quite other ones, or a sentence ran across it."""
    before, now = text_of(within(words, stretch)), text_of(again)
    edges = (stretch[0].start, stretch[-1].end) if before else (stretch[-1].end,)
    is_open = any(text_of([word for word in words if word.end <= edge])[-1:].isalnum() for edge in edges)
    return not shares(before, now) or (is_open and not shares(now, before))
