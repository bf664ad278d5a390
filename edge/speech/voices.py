"""Tell the voices of a whole recording apart, with no speaker-embedding model.

Timbre sorts pieces well within one recording, but can't say how many people there are. The segmentation model can
say whether two stretches are one person, but is too slow to ask about every pair. So timbre makes too many groups,
and the model, hearing a montage of two groups, says which to join.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from edge.speech.frames import FRAME
from edge.speech.segmentation import WINDOW, activity
from edge.speech.segmenter import Piece
from edge.speech.versions import MAX_VOICES

_SAME, _TIMBRE_WEIGHT, _SURE = 0.57, 0.75, 0.9
_STRANGER = -0.6  # the likeness below which a group is surely none of the sampled voices
_EXCERPT, _MARGIN = 300, 12
_MIN_VOICE = 250  # frames of speech that make a voice of its own
_WORD, _PHRASE, _PLENTY = 60, 100, 4000  # frames
_EVIDENCE, _PRIOR, _SWITCH = 7.0, 0.75, 1.0  # the weights of timbre, of who speaks most, and of staying with a voice


@dataclass(frozen=True)
class Voices:
    """Where each voice lies in a space of timbre in which one piece's own frames scatter equally in all directions."""

    whitening: np.ndarray
    centres: np.ndarray  # (voices, coefficients); the sampled voices come first
    shares: np.ndarray  # of the speech

    def assign(self, pieces: Sequence[Piece]) -> np.ndarray:
        """Each piece's voice. The pieces are in order of time.

        A lone word or an "um" is far from every voice, as its own sounds rule its timbre. So distances count by their
        ratio, and where they say little, the voice that speaks most, or just before and after, wins.
        """
        points = np.array([piece.timbre.mean for piece in pieces]) @ self.whitening
        cost = _EVIDENCE * np.log(_distances(points, self.centres) + 1) - _PRIOR * np.log(self.shares)
        return _cheapest_path(cost, _SWITCH)


def _cheapest_path(cost: np.ndarray, switch: float) -> np.ndarray:
    """Viterbi's algorithm over (pieces, voices), with one price for any change of voice."""
    totals = cost.copy()
    for at in range(1, len(cost)):
        totals[at] += np.minimum(totals[at - 1], totals[at - 1].min() + switch)
    path = [int(totals[-1].argmin())]
    for total in totals[-2::-1]:
        path.append(path[-1] if total[path[-1]] <= total.min() + switch else int(total.argmin()))
    return np.array(path[::-1])


def _weights(pieces: Sequence[Piece]) -> np.ndarray:
    """How far a piece's mean timbre can be trusted: the sounds that were said average out over a few seconds."""
    frames = np.array([piece.frames for piece in pieces])
    return frames / (frames + 150)


def _distances(points: np.ndarray, centres: np.ndarray) -> np.ndarray:
    return ((points[:, None] - centres) ** 2).sum(axis=2)


def _centres(points: np.ndarray, weights: np.ndarray, groups: Sequence[np.ndarray]) -> np.ndarray:
    return np.array([np.average(points[group], axis=0, weights=weights[group]) for group in groups])


def _members(labels: np.ndarray) -> list[np.ndarray]:
    return [np.flatnonzero(labels == label) for label in np.unique(labels)]


def _k_means(points: np.ndarray, weights: np.ndarray, count: int) -> list[np.ndarray]:
    """The best of several seeded starts."""
    rng, tries = np.random.default_rng(0), []
    for _ in range(8):
        centres = points[rng.choice(len(points), count, replace=False, p=weights / weights.sum())]
        for _ in range(8):
            distances = _distances(points, centres)
            groups = _members(distances.argmin(axis=1))
            centres = _centres(points, weights, groups)
        tries.append((distances.min(axis=1) @ weights, groups))
    return min(tries, key=lambda attempt: attempt[0])[1]


class _Judge:
    """Says whether two groups of pieces are one person, from their timbre and the segmentation model's ear."""

    def __init__(self, pieces: Sequence[Piece], points: np.ndarray, read: Callable[[int, int], np.ndarray]) -> None:
        self._pieces, self._points, self._weights, self._read = pieces, points, _weights(pieces), read
        self._verdicts: dict[tuple[bytes, bytes], float] = {}
        self._frames = np.array([piece.frames for piece in pieces])
        self._rng = np.random.default_rng(0)

    def _excerpts(self, group: np.ndarray) -> np.ndarray:
        """Half a window of the group's speech, from its longer pieces, at one loudness."""
        chances = np.minimum(self._frames[group], _EXCERPT) ** 3.0
        parts = []
        for index in self._rng.choice(group, min(len(group), 6), replace=False, p=chances / chances.sum()):
            piece = self._pieces[index]
            part = self._read(piece.start - _MARGIN, piece.start + min(piece.frames, _EXCERPT) + _MARGIN)
            parts.append(part / (part.std() + 1e-9))
        return np.resize(np.concatenate(parts), WINDOW // 2 * FRAME)

    def _hear(self, first: np.ndarray, second: np.ndarray) -> float:
        """1 if the model gives both halves of a window to one voice, 0 if to two. Shorter turns confuse it."""
        (voices,) = activity(np.concatenate([self._excerpts(first), self._excerpts(second)])[None])[1]
        one, two = (half.mean(axis=0) + 1e-6 for half in np.split(voices, 2))
        return float(np.minimum(one / one.sum(), two / two.sum()).sum())

    def distance(self, first: np.ndarray, second: np.ndarray) -> float:
        one, two = _centres(self._points, self._weights, (first, second))
        return float(((one - two) ** 2).sum())

    def likeness(self, first: np.ndarray, second: np.ndarray) -> float:
        """Above zero for one person."""
        key = first.tobytes(), second.tobytes()
        if key not in self._verdicts:
            self._verdicts[key] = self._weigh(first, second)
        return self._verdicts[key]

    def _weigh(self, first: np.ndarray, second: np.ndarray) -> float:
        """The further apart the timbres, the surer the model must be. It listens again while the case is close."""
        # One person's groups lie this far apart by chance, the more so the less speech they hold.
        usual = 4 + 500 / self._frames[first].sum() + 500 / self._frames[second].sum()
        needed = _SAME + _TIMBRE_WEIGHT * np.log(self.distance(first, second) / usual + 1e-9)
        if not 0.1 < needed < 2:
            return 0.5 - needed
        # Someone who turns away or drops their voice changes in timbre, so a model that is sure has the last word.
        needed = min(needed, _SURE + (needed - _SURE) / 10)
        heard = [self._hear(first, second)]
        while len(heard) < 4 and abs(np.mean(heard) - needed) * len(heard) < 0.4:
            heard.append(self._hear(second, first) if len(heard) % 2 else self._hear(first, second))
        return float(np.mean(heard) - needed)


def _whitening(pieces: Sequence[Piece]) -> np.ndarray:
    scatter = np.sum([piece.timbre.scatter for piece in pieces], axis=0) / sum(piece.timbre.frames for piece in pieces)
    ridge = np.eye(len(scatter)) * (1e-3 * np.trace(scatter) / len(scatter) + 1e-9)
    return np.linalg.cholesky(np.linalg.inv(scatter + ridge))


def _first_groups(pieces: Sequence[Piece], points: np.ndarray, free: np.ndarray, at_least: int) -> list[np.ndarray]:
    """More groups than there are voices, largest first. Groups too slight to be a voice are left out."""
    frames = np.array([piece.frames for piece in pieces])
    # Lone words would form a group of their own, so where there are phrases enough, only those found one.
    long = free[frames[free] >= _PHRASE]
    if frames[long].sum() < _PLENTY:
        long = free[frames[free] >= min(_WORD, np.median(frames[free]))]
    wanted = max(min(3 + frames[free].sum() // 1000, MAX_VOICES), at_least + 1)
    groups = [long[group] for group in _k_means(points[long], _weights(pieces)[long], min(wanted, len(long)))]
    groups.sort(key=lambda group: -frames[group].sum())
    return groups[:at_least] + [group for group in groups[at_least:] if frames[group].sum() >= _MIN_VOICE]


def _join(groups: list[np.ndarray], judge: _Judge, known: int, count: int | None) -> list[np.ndarray]:
    """Join groups, nearest first, until no two are one person or `count` are left. The first `known` stay apart."""
    while len(groups) > max(count or 1, known):
        pairs = [(a, b) for a, b in combinations(range(len(groups)), 2) if b >= known]
        pairs.sort(key=lambda pair: judge.distance(groups[pair[0]], groups[pair[1]]))
        join = next(((a, b) for a, b in pairs if judge.likeness(groups[a], groups[b]) > 0), None)
        if join is None:
            likeness = {(a, b): judge.likeness(groups[a], groups[b]) for a, b in pairs}
            forced = [pair for pair in pairs if count or (pair[0] < known and likeness[pair] > _STRANGER)]
            if not forced:
                break
            join = max(forced, key=likeness.__getitem__)
        groups[join[0]] = np.union1d(groups[join[0]], groups.pop(join[1]))
    return groups


def find_voices(
    pieces: Sequence[Piece],
    read: Callable[[int, int], np.ndarray],
    samples: Sequence[Sequence[int]] = (),
    count: int | None = None,
) -> Voices:
    """`samples` lists the pieces of each voice that is known. `count` is the number of voices, if that is known."""
    whitening = _whitening(pieces)
    points, weights = np.array([piece.timbre.mean for piece in pieces]) @ whitening, _weights(pieces)
    groups = [np.array(sample) for sample in samples]
    free = np.setdiff1d(np.arange(len(pieces)), [index for sample in samples for index in sample])
    if len(free):
        groups += _first_groups(pieces, points, free, at_least=max((count or 1) - len(samples), 0))
    groups = _join(groups, _Judge(pieces, points, read), len(samples), count)

    def found(groups: list[np.ndarray]) -> Voices:
        speech = np.array([weights[group].sum() for group in groups])
        return Voices(whitening, _centres(points, weights, groups), speech / speech.sum())

    for _ in range(3):
        labels = found(groups).assign(pieces)
        for voice, sample in enumerate(samples):
            labels[list(sample)] = voice
        groups = _members(labels)
    return found(groups)
