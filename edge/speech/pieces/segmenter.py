"""Cut the stream into pieces of one voice's speech.

Each window's place depends on the audio alone, never on its blocks.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from edge.speech.audio.spectrum import bands
from edge.speech.frames import ReadFrames, to_frames, to_seconds
from edge.speech.pieces.edges import MIN_PAUSE, MIN_SPEECH, over_noise, runs, smooth, speech_runs
from edge.speech.pieces.finding import CERTAIN, find_speech
from edge.speech.pieces.segmentation import WINDOW

CONTEXT = 80  # frames at each end of a window that the model sees but that other windows decide
_MIN_TURN, _MAX_PIECE = 30, 400


@dataclass(frozen=True)
class Piece:
    """Frames of one voice. Pieces that share a `local` were taken for the same voice in the same window."""

    start: int
    end: int
    local: tuple[int, int]
    overlaps: tuple[tuple[int, int, tuple[int, int]], ...] = ()  # where another `local` speaks too
    is_certain: bool = True  # that it is speech

    @property
    def frames(self) -> int:
        return self.end - self.start

    @property
    def middle(self) -> int:
        return (self.start + self.end) // 2

    @property
    def start_s(self) -> float:
        return to_seconds(self.start)

    @property
    def end_s(self) -> float:
        return to_seconds(self.end)


def _cuts(start: int, end: int, voices: np.ndarray, level: np.ndarray) -> list[int]:
    """Cut a run where the voice changes, and long turns at their quietest, in case the model missed a change."""
    leader = np.stack([smooth(voice, 21) for voice in voices[start:end].T]).argmax(axis=0)
    cuts = [start]
    for change in np.flatnonzero(np.diff(leader)) + 1 + start:
        if change - cuts[-1] >= _MIN_TURN and end - change >= _MIN_TURN:
            cuts.append(int(change))
    cuts.append(end)
    while long := [(a, b) for a, b in pairwise(cuts) if b - a > _MAX_PIECE]:
        cuts = sorted(cuts + [a + 100 + int(level[a + 100 : b - 100].argmin()) for a, b in long])
    return cuts


class Segmenter:
    """`read(start, end)` gives the audio of a range of frames."""

    def __init__(self, read: ReadFrames) -> None:
        self._read = read
        self.done = 0  # all frames before this one are decided

    def advance(self, heard: int, *, last: bool = False) -> Iterator[list[Piece]]:
        """The pieces of each window that the first `heard` frames complete; or of all, if they are the `last`."""
        while max(self.done - CONTEXT, 0) + WINDOW <= heard:
            yield self._decide(max(self.done - CONTEXT, 0), WINDOW - CONTEXT, open_ended=True)
        if last and self.done < heard:
            origin = max(heard - WINDOW, 0)
            yield self._decide(origin, heard - origin, open_ended=False)

    def _decide(self, origin: int, limit: int, *, open_ended: bool) -> list[Piece]:
        audio = self._read(origin, origin + WINDOW)
        mel, first = bands(audio), self.done - origin
        self.done = origin + limit
        audible = over_noise(mel)
        if audible[first:limit].sum() < MIN_SPEECH:
            return []
        level = smooth(mel.sum(axis=1), 9)
        chance, voices = find_speech(audio, level, audible, slice(first, limit))
        spans = [
            span
            for start, end in speech_runs(mel, audible, chance > 0)
            if end - max(start, first) >= MIN_SPEECH
            for span in pairwise(_cuts(max(start, first), end, voices, level))
        ]
        if open_ended and (unfinished := [start for start, end in spans if start < limit < end]):
            limit = unfinished[0]  # the next window sees this piece whole
            self.done = origin + limit
        return [self._piece(origin, start, min(end, limit), chance, voices) for start, end in spans if start < limit]

    @staticmethod
    def _piece(origin: int, start: int, end: int, chance: np.ndarray, voices: np.ndarray) -> Piece:
        own = int(voices[start:end].sum(axis=0).argmax())
        at = origin + start
        overlaps = tuple(
            (at + a, at + b, (origin, other))
            for other in range(voices.shape[1])
            if other != own
            for a, b in runs(voices[start:end, [own, other]].min(axis=1) > 0.5, MIN_PAUSE)
            if b - a >= _MIN_TURN
        )
        return Piece(at, origin + end, (origin, own), overlaps, bool(chance[start:end].max() > CERTAIN))


def sounding(
    read_audio: Callable[[float, float], np.ndarray], start_s: float, end_s: float
) -> list[tuple[float, float]]:
    """The parts of a stretch that is known to be speech, less its pauses."""
    first, end, parts = to_frames(start_s), to_frames(end_s), []
    for start in range(first, end, WINDOW):
        origin, stop = max(start - 2 * CONTEXT, 0), min(start + WINDOW, end)
        mel = bands(read_audio(to_seconds(origin), to_seconds(stop + 2 * CONTEXT)))
        inside = np.isin(np.arange(len(mel)) + origin, np.arange(start, stop))
        found = speech_runs(mel, over_noise(mel) & inside, inside)
        parts += [(to_seconds(origin + a), to_seconds(origin + b)) for a, b in found]
    return parts
