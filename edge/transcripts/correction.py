"""An interview as a corrected transcript has it. What the correction leaves alone stays exactly as it was measured."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np

from edge.speech.timeline import joined, segments_from_words, with_pauses
from edge.transcripts.align import bare, timed_words
from edge.transcripts.overlap import Overlaps, shared_s
from edge.transcripts.passage import Passage
from shared.interview import MEASURED_ROLES, Interview, Role, Segment, Word
from shared.runtime.errors import InputError

OVERRUN_S = 2.0  # transcribers' last boundary is often a little late
ENOUGH_WORDS = 40
SAME_TIME_S = 0.5
LEAST_AGREEMENT = 0.4


def check_length(passages: Sequence[Passage], duration_s: float, source: object) -> None:
    end_s = max(passage.end_s for passage in passages)
    if end_s > duration_s + OVERRUN_S:
        raise InputError(
            f"{source} runs to {end_s:.0f} s, but the recording ends at {duration_s:.0f} s. "
            "Check that they belong together, and that the times are in seconds."
        )


def check_agreement(heard: Interview, corrected: Interview, source: object) -> None:
    """Refuse what looks like another person's transcript."""
    said = Overlaps(heard.words)
    same = sum(bare(word.text) in (bare(near.text) for near in said.during(_widened(word))) for word in corrected.words)
    fewer = min(len(heard.words), len(corrected.words))
    if fewer >= ENOUGH_WORDS and (agreed := same / fewer) < LEAST_AGREEMENT:
        raise InputError(
            f"{source} shares only {agreed:.0%} of its words with what was heard, so it may be another recording's. "
            "If it is the right one, add `trust_transcript=True`."
        )


def _widened(word: Word) -> Word:
    return replace(word, start_s=word.start_s - SAME_TIME_S, end_s=word.end_s + SAME_TIME_S)


def corrected(
    heard: Interview, passages: Sequence[Passage], read_audio: Callable[[float, float], np.ndarray]
) -> Interview:
    """`heard` with the words and speakers of `passages`, whose speakers are roles."""
    end_s = heard.duration_s
    inside = [replace(said, start_s=min(said.start_s, end_s), end_s=min(said.end_s, end_s)) for said in passages]
    return replace(
        with_words(heard, timed_words(inside, heard.words), read_audio),
        recipe=replace(heard.recipe, transcript="corrected"),
    )


def with_words(
    heard: Interview, words: tuple[Word, ...], read_audio: Callable[[float, float], np.ndarray]
) -> Interview:
    """`heard` with other words, and the segments and pauses that follow from who now says them."""
    unchanged = {(word.start_s, word.end_s, word.role) for word in heard.words}
    changed = {word for word in words if (word.start_s, word.end_s, word.role) not in unchanged}
    segments = _reassigned(heard, words, changed)
    known = Overlaps(segments)
    missed = [word for word in changed if all(segment.role != word.role for segment in known.during(word))]
    whole = joined([*segments, *segments_from_words(missed, read_audio)]) if changed else tuple(segments)
    return with_pauses(replace(heard, words=words, segments=whole))


def with_heard_words(interview: Interview, heard: Interview) -> Interview:
    """A corrected interview with Whisper's words put back. Who spoke stays as it was corrected."""
    speaking = Overlaps(interview.segments)
    roles = {(word.start_s, word.end_s): word.role for word in interview.words}
    words = []
    for word in heard.words:
        nearest = max(speaking.during(word), key=lambda segment: shared_s(segment, word), default=word)
        words.append(replace(word, role=roles.get((word.start_s, word.end_s), nearest.role)))
    return replace(interview, words=tuple(words), recipe=replace(interview.recipe, transcript="whisper"))


def _reassigned(heard: Interview, words: Sequence[Word], changed: set[Word]) -> list[Segment]:
    """The segments that were found in the audio, each given to whoever now has the words in it."""
    before, now = Overlaps(heard.words), Overlaps(words)
    speakers = {word.role for word in words}
    segments, wordless = [], []
    moved_s: dict[tuple[Role, Role], float] = defaultdict(float)
    for segment in heard.segments:
        inside = now.during(segment)
        own = [word for word in inside if word.role == segment.role]
        taken = [word for word in inside if word.role != segment.role and word in changed]
        if own:  # a neighbour's word that only reaches into the segment takes none of it
            taken = [word for word in taken if 2 * shared_s(word, segment) >= word.end_s - word.start_s]
        if own or taken:
            pieces = _shared_out(segment, sorted(own + taken, key=lambda word: word.start_s))
            segments += pieces
            for piece in pieces:
                moved_s[segment.role, piece.role] += piece.end_s - piece.start_s
        elif all(word.role != segment.role for word in before.during(segment)):
            wordless.append(segment)
        elif segment.role not in (*speakers, *MEASURED_ROLES):  # transcripts often leave the interviewer out
            segments.append(segment)
    mostly = dict(sorted(moved_s, key=moved_s.__getitem__))
    segments += [replace(segment, role=mostly.get(segment.role, segment.role)) for segment in wordless]
    return sorted(segments, key=lambda segment: (segment.start_s, segment.end_s, segment.role))


def _shared_out(segment: Segment, words: list[Word]) -> list[Segment]:
    runs = [list(run) for _, run in groupby(words, key=lambda word: word.role)]
    starts_s = [segment.start_s, *(max(run[0].start_s, segment.start_s) for run in runs[1:]), segment.end_s]
    pieces = [
        Segment(start_s, min(max(next_s, *(word.end_s for word in run)), segment.end_s), run[0].role)
        for run, start_s, next_s in zip(runs, starts_s, starts_s[1:], strict=False)
    ]
    return [piece for piece in pieces if piece.end_s > piece.start_s]
