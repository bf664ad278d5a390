from types import SimpleNamespace

import numpy as np
import pytest

from edge.agent.hearing import words_in
from edge.speech.words import whisper
from edge.speech.words.recogniser import Recognised, Transcript


@pytest.mark.parametrize(
    ("text", "chance", "taken"), [("That's all.", 0.5, True), ("That's all.", 0.3, False), ("Pardon?", 0.1, True)]
)
def test_only_words_that_whisper_believes_end_an_answer(text, chance, taken, monkeypatch):
    clip = SimpleNamespace(transcribe=lambda _: Transcript([Recognised(w, 0, 9, chance) for w in text.split()], 1.0))
    monkeypatch.setattr(whisper, "load", lambda _: SimpleNamespace(take_in=lambda _: clip))
    assert words_in(np.ones(16000, np.float32)) == (text if taken else "")
