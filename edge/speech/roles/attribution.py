"""Give each stretch of speech, and each word, its role, and work out how sure that is."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import groupby

import numpy as np

from edge.speech.frames import to_seconds
from edge.speech.roles.casting import LAPTOP, Casting, Remark, given_roles, infer_roles
from edge.speech.timeline import joined
from edge.speech.voices.diariser import Diarisation
from edge.speech.words.packing import Spoken
from shared.interview import UNINTELLIGIBLE, Role, Segment, Word, rounded
from shared.interview.record import ALIKE_VOICES, ASKS_AND_ANSWERS
from shared.language.fillers import is_filler
from shared.language.role_cues import cues_of

MOST_MISPLACED = 0.15  # of the patient's words; with more, the attribution counts as wrong
LEAST_SURENESS = 0.8

_NEAR_S = 0.5  # a word further than this from every turn is nobody's
_ODD = 0.1  # how likely an attribution is, beside another, if it makes no sense as an interview
_NEGLIGIBLE = 0.001
_A_QUESTION = 10  # words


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


@dataclass(frozen=True)
class _Version:
    """The interview as it reads if the turns are given to certain voices."""

    talk: Sequence[Remark]
    casting: Casting
    word_roles: Sequence[Role]

    @property
    def patients_words(self) -> np.ndarray:
        return np.array([role == "patient" for role in self.word_roles], bool)

    @property
    def patient_interviews(self) -> bool:
        if any(remark.voice == LAPTOP for remark in self.talk):
            return False
        own = [remark.cues for remark in self.talk if self.casting.roles[remark.voice] == "patient"]
        asking = sum(cues.interviewer_words for cues in own)
        return asking >= _A_QUESTION and asking > MOST_MISPLACED * sum(cues.words for cues in own)

    @property
    def is_odd(self) -> bool:
        """The patient puts the questions, or the interviewer neither asks nor prompts."""
        agents = [remark.cues for remark in self.talk if self.casting.roles.get(remark.voice) == "agent"]
        return self.patient_interviews or bool(agents and not any(cues.asks or cues.only_listens for cues in agents))


class _Transcript:
    def __init__(self, spoken: Sequence[Spoken], found: Diarisation, prompts_s: Sequence[float]) -> None:
        self._found, self._cues_of = found, cache(cues_of)
        self.spans_s = [(to_seconds(word.start), to_seconds(word.end)) for word in spoken]
        self._turns = turn_of_each(self.spans_s, found.turns)
        said = [
            (start_s, turn, "" if word.text == UNINTELLIGIBLE else word.text)
            for word, (start_s, _), turn in zip(spoken, self.spans_s, self._turns, strict=True)
            if turn is not None
        ]
        self._said = sorted([*said, *((at_s, len(found.turns), "") for at_s in prompts_s)], key=lambda each: each[0])

    def heard(self, voices: Sequence[str]) -> list[str]:
        """In order of first speaking."""
        return list(dict.fromkeys(voice for _, voice in sorted(zip(self._found.turns, voices, strict=True))))

    def version(self, voices: Sequence[str], given: Casting | None) -> _Version:
        """`voices` has one for each turn."""
        by_turn = [*voices, LAPTOP]
        talk = [
            Remark(voice, self._cues_of(" ".join(text for *_, text in run)))
            for voice, run in groupby(self._said, lambda each: by_turn[each[1]])
        ]
        casting = given or infer_roles(talk, self.heard(voices), self._found.known)
        roles: list[Role] = [
            "other" if turn is None else casting.roles.get(voices[turn], "other") for turn in self._turns
        ]
        return _Version(talk, casting, roles)


def _risks(ours: _Version, rivals: Sequence[tuple[float, _Version]]) -> Iterator[tuple[float, str]]:
    """Each way in which the patient's words may be wrong, with its chance. Without rivals, the voices are sure."""
    yield 1 - ours.casting.sureness, ours.casting.doubt
    mixed = sum(
        chance * (_ODD if rival.is_odd and not ours.is_odd else 1)
        for chance, rival in rivals
        if misplaced(ours.patients_words, rival.patients_words) > MOST_MISPLACED
    )
    yield min(mixed, 1), ALIKE_VOICES
    if rivals and ours.patient_interviews:
        yield 1 - _ODD, ASKS_AND_ANSWERS


def attribute(
    spoken: Sequence[Spoken], found: Diarisation, prompts_s: Sequence[float] = (), roles: Sequence[Role] | None = None
) -> Attribution:
    """`prompts_s` are the times at which the laptop spoke. `roles` is the user's word, in order of first speaking."""
    transcript, voices = _Transcript(spoken, found, prompts_s), [turn.voice for turn in found.turns]
    given = given_roles(transcript.heard(voices), roles) if roles else None
    ours = transcript.version(voices, given)
    words = tuple(
        Word(word.text, *span_s, role, is_filler(word.text))
        for word, span_s, role in zip(spoken, transcript.spans_s, ours.word_roles, strict=True)
    )
    segments = joined(Segment(rounded(t.start_s), rounded(t.end_s), ours.casting.roles[t.voice]) for t in found.turns)
    likely = [(chance, rival) for chance, rival in found.rivals if chance > _NEGLIGIBLE]
    risks = list(_risks(ours, [(chance, transcript.version(rival, given)) for chance, rival in likely]))
    sureness = round(float(np.prod([1 - risk for risk, _ in risks])), 3)
    return Attribution(words, segments, sureness, max(risks)[1] if sureness < LEAST_SURENESS else None)
