"""Phrases: the stretches that are each given to one voice.

The segmentation model misses a change between like voices that leave no gap, and places others a word early or late.
So its pieces are cut again, where a sentence ends and where the sound of the voice changes.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

import numpy as np

from edge.speech.frames import FRAME, ReadFrames
from edge.speech.packing import Spoken
from edge.speech.segmenter import Piece, smooth
from edge.speech.spectrum import decibels
from edge.speech.voice_model import VoiceModel, clarity, filter_banks
from shared.language.role_cues import closes_sentence

_SHORTEST = 30  # frames
_MARGIN = 3
_DIPS, _AROUND = 5, 150  # where a change of voice is looked for, and the frames heard on each side
_CHANGE = 0.45  # the likeness below which two sides are cut apart; a needless cut does little harm


@dataclass(frozen=True)
class Phrase:
    start: int
    end: int
    local: tuple[int, int]  # as for its piece
    text: str
    point: np.ndarray  # from the voice model
    level_db: float

    @property
    def frames(self) -> int:
        return self.end - self.start


def frame_power(audio: np.ndarray) -> np.ndarray:
    return audio.reshape(-1, FRAME).var(axis=1)


def level_db(audio: np.ndarray) -> float:
    """The level of the louder frames, which the pauses between words don't move."""
    return float(decibels(np.percentile(frame_power(audio), 80)))


def _changes(banks: np.ndarray, power: np.ndarray, point: Callable[[np.ndarray], np.ndarray]) -> list[int]:
    """The frames at which the voice seems to change, of those where the sound dips."""
    by_depth = (_SHORTEST + np.argsort(power[_SHORTEST : len(banks) - _SHORTEST], kind="stable")).tolist()
    likeness = {}
    while by_depth and len(likeness) < _DIPS:
        at = by_depth[0]
        before, after = banks[max(at - _AROUND, 0) : at], banks[at : at + _AROUND]
        likeness[at] = point(before) @ point(after) / (clarity(len(before)) * clarity(len(after)))
        by_depth = [frame for frame in by_depth if abs(frame - at) >= _SHORTEST]
    if not likeness or min(likeness.values()) > _CHANGE:
        return []
    at = min(likeness, key=likeness.__getitem__)
    later = (at + frame for frame in _changes(banks[at:], power[at:], point))
    return [*_changes(banks[:at], power[:at], point), at, *later]


class Phraser:
    """Remembers how each stretch sounds, so that little is left to hear when the recording ends."""

    def __init__(self, read: ReadFrames, model: VoiceModel) -> None:
        self._read, self._model = read, model
        self._heard = cache(self._hear)

    def phrases(self, pieces: Sequence[Piece], spoken: Sequence[Spoken] = ()) -> list[Phrase]:
        middles = np.sort([(word.start + word.end) / 2 for word in spoken])

        def text(start: int, end: int) -> str:
            return " ".join(word.text for word in spoken[slice(*np.searchsorted(middles, (start, end)))])

        return [
            Phrase(a, b, piece.local, text(a, b), point, level)
            for start, end, piece in self._sentences(pieces, spoken)
            for a, b, point, level in self._heard(start, end)
        ]

    def _sentences(self, pieces: Sequence[Piece], spoken: Sequence[Spoken]) -> Iterator[tuple[int, int, Piece]]:
        """A cut near the break between two sentences moves to it, and any other such break makes a cut."""
        piece_ends = {piece.end for piece in pieces} - {piece.start for piece in pieces}
        pauses = np.array(sorted(piece_ends))
        breaks = np.array(
            [
                self._dip(word.end, (after.start + after.end) // 2)
                for word, after in pairwise(spoken)
                if closes_sentence(word.text) and not ((word.end <= pauses) & (pauses <= after.start)).any()
            ],
            int,
        )
        moved = None
        for piece, following in zip(pieces, [*pieces[1:], None], strict=False):
            start, end, moved = moved or piece.start, piece.end, None
            near = breaks[np.abs(breaks - end) < _SHORTEST].tolist()
            if following and following.start == end and near and start + 10 < near[0] < following.end - 10:
                end = moved = near[0]
            cuts = [start]
            for at in breaks[(breaks > start) & (breaks <= end - _SHORTEST)].tolist():
                if at - cuts[-1] >= _SHORTEST:
                    cuts.append(at)
            yield from ((a, b, piece) for a, b in pairwise([*cuts, end]))

    def _dip(self, start: int, end: int) -> int:
        """The quietest frame. Whisper ends a word early, so a break lies anywhere up to the middle of the next."""
        return start + int(smooth(frame_power(self._read(start, max(end, start + 1))), 5).argmin())

    def _hear(self, start: int, end: int) -> list[tuple[int, int, np.ndarray, float]]:
        audio = self._read(start - _MARGIN, end + _MARGIN)
        banks, power = filter_banks(audio), smooth(frame_power(audio), 5)[1:-1]
        changes = _changes(banks, power, self._model.quick_point)
        edges = pairwise([start, *(start - _MARGIN + 1 + at for at in changes), end])
        return [
            (a, b, self._model.point(part), level_db(self._read(a, b)))
            for (a, b), part in zip(edges, np.split(banks, changes), strict=True)
        ]
