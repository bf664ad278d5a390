"""Which stretches with no signal are lost sound.

A working microphone always hears the room. But noise gates, telephones, speech synthesisers and editors write their
silences as zeros too, so each stretch is judged by how the rest of the recording sounds when nobody speaks.
"""

import math
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from edge.speech.audio.dead_air import DEAD, ROOM_S, TAILS, DeadAir, Span, Stretch, find_dead_air
from edge.speech.audio.log import ECHO_S
from edge.speech.audio.tape import Tape
from shared.interview import MIN_PAUSE_S, Event, Interview, Question, Segment, rounded
from shared.interview.events import spans

LONGEST_JOIN_S = 5.0  # between spliced clips
LONGEST_PADDING_S = 10.0
LONGEST_PADDING_IN_TASK_S = 3.0
LONGEST_GATED_S = 30.0  # by then a breath, a chair or the interviewer has opened any gate
_FEWEST_SHUTTINGS, _FEWEST_HOLDS, _SELDOM = 4, 7, 2
_FADED = 0.1  # of the level of loud speech


def with_dropouts(interview: Interview, tape: Tape) -> Interview:
    """The interview with its muted and zeroed stretches in the log. None that is there already is added again."""
    logged = [_span(event) for event in interview.log if event.kind == "dropout"]
    others = [event for event in interview.log if event.kind != "dropout"]
    played = spans(others, "agent_start", "agent_stop", interview.duration_s)
    prompts = [(event.at_s, end_s + ECHO_S) for event, end_s in played]
    samples = [(event.at_s, end_s) for event, end_s in spans(others, "voice_start", "voice_stop", interview.duration_s)]
    filled = [_span(event) for event in others if event.kind == "gap"]  # older releases put silence in a gap
    # An echo canceller shuts the microphone while the laptop speaks, and nothing is measured in a voice sample.
    air = find_dead_air(tape, passed_over=prompts + samples + filled)
    found = [(each.start_s, each.end_s) for each in _lost(air, prompts, interview)]
    dropouts = [Event("dropout", start_s, lost_s=rounded(end_s - start_s)) for start_s, end_s in _union(logged + found)]
    return replace(interview, log=tuple(sorted(others + dropouts, key=lambda event: event.at_s)))


def _lost(air: DeadAir, prompts: Sequence[Span], interview: Interview) -> Iterator[Stretch]:
    inner = [each for each in air.stretches if not each.at_an_end]
    gated = _is_gated(inner, air.room_count) or _shuts_after_prompts(inner, prompts)
    joins = _joins(inner, air.room_count, interview.segments)
    longest_gated_s = min(LONGEST_JOIN_S * (len(inner) - 1), LONGEST_GATED_S)  # a few stretches prove little
    loudest_tails = [_loudest_tail(inner, tail) for tail in range(len(TAILS))]
    seldom_blank = air.room_count and sum(each.is_blank for each in inner) <= _SELDOM  # a phone blanks many
    failing = sum(each.touches_speech for each in inner if each not in joins) > 1
    timed = [question for question in interview.questions if question.task in ("animals", "letter")]
    for stretch in air.stretches:
        cuts_in = stretch.cuts_speech or _is_untimely(stretch, loudest_tails)
        ends_task = stretch.start_s > 0 and any(_shared_s(stretch, task) > LONGEST_PADDING_IN_TASK_S for task in timed)
        if any(_shared_s(stretch, task) > max(0.9 * (task.end_s - task.answer_s), ROOM_S) for task in timed):
            is_lost = True
        elif stretch in joins:
            is_lost = False
        elif gated and stretch.at_an_end:
            is_lost = (cuts_in and ends_task) or stretch.length_s > max(longest_gated_s, LONGEST_PADDING_S)
        elif gated:
            is_lost = (cuts_in and stretch.length_s >= MIN_PAUSE_S) or stretch.length_s > longest_gated_s
        elif stretch.at_an_end:
            is_lost = ends_task or stretch.length_s > LONGEST_PADDING_S
        else:
            stands_out = stretch.is_blank and seldom_blank
            least_s = MIN_PAUSE_S if stands_out else _least_loss_s(air.room_level / stretch.level)
            is_lost = failing or stretch.touches_speech or stretch.length_s >= least_s
        if is_lost:
            yield stretch


def _is_gated(stretches: Sequence[Stretch], room_count: int) -> bool:
    """Dropouts fall anywhere, so many cut into speech, and they leave the room audible in other silences."""
    pauses = [each for each in stretches if each.length_s >= MIN_PAUSE_S]
    # A very quiet room dips under the threshold for moments, which is no gate's doing.
    shut = pauses + [each for each in stretches if each.length_s < MIN_PAUSE_S and each.level < DEAD / 2]
    in_place_of_room = len(shut) > max(1, 4 * room_count, 6 * sum(each.cuts_speech for each in shut))
    time_and_again = len(pauses) > max(5, 10 * sum(each.touches_speech for each in stretches))
    return in_place_of_room or time_and_again


def _loudest_tail(stretches: Sequence[Stretch], tail: int) -> float:
    """The level so soon after which this gate does not shut, going by its other silences. Clips end at any level."""
    levels = sorted(each.tails[tail] for each in stretches)
    is_known = len(levels) > (_FEWEST_HOLDS if tail else _FEWEST_SHUTTINGS)
    usual = levels[-2 - len(levels) // 20] if is_known else math.inf
    return max(2 * usual, _FADED) if usual < _FADED else math.inf


def _is_untimely(stretch: Stretch, loudest_tails: Sequence[float]) -> bool:
    """A gate waits a moment after each sound, and a mute does not. How it opens tells nothing: words start any way."""
    too_loud = [level > most for level, most in zip(stretch.tails, loudest_tails, strict=True)]
    return too_loud[0] or (any(too_loud) and stretch.length_s >= ROOM_S)


def _shuts_after_prompts(stretches: Sequence[Stretch], prompts: Sequence[Span]) -> bool:
    """Whether most prompts border on a short stretch, as with a gate or a loopback device. No fault keeps such time."""
    edges_s = [at_s for each in stretches if each.length_s <= LONGEST_JOIN_S for at_s in (each.start_s, each.end_s)]
    bordered = sum(any(start_s - ECHO_S < at_s < end_s + ECHO_S for at_s in edges_s) for start_s, end_s in prompts)
    return bordered > max(2, len(prompts) / 2)


def _joins(stretches: Sequence[Stretch], room_count: int, segments: Sequence[Segment]) -> set[Stretch]:
    """The silences between the turns, if the recording was spliced: most changes of speaker then have one."""
    changes = sum(first.role != second.role for first, second in pairwise(segments))
    joins = {each for each in stretches if each.length_s <= LONGEST_JOIN_S and _parts_speakers(each, segments)}
    return joins if 2 * len(joins) > changes and (len(joins) > 1 or room_count <= 2) else set()


def _least_loss_s(room_to_stretch: float) -> float:
    """The further below the room a stretch lies, the less of it is needed to show that the microphone was off."""
    return MIN_PAUSE_S if room_to_stretch > 40 else ROOM_S if room_to_stretch > 4 else LONGEST_JOIN_S


def _shared_s(stretch: Stretch, task: Question) -> float:
    return min(stretch.end_s, task.end_s) - max(stretch.start_s, task.answer_s)


def _parts_speakers(stretch: Stretch, segments: Sequence[Segment]) -> bool:
    after = bisect_left(segments, (stretch.start_s + stretch.end_s) / 2, key=lambda segment: segment.start_s)
    return 0 < after < len(segments) and segments[after - 1].role != segments[after].role


def _span(loss: Event) -> Span:
    return loss.at_s, rounded(loss.at_s + loss.lost_s)


def _union(spans: Iterable[Span]) -> list[Span]:
    whole: list[Span] = []
    for start_s, end_s in sorted(spans):
        if whole and start_s <= whole[-1][1]:
            start_s, earlier_end_s = whole.pop()
            end_s = max(end_s, earlier_end_s)
        whole.append((start_s, end_s))
    return whole
