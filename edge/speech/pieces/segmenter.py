"""Cut the stream into pieces of one voice's speech.

The segmentation model says what is speech and where the voice changes. It bridges short pauses and blurs edges,
so the edges come from the signal's level. Each window's place depends on the audio alone, never on its blocks.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from edge.speech.audio.spectrum import bands, decibels
from edge.speech.frames import ReadFrames, to_frames, to_seconds
from edge.speech.pieces.segmentation import WINDOW, activity
from shared.interview import MIN_PAUSE_S

CONTEXT = 80  # frames at each end of a window that the model sees but that other windows decide
MIN_PAUSE = to_frames(MIN_PAUSE_S)
_MIN_SPEECH, _MIN_TURN, _MAX_PIECE = 8, 30, 400
_OVER_NOISE_DB, _UNDER_PEAK_DB, _ECHO_DB = 4.0, 40.0, 30.0
_SURE = 0.7
_REACH = 8  # frames by which the level may extend what the model found


@dataclass(frozen=True)
class Piece:
    """Frames of one voice. Pieces that share a `local` were taken for the same voice in the same window."""

    start: int
    end: int
    local: tuple[int, int]
    overlaps: tuple[tuple[int, int, tuple[int, int]], ...] = ()  # where another `local` speaks too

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


def runs(mask: np.ndarray, bridge: int = 0) -> list[tuple[int, int]]:
    """The stretches where `mask` holds, joined across gaps shorter than `bridge`."""
    found = np.flatnonzero(mask)
    groups = np.split(found, np.flatnonzero(np.diff(found) > max(bridge, 1)) + 1)
    return [(int(group[0]), int(group[-1]) + 1) for group in groups if len(group)]


def smooth(values: np.ndarray, frames: int) -> np.ndarray:
    return np.convolve(np.pad(values, frames // 2, mode="edge"), np.ones(frames) / frames, "valid")


def over_noise(mel: np.ndarray) -> np.ndarray:
    """Which frames stand out from the quietest moment, band by band, so that a hiss shows over a fan."""
    heard = mel.sum(axis=1) > 0
    if heard.sum() < 2 * _MIN_SPEECH:
        return np.zeros(len(mel), bool)
    live = mel[heard]
    quietest = np.argsort(smooth(live.sum(axis=1), 11), kind="stable")[: max(len(live) // 30, 10)]
    noise = live[quietest].mean(axis=0) + 1e-7 * live.mean()
    return decibels(smooth((mel / noise).mean(axis=1), 3)) > _OVER_NOISE_DB


def speech_runs(mel: np.ndarray, audible: np.ndarray, speech: np.ndarray) -> list[tuple[int, int]]:
    """Trim the stretches of `speech` to the audible frames that are not far below their peak."""
    level, loud = decibels(mel.sum(axis=1)), np.zeros(len(mel), bool)
    for start, end in runs(speech):
        near = slice(max(start - _REACH, 0), end + _REACH)
        # Peaks are local, as a quiet voice may follow a loud one. The room's echo only ever follows one.
        around = sliding_window_view(np.pad(level[near], 50, mode="edge"), 101)
        floor = np.maximum(around.max(axis=1) - _UNDER_PEAK_DB, around[:, 15:51].max(axis=1) - _ECHO_DB)
        loud[near] |= audible[near] & (level[near] > floor)
    for start, end in runs(loud):
        loud[start:end] = end - start > 2  # a click does not end a pause
    return [(start, end) for start, end in runs(loud, MIN_PAUSE) if end - start >= _MIN_SPEECH]


def _surely(chance: np.ndarray) -> np.ndarray:
    """The frames of likely speech around a moment of sure speech. The noises that have one get no words later."""
    speech = np.zeros(len(chance), bool)
    for start, end in runs(chance > 0.4):
        speech[start:end] = chance[start:end].max() > _SURE
    return speech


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
        if audible[first:limit].sum() < _MIN_SPEECH:
            return []
        (speech,), (voices,) = activity(audio[None])  # (frames,), (frames, 3)
        level = smooth(mel.sum(axis=1), 9)
        spans = [
            span
            for start, end in speech_runs(mel, audible, _surely(speech))
            if end - max(start, first) >= _MIN_SPEECH
            for span in pairwise(_cuts(max(start, first), end, voices, level))
        ]
        if open_ended and (unfinished := [start for start, end in spans if start < limit < end]):
            limit = unfinished[0]  # the next window sees this piece whole
            self.done = origin + limit
        return [self._piece(origin, start, min(end, limit), voices) for start, end in spans if start < limit]

    @staticmethod
    def _piece(origin: int, start: int, end: int, voices: np.ndarray) -> Piece:
        own = int(voices[start:end].sum(axis=0).argmax())
        at = origin + start
        overlaps = tuple(
            (at + a, at + b, (origin, other))
            for other in range(3)
            if other != own
            for a, b in runs(voices[start:end, [own, other]].min(axis=1) > 0.5, MIN_PAUSE)
            if b - a >= _MIN_TURN
        )
        return Piece(at, origin + end, (origin, own), overlaps)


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
