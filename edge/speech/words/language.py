"""Whether the patient speaks English."""

from collections.abc import Sequence

import numpy as np

from edge.speech.audio.tape import Tape
from edge.speech.frames import FRAME
from edge.speech.versions import LANGUAGE_WHISPER
from edge.speech.words import whisper
from edge.speech.words.recogniser import WINDOW
from shared.features.marking import valid_share
from shared.interview import SAMPLE_RATE, Segment, Word

_MIN_LANGUAGE_S = 3
_SHORT_LISTEN = 1000  # frames
_EXCERPTS = 60
_SETTLED = 0.9
_LONE_WORD_S = 1.0


def english_probability(patient: Sequence[Segment], tape: Tape, words: Sequence[Word] = ()) -> float | None:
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
    if (chance := judge.languages(short)["en"]) > _SETTLED:
        return round(chance, 3)
    chances = judge.languages(audio)
    chance = chances.pop("en")
    if np.median([part.end_s - part.start_s for part in longest]) < _LONE_WORD_S:
        # Lone words have no melody or grammar, and the chance that they leave over is strewn across a hundred
        # languages. That is doubt, not evidence, so English need only hold its own against the likeliest of them.
        chance /= chance + max(chances.values())
        # Words that are right for an English task count as much. They can't count alone: "Tiger" is German too.
        chance = max(chance, (chance + valid_share([word for word in words if word.role == "patient"])) / 2)
    return round(chance, 3)
