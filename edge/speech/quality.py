"""How far a recording can be trusted: clipping, noise, other talk and language."""

from collections.abc import Sequence

import numpy as np

from edge.speech.audio.spectrum import bands, decibels
from edge.speech.audio.tape import Tape
from edge.speech.pieces.segmenter import Piece
from edge.speech.roles.background import background_talk_s
from edge.speech.words.language import english_probability
from shared.interview import Interview, Quality, Segment, rounded

_EXCERPTS = 60  # spread over the recording, so that the cost doesn't grow with it


def check(interview: Interview, pieces: Sequence[Piece], tape: Tape) -> Quality:
    patient = [part for part in interview.segments if part.role == "patient"]
    return Quality(
        clipped_share=clipped_share(patient, tape),
        snr_db=snr_db(patient, tape),
        lost_s=rounded(sum(event.lost_s for event in interview.log)),
        english_probability=english_probability(patient, tape, interview.words),
        background_talk_s=background_talk_s(pieces, interview.words, interview.segments, tape.read),
    )


def _spread(spans: Sequence[tuple[float, float]]) -> Sequence[tuple[float, float]]:
    return spans[:: len(spans) // _EXCERPTS + 1]


def clipped_share(speech: Sequence[Segment], tape: Tape) -> float:
    """The share of samples at full scale. Resampling ripples a flat top, hence the margin."""
    counts = [np.abs(tape.read_seconds(part.start_s, part.end_s)) > 0.97 for part in speech[:: len(speech) // 600 + 1]]
    return round(float(np.concatenate(counts).mean()), 5) if counts else 0.0


def snr_db(patient: Sequence[Segment], tape: Tape) -> float | None:
    """The mean power of the patient's speech over that of the quiet frames around it."""
    speech, noise = [], []
    for start_s, end_s in _spread([(part.start_s, min(part.end_s, part.start_s + 3)) for part in patient]):
        level = bands(tape.read_seconds(start_s - 0.5, end_s + 0.5)).sum(axis=1)
        speech.append(level[50:-50])
        if level.any():
            noise.append(np.percentile(level[level > 0], 10))
    if not noise:
        return None
    return round(float(decibels(np.concatenate(speech).mean() / np.median(noise))), 1)
