"""Talk in the background, such as a television. It fills the pauses, so they can't be measured.

It takes no turns. If it is loud, it runs on through the interview's speech. If it is quieter, it is there the moment
someone stops and until they start. If it is faint, it is heard in scraps, in many of the silences.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

import numpy as np

from edge.speech.frames import ReadFrames, to_seconds
from edge.speech.pieces.segmenter import Piece
from edge.speech.roles.transcript import turn_of_each
from edge.speech.voices.phrases import level_db
from edge.speech.words.packing import frames_of
from shared.interview import Role, Segment, Word, rounded
from shared.language.role_cues import cues_of

_QUIETER_DB = 6  # than the loud speech
_SHORTEST = 70  # frames; a listener's "mm-hm" is quiet and takes no turn either
_NO_GAP, _SILENCE, _LONG_OVERLAP = 10, 100, 800  # frames
_OVERLAID, _MUCH_OVERLAID = 0.2, 0.25  # of the speech; people who take turns talk over each other less
_FEWEST_TOUCHES, _LEAST_TOUCHING = 6, 0.5
_FEWEST_FILLED = 3
_FAINT = {14: 0.6, 20: 0.2}  # decibels under the loud speech, and the share of silences in which talk so faint is heard


def _overlaid(pieces: Sequence[Piece]) -> int:
    return sum(end - start for piece in pieces for start, end, _ in piece.overlaps)


def _quiet_runs(
    pieces: Sequence[Piece], quiet: np.ndarray, roles: Sequence[Role], words: Sequence[Word]
) -> Iterator[list[int]]:
    """The indices of each run of quiet pieces, but for the questions of an interviewer far from the microphone."""
    starts_s = np.array([word.start_s for word in words])
    for is_quiet, indices in groupby(range(len(pieces)), quiet.__getitem__):
        run = list(indices)
        if is_quiet and sum(pieces[at].frames for at in run) >= _SHORTEST:
            said = words[slice(*np.searchsorted(starts_s, (pieces[run[0]].start_s, pieces[run[-1]].end_s)))]
            if roles[run[0]] != "agent" or not cues_of(" ".join(word.text for word in said)).asks:
                yield run


def _between_turns(pieces: Sequence[Piece], quiet: np.ndarray, roles: Sequence[Role], words: Sequence[Word]) -> int:
    loud = [pieces[at] for at in np.flatnonzero(~quiet).tolist()]
    goes_on_beneath = _overlaid(loud) > _OVERLAID * frames_of(loud)
    heard, touching = 0, []
    for run in _quiet_runs(pieces, quiet, roles, words):
        borders = [(a, a + 1) for a in (run[0] - 1, run[-1]) if 0 <= a < len(pieces) - 1]
        if roles[run[0]] == "patient" and not goes_on_beneath:
            # A quiet patient, unless the loud speech beside it is taken for theirs too.
            borders = [(a, b) for a, b in borders if roles[a] == roles[b]]
        touching += [pieces[b].start - pieces[a].end < _NO_GAP for a, b in borders]
        heard += sum(pieces[at].frames for at in run) if borders else 0
    return heard if sum(touching) >= max(_FEWEST_TOUCHES, _LEAST_TOUCHING * len(touching)) else 0


def _in_silences(
    pieces: Sequence[Piece], faint: np.ndarray, roles: Sequence[Role], words: Sequence[Word], share: float
) -> int:
    runs = [run for run in _quiet_runs(pieces, faint, roles, words) if all(roles[at] != "patient" for at in run)]
    silences = sum(pieces[b].start - pieces[a].end >= _SILENCE for a, b in pairwise(np.flatnonzero(~faint).tolist()))
    is_talk = len(runs) >= max(_FEWEST_FILLED, share * silences)
    return sum(pieces[at].frames for run in runs for at in run) if is_talk else 0


def background_talk_s(
    pieces: Sequence[Piece], words: Sequence[Word], segments: Sequence[Segment], read: ReadFrames
) -> float:
    """For how long such talk is heard at least, or 0 if there is no sign of it."""
    if not pieces:
        return 0.0
    levels_db = np.array([level_db(read(piece.start, piece.end)) for piece in pieces])
    below_db = np.percentile(levels_db, 85, weights=[p.frames for p in pieces], method="inverted_cdf") - levels_db
    turns = [(part.start_s, part.end_s, part.role) for part in segments]
    within = turn_of_each([(piece.start_s, piece.end_s) for piece in pieces], turns)
    roles: list[Role] = ["other" if at is None else segments[at].role for at in within]
    overlaid = _overlaid(pieces)
    heard = max(
        overlaid if overlaid > max(_MUCH_OVERLAID * frames_of(pieces), _LONG_OVERLAP) else 0,
        _between_turns(pieces, below_db > _QUIETER_DB, roles, words),
        *(_in_silences(pieces, below_db > faint_db, roles, words, share) for faint_db, share in _FAINT.items()),
    )
    return rounded(to_seconds(heard))
