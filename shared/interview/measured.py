"""What of an interview is measured: the questions and the answers, without the talk that steers them."""

from dataclasses import replace

from shared.interview.events import spans
from shared.interview.record import Interview, Pause, Segment, Word


def measured_part(interview: Interview) -> Interview:
    """The interview without its asides, and without the sound of the agent's nudges.

    A "nudge" event stays, and ends the turn before it. So the wait that led to a nudge is no pause, and an answer
    that began only after one is timed from its question.
    """
    log, end_s = interview.log, interview.duration_s
    asides = [(start.at_s, stop_s) for start, stop_s in spans(log, "aside_start", "aside_stop", end_s)]
    nudged_s = {event.at_s for event in log if event.kind == "nudge"}
    played = spans(log, "agent_start", "agent_stop", end_s)
    left_out = asides + [(start.at_s, stop_s) for start, stop_s in played if start.at_s in nudged_s]
    if not left_out:
        return interview

    def counts(item: Word | Segment) -> bool:
        return not any(start_s <= (item.start_s + item.end_s) / 2 <= stop_s for start_s, stop_s in left_out)

    def is_clear(pause: Pause) -> bool:
        return not any(start_s <= pause.end_s and pause.start_s <= stop_s for start_s, stop_s in left_out)

    unheard = {
        mark
        for start, stop_s in played
        if not counts(Segment(start.at_s, stop_s, "agent"))
        for mark in (("agent_start", start.at_s), ("agent_stop", stop_s))
    }
    return replace(
        interview,
        words=tuple(filter(counts, interview.words)),
        segments=tuple(filter(counts, interview.segments)),
        pauses=tuple(filter(is_clear, interview.pauses)),
        log=tuple(event for event in log if (event.kind, event.at_s) not in unheard),
    )
