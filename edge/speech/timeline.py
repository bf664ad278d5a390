"""Arithmetic on segments, pauses and words."""

import math
from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import accumulate

import numpy as np

from shared.interview import MEASURED_ROLES, MIN_PAUSE_S, Interview, Pause, Role, Segment, Word, rounded


def joined(segments: Iterable[Segment]) -> tuple[Segment, ...]:
    """In order of time, with each role's segments joined across gaps too short to be pauses."""
    whole: list[Segment] = []
    latest: dict[Role, int] = {}
    for segment in sorted(segments, key=lambda segment: (segment.start_s, segment.end_s, segment.role)):
        index = latest.get(segment.role)
        if index is not None and rounded(segment.start_s - whole[index].end_s) < MIN_PAUSE_S:
            whole[index] = replace(whole[index], end_s=max(whole[index].end_s, segment.end_s))
        else:
            latest[segment.role] = len(whole)
            whole.append(segment)
    return tuple(whole)


def pauses_between(segments: Iterable[Segment], breaks_s: Sequence[tuple[float, float]] = ()) -> tuple[Pause, ...]:
    """The silences after which the same person goes on. One that touches a span in `breaks_s` is not theirs."""
    pauses, last, breaks = [], None, sorted(breaks_s)
    reaches_s = [-math.inf, *accumulate((end_s for _, end_s in breaks), max)]
    for segment in sorted(segments, key=lambda segment: segment.start_s):
        if (
            last
            and last.role == segment.role
            and last.role in MEASURED_ROLES
            and rounded(segment.start_s - last.end_s) >= MIN_PAUSE_S
            and reaches_s[bisect_right(breaks, (segment.start_s, math.inf))] < last.end_s
        ):
            pauses.append(Pause(last.end_s, segment.start_s, segment.role))
        if last is None or segment.end_s >= last.end_s:
            last = segment
    return tuple(pauses)


def with_pauses(interview: Interview) -> Interview:
    """Find the pauses from the segments. A wait across a new question, a break or lost audio is no pause."""
    breaks_s = [(e.at_s, e.at_s + e.lost_s * (e.kind == "dropout")) for e in interview.log]
    breaks_s += [(at_s, at_s) for question in interview.questions for at_s in (question.start_s, question.end_s)]
    return replace(interview, pauses=pauses_between(interview.segments, breaks_s))


def swap_roles(interview: Interview, first: Role, second: Role) -> Interview:
    """Exchange two roles. Someone has now said who the patient is, so the doubt about that goes."""
    other: dict[Role, Role] = {first: second, second: first}
    swapped = replace(
        interview,
        words=tuple(replace(word, role=other.get(word.role, word.role)) for word in interview.words),
        segments=tuple(replace(part, role=other.get(part.role, part.role)) for part in interview.segments),
        log=tuple(replace(e, role=other.get(e.role, e.role)) if e.role else e for e in interview.log),
        quality=replace(interview.quality, role_doubt=None),
    )
    return with_pauses(swapped)


def segments_from_words(words: Iterable[Word], read_audio: Callable[[float, float], np.ndarray]) -> tuple[Segment, ...]:
    """Where a transcript's speakers speak. Its times swallow silences, so these are found in the audio."""
    from edge.speech.pieces.segmenter import sounding

    spans = joined(Segment(word.start_s, word.end_s, word.role) for word in words)
    return joined(
        Segment(start_s, end_s, span.role)
        for span in spans
        for start_s, end_s in sounding(read_audio, span.start_s, span.end_s)
    )
