import numpy as np
import pytest
import soundfile
from hypothesis import given
from hypothesis import strategies as st

from edge.speech.audio.files import read_blocks
from edge.speech.voices.channels import channel_turns, turns_in


@pytest.fixture(scope="module")
def voices(spoken_file):
    """Two people in turn, each with the other's half silent, and the second at which they change over."""
    speech = np.concatenate(list(read_blocks(spoken_file)))
    quiet = np.zeros_like(speech)
    return np.concatenate([speech, quiet]), np.concatenate([quiet, speech[::-1]]), len(speech) / 16000


def turns(*channels, hiss=1e-3, block=50_000):
    audio = np.stack(channels, axis=1)
    audio = audio + np.random.default_rng(0).normal(0, hiss, audio.shape)
    return turns_in(audio[start : start + block] for start in range(0, len(audio), block))


@pytest.mark.parametrize(("bleed", "gain"), [(0, 1), (0.15, 1), (0.05, 0.2)])
def test_a_speaker_to_a_channel_is_found_despite_bleed_and_unequal_gain(voices, bleed, gain):
    first, second, change_s = voices
    found = turns(first + bleed * second, gain * (second + bleed * first))
    assert {(turn.voice, turn.start_s < change_s) for turn in found} == {("channel1", True), ("channel2", False)}
    assert sum(turn.end_s - turn.start_s for turn in found) > 8


def test_unused_channels_of_a_four_track_recorder_are_passed_over(voices):
    first, second, _ = voices
    assert {turn.voice for turn in turns(0 * first, first, 0 * first, second)} == {"channel2", "channel4"}


def test_other_recordings_are_left_to_the_diariser(voices):
    first, second, _ = voices
    both = first + second
    clicks = np.zeros_like(both)
    clicks[::16000] = 0.9
    hum = 0.05 * np.sin(np.arange(len(both)) * 2 * np.pi * 50 / 16000)
    for name, channels in {
        "mono": [both],
        "the same twice": [both, both],
        "one quieter": [both, 0.05 * both],
        "one later": [both, np.roll(both, 160)],
        "ordinary stereo": [first + 0.5 * second, second + 0.5 * first],
        "dead": [both, 0 * both],
        "dead, with clicks": [both, clicks],
        "dead, with hum": [both, hum],
        "silence": [0 * both, 0 * both],
        "an instant": [both[:10], both[:10]],
    }.items():
        assert turns(*channels) is None, name
    assert turns(both, 0 * both, hiss=0) is None


def test_a_few_words_make_a_speaker_and_a_crackle_does_not(voices, tmp_path):
    talk = np.tile(voices[0][: len(voices[0]) // 2], 12)
    words = talk[8000:32_000]
    rng = np.random.default_rng(0)
    for sound, is_voice in [(words, True), (rng.normal(0, 0.1, len(words)), False)]:
        audio = np.c_[np.r_[talk, 0 * sound], np.r_[0 * talk, sound]]
        soundfile.write(tmp_path / "a.wav", audio + rng.normal(0, 1e-3, audio.shape), 16_000)
        assert (channel_turns(tmp_path / "a.wav") is not None) == is_voice


@given(st.integers(500, 400_000))
def test_block_size_does_not_matter(voices, block):
    assert turns(*voices[:2], hiss=0, block=block) == turns(*voices[:2], hiss=0)
