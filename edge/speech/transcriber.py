"""Pack speech into Whisper's 30 s windows, and map the words back to the audio's clock.

Whisper costs the same for a window however little is in it, and invents words in silence. Packing leaves the
silences out, which mends both.
"""

import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from edge.speech.recogniser import WINDOW, Recognised, Recogniser
from edge.speech.segmentation import FRAME
from edge.speech.segmenter import Piece
from shared.interview import Question
from shared.language import transcript_style

Read = Callable[[int, int], np.ndarray]

_BEFORE, _AFTER = 20, 25  # frames kept around speech
_PASSAGE = 220  # frames of speech that are too many to be a noise
_NOT_NOISE, _CONVINCED = 0.15, 0.6  # made to write down a cough, Whisper gives words that it doesn't believe
_SLOWEST_WORD = 120  # frames of speech for each word, past which some were skipped


@dataclass(frozen=True)
class Spoken:
    """A word whose speaker is not yet known. Times are frames on the audio's clock."""

    text: str
    start: int
    end: int


def style_for(fluency_task: Question | None) -> str:
    return transcript_style.after_instruction(fluency_task.text) if fluency_task else transcript_style.TALK


def _stretches(pieces: Sequence[Piece]) -> list[tuple[int, int]]:
    stretches: list[tuple[int, int]] = []
    for piece in pieces:
        start = piece.start - _BEFORE
        if stretches and start <= stretches[-1][1]:
            start = stretches.pop()[0]
        stretches.append((start, piece.end + _AFTER))
    return stretches


def _packed_frames(pieces: Sequence[Piece]) -> int:
    return sum(end - start for start, end in _stretches(pieces))


def _best_cut(pieces: Sequence[Piece], aim: int) -> int:
    """A window that opens in mid-sentence can derail Whisper, so the cut is at a long pause near `aim` frames."""

    def merit(count: int) -> float:
        pause = pieces[count].start - pieces[count - 1].end
        return min(pause, 100) - abs(_packed_frames(pieces[:count]) - aim) / 10

    return max(range(1, len(pieces)), key=merit)


def full_window(pieces: Sequence[Piece]) -> int:
    """How many of the waiting pieces make a window, or 0 while they all fit in one."""
    return _best_cut(pieces, WINDOW) if _packed_frames(pieces) > WINDOW else 0


def half_window(pieces: Sequence[Piece]) -> int:
    """How many of the pieces to part from the rest, so that two cores read them sooner and a little less well."""
    frames = _packed_frames(pieces)
    return _best_cut(pieces, frames // 2) if frames > WINDOW // 2 else len(pieces)


def pack(pieces: Sequence[Piece], read: Read) -> tuple[np.ndarray, np.ndarray]:
    """The packed audio, and each of its frames' place on the audio's clock.

    The window is brought to one level, so that gain changes nothing, and each stretch half-way to it, which helps
    a distant voice without making words of a murmur.
    """
    stretches = _stretches(pieces)
    parts = [read(start, end) for start, end in stretches]
    levels = np.array([np.percentile(part.reshape(-1, FRAME).std(axis=1), 90) + 1e-9 for part in parts])
    gains = 0.1 / np.sqrt(levels * np.median(levels))
    audio = np.concatenate([part * np.float32(gain) for part, gain in zip(parts, gains, strict=True)])
    return audio, np.concatenate([np.arange(start, end) for start, end in stretches])


def _loops(words: Sequence[Recognised]) -> bool:
    text = " ".join(word.text for word in words).encode()
    return len(text) > 2.4 * len(zlib.compress(text))


def _placed(words: Sequence[Recognised], pieces: Sequence[Piece], clock: np.ndarray) -> list[Spoken]:
    """Put each word inside the run of speech that it overlaps most, so that no word swallows a pause."""
    edges = np.searchsorted(clock, [(piece.start, piece.end) for piece in pieces])
    apart = edges[1:, 0] > edges[:-1, 1]
    starts, ends = edges[np.r_[True, apart], 0], edges[np.r_[apart, True], 1]
    placed, run = [], 0
    for word in words:
        # Whisper starts a word where the one before ended, so its end is the better guide.
        overlap = np.minimum(ends, word.end) - np.maximum(starts, max(word.start, word.end - 40))
        run += int(overlap[run:].argmax())
        start = int(np.clip(word.start, starts[run], ends[run] - 2))
        end = int(np.clip(word.end, start + 2, ends[run]))
        placed.append(Spoken(word.text, int(clock[start]), int(clock[end - 1]) + 1))
    return placed


def _passed_over(words: Sequence[Spoken], pieces: Sequence[Piece]) -> Iterator[list[Piece]]:
    """The stretches of speech in which hardly a word was written."""
    ends = np.array([word.end for word in words])

    def is_bare(piece: Piece) -> bool:
        return bool(((ends > piece.start) & (ends <= piece.end)).sum() < piece.frames / _SLOWEST_WORD)

    for bare, run in groupby(pieces, is_bare):
        stretch = list(run)
        if bare and sum(piece.frames for piece in stretch) >= _SLOWEST_WORD:
            yield stretch


def _belief(words: Sequence[Recognised]) -> float:
    """How many of the words Whisper itself believes, less half of those that it doesn't."""
    return -1.0 if _loops(words) else sum(1.5 * word.probability - 0.5 for word in words)


def _read_window(recogniser: Recogniser, pieces: Sequence[Piece], read: Read, style: str, least: float) -> list[Spoken]:
    """No words unless their mean probability reaches `least`."""
    audio, clock = pack(pieces, read)
    readings = recogniser.readings(audio, (style, ""))
    words = next(readings)
    if not words or _belief(words) < 0.3 * len(words) or any(_passed_over(_placed(words, pieces, clock), pieces)):
        # The style can lead Whisper astray.
        words = max(words, next(readings), key=_belief)
    if not words or _loops(words) or np.mean([word.probability for word in words]) < least:
        return []
    return _placed(words, pieces, clock)


def transcribe(recogniser: Recogniser, pieces: Sequence[Piece], read: Read, style: str) -> list[Spoken]:
    """The words of one window. A passage that Whisper skips, or a window that it fails on, is read again."""
    words = _read_window(recogniser, pieces, read, style, _NOT_NOISE)
    if not words and len(pieces) > 1 and sum(piece.frames for piece in pieces) > _PASSAGE:
        half = len(pieces) // 2
        return [word for part in (pieces[:half], pieces[half:]) for word in transcribe(recogniser, part, read, style)]
    for stretch in list(_passed_over(words, pieces)):
        if len(stretch) < len(pieces):
            # Whisper may well have been right to pass over something short.
            least = _NOT_NOISE if sum(piece.frames for piece in stretch) > _PASSAGE else _CONVINCED
            outside = [word for word in words if not stretch[0].start < word.end <= stretch[-1].end]
            again = outside + _read_window(recogniser, stretch, read, style, least)
            if len(again) > len(words):
                words = sorted(again, key=lambda word: word.start)
    return words
