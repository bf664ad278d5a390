"""Pack speech into Whisper's 30 s windows, and map the words back to the audio's clock.

Whisper costs the same for a window however little is in it, and invents words in silence. Packing leaves the
silences out, which mends both.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate

import numpy as np

from edge.speech.frames import FRAME, ReadFrames
from edge.speech.pieces.edges import MIN_PAUSE
from edge.speech.pieces.segmenter import Piece
from edge.speech.words.recogniser import WINDOW, Recognised

_BEFORE, _AFTER = 20, 25  # frames kept around speech


@dataclass(frozen=True)
class Spoken:
    """A word whose speaker is not yet known. Times are frames on the audio's clock."""

    text: str
    start: int
    end: int
    probability: float = field(default=1.0, compare=False)


def unbroken(pieces: Sequence[Piece]) -> list[list[Piece]]:
    """The pieces, in runs with no pause inside."""
    runs: list[list[Piece]] = []
    for piece in pieces:
        if not runs or piece.start - runs[-1][-1].end >= MIN_PAUSE:
            runs.append([])
        runs[-1].append(piece)
    return runs


def frames_of(pieces: Sequence[Piece]) -> int:
    return sum(piece.frames for piece in pieces)


def in_order(words: Sequence[Spoken]) -> list[Spoken]:
    """Words from several readings, none of which starts before the last has."""
    ordered = sorted(words, key=lambda word: word.end)
    starts = accumulate((word.start for word in ordered), max)
    return [replace(word, start=start) for word, start in zip(ordered, starts, strict=True)]


def text_of(words: Sequence[Spoken | Recognised]) -> str:
    return " ".join(word.text for word in words)


def within(words: Sequence[Spoken], pieces: Sequence[Piece]) -> list[Spoken]:
    return [word for word in words if any(piece.start < word.end <= piece.end for piece in pieces)]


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


def level(audio: np.ndarray) -> float:
    """The amplitude of the louder frames."""
    return float(np.percentile(audio.reshape(-1, FRAME).std(axis=1), 90) + 1e-9)


def pack(pieces: Sequence[Piece], read: ReadFrames) -> tuple[np.ndarray, np.ndarray]:
    """The packed audio, and each of its frames' place on the audio's clock.

    The window is brought to one level, so that gain changes nothing, and each stretch half-way to it, which helps
    a distant voice without making words of a murmur.
    """
    stretches = _stretches(pieces)
    parts = [read(start, end) for start, end in stretches]
    levels = np.array([level(part) for part in parts])
    gains = 0.1 / np.sqrt(levels * np.median(levels))
    audio = np.concatenate([part * np.float32(gain) for part, gain in zip(parts, gains, strict=True)])
    return audio, np.concatenate([np.arange(start, end) for start, end in stretches])


def placed(words: Sequence[Recognised], pieces: Sequence[Piece], clock: np.ndarray) -> list[Spoken]:
    """Put each word inside the run of speech that it overlaps most, so that no word swallows a pause."""
    starts, ends = np.searchsorted(clock, [(run[0].start, run[-1].end) for run in unbroken(pieces)]).T
    found, run = [], 0
    for word in words:
        # Whisper starts a word where the one before ended, so its end is the better guide.
        overlap = np.minimum(ends, word.end) - np.maximum(starts, max(word.start, word.end - 40))
        run += int(overlap[run:].argmax())
        start = int(np.clip(word.start, starts[run], ends[run] - 2))
        end = int(np.clip(word.end, start + 2, ends[run]))
        found.append(Spoken(word.text, int(clock[start]), int(clock[end - 1]) + 1, word.probability))
    return found
