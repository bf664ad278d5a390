from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from edge.speech.pieces import finding
from edge.speech.pieces.edges import runs
from edge.speech.pieces.segmenter import Segmenter


def reader(audio):
    padded = np.pad(audio.astype(np.float32), 160_000)
    return lambda start, end: padded[(start + 1000) * 160 : (end + 1000) * 160]


def pieces_of(audio, stops=()):
    segmenter, frames = Segmenter(reader(audio)), len(audio) // 160
    early = [piece for stop in sorted(stops) for window in segmenter.advance(min(stop, frames)) for piece in window]
    return early + [piece for window in segmenter.advance(frames, last=True) for piece in window]


@pytest.fixture(scope="module")
def long_talk(said, spliced):
    audio = spliced(0.2, said("p_words"), 0.4, said("animals"), 3, said("school"))
    return audio, [(piece.start, piece.end) for piece in pieces_of(audio)]


@settings(max_examples=8)
@given(st.lists(st.integers(0, 2600), max_size=20))
def test_pieces_do_not_depend_on_when_the_audio_arrives(long_talk, stops):
    audio, expected = long_talk
    assert [(piece.start, piece.end) for piece in pieces_of(audio, stops)] == expected
    assert np.all(np.diff(np.ravel(expected)) >= 0)


@given(st.lists(st.booleans(), max_size=60), st.integers(0, 6))
def test_runs_cover_the_mask_and_keep_only_long_gaps(mask, bridge):
    found = runs(np.array(mask, bool), bridge)
    assert {at for start, end in found for at in range(start, end) if mask[at]} == set(np.flatnonzero(mask))
    assert all(after[0] - before[1] >= max(bridge, 1) for before, after in pairwise(found))


@pytest.mark.parametrize(("name", "softer_db"), [("school", 18), ("animals", 24), ("p_words", 24)])
def test_a_soft_word_between_loud_questions_is_found(said, spliced, name, softer_db):
    question, word = said("news"), said(name)[-5800:] * 10 ** (-softer_db / 20)
    middle = 145 + len(question) // 160
    pieces = pieces_of(spliced(0.5, question, 0.8, word, 0.8, question, 0.5))
    assert any(piece.start < middle < piece.end and piece.frames < 60 for piece in pieces)


@pytest.mark.parametrize(("gain", "is_found"), [(1, True), (0.1, False)])
def test_a_lone_syllable_that_the_model_half_believes_is_kept_if_it_is_loud(said, spliced, monkeypatch, gain, is_found):
    chance = np.repeat([0.99, 0, 0.65, 0], [300, 200, 20, 480])
    monkeypatch.setattr(finding, "activity", lambda windows: (chance[None], np.tile(chance[:, None], (1, 1, 3))))
    question = said("school")[: 300 * 160]
    pieces = pieces_of(spliced(question, 5 - len(question) / 16_000, gain * question[1600:4800], 3))
    assert any(piece.start < 510 < piece.end for piece in pieces) == is_found
