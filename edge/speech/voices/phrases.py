"""Phrases: the stretches that are each given to one voice.

The segmentation model misses a change between like voices that leave no gap, and places others a word early or late.
So its pieces are cut again, where a sentence ends and where the sound of the voice changes.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

import numpy as np

from edge.speech.audio.spectrum import decibels
from edge.speech.frames import FRAME, ReadFrames
from edge.speech.pieces.segmenter import Piece, smooth
from edge.speech.voices.voice_model import VoiceModel, clarity, filter_banks
from edge.speech.words.packing import Spoken, text_of
from shared.language.role_cues import closes_sentence

_SHORTEST = 30  # frames
_MARGIN = 3
_DIPS, _AROUND = 5, 150  # where a change of voice is looked for, and the frames heard on each side
_CHANGE = 0.8  # the likeness below which two sides are cut apart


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


def _changes(banks: np.ndarray, dips: Sequence[int], point: Callable[[np.ndarray], np.ndarray]) -> list[int]:
    """Those of the `dips` at which the voice seems to change. The briefer a side, the more it must differ."""
    likeness = {}
    for at in dips:
        before, after = banks[max(at - _AROUND, 0) : at], banks[at : at + _AROUND]
        briefer, longer = sorted(clarity(len(side)) for side in (before, after))
        likeness[at] = point(before) @ point(after) / (briefer**3 * longer)
    if not likeness or min(likeness.values()) > _CHANGE:
        return []
    at = min(likeness, key=likeness.__getitem__)
    later = _changes(banks[at:], [dip - at for dip in dips if dip > at], point)
    return [*_changes(banks[:at], [dip for dip in dips if dip < at], point), at, *(at + frame for frame in later)]


def _dips(power: np.ndarray, first: int, last: int) -> list[int]:
    """The quietest frames from `first` to `last` that are not near each other or an end."""
    first, last, dips = max(first, _SHORTEST), min(last, len(power) - _SHORTEST), list[int]()
    for at in (first + np.argsort(power[first : max(first, last)], kind="stable")).tolist():
        if len(dips) < _DIPS and all(abs(at - dip) >= _SHORTEST for dip in dips):
            dips.append(at)
    return dips


class Phraser:
    """Remembers how each stretch sounds, so that little is left to hear when the recording ends."""

    def __init__(self, read: ReadFrames, model: VoiceModel) -> None:
        self._read, self._model = read, model
        self._heard = cache(self._hear)

    def phrases(self, pieces: Sequence[Piece], spoken: Sequence[Spoken] = ()) -> list[Phrase]:
        middles = np.sort([(word.start + word.end) / 2 for word in spoken])

        found = []
        for start, end, piece in self._sentences(pieces, spoken):
            # A change of voice leaves a word on each side.
            own = middles[slice(*np.searchsorted(middles, (start, end)))].astype(int).tolist() or [start]
            for a, b, point, level in self._heard(start, end, own[0], own[-1]):
                text = text_of(spoken[slice(*np.searchsorted(middles, (a, b)))])
                found.append(Phrase(a, b, piece.local, text, point, level))
        return found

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

    def _hear(self, start: int, end: int, first: int, last: int) -> list[tuple[int, int, np.ndarray, float]]:
        """A stretch's parts, with their points and levels. It may be cut between the frames `first` and `last`."""
        banks = filter_banks(self._read(start - _MARGIN, end + _MARGIN))  # its row 0 is frame `start - _MARGIN + 1`
        dips = _dips(smooth(frame_power(self._read(start, end)), 5), first - start, last - start)
        changes = _changes(banks, [at + _MARGIN - 1 for at in dips], self._model.quick_point)
        edges = pairwise([start, *(start - _MARGIN + 1 + at for at in changes), end])
        return [
            (a, b, self._model.point(part), level_db(self._read(a, b)))
            for (a, b), part in zip(edges, np.split(banks, changes), strict=True)
        ]
