"""What the log says about the audio: where the agent played, who gave a voice sample, and where each question lies."""

from collections.abc import Sequence
from itertools import pairwise

from shared.interview import Event, EventKind, Question
from shared.interview.script import Script

ECHO_S = 0.15  # the room still rings this long after the agent stops


def spans(log: Sequence[Event], opening: EventKind, closing: EventKind, end_s: float) -> list[tuple[Event, float]]:
    """Each opening event, with the time at which it was closed, by the next opening or by `end_s` at the latest."""
    marks = sorted(
        (event for event in log if event.kind in (opening, closing)), key=lambda e: (e.at_s, e.kind == opening)
    )
    return [
        (event, min(after.at_s, end_s))
        for event, after in pairwise([*marks, Event(closing, end_s)])
        if event.kind == opening and event.at_s < min(after.at_s, end_s)
    ]


def questions(log: Sequence[Event], script: Script, end_s: float) -> tuple[Question, ...]:
    """The questions that were asked and not skipped."""
    prompts = {prompt.id: prompt for prompt in script.prompts}
    skipped = [event for event in log if event.kind == "skip"]
    played, timers = spans(log, "agent_start", "agent_stop", end_s), spans(log, "timer_start", "timer_stop", end_s)
    found = []
    for asked, over_s in spans(log, "question", "question", end_s):
        prompt = prompts.get(asked.question or "")
        if prompt is None or any(skip.question == prompt.id and asked.at_s <= skip.at_s <= over_s for skip in skipped):
            continue
        answer_s = next(
            (min(stop_s, over_s) for start, stop_s in played if asked.at_s <= start.at_s < over_s), asked.at_s
        )
        if timed := [(start.at_s, stop_s) for start, stop_s in timers if asked.at_s <= start.at_s < over_s]:
            answer_s, over_s = timed[0][0], min(timed[-1][1], over_s)
        elif prompt.timer_s and played:
            continue  # our agent always runs the timer, so this task never began
        found.append(Question(prompt.id, prompt.task, asked.at_s, answer_s, over_s, "log", prompt.text, prompt.timer_s))
    return tuple(found)
