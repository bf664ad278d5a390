"""Whether the patient speaks English."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from edge.speech.audio.tape import Tape
from edge.speech.frames import FRAME
from edge.speech.versions import LANGUAGE_WHISPER
from edge.speech.words.network.decoder import Pass
from edge.speech.words.network.search import log_chances
from edge.speech.words.network.stored import Stored
from edge.speech.words.network.whole import Network
from edge.speech.words.recogniser import WINDOW
from edge.speech.words.whisper_source import weights
from shared.features.marking import valid_share
from shared.interview import SAMPLE_RATE, Segment, Word

_MIN_LANGUAGE_S = 3
_SHORT_LISTEN = 1000  # frames
_EXCERPTS = 60
_SETTLED = 0.9
_LONE_WORD_S = 1.0
_START, _LANGUAGES = 50258, slice(50259, 50358)  # tokens; English is the first


@cache
def load() -> Network:
    return Network(Stored(weights(LANGUAGE_WHISPER) / "model.bin"), _LANGUAGES)


def _chances(audio: np.ndarray) -> list[float]:
    step = load().read(Pass.opening(load().encode(audio)[1], [_START], 1))
    chances: list[float] = np.exp(log_chances(step.logits[0])).tolist()
    return chances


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
    if (chance := _chances(audio[: _SHORT_LISTEN * FRAME])[0]) > _SETTLED:
        return round(chance, 3)
    chance, *others = _chances(audio)
    if np.median([part.end_s - part.start_s for part in longest]) < _LONE_WORD_S:
        # Lone words have no melody or grammar, and the chance that they leave over is strewn across a hundred
        # languages. That is doubt, not evidence, so English need only hold its own against the likeliest of them.
        chance /= chance + max(others)
        # Words that are right for an English task count as much. They can't count alone: "Tiger" is German too.
        chance = max(chance, (chance + valid_share([word for word in words if word.role == "patient"])) / 2)
    return round(chance, 3)
