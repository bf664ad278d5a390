"""Talk in the background, such as a television. It fills the pauses, so they can't be measured.

It is quieter than the interview, and it takes no turns: it is there the moment someone stops, and until they start.
"""

from collections.abc import Sequence
from itertools import groupby

import numpy as np

from edge.speech.attribution import turn_of_each
from edge.speech.frames import ReadFrames, to_seconds
from edge.speech.packing import frames_of
from edge.speech.phrases import level_db
from edge.speech.segmenter import Piece
from shared.interview import Segment, Word, rounded
from shared.language.role_cues import cues_of

_QUIETER_DB = 6  # than the loud speech
_SHORTEST = 70  # frames; a listener's "mm-hm" is quiet and takes no turn either
_NO_GAP = 10  # frames
_OVERLAID = 0.2  # of the loud speech; people who take turns talk over each other less
_FEWEST_TOUCHES, _LEAST_TOUCHING = 6, 0.5


def background_talk_s(
    pieces: Sequence[Piece], words: Sequence[Word], segments: Sequence[Segment], read: ReadFrames
) -> float:
    """How long such talk is heard alone, or 0 if there is no sign of it."""
    if not pieces:
        return 0.0
    levels_db = np.array([level_db(read(piece.start, piece.end)) for piece in pieces])
    frames = [piece.frames for piece in pieces]
    quiet = levels_db < np.percentile(levels_db, 85, weights=frames, method="inverted_cdf") - _QUIETER_DB
    turns = [(part.start_s, part.end_s, part.role) for part in segments]
    within = turn_of_each([(piece.start_s, piece.end_s) for piece in pieces], turns)
    roles = ["other" if at is None else segments[at].role for at in within]
    loud = [piece for piece, is_quiet in zip(pieces, quiet, strict=True) if not is_quiet]
    goes_on_beneath = sum(b - a for piece in loud for a, b, _ in piece.overlaps) > _OVERLAID * frames_of(loud)
    heard, touching = 0, []
    for is_quiet, indices in groupby(range(len(pieces)), quiet.__getitem__):
        run = list(indices)
        first, last, length = run[0], run[-1], sum(frames[at] for at in run)
        if not is_quiet or length < _SHORTEST:
            continue
        said = (word.text for word in words if pieces[first].start_s <= word.start_s < pieces[last].end_s)
        if roles[first] == "agent" and cues_of(" ".join(said)).asks:
            continue  # an interviewer far from the microphone
        borders = [(a, a + 1) for a in (first - 1, last) if 0 <= a < len(pieces) - 1]
        if roles[first] == "patient" and not goes_on_beneath:
            # A quiet patient, unless the loud speech beside it is taken for theirs too.
            borders = [(a, b) for a, b in borders if roles[a] == roles[b]]
        touching += [pieces[b].start - pieces[a].end < _NO_GAP for a, b in borders]
        heard += length if borders else 0
    is_talk = sum(touching) >= max(_FEWEST_TOUCHES, _LEAST_TOUCHING * len(touching))
    return rounded(to_seconds(heard)) if is_talk else 0.0
