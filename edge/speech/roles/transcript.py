"""The interview as it reads if its turns are given to certain voices."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import groupby, pairwise

import numpy as np

from edge.speech.frames import to_seconds
from edge.speech.roles.casting import MOST_TELLING, Casting, infer_roles
from edge.speech.roles.talk import LAPTOP, Remark, Talk
from edge.speech.voices.diariser import Diarisation
from edge.speech.voices.manner import follow_prompts
from edge.speech.words.packing import Spoken
from shared.interview import UNINTELLIGIBLE
from shared.interview.record import SPEAKS_FOR_ANOTHER
from shared.language.mentions import of_someone_present
from shared.language.role_cues import closes_sentence, cues_of

_NEAR_S = 0.5  # a word further than this from every turn is nobody's
_A_QUESTION = 8  # words
_BATCH = 256  # spans


def turn_of_each(spans_s: Sequence[tuple[float, float]], turns: Sequence[tuple[float, float, str]]) -> list[int | None]:
    """For each span, the index of the turn that it overlaps most. Of equals, the earliest in `turns`."""
    starts_s, ends_s = np.array([turn[:2] for turn in turns]).reshape(-1, 2).T
    found: list[int | None] = []
    for at in range(0, len(spans_s), _BATCH):
        first_s, last_s = np.array(spans_s[at : at + _BATCH]).T[..., None]
        near = np.flatnonzero((ends_s > first_s.min() - _NEAR_S) & (starts_s < last_s.max() + _NEAR_S))
        overlaps_s = np.minimum(ends_s[near], last_s) - np.maximum(starts_s[near], first_s)
        choices = [None, *near.tolist()]
        found += [choices[best] for best in np.insert(overlaps_s, 0, -_NEAR_S, axis=1).argmax(axis=1)]
    return found


@dataclass(frozen=True)
class Version:
    talk: Talk
    casting: Casting
    word_roles: np.ndarray

    @cached_property
    def patient_interviews(self) -> bool:
        """A question that the interviewer then takes up was the patient's own."""
        if self.talk.own[LAPTOP]:
            return False
        roles = [self.casting.roles[remark.voice] for remark in self.talk.remarks]
        own = [
            (remark.cues, role_after == "agent")
            for remark, (role, role_after) in zip(self.talk.remarks, pairwise([*roles, None]), strict=True)
            if role == "patient"
        ]
        asking = sum(cues.interviewer_words - taken_up * cues.left_open for cues, taken_up in own)
        return asking >= _A_QUESTION and asking > MOST_TELLING * sum(cues.words for cues, _ in own)

    @cached_property
    def is_odd(self) -> bool:
        """The patient puts the questions or speaks for another, or the interviewer neither asks nor prompts."""
        if self.patient_interviews or self.casting.doubt == SPEAKS_FOR_ANOTHER:
            return True
        agents = [voice for voice in self.talk.words if self.casting.roles.get(voice) == "agent"]
        return bool(agents) and not any(map(self.talk.prompts, agents))


def _of_someone_present(words: Sequence[str], starts_s: Sequence[float], prompts_s: Sequence[float]) -> Iterator[bool]:
    """For each word, going by its sentence."""
    prompted = follow_prompts(starts_s, prompts_s)
    firsts = [at for at in range(len(words)) if not at or prompted[at] or closes_sentence(words[at - 1])]
    spans = list(pairwise([*firsts, len(words)]))
    verdicts = of_someone_present([" ".join(words[a:b]) for a, b in spans], [prompted[at] for at in firsts])
    for verdict, (a, b) in zip(verdicts, spans, strict=True):
        yield from [verdict] * (b - a)


class Transcript:
    """`voices` always has one for each turn."""

    def __init__(self, spoken: Sequence[Spoken], found: Diarisation, prompts_s: Sequence[float]) -> None:
        self._found, self._cues_of = found, cache(cues_of)
        self.spans_s = [(to_seconds(word.start), to_seconds(word.end)) for word in spoken]
        turns, laptop = turn_of_each(self.spans_s, found.turns), len(found.turns)
        self._turns = np.array([laptop if turn is None else turn for turn in turns], int)
        self._in_order = sorted(range(laptop), key=found.turns.__getitem__)
        texts = ["" if word.text == UNINTELLIGIBLE else word.text for word in spoken]
        starts_s = [start_s for start_s, _ in self.spans_s]
        words = zip(starts_s, turns, texts, _of_someone_present(texts, starts_s, prompts_s), strict=True)
        said = [(start_s, turn, text, of_present) for start_s, turn, text, of_present in words if turn is not None]
        said = sorted([*said, *((at_s, laptop, "", False) for at_s in prompts_s)], key=lambda each: each[0])
        self._runs = []  # each has a turn's number, its text, and how many of its words are of someone present
        for turn, run in groupby(said, lambda each: each[1]):
            *_, own, of_present = zip(*run, strict=True)
            self._runs.append((turn, " ".join(own), sum(of_present)))

    def heard(self, voices: Sequence[str]) -> list[str]:
        """In order of first speaking."""
        return list(dict.fromkeys(voices[at] for at in self._in_order))

    def word_roles(self, voices: Sequence[str], casting: Casting) -> np.ndarray:
        return np.array([*map(casting.roles.__getitem__, voices), "other"], object)[self._turns]

    def version(self, voices: Sequence[str], given: Casting | None) -> Version:
        by_turn, remarks = [*voices, LAPTOP], []
        for voice, runs in groupby(self._runs, lambda run: by_turn[run[0]]):
            _, texts, of_present = zip(*runs, strict=True)
            remarks.append(Remark(voice, self._cues_of(" ".join(texts)), sum(of_present)))
        talk, heard = Talk(remarks), self.heard(voices)
        casting = given or infer_roles(talk, heard, self._found.known)
        if given:  # a rival may have a voice that the user did not name
            casting = Casting({voice: given.roles.get(voice, "other") for voice in heard})
        return Version(talk, casting, self.word_roles(voices, casting))
