"""Give each stretch of speech, and each word, its role, and work out how sure that is."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from edge.speech.roles.casting import MOST_MISPLACED, NEGLIGIBLE, Casting, given_roles
from edge.speech.roles.transcript import Transcript, Version
from edge.speech.timeline import joined
from edge.speech.voices.diariser import Diarisation
from edge.speech.words.packing import Spoken
from shared.interview import Role, Segment, Word, rounded
from shared.interview.record import ALIKE_VOICES, ASKS_AND_ANSWERS, MISCOUNTED
from shared.language.fillers import is_filler

LEAST_SURENESS = 0.85

_ODD = 0.1  # how likely an attribution is, beside another, if it makes no sense as an interview


@dataclass(frozen=True)
class Attribution:
    words: tuple[Word, ...]
    segments: tuple[Segment, ...]
    sureness: float  # the chance that no more than `MOST_MISPLACED` of the patient's words are misplaced
    doubt: str | None


def misplaced(taken: np.ndarray, true: np.ndarray) -> float:
    """From two masks over the words: the share of the "patient's" that are not, or of theirs that were missed."""
    return max((taken & ~true).sum() / max(taken.sum(), 1), (true & ~taken).sum() / max(true.sum(), 1))


def _mixed(ours: Version, transcript: Transcript, found: Diarisation, given: Casting | None) -> tuple[float, str]:
    """The chance that the voices should have been sorted so differently that the patient's words change, and why."""
    chances = dict.fromkeys((ALIKE_VOICES, MISCOUNTED), 0.0)
    for chance, voices in found.rivals:
        if chance < NEGLIGIBLE:
            continue
        if set(voices) == set(ours.casting.roles):
            chances[ALIKE_VOICES] += chance * _differ(ours.word_roles, transcript.word_roles(voices, ours.casting))
            continue
        rival = transcript.version(voices, given)
        wrong = max(_differ(ours.word_roles, rival.word_roles), ours.casting.sureness - rival.casting.sureness)
        chances[MISCOUNTED if found.count else ALIKE_VOICES] += chance * wrong * _ODD ** (rival.is_odd - ours.is_odd)
    return min(sum(chances.values()), 1), max(chances, key=chances.__getitem__)


def _differ(roles: np.ndarray, others: np.ndarray) -> bool:
    return bool(misplaced(roles == "patient", others == "patient") > MOST_MISPLACED)


def attribute(
    spoken: Sequence[Spoken], found: Diarisation, prompts_s: Sequence[float] = (), roles: Sequence[Role] | None = None
) -> Attribution:
    """`prompts_s` are the times at which the laptop spoke. `roles` is the user's word, in order of first speaking."""
    transcript, voices = Transcript(spoken, found, prompts_s), [turn.voice for turn in found.turns]
    given = given_roles(transcript.heard(voices), roles) if roles else None
    ours = transcript.version(voices, given)
    words = tuple(
        Word(word.text, *span_s, role, is_filler(word.text))
        for word, span_s, role in zip(spoken, transcript.spans_s, ours.word_roles.tolist(), strict=True)
    )
    segments = joined(Segment(rounded(t.start_s), rounded(t.end_s), ours.casting.roles[t.voice]) for t in found.turns)
    risks = [(1 - ours.casting.sureness, ours.casting.doubt), _mixed(ours, transcript, found, given)]
    # Without rivals the voices are sure, and so is one speaker on the user's word.
    if found.rivals and found.count != 1 and ours.patient_interviews:
        risks.append((1 - _ODD, ASKS_AND_ANSWERS))
    sureness = round(float(np.prod([1 - risk for risk, _ in risks])), 3)
    return Attribution(words, segments, sureness, max(risks)[1] if sureness < LEAST_SURENESS else None)
