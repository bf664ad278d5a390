"""Turns: the stretches in which one speaker holds the floor."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from shared.features.losses import Span, lost_spans, overlap_s, touches
from shared.interview import MIN_PAUSE_S, UNINTELLIGIBLE, Interview, Pause, Question, Role, Segment, Word
from shared.interview.events import spans
from shared.language.fillers import CONTINUERS
from shared.language.text import tokens

FLUENCY_TASKS = ("animals", "letter")
INTERRUPTION_S = 1.5  # another voice for this long takes the floor, even if its words were not transcribed
REACH_S = 1.0  # a segment further than this from all of a speaker's words is a cough or a noise


@dataclass(frozen=True)
class Turn:
    role: Role
    words: tuple[Word, ...]
    segments: tuple[Segment, ...]
    pauses: tuple[Pause, ...]
    question: Question | None
    lost_s: float = 0.0  # missing sound, with the whole of any silence that it lies in

    @property
    def start_s(self) -> float:
        return (self.segments or self.words)[0].start_s

    @property
    def end_s(self) -> float:
        return (self.segments or self.words)[-1].end_s

    @property
    def duration_s(self) -> float:
        return self.end_s - self.start_s - self.lost_s

    @property
    def paused_s(self) -> float:
        return sum(pause.end_s - pause.start_s for pause in self.pauses)

    @property
    def unintelligible_s(self) -> float:
        return sum(word.end_s - word.start_s for word in self.words if word.text == UNINTELLIGIBLE)

    @property
    def is_talk(self) -> bool:
        """False in a fluency task, where a list of words says nothing about grammar or hesitation."""
        return self.question is None or self.question.task not in FLUENCY_TASKS

    @cached_property
    def tokens(self) -> list[str]:
        return tokens(self.words)


def middle(item: Word | Segment | Pause) -> float:
    return (item.start_s + item.end_s) / 2


def find_turns(interview: Interview, role: Role) -> tuple[Turn, ...]:
    """One speaker's turns. Voice samples are left out: they are given on request and answer no question."""
    samples = spans(interview.log, "voice_start", "voice_stop", interview.duration_s)

    def counts(item: Word | Segment) -> bool:
        return item.role == role and not any(start.at_s <= middle(item) <= end_s for start, end_s in samples)

    runs = _runs(interview, [word for word in interview.words if counts(word)], role)
    runs = [run for run in runs if tokens(run) or any(word.text == UNINTELLIGIBLE for word in run)]
    shares = _share_out(list(filter(counts, interview.segments)), [(run[0].start_s, run[-1].end_s) for run in runs])
    lost = lost_spans(interview)
    pauses = [
        pause for pause in interview.pauses if pause.role == role and not touches(pause.start_s, pause.end_s, lost)
    ]
    pause_times = [middle(pause) for pause in pauses]
    turns = []
    for run, segments in zip(runs, shares, strict=True):
        heard: Sequence[Word | Segment] = segments or run
        inside = pauses[bisect_left(pause_times, heard[0].start_s) : bisect_right(pause_times, heard[-1].end_s)]
        question = _question_of(interview, run)
        turns.append(Turn(role, tuple(run), tuple(segments), tuple(inside), question, _lost_s(heard, lost)))
    return tuple(turns)


def _lost_s(heard: Sequence[Word | Segment], lost: list[Span]) -> float:
    silences = [(before.end_s, after.start_s) for before, after in pairwise(heard) if before.end_s < after.start_s]
    unknown_s = sum(end_s - start_s for start_s, end_s in silences if touches(start_s, end_s, lost))
    return unknown_s + sum(overlap_s(part.start_s, part.end_s, lost) for part in heard)


def _takes_the_floor(word: Word) -> bool:
    return word.text == UNINTELLIGIBLE or not CONTINUERS.issuperset(tokens([word]))


def _runs(interview: Interview, words: list[Word], role: Role) -> list[list[Word]]:
    """Cut a speaker's words at each prompt, and where they stop and someone else says more than "mm-hm"."""
    prompts = [question.start_s for question in interview.questions]
    prompts = sorted(prompts + [event.at_s for event in interview.log if event.kind in ("agent_start", "nudge")])
    others = [middle(w) for w in interview.words if w.role != role and _takes_the_floor(w)]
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


def _share_out(segments: list[Segment], runs: list[Span]) -> list[list[Segment]]:
    """Give each segment to the turn that it overlaps most, or lies nearest to."""
    shares: list[list[Segment]] = [[] for _ in runs]
    starts = [start for start, _ in runs]
    for segment in segments:
        near = range(max(bisect_left(starts, segment.start_s) - 1, 0), bisect_left(starts, segment.end_s + REACH_S))
        overlaps = [(min(runs[i][1], segment.end_s) - max(runs[i][0], segment.start_s), i) for i in near]
        if overlaps and max(overlaps)[0] > -REACH_S:
            shares[max(overlaps)[1]].append(segment)
    return shares


def _question_of(interview: Interview, run: list[Word]) -> Question | None:
    """The last question that is open at some time in the turn."""
    first, last = middle(run[0]), middle(run[-1])
    return next((q for q in reversed(interview.questions) if q.start_s <= last and first <= q.end_s), None)
