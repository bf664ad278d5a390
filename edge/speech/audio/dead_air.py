"""Stretches of a recording with no signal at all. Levels are standard deviations, in steps of a 16-bit sample."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from edge.speech.audio.tape import FULL_SCALE, Tape
from edge.speech.frames import to_frames, to_seconds
from shared.interview import rounded

BLANK = 0.3  # rounding to 16 bits hides anything fainter
DEAD = 1.2  # covers dither, and what codecs make of zeros
MOST_DEAD = 4.0  # a muted amplifier still hisses, which shows in a room that is `CLEARLY` louder
CLEARLY = 8.0
SHORTEST_S = 0.05
ROOM_S = 1.0  # quiet for this long is the room itself: a gate would have shut, and a clip have ended
_EDGE = 2  # frames, of which the nearer may be partly dead
TAILS = (_EDGE, 5, 10)  # frames for which a gate may stay open after a sound

Span = tuple[float, float]


@dataclass(frozen=True)
class Stretch:
    """`tails` are the highest levels in the last `TAILS` before it, and `after` is the level at its end.

    Both are shares of the recording's loud speech.
    """

    start_s: float
    end_s: float
    level: float
    tails: tuple[float, ...]
    after: float
    at_an_end: bool

    @property
    def length_s(self) -> float:
        return rounded(self.end_s - self.start_s)

    @property
    def before(self) -> float:
        return self.tails[0]

    @property
    def is_blank(self) -> bool:
        return self.level <= BLANK

    @property
    def touches_speech(self) -> bool:
        return self.before > 1 / 6 or self.after > 1 / 2

    @property
    def cuts_speech(self) -> bool:
        """A voice dies away, and starts a little less slowly. Not even a gate goes between full voice and nothing."""
        return self.before > 1 / 2 or self.after > 3 / 2


@dataclass(frozen=True)
class DeadAir:
    stretches: tuple[Stretch, ...]
    room_count: int  # the silences in which the room is heard
    room_level: float


def is_dead(block: np.ndarray) -> bool:
    """Whether these samples, of full scale 1, hold no signal: not even a quiet room's."""
    return bool(block.std() * FULL_SCALE <= DEAD)


def find_dead_air(tape: Tape, passed_over: Iterable[Span] = ()) -> DeadAir:
    levels = FULL_SCALE * tape.levels()
    sound = levels[levels > MOST_DEAD]
    floor, loud = np.percentile(sound, [10, 95]) if len(sound) else (0.0, np.inf)
    dead = levels <= np.clip(floor / CLEARLY, DEAD, MOST_DEAD)
    for start, stop in _runs(~dead, 0):  # a switch's click, or a codec's, does not end a stretch
        dead[start:stop] = stop - start <= _EDGE and levels[start:stop].max() < loud / 10
    counted = np.ones(len(levels), bool)
    for start_s, end_s in passed_over:
        counted[to_frames(start_s) : to_frames(end_s)] = False
    shares = levels * counted / loud
    stretches = tuple(
        Stretch(
            to_seconds(start),
            to_seconds(stop),
            max(float(np.median(levels[start:stop])), BLANK),
            tuple(float(shares[max(start - frames, 0) : start].max(initial=0)) for frames in TAILS),
            float(shares[stop : stop + _EDGE].max(initial=0)),
            at_an_end=start == 0 or stop == len(levels),
        )
        for start, stop in _runs(dead & counted, SHORTEST_S)
    )
    quiet = ~dead & counted & (levels < max(loud / 10, 2 * floor))
    rooms = [np.median(levels[start:stop]) for start, stop in _runs(quiet, ROOM_S)]
    return DeadAir(stretches, len(rooms), float(np.median(rooms)) if rooms else 0.0)


def _runs(marked: np.ndarray, least_s: float) -> list[list[int]]:
    runs = np.flatnonzero(np.diff(marked, prepend=False, append=False)).reshape(-1, 2)
    return runs[runs[:, 1] - runs[:, 0] >= to_frames(least_s)].tolist()
