"""Whether the patient speaks English."""

from collections.abc import Sequence

import numpy as np

from edge.speech import whisper
from edge.speech.recogniser import WINDOW
from edge.speech.segmentation import FRAME
from edge.speech.tape import Tape
from edge.speech.versions import LANGUAGE_WHISPER
from shared.interview import SAMPLE_RATE, Segment

_MIN_LANGUAGE_S = 3
_SHORT_LISTEN = 1000  # frames
_EXCERPTS = 60


def english_probability(patient: Sequence[Segment], tape: Tape) -> float | None:
    """From the patient's longest stretches, by the smallest multilingual Whisper.

    A short listen settles most cases. It can take an accent for another language, so a doubt gets a whole window.
    """
    longest = sorted(patient, key=lambda part: part.start_s - part.end_s)[:_EXCERPTS]
    parts = [tape.read_seconds(part.start_s - 0.1, min(part.end_s, part.start_s + 10) + 0.1) for part in longest]
    if sum(map(len, parts)) < _MIN_LANGUAGE_S * SAMPLE_RATE:
        return None
    audio = np.concatenate(parts)[: WINDOW * FRAME]
    audio *= np.float32(0.05 / (audio.std() + 1e-9))
    judge, short = whisper.load(LANGUAGE_WHISPER), audio[: _SHORT_LISTEN * FRAME]
    chance = judge.english_probability(short, len(short) // FRAME)
    return round(chance if chance > 0.9 else judge.english_probability(audio, WINDOW), 3)
