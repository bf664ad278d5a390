"""Reasons to withhold a score that lie in the sound: clipping, noise, lost audio and tasks cut short."""

import math
from collections.abc import Collection

from shared.features.marking import find_task
from shared.interview import Event, Interview, Question
from shared.interview.script import Task

MOST_CLIPPED = 0.01
LOWEST_SNR_DB = 10.0
MOST_LOST = 0.05
SHORTEST_WORD_S = 0.25  # a timed task that lost this much may have lost a word
USUAL_TIMER_S = 60.0
NEARLY_A_MINUTE_S = 55
LEAST_OF_TIMER = 0.9

TASK_NAMES: dict[Task, str] = {
    "conversation": "the conversation questions",
    "animals": "the animal naming task",
    "letter": "the letter task",
    "picture": "the picture description",
}
_MEND_LOSS = (
    "If the file was copied, copy it again and analyse that. Otherwise check that the microphone is plugged in and "
    "not muted, run `edge doctor`, and record again."
)


def sound_faults(interview: Interview) -> list[str]:
    quality, found = interview.quality, []
    if quality.clipped_share > MOST_CLIPPED:
        found.append(
            f"The audio is clipped: {quality.clipped_share:.1%} of the speech is too loud for the recording "
            f"(the limit is {MOST_CLIPPED:.0%}). Turn the microphone's level down, and record again."
        )
    if quality.snr_db is not None and quality.snr_db < LOWEST_SNR_DB:
        found.append(
            f"The audio is too noisy: the patient is {math.floor(quality.snr_db)} dB above the background "
            f"({LOWEST_SNR_DB:.0f} dB is needed). Bring the microphone closer or find a quieter room, and record again."
        )
    losses = [(task, sum(_lost_in(task, event) for event in interview.log)) for task in _timed(interview, TASK_NAMES)]
    if where := [f"{lost_s:.1f} s in {TASK_NAMES[task.task]}" for task, lost_s in losses if lost_s >= SHORTEST_WORD_S]:
        found.append(f"Sound was lost while time was running: {' and '.join(where)}. {_MEND_LOSS}")
    elif quality.lost_s > MOST_LOST * interview.duration_s:
        found.append(
            f"Too much sound was lost: {quality.lost_s:.1f} s (the limit is {MOST_LOST:.0%} of the interview). "
            f"{_MEND_LOSS}"
        )
    return found


def short_task_faults(interview: Interview, needed: Collection[Task]) -> list[str]:
    """A reason for each timed task among those that a model relies on which ended early, however it was found."""
    if interview.visit.simulated:  # the simulator stops every timer early, in its cohort too
        return []
    return [
        f"The model relies on {TASK_NAMES[task.task]}, which was stopped after {int(_lasted_s(task))} s. "
        + (
            "Record again, and let the timer run out."
            if task.found_by == "log"
            else f"If all its {_timer_s(task):.0f} s were recorded, give their start and end in a task file. "
            "Otherwise record again, to the end of the time."
        )
        for task in _timed(interview, needed)
        if _lasted_s(task) < LEAST_OF_TIMER * _timer_s(task)
    ]


def has_short_fluency(interview: Interview) -> bool:
    """Whether a fluency task ran for less than the minute that its norms assume."""
    return any(_lasted_s(task) < NEARLY_A_MINUTE_S for task in _timed(interview, ("animals", "letter")))


def _timed(interview: Interview, tasks: Collection[Task]) -> list[Question]:
    found = (find_task(interview, task) for task in sorted(tasks))
    return [each for each in found if each and (each.timer_s or each.task in ("animals", "letter"))]


def _timer_s(task: Question) -> float:
    return task.timer_s or USUAL_TIMER_S


def _lasted_s(task: Question) -> float:
    return task.end_s - task.answer_s


def _lost_in(task: Question, event: Event) -> float:
    if event.kind == "dropout":
        return max(min(event.at_s + event.lost_s, task.end_s) - max(event.at_s, task.answer_s), 0.0)
    if event.kind == "gap" and task.answer_s <= event.at_s <= task.end_s:
        return min(event.lost_s, max(task.answer_s + _timer_s(task) - event.at_s, 0.0))
    return 0.0
