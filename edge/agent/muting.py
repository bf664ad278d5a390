"""Telling a muted microphone from a silent patient.

Pure silence is not enough, as a microphone that suppresses noise gives just that in a quiet room.
"""

import numpy as np

from edge.capture.level import decibels
from edge.speech.audio.dead_air import is_dead
from shared.interview import SAMPLE_RATE

MUTED = "The microphone hears nothing. Is it muted?"
ROOM_NOISE_S = 3.0  # of sound with no speech in it, which shows that this microphone passes the room's noise
DEAD_ROOM_S = 2.0
DEAD_QUESTION_S = 15.0
SURE_ECHOES = 3  # an echo canceller takes a sentence or two to learn the room
FAINTER_DB = 25.0


class MuteWatch:
    """Any one of three signs is enough.

    The room's noise, which was there, has gone. The agent's voice, which was heard, no longer is. Or nothing at all
    has been heard from a question to the agent's next words.
    """

    def __init__(self) -> None:
        self.start_afresh()

    def start_afresh(self) -> None:
        """After an alarm, so that a false one is not raised again and again."""
        self._dead_s = self._live_s = 0.0
        self._passes_noise = self._heard_any = False
        self._echoes_db: list[float] = []

    def new_question(self) -> None:
        self._heard_any, self._dead_s = False, 0.0

    def shown_by_room(self, sound: np.ndarray, quiet_s: float) -> bool:
        """Take in more sound, at whose end nobody has spoken for `quiet_s`."""
        if len(sound):
            length_s, dead = len(sound) / SAMPLE_RATE, is_dead(sound)
            self._dead_s, self._live_s = (self._dead_s + length_s, 0.0) if dead else (0.0, self._live_s + length_s)
            self._heard_any |= not dead
            self._passes_noise |= min(self._live_s, quiet_s) >= ROOM_NOISE_S
        return self._passes_noise and self._dead_s >= DEAD_ROOM_S

    def shown_by_voice(self, heard: np.ndarray, found: bool) -> bool:
        """Take in what was heard while the agent spoke, and whether its voice was `found` there."""
        level_db, echoes_db = float(decibels(heard - heard.mean())), self._echoes_db
        faded = len(echoes_db) >= SURE_ECHOES and level_db < min(echoes_db[-SURE_ECHOES:]) - FAINTER_DB
        echoes_db += [level_db] * found
        return self.shown_by_room(heard, 0.0) or faded or (not self._heard_any and self._dead_s >= DEAD_QUESTION_S)
