"""The agent's voice: it plays a sound, and logs when the microphone had it."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from edge.agent.room import Room
from edge.capture import echo
from edge.capture.microphone import BUFFER_S
from shared.interview import SAMPLE_RATE, EventKind

LONGEST_DELAY_S = 0.7  # from the laptop's last sample to the recorder, through the slowest loudspeaker


@dataclass(frozen=True)
class Said:
    whole: bool
    stop_s: float
    found: bool  # in what the microphone heard
    during: np.ndarray
    after: np.ndarray


class Voice:
    def __init__(self, room: Room) -> None:
        self._room = room
        self._delay_s = BUFFER_S

    def say(
        self,
        sound: np.ndarray,
        question: str | None,
        interrupted: Callable[[], bool],
        on_end: Callable[[], None],
        mark: EventKind | None = None,
    ) -> Said:
        """`mark` is "nudge", which is logged at the sound's start, or "timer_start", at its end if it is whole."""
        room, first_s = self._room, self._room.position_s
        room.log("agent_start", question, first_s)  # a cautious one, which the spool's reader drops
        played = room.play(sound, interrupted)
        on_end()
        parts, left_laptop_s = [room.hear()], room.position_s
        while room.position_s < left_laptop_s + LONGEST_DELAY_S and not room.paused:
            parts.append(room.hear())
        heard = np.concatenate(parts)
        if span := echo.locate(played, heard):
            start_s, stop_s = (first_s + sample / SAMPLE_RATE for sample in span)
            self._delay_s = max(stop_s - left_laptop_s, 0.0)
        else:
            start_s, stop_s = first_s, min(left_laptop_s + self._delay_s, room.position_s)
        stop_s = max(stop_s, start_s + 0.002)  # above the log's resolution, so that the stop sorts after the start
        whole = len(played) == len(sound)
        room.log("agent_start", question, start_s)
        if mark == "nudge" or (mark and whole):
            room.log(mark, question, start_s if mark == "nudge" else stop_s)
        room.log("agent_stop", question, stop_s)
        return Said(whole, stop_s, bool(span), *np.split(heard, [round((stop_s - first_s) * SAMPLE_RATE)]))
