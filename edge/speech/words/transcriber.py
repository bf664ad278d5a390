"""The words of a window of speech, checked against its sound.

Whisper skips short answers, tidies real repeats away and makes up others. All three show when its words are laid
over the speech, and all are mended by reading the doubtful speech by itself, where there is nothing to copy.
"""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from edge.speech.audio.spectrum import bands
from edge.speech.frames import ReadFrames
from edge.speech.pieces.segmenter import Piece
from edge.speech.words.animal_lists import with_misheard_animals
from edge.speech.words.doubts import SLOWEST_WORD, doubts, has_moved, shares, skipped
from edge.speech.words.packing import Spoken, frames_of, in_order, level, pack, placed, text_of, unbroken, within
from edge.speech.words.recogniser import Clip, Recogniser
from edge.speech.words.repeats import repeated, syllables_of, without_loops
from shared.interview import UNINTELLIGIBLE, Question
from shared.interview.script import Task
from shared.language import transcript_style
from shared.language.fillers import is_filler
from shared.language.text import tokens_of

_SHORTEST_WORD = 15  # frames; less is a click or a breath
# Chances of words. Made to write down a cough, Whisper gives words that it doesn't believe.
_LEGIBLE, _CONVINCED = 0.15, 0.6
_SPEECH, _SURELY_SPEECH = 0.5, 0.95
_FAINT = 0.18  # of the amplitude of the quietest clear speech around, which is 15 dB under it
_LOST = 0.3  # the share of a window that may be skipped before it is read again whole, in no style
_NEARLY_ALL = 0.8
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
    """Having written a word, Whisper is always sure of its copies, so only the first counts."""
    firsts = [next(copies) for _, copies in groupby(words, lambda word: tokens_of(word.text))]
    return float(np.mean([word.probability for word in firsts])) if words else 0.0


def _apart(stretches: Sequence[Sequence[Piece]]) -> list[list[Piece]]:
    """Each piece stays in the first stretch that has it."""
    own = [[p for p in each if not any(p in other for other in stretches[:at])] for at, each in enumerate(stretches)]
    return [each for each in own if each]


def _is_tone(audio: np.ndarray) -> bool:
    """A beep keeps all its power in one place."""
    powers = np.sort(bands(audio).sum(axis=0))
    return bool(powers[-3:].sum() > 0.98 * powers.sum())


@dataclass(frozen=True)
class _Reader:
    recogniser: Recogniser
    read: ReadFrames
    style: str
    quietest: float = 0.0  # the level of the quietest speech that was clear in the window's first reading

    def checked(self, pieces: Sequence[Piece], earlier: Sequence[Spoken] = ()) -> list[Spoken]:
        """`earlier` is what a reading with more context gave these pieces."""
        audio, clock = pack(pieces, self.read)
        clip = self.recogniser.take_in(audio, text_of(earlier))
        words, is_speech = self._first_reading(clip, pieces, clock)
        if len(pieces) == 1 or (len(unbroken(pieces)) == 1 and frames_of(pieces) < 2 * SLOWEST_WORD):
            return self._alone(clip, pieces, words, earlier, is_speech)
        del clip  # mending makes more
        if _chance(words) < (_LEGIBLE if is_speech else _CONVINCED):
            words = []
        levels = [level(self._sound(run)) for run in unbroken(pieces) if _chance(within(words, run)) >= _CONVINCED]
        return replace(self, quietest=self.quietest or min(levels, default=0.0))._mended(pieces, words)

    def _mended(self, pieces: Sequence[Piece], words: Sequence[Spoken]) -> list[Spoken]:
        runs = [run for run in unbroken(pieces) if within(words, run) or not self._is_noise(run)]
        beeps = [run for run in runs if _chance(within(words, run)) < _CONVINCED and _is_tone(self._sound(run))]
        rest = [piece for run in runs for piece in run]
        stretches = _apart([*doubts(words, rest, self.read), *beeps])

        def read_again(stretch: Sequence[Piece]) -> list[Spoken]:
            half = len(stretch) // 2  # nearly the same sound would only be misread in the same way
            parts = [stretch[:half], stretch[half:]] if len(stretch) > _NEARLY_ALL * len(pieces) else [stretch]
            return [word for part in parts for word in self.checked(part, within(words, part))]

        mended, moved = list[Spoken](), False
        with ThreadPoolExecutor(self.recogniser.readers) as readers:
            for stretch, again in zip(stretches, readers.map(read_again, stretches), strict=True):
                if {word.text for word in again} != {UNINTELLIGIBLE} or _belief(within(words, stretch)) <= 0:
                    mended += again
                    rest = [piece for piece in rest if piece not in stretch]
                    moved |= bool(again) and has_moved(words, stretch, again)
        others = self.checked(rest) if moved and rest else within(words, rest)
        return in_order(mended + others)

    def _first_reading(self, clip: Clip, pieces: Sequence[Piece], clock: np.ndarray) -> tuple[list[Spoken], bool]:
        """The words, and whether the sound is speech."""
        styled = clip.transcribe(self.style)
        words, is_speech = placed(styled.words, pieces, clock), styled.speech > _SPEECH
        lost = sum(map(frames_of, skipped(words, pieces))) >= max(SLOWEST_WORD, _LOST * frames_of(pieces))
        if words and not lost and _belief(words) >= 0.3 * len(words):
            return words, is_speech
        plain = clip.transcribe("")  # the style can lead Whisper astray
        return max(words, placed(plain.words, pieces, clock), key=_belief), is_speech or plain.speech > _SURELY_SPEECH

    def _alone(
        self, clip: Clip, run: Sequence[Piece], words: list[Spoken], earlier: Sequence[Spoken], is_speech: bool
    ) -> list[Spoken]:
        start, end = run[0].start, run[-1].end
        audio = self._sound(run)
        words, is_speech = without_loops(words, audio), is_speech and not _is_tone(audio)
        if not earlier and self._is_faint(run) and _chance(words) < _CONVINCED:
            words = []
        if is_speech and words and (len(earlier) == len(words) or syllables_of(earlier) == syllables_of(words)):
            texts = [transcript_style.as_response(text_of(each)) for each in (earlier, words)]
            before, now = clip.log_chances(texts, "") if texts[0] != texts[1] else (0, 0)
            if before + _CONTEXT >= now and _chance(earlier) >= _LEGIBLE:
                if len(earlier) != len(words):
                    return list(earlier)
                return [replace(word, text=old.text) for word, old in zip(words, earlier, strict=True)]
        if _chance(words) >= _CONVINCED or (is_speech and _chance(words) >= _LEGIBLE and self._holds(clip, words)):
            return words
        return [Spoken(UNINTELLIGIBLE, start, end)] if is_speech and end - start >= _SHORTEST_WORD else []

    def _sound(self, run: Sequence[Piece]) -> np.ndarray:
        return self.read(run[0].start, run[-1].end)

    def _is_faint(self, run: Sequence[Piece]) -> bool:
        """Packing makes a breath or a murmur as loud as a word, and Whisper then finds one in it."""
        return level(self._sound(run)) < _FAINT * self.quietest

    def _is_noise(self, run: Sequence[Piece]) -> bool:
        """For a sound in which Whisper has found no word."""
        is_doubtful = not any(piece.is_certain for piece in run)
        return frames_of(run) < _SHORTEST_WORD or (is_doubtful and self._is_faint(run))

    def _holds(self, clip: Clip, words: Sequence[Spoken]) -> bool:
        """Whether unsure words are more than a guess. For a murmur, Whisper guesses otherwise in another style."""
        if all(is_filler(word.text) for word in words):
            return True
        text, others = text_of(words), (text_of(clip.transcribe(style).words) for style in (self.style, ""))
        return all(shares(text, other) for other in others)
