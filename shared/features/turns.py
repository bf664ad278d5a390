"""Turns: the stretches in which one speaker holds the floor."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from shared.interview import MIN_PAUSE_S, Interview, Pause, Question, Role, Segment, Word
from shared.language.fillers import CONTINUERS
from shared.language.text import tokens

FLUENCY_TASKS = ("animals", "letter")
INTERRUPTION_S = 1.5  # another voice for this long takes the floor, even if its words were not transcribed
REACH_S = 1.0  # a segment further than this from all of a speaker's words is a cough or a noise

Span = tuple[float, float]


@dataclass(frozen=True)
class Turn:
    role: Role
    words: tuple[Word, ...]
    segments: tuple[Segment, ...]
    pauses: tuple[Pause, ...]
    question: Question | None

    @property
    def start_s(self) -> float:
        return (self.segments or self.words)[0].start_s

    @property
    def end_s(self) -> float:
        return (self.segments or self.words)[-1].end_s

    @property
    def duration_s(self) -> float:
        return self.end_s - self.start_s

    @property
    def paused_s(self) -> float:
        return sum(pause.end_s - pause.start_s for pause in self.pauses)

    @property
    def is_talk(self) -> bool:
        """False in a fluency task, where a list of words says nothing about grammar or hesitation."""
        return self.question is None or self.question.task not in FLUENCY_TASKS

    @cached_property
    def tokens(self) -> list[str]:
        return tokens(self.words)


def middle(item: Word | Segment | Pause) -> float:
    return (item.start_s + item.end_s) / 2


def logged_spans(interview: Interview, start: str, stop: str) -> list[Span]:
    """The stretches that the log opens with one kind of event and closes with another."""
    events = [event for event in interview.log if event.kind in (start, stop)]
    return [(a.at_s, b.at_s) for a, b in pairwise(events) if (a.kind, b.kind) == (start, stop)]


def find_turns(interview: Interview, role: Role) -> tuple[Turn, ...]:
    """One speaker's turns. Voice samples are left out: they are given on request and answer no question."""
    samples = logged_spans(interview, "voice_start", "voice_stop")

    def counts(item: Word | Segment) -> bool:
        return item.role == role and not any(start <= middle(item) <= end for start, end in samples)

    runs = [run for run in _runs(interview, [word for word in interview.words if counts(word)], role) if tokens(run)]
    spans = [(run[0].start_s, run[-1].end_s) for run in runs]
    pauses = [pause for pause in interview.pauses if pause.role == role]
    pause_times = [middle(pause) for pause in pauses]
    turns = []
    for run, segments in zip(runs, _share_out(list(filter(counts, interview.segments)), spans), strict=True):
        heard: Sequence[Word | Segment] = segments or run
        inside = pauses[bisect_left(pause_times, heard[0].start_s) : bisect_right(pause_times, heard[-1].end_s)]
        turns.append(Turn(role, tuple(run), tuple(segments), tuple(inside), _question_of(interview, run)))
    return tuple(turns)


def _runs(interview: Interview, words: list[Word], role: Role) -> list[list[Word]]:
    """Cut a speaker's words at each prompt, and where they stop and someone else says more than "mm-hm"."""
    prompts = [question.start_s for question in interview.questions]
    prompts = sorted(prompts + [event.at_s for event in interview.log if event.kind == "agent_start"])
    others = [middle(w) for w in interview.words if w.role != role and not CONTINUERS.issuperset(tokens([w]))]
    others += [middle(s) for s in interview.segments if s.role != role and s.end_s - s.start_s >= INTERRUPTION_S]
    others.sort()

    runs = [words[:1]]
    for before, word in pairwise(words):
        prompted = bisect_right(prompts, middle(before)) < bisect_right(prompts, middle(word))
        stopped = word.start_s - before.end_s >= MIN_PAUSE_S
        if prompted or (stopped and bisect_left(others, before.end_s) < bisect_right(others, word.start_s)):
            runs.append([])
        runs[-1].append(word)
    return runs


def _share_out(segments: list[Segment], spans: list[Span]) -> list[list[Segment]]:
    """Give each segment to the turn that it overlaps most, or lies nearest to."""
    shares: list[list[Segment]] = [[] for _ in spans]
    starts = [start for start, _ in spans]
    for segment in segments:
        near = range(max(bisect_left(starts, segment.start_s) - 1, 0), bisect_left(starts, segment.end_s + REACH_S))
        overlaps = [(min(spans[i][1], segment.end_s) - max(spans[i][0], segment.start_s), i) for i in near]
        if overlaps and max(overlaps)[0] > -REACH_S:
            shares[max(overlaps)[1]].append(segment)
    return shares


def _question_of(interview: Interview, run: list[Word]) -> Question | None:
    """The last question that is open at some time in the turn."""
    first, last = middle(run[0]), middle(run[-1])
    return next((q for q in reversed(interview.questions) if q.start_s <= last and first <= q.end_s), None)
