from itertools import pairwise

import numpy as np
import pytest
import soundfile
from hypothesis import given, settings
from hypothesis import strategies as st
from pyannote.database.util import load_rttm

from edge.speech.roles import Talk, given_roles, infer_roles
from edge.speech.segmenter import Segmenter, runs
from edge.speech.voices import find_voices
from scripts.benchmarks.speech import splice
from shared.runtime.errors import InputError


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


@pytest.mark.parametrize("speakers", [("1688",), ("1998", "3080"), ("2033", "2414", "3005")])
def test_voices_of_the_same_sex_are_counted_and_kept_apart(public_data, tmp_path, speakers):
    clips, rng = splice.read_clips(public_data / "read"), np.random.default_rng(7)
    voices = [clips[speaker] for speaker in speakers]
    turns = splice.conversation(voices, 120, rng) if voices[1:] else [splice.sentence(clip, 1) for clip in voices[0]]
    splice.write(tmp_path / "talk", turns, splice.Scene(30, 0.3), rng)
    audio, truth = soundfile.read(tmp_path / "talk.flac")[0], load_rttm(tmp_path / "talk.rttm")["talk"]
    pieces = pieces_of(audio)
    found = find_voices(pieces, reader(audio)).assign(pieces)
    assert len(set(found)) == len(speakers)
    frames = np.zeros((len(speakers), len(speakers)))
    for piece, voice in zip(pieces, found, strict=True):
        for turn, _, speaker in truth.itertracks(yield_label=True):
            frames[voice, speakers.index(speaker)] += max(
                min(piece.end, 100 * turn.end) - max(piece.start, 100 * turn.start), 0
            )
    assert frames.max(axis=1).sum() > 0.93 * frames.sum()


ASKS = Talk("What brought you here? Can you tell me about your memory? And what did you do last weekend?", 8)
ANSWERS = Talk(
    "Well I keep losing my keys and I forget names. I went to my sister's, I think, and I did the garden.", 30
)
TELLS = Talk("She forgets what she had for lunch and she left her cooker on, and her friends have noticed it too.", 12)


@pytest.mark.parametrize("order", [("a", "p", "c"), ("c", "p", "a"), ("p", "c", "a")])
def test_roles_follow_the_words_whoever_opens(order):
    talk = {voice: {"a": ASKS, "p": ANSWERS, "c": TELLS}[voice] for voice in order}
    assert infer_roles(talk, {}, agent_asked=False) == ({"a": "agent", "p": "patient", "c": "companion"}, None)


def test_a_companion_who_does_the_talking_is_not_silently_taken_for_the_patient():
    roles, doubt = infer_roles({"p": ANSWERS, "c": Talk(TELLS.text, 90)}, {}, agent_asked=True)
    assert roles["p"] == "patient" and doubt


@pytest.mark.parametrize(
    ("talk", "known", "agent_asked"),
    [
        ({"a": ANSWERS, "b": ANSWERS}, {}, False),
        ({"a": ANSWERS, "b": ANSWERS}, {}, True),
        ({"a": Talk(ASKS.text + ANSWERS.text, 38)}, {}, False),
        ({"patient": TELLS, "b": ANSWERS}, {"patient": "patient"}, True),
    ],
)
def test_doubt_is_reported(talk, known, agent_asked):
    assert infer_roles(talk, known, agent_asked=agent_asked)[1]


def test_roles_for_the_wrong_number_of_voices_are_refused():
    with pytest.raises(InputError, match="names 1 voices, but 2"):
        given_roles(["a", "b"], ["patient"])
