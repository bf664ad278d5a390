"""Reasons to withhold a score that lie in the sound: clipping, noise, lost audio and tasks cut short."""

import math

from shared.features.marking import find_task
from shared.interview import Interview
from shared.interview.script import Task

MOST_CLIPPED = 0.01
LOWEST_SNR_DB = 10.0
MOST_LOST = 0.05


def timers(interview: Interview) -> dict[Task, float]:
    """How long each fluency task ran, where the log knows."""
    found = [find_task(interview, "animals"), find_task(interview, "letter")]
    return {each.task: each.end_s - each.answer_s for each in found if each and each.found_by == "log"}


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
    if quality.lost_s > MOST_LOST * interview.duration_s:
        found.append(
            f"Too much audio was lost while recording: {quality.lost_s:.1f} s (the limit is {MOST_LOST:.0%} of the "
            "interview). Check the microphone's cable, close other programs, run `edge doctor`, and record again."
        )
    return found
