"""The words of a window of speech, checked against its sound.

Whisper skips short answers, tidies real repeats away and makes up others. All three show when its words are laid
over the speech, and all are mended by reading the doubtful speech by itself, where there is nothing to copy.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from edge.speech.audio.spectrum import bands
from edge.speech.frames import ReadFrames
from edge.speech.pieces.segmenter import Piece
from edge.speech.words.animal_lists import with_misheard_animals
from edge.speech.words.doubts import SHORT_ANSWER, SLOWEST_WORD, doubts, has_moved, shares, skipped
from edge.speech.words.packing import Spoken, frames_of, in_order, pack, placed, text_of, unbroken, within
from edge.speech.words.recogniser import Clip, Recogniser
from edge.speech.words.repeats import repeated, without_loops
from shared.interview import UNINTELLIGIBLE, Question
from shared.interview.script import Task
from shared.language import transcript_style
from shared.language.fillers import is_filler

_SHORTEST_WORD = 15  # frames; less is a click or a breath
# Chances of words. Made to write down a cough, Whisper gives words that it doesn't believe.
_LEGIBLE, _CONVINCED = 0.15, 0.6
_SPEECH, _SPEECH_UNSTYLED = 0.5, 0.95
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


def _is_tone(audio: np.ndarray) -> bool:
    """A beep keeps all its power in one place."""
    powers = np.sort(bands(audio).sum(axis=0))
    return bool(powers[-3:].sum() > 0.98 * powers.sum())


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
        if len(pieces) == 1 or (len(unbroken(pieces)) == 1 and frames_of(pieces) < 2 * SLOWEST_WORD):
            return self._alone(clip, pieces, words, earlier, is_speech)
        if _chance(words) < (_LEGIBLE if is_speech else _CONVINCED):
            words = []
        mended: list[Spoken] = []
        rest, moved = list(pieces), False
        unsure = (run for run in unbroken(pieces) if _chance(within(words, run)) < _CONVINCED)
        beeps = [run for run in unsure if _is_tone(self.read(run[0].start, run[-1].end))]
        for doubtful in (*doubts(words, pieces, self.read), *beeps):
            if stretch := [piece for piece in doubtful if piece in rest]:
                half = len(pieces) // 2
                parts = [stretch] if len(stretch) < len(pieces) else [stretch[:half], stretch[half:]]
                again = [word for part in parts for word in self.checked(part, within(words, part))]
                if {word.text for word in again} != {UNINTELLIGIBLE} or not within(words, stretch):
                    mended += again
                    rest = [piece for piece in rest if piece not in stretch]
                    moved |= bool(again) and has_moved(words, stretch, again)
        others = self.checked(rest) if moved and rest else within(words, rest)
        return in_order(mended + others)

    def _first_reading(self, clip: Clip, pieces: Sequence[Piece], clock: np.ndarray) -> tuple[list[Spoken], bool]:
        """The words, and whether the sound is speech."""
        styled = clip.transcribe(self.style)
        words, is_speech = placed(styled.words, pieces, clock), styled.speech > _SPEECH
        lost = any(frames_of(stretch) >= SLOWEST_WORD for stretch in skipped(words, pieces))
        if words and not lost and _belief(words) >= 0.3 * len(words):
            return words, is_speech
        plain = clip.transcribe("")  # the style can lead Whisper astray
        return max(words, placed(plain.words, pieces, clock), key=_belief), is_speech or plain.speech > _SPEECH_UNSTYLED

    def _alone(
        self, clip: Clip, run: Sequence[Piece], words: list[Spoken], earlier: Sequence[Spoken], is_speech: bool
    ) -> list[Spoken]:
        start, end = run[0].start, run[-1].end
        audio = self.read(start, end)
        words, is_speech = without_loops(words, audio), is_speech and not _is_tone(audio)
        if is_speech and words and len(earlier) == len(words):
            before, now = (clip.log_chance(transcript_style.as_response(text_of(w)), "") for w in (earlier, words))
            if before + _CONTEXT >= now and _chance(earlier) >= _LEGIBLE:
                return [replace(word, text=old.text) for word, old in zip(words, earlier, strict=True)]
        if _chance(words) >= _CONVINCED or (is_speech and _chance(words) >= _LEGIBLE and self._holds(clip, run, words)):
            return words
        return [Spoken(UNINTELLIGIBLE, start, end)] if is_speech and end - start >= _SHORTEST_WORD else []

    def _holds(self, clip: Clip, run: Sequence[Piece], words: Sequence[Spoken]) -> bool:
        """Whether unsure words are more than a guess. For a murmur, Whisper guesses otherwise in another style."""
        if frames_of(run) > SHORT_ANSWER or all(is_filler(word.text) for word in words):
            return True
        return all(shares(text_of(words), text_of(clip.transcribe(style).words)) for style in (self.style, ""))
