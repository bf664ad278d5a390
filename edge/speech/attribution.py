"""Give each stretch of speech, and each word, its role, and work out how sure that is."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import groupby

import numpy as np

from edge.speech.diariser import Diarisation
from edge.speech.frames import to_seconds
from edge.speech.packing import Spoken
from edge.speech.roles import LAPTOP, Casting, Remark, given_roles, infer_roles
from edge.speech.timeline import joined
from shared.interview import UNINTELLIGIBLE, Role, Segment, Word, rounded
from shared.interview.record import ALIKE_VOICES, ASKS_AND_ANSWERS
from shared.language.fillers import is_filler
from shared.language.role_cues import cues_of

MOST_MISPLACED = 0.15  # of the patient's words; with more, the attribution counts as wrong
LEAST_SURENESS = 0.8

_NEAR_S = 0.5  # a word further than this from every turn is nobody's


@dataclass(frozen=True)
class Attribution:
    words: tuple[Word, ...]
    segments: tuple[Segment, ...]
    sureness: float  # the chance that no more than `MOST_MISPLACED` of the patient's words are misplaced
    doubt: str | None


def misplaced(taken: np.ndarray, true: np.ndarray) -> float:
    """From two masks over the words: the share of the "patient's" that are not, or of theirs that were missed."""
    return max((taken & ~true).sum() / max(taken.sum(), 1), (true & ~taken).sum() / max(true.sum(), 1))


def turn_of_each(spans_s: Sequence[tuple[float, float]], turns: Sequence[tuple[float, float, str]]) -> list[int | None]:
    """For each span, the index of the turn that it overlaps most. Of equals, the earliest in `turns`."""
    if not turns:
        return [None] * len(spans_s)
    starts, ends = np.array([turn[:2] for turn in turns]).T
    overlaps = (np.minimum(ends, end_s) - np.maximum(starts, start_s) for start_s, end_s in spans_s)
    return [int(overlap.argmax()) if overlap.max() > -_NEAR_S else None for overlap in overlaps]


class _Transcript:
    """The words and turns of a recording, for trying out whose each turn is."""

    def __init__(
        self, spoken: Sequence[Spoken], found: Diarisation, prompts_s: Sequence[float], roles: Sequence[Role] | None
    ) -> None:
        self._found, self._roles, self._cues_of = found, roles, cache(cues_of)
        self.spans_s = [(to_seconds(word.start), to_seconds(word.end)) for word in spoken]
        self._turns = turn_of_each(self.spans_s, found.turns)
        said = [
            (start_s, turn, "" if word.text == UNINTELLIGIBLE else word.text)
            for word, (start_s, _), turn in zip(spoken, self.spans_s, self._turns, strict=True)
            if turn is not None
        ]
        self._said = sorted([*said, *((at_s, -1, "") for at_s in prompts_s)], key=lambda each: each[0])

    def talk(self, voices: Sequence[str]) -> list[Remark]:
        by_turn = [*voices, LAPTOP]
        return [
            Remark(voice, self._cues_of(" ".join(text for *_, text in run)))
            for voice, run in groupby(self._said, lambda each: by_turn[each[1]])
        ]

    def in_order(self, voices: Sequence[str]) -> list[str]:
        return list(dict.fromkeys(voice for _, voice in sorted(zip(self._found.turns, voices, strict=True))))

    def word_roles(self, voices: Sequence[str], casting: Casting) -> list[Role]:
        return ["other" if turn is None else casting.roles.get(voices[turn], "other") for turn in self._turns]


def _risks(
    transcript: _Transcript, found: Diarisation, voices: Sequence[str], casting: Casting, roles_given: bool
) -> Iterator[tuple[float, str]]:
    """Each way in which the patient's words may be wrong, with its chance."""
    yield 1 - casting.sureness, casting.doubt
    taken, mixed = np.array(transcript.word_roles(voices, casting)) == "patient", 0.0
    for chance, rival in found.rivals:
        if chance > 0.005:
            recast = (
                casting if roles_given else infer_roles(transcript.talk(rival), transcript.in_order(rival), found.known)
            )
            mixed += chance * (
                misplaced(taken, np.array(transcript.word_roles(rival, recast)) == "patient") > MOST_MISPLACED
            )
    yield min(mixed, 1), ALIKE_VOICES
    talk = transcript.talk(voices)
    if found.rivals and not any(remark.voice == LAPTOP for remark in talk):
        own = [remark.cues for remark in talk if casting.roles.get(remark.voice) == "patient"]
        asking = sum(cues.interviewer_words for cues in own)
        if asking >= 10 and asking > MOST_MISPLACED * sum(cues.words for cues in own):
            yield 0.9, ASKS_AND_ANSWERS


def attribute(
    spoken: Sequence[Spoken], found: Diarisation, prompts_s: Sequence[float] = (), roles: Sequence[Role] | None = None
) -> Attribution:
    """`prompts_s` are the times at which the laptop spoke. `roles` is the user's word, in order of first speaking."""
    transcript, voices = _Transcript(spoken, found, prompts_s, roles), [turn.voice for turn in found.turns]
    heard = transcript.in_order(voices)
    casting = given_roles(heard, roles) if roles else infer_roles(transcript.talk(voices), heard, found.known)
    words = tuple(
        Word(word.text, *span_s, role, is_filler(word.text))
        for word, span_s, role in zip(spoken, transcript.spans_s, transcript.word_roles(voices, casting), strict=True)
    )
    segments = joined(Segment(rounded(t.start_s), rounded(t.end_s), casting.roles[t.voice]) for t in found.turns)
    risks = list(_risks(transcript, found, voices, casting, bool(roles)))
    sureness = round(float(np.prod([1 - risk for risk, _ in risks])), 3)
    return Attribution(words, segments, sureness, max(risks)[1] if sureness < LEAST_SURENESS else None)
