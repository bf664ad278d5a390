"""What features are computed from: the speech of one interview, cut into turns, with its sound and its meaning."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Hashable, Iterable
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np

from shared.features.losses import Span, lost_spans
from shared.features.sound import Sound, pool
from shared.features.turns import Turn, find_turns
from shared.interview import Interview, Role, Segment

Result = TypeVar("Result")


class Speech:
    """One interview. Work that several features share is done once, when first asked for."""

    def __init__(
        self, interview: Interview, sound: Callable[[float, float], Sound], meaning: Callable[[str], np.ndarray]
    ) -> None:
        self.interview = interview
        self.meaning = meaning  # a sentence -> its unit vector
        self._sound = sound
        self._done: dict[Hashable, Any] = {}

    def once(self, work: Callable[..., Result], *arguments: Hashable) -> Result:
        """`work(self, *arguments)`, remembered."""
        key = (work, arguments)
        if key not in self._done:
            self._done[key] = work(self, *arguments)
        return self._done[key]

    def turns(self, role: Role = "patient") -> tuple[Turn, ...]:
        return self.once(_turns, role)

    def talk(self, role: Role = "patient", question: str | None = None) -> list[Turn]:
        """The turns outside the fluency tasks, or those of them that answer one question."""
        turns = [turn for turn in self.turns(role) if turn.is_talk]
        return [turn for turn in turns if turn.question and turn.question.id == question] if question else turns

    def worded(self, role: Role = "patient", question: str | None = None) -> list[Turn]:
        """The turns of `talk` in which a word could be made out. Nobody knows how many words the others had."""
        return [turn for turn in self.talk(role, question) if turn.tokens]

    def said(self, role: Role = "patient", question: str | None = None) -> list[str]:
        """The tokens of `talk`."""
        return [token for turn in self.talk(role, question) for token in turn.tokens]

    def sounds(self, role: Role) -> list[Sound]:
        """The sound of each turn, without the stretches that were lost or in which someone else speaks too."""
        return self.once(Speech._sounds, role)

    def _sounds(self, role: Role) -> list[Sound]:
        turns = spans_alone(self.interview, role, self.turns(role))
        return [pool([self._sound(*span) for span in spans]) for spans in turns]


def spans_alone(interview: Interview, role: Role, turns: Iterable[Turn]) -> list[list[Span]]:
    """For each turn, the stretches in which its speaker alone is heard, and nothing was lost."""
    others = [(s.start_s, s.end_s) for s in interview.segments if s.role != role]
    edges = _merged(others + lost_spans(interview))
    return [[span for segment in turn.segments for span in _alone(segment, edges)] for turn in turns]


def _turns(speech: Speech, role: Role) -> tuple[Turn, ...]:
    return find_turns(speech.interview, role)


def _merged(spans: Iterable[Span]) -> list[float]:
    """The edges of the time that the spans cover: start, end, start, end."""
    edges: list[float] = []
    for start_s, end_s in sorted(spans):
        if edges and start_s <= edges[-1]:
            edges[-1] = max(edges[-1], end_s)
        else:
            edges += start_s, end_s
    return edges


def _alone(segment: Segment, others: list[float]) -> list[Span]:
    """What is left of a segment without the time that `others` cover."""
    first, last = bisect_right(others, segment.start_s), bisect_left(others, segment.end_s)
    return list(pairwise([segment.start_s, *others[first:last], segment.end_s]))[first % 2 :: 2]
