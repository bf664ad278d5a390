"""The agent's hearing: when someone spoke and, if it was short enough to be a command, what they said.

It only steers the interview. What is measured is found afresh by `edge.speech`, from the recording.
"""

from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any

import numpy as np

from edge.speech.frames import FRAME
from shared.interview import SAMPLE_RATE
from shared.language.spoken_commands import EXPECTED, command_in

VAD_FRAME = 512  # samples
STEP = 8 * VAD_FRAME
CONTEXT = 96 * VAD_FRAME
LIKELY_SPEECH = 0.3  # low, as a noise taken for speech only makes the agent wait
LEAST_BELIEF = 0.4
APART_S = 0.8  # the silence that parts two utterances
LONGEST_COMMAND_S = 4.0
MARGIN_S = 0.3
RINGING_S = 0.4  # a sound that ends this soon after the agent's own is its echo
KEPT = round((LONGEST_COMMAND_S + APART_S + 2) * SAMPLE_RATE)

Recognise = Callable[[np.ndarray], "Future[str]"]


def load_detector() -> Any:
    """Importing it holds Python's lock for a while, so do this before recording."""
    from faster_whisper.vad import get_vad_model

    return get_vad_model()


def speech_chance(sound: np.ndarray) -> np.ndarray:
    """Silero's verdict on each frame. Brought to one level, a faint or whispered voice is missed far less often."""
    return load_detector()(0.03 * (sound - sound.mean()) / (sound.std() + np.float32(1e-6)), VAD_FRAME).ravel()


def words_in(sound: np.ndarray) -> str:
    """By the smallest Whisper, whichever one measures, so that the agent behaves alike at every site.

    Told what to expect, it makes out a faint command, but hears one in a cough too. So it must believe each word.
    Untold, it need do so only to end an answer, as a needless repeat does no harm.
    """
    from edge.speech.versions import LANGUAGE_WHISPER
    from edge.speech.words import whisper

    sound = sound[len(sound) % FRAME :] / (2 * np.abs(sound).max() + np.float32(1e-6))
    clip = whisper.load(LANGUAGE_WHISPER).take_in(sound)
    for style in (EXPECTED, ""):
        words = clip.transcribe(style).words
        text = " ".join(word.text for word in words)
        if words and min(word.probability for word in words) >= LEAST_BELIEF:
            return text
    return "" if command_in(text) == "done" else text


@dataclass
class Utterance:
    start_s: float
    end_s: float
    reading: "Future[str] | None" = None

    @property
    def text(self) -> str:
        """Empty if it is too long for a command, or is still being read, or could not be."""
        reading = self.reading
        return reading.result() if reading and reading.done() and not reading.exception() else ""


class Hearing:
    """`utterances` holds those since the agent last spoke."""

    def __init__(self, recognise: Recognise) -> None:
        self._recognise = recognise
        self._sound = np.zeros(CONTEXT, np.float32)
        self._unjudged = 0  # samples at the end of `_sound`
        self.restart(0.0)

    def restart(self, at_s: float) -> None:
        """The agent has spoken until `at_s`, and its own voice is not listened to."""
        self.utterances: list[Utterance] = []
        self._since_s, self._unjudged = at_s, 0

    def add(self, sound: np.ndarray, end_s: float) -> None:
        """Take in the sound that ends at `end_s`."""
        self._sound = np.concatenate([self._sound[-KEPT:], sound.astype(np.float32)])
        self._unjudged += len(sound)
        while self._unjudged >= STEP:
            self._unjudged -= STEP
            self._judge(self._sound[: len(self._sound) - self._unjudged], end_s - self._unjudged / SAMPLE_RATE)

    def _judge(self, sound: np.ndarray, end_s: float) -> None:
        frame_s = VAD_FRAME / SAMPLE_RATE
        chances = speech_chance(sound[-CONTEXT:])[-STEP // VAD_FRAME :]
        for at_s in end_s - frame_s * (len(chances) - np.flatnonzero(chances > LIKELY_SPEECH)):
            if self.utterances and at_s - self.utterances[-1].end_s < APART_S:
                self.utterances[-1].end_s = at_s + frame_s
            elif at_s > self._since_s + RINGING_S:
                self.utterances.append(Utterance(at_s, at_s + frame_s))
        for utterance in self.utterances[-2:]:
            is_short = utterance.end_s - utterance.start_s <= LONGEST_COMMAND_S
            if is_short and not utterance.reading and end_s - utterance.end_s >= APART_S:
                if utterance.start_s < self._since_s + RINGING_S + MARGIN_S:  # it may have begun under the echo
                    utterance.start_s = self._since_s + MARGIN_S
                utterance.reading = self._recognise(
                    sound[round((utterance.start_s - MARGIN_S - end_s) * SAMPLE_RATE) :]
                )
