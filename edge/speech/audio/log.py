"""What the log says about the audio: where the agent played, who gave a voice sample, and where each question lies."""

from collections.abc import Sequence
from dataclasses import replace

from shared.interview import Event, Question, Word
from shared.interview.events import spans
from shared.interview.script import Script

__all__ = ["ECHO_S", "questions", "spans"]

ECHO_S = 0.15  # the room still rings this long after the agent stops


def questions(log: Sequence[Event], script: Script, end_s: float, words: Sequence[Word] = ()) -> tuple[Question, ...]:
    """The questions that were asked, once for each time. One that was skipped counts only if `words` answer it."""
    prompts = {prompt.id: prompt for prompt in script.prompts}
    nudged_s = {event.at_s for event in log if event.kind == "nudge"}
    played = [span for span in spans(log, "agent_start", "agent_stop", end_s) if span[0].at_s not in nudged_s]
    timers, asides = spans(log, "timer_start", "timer_stop", end_s), spans(log, "aside_start", "aside_stop", end_s)
    skips = [event for event in log if event.kind == "skip"]

    def is_answered(start_s: float, stop_s: float) -> bool:
        said_s = (word.start_s for word in words if word.role != "agent" and start_s <= word.start_s < stop_s)
        return any(not any(aside.at_s <= at_s <= over_s for aside, over_s in asides) for at_s in said_s)

    found = []
    for asked, over_s in spans(log, "question", "question", end_s):
        if (prompt := prompts.get(asked.question or "")) is None:
            continue
        skipped = any(skip.question == prompt.id and asked.at_s <= skip.at_s <= over_s for skip in skips)
        answer_s = next(
            (min(stop_s, over_s) for start, stop_s in played if asked.at_s <= start.at_s < over_s), asked.at_s
        )
        if timed := [(start.at_s, stop_s) for start, stop_s in timers if asked.at_s <= start.at_s < over_s]:
            answer_s, over_s = timed[-1][0], min(timed[-1][1], over_s)  # a task that was not understood starts afresh
        elif prompt.timer_s and played:
            continue  # our agent always runs the timer, so this task never began
        if not skipped or is_answered(answer_s, over_s):
            is_our_picture = prompt.task == "picture" and played and not prompt.picture
            units = prompt.units or ("garden" if is_our_picture else None)
            placed = Question(prompt.id, prompt.task, asked.at_s, answer_s, over_s, "log", prompt.text, prompt.timer_s)
            found.append(replace(placed, units=units))
    return tuple(found)
