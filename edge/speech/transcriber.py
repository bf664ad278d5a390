"""The words of a window of speech, checked against its sound.

Whisper skips short answers, tidies real repeats away and makes up others. All three show when its words are laid
over the speech, and all are mended by reading the doubtful speech by itself, where there is nothing to copy.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from itertools import groupby

import numpy as np

from edge.speech.animal_lists import with_misheard_animals
from edge.speech.frames import ReadFrames
from edge.speech.packing import (
    Spoken,
    frames_of,
    full_window,
    half_window,
    in_order,
    pack,
    placed,
    text_of,
    unbroken,
    within,
)
from edge.speech.recogniser import Clip, Recogniser
from edge.speech.repeats import repeated, without_loops
from edge.speech.segmenter import Piece
from edge.speech.spectrum import bands
from shared.interview import UNINTELLIGIBLE, Question
from shared.interview.script import Task
from shared.language import transcript_style
from shared.language.fillers import is_filler

__all__ = ["Spoken", "full_window", "half_window", "style_for", "transcribe"]

_SLOWEST_WORD = 120  # frames of speech for each word, past which some were skipped
_SHORTEST_WORD = 15  # frames; less is a click or a breath
_SHORT_ANSWER, _APART = 150, 60  # frames of its speech at most, and of silence on each side at least
# Chances of words. Made to write down a cough, Whisper gives words that it doesn't believe.
_MISPLACED, _LEGIBLE, _CONVINCED = 0.1, 0.15, 0.6
_SPEECH, _SPEECH_UNSTYLED = 0.5, 0.9
_CONTEXT = 4.0  # how much, as a natural log, words may fit worse and still stand because they were read in context


@dataclass(frozen=True)
class Style:
    text: str
    task: Task | None = None


def style_for(fluency_task: Question | None) -> Style:
    if fluency_task is None:
        return Style(transcript_style.TALK)
    return Style(transcript_style.after_instruction(fluency_task.text), fluency_task.task)


def transcribe(recogniser: Recogniser, pieces: Sequence[Piece], read: ReadFrames, style: Style) -> list[Spoken]:
    """Each run of speech gets words or one `UNINTELLIGIBLE`. A run that gets neither was a noise."""
    words = _Reader(recogniser, read, style.text).checked(pieces)
    return with_misheard_animals(recogniser, words, pieces, read, style.task)


def _belief(words: Sequence[Spoken]) -> float:
    """How many of the words Whisper itself believes, less half of those that it doesn't. Repeats prove nothing."""
    copies = repeated(words)
    return sum(1.5 * word.probability - 0.5 for word in words if word not in copies)


def _chance(words: Sequence[Spoken]) -> float:
    return float(np.mean([word.probability for word in words])) if words else 0.0


def _skipped(words: Sequence[Spoken], pieces: Sequence[Piece]) -> Iterator[list[Piece]]:
    """The stretches of speech in which hardly a word was written."""
    wordless = [run for run in unbroken(pieces) if not within(words, run)]
    for bare, group in groupby(pieces, lambda piece: len(within(words, [piece])) < piece.frames / _SLOWEST_WORD):
        stretch = list(group)
        if bare and frames_of(stretch) >= _SLOWEST_WORD:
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
        return frames_of(runs[at]) <= _SHORT_ANSWER and min(gaps[at : at + 2]) >= _APART

    def is_lost(own: Sequence[Spoken]) -> bool:
        return not own or (own[0].probability < _MISPLACED and own[-1].text[-1].isalnum())

    for are_answers, places in groupby(range(len(runs)), is_answer):
        series = [runs[at] for at in places]
        if are_answers and any(is_lost(within(words, run)) for run in series):
            yield [piece for run in series for piece in run]


def _is_tone(audio: np.ndarray) -> bool:
    """A beep keeps all its power in one place."""
    return bool(np.sort(bands(audio).sum(axis=0))[-3:].sum() > 0.98 * bands(audio).sum())


def _doubts(words: Sequence[Spoken], pieces: Sequence[Piece]) -> Iterator[list[Piece]]:
    """The speech to read again."""
    copies, runs = repeated(words), unbroken(pieces)
    yield from (unit for unit in (runs if len(runs) > 1 else [[piece] for piece in pieces]) if within(copies, unit))
    yield from _lost_answers(words, pieces)
    yield from _skipped(words, pieces)


def _shares(text: str, other: str) -> bool:
    """Whether most of `text` is to be found in `other`."""
    blocks = SequenceMatcher(None, text.lower(), other.lower(), autojunk=False).get_matching_blocks()
    return sum(block.size for block in blocks) >= 0.6 * len(text)


@dataclass(frozen=True)
class _Reader:
    recogniser: Recogniser
    read: ReadFrames
    style: str

    def checked(self, pieces: Sequence[Piece], earlier: Sequence[Spoken] = ()) -> list[Spoken]:
        """`earlier` is what a reading with more context gave these pieces."""
        audio, clock = pack(pieces, self.read)
        clip = self.recogniser.take_in(audio)
        words, is_speech = self._first_reading(clip, pieces, clock)
        if len(pieces) == 1 or (len(unbroken(pieces)) == 1 and frames_of(pieces) < 2 * _SLOWEST_WORD):
            return self._alone(clip, pieces, words, earlier, is_speech)
        if _chance(words) < _LEGIBLE:
            words = []
        mended: list[Spoken] = []
        rest, moved = list(pieces), False
        for doubtful in _doubts(words, pieces):
            if stretch := [piece for piece in doubtful if piece in rest]:
                half = len(pieces) // 2
                parts = [stretch] if len(stretch) < len(pieces) else [stretch[:half], stretch[half:]]
                again = [word for part in parts for word in self.checked(part, within(words, part))]
                if any(word.text != UNINTELLIGIBLE for word in again) or not within(words, stretch):
                    mended += again
                    rest = [piece for piece in rest if piece not in stretch]
                    moved |= not _shares(text_of(within(words, stretch)), text_of(again))
        # Words that gave way to quite other ones may belong to the speech beside them.
        others = self.checked(rest) if moved and rest else within(words, rest)
        return in_order(mended + others)

    def _first_reading(self, clip: Clip, pieces: Sequence[Piece], clock: np.ndarray) -> tuple[list[Spoken], bool]:
        """The words, and whether the sound is speech."""
        styled = clip.transcribe(self.style)
        words, is_speech = placed(styled.words, pieces, clock), styled.speech > _SPEECH
        lost = any(frames_of(stretch) >= _SLOWEST_WORD for stretch in _skipped(words, pieces))
        if words and not lost and _belief(words) >= 0.3 * len(words):
            return words, is_speech
        plain = clip.transcribe("")  # the style can lead Whisper astray
        return max(words, placed(plain.words, pieces, clock), key=_belief), is_speech or plain.speech > _SPEECH_UNSTYLED

    def _alone(
        self, clip: Clip, run: Sequence[Piece], words: list[Spoken], earlier: Sequence[Spoken], is_speech: bool
    ) -> list[Spoken]:
        start, end = run[0].start, run[-1].end
        audio = self.read(start, end)
        if _is_tone(audio):
            return []
        words = without_loops(words, audio)
        if is_speech and words and len(earlier) == len(words):
            before, now = (clip.log_chance(transcript_style.as_response(text_of(w)), "") for w in (earlier, words))
            if before + _CONTEXT >= now and _chance(earlier) >= _LEGIBLE:
                return [replace(word, text=old.text) for word, old in zip(words, earlier, strict=True)]
        if _chance(words) >= _CONVINCED or (is_speech and _chance(words) >= _LEGIBLE and self._holds(clip, run, words)):
            return words
        return [Spoken(UNINTELLIGIBLE, start, end)] if is_speech and end - start >= _SHORTEST_WORD else []

    def _holds(self, clip: Clip, run: Sequence[Piece], words: Sequence[Spoken]) -> bool:
        """Whether unsure words are more than a guess. For a murmur, Whisper guesses otherwise in another style."""
        if frames_of(run) > _SHORT_ANSWER or all(is_filler(word.text) for word in words):
            return True
        return all(_shares(text_of(words), text_of(clip.transcribe(style).words)) for style in (self.style, ""))
