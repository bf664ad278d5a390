"""What a file lacks is counted, and all that it still holds is read at its own time."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from edge.speech.audio.files import read_blocks, read_recording
from edge.speech.voices.channels import channel_turns
from shared.interview import Event
from shared.runtime.errors import InputError
from tests.edge.media_files import write

SOUND = np.random.default_rng(0).normal(0, 0.02, 12 * 16_000)
SOUND[11 * 16_000 :][:1600] *= 10  # a burst at 11 s, by which to read the clock
STATED = ["a.wav", "a.aiff", "a.au", "a.flac", "a.mp3", "a.m4a", "a.m4b", "a.webm"]
UNSTATED = ["a.ogg", "a.opus", "a.aac", "bare.mp3"]
LYRICS = b"LYRICSBEGININD0000210LYR00005hello000034LYRICS200TAG" + bytes(125)


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    folder, options = tmp_path_factory.mktemp("whole"), {"movflags": "faststart"}
    return {
        name: write(folder / name, SOUND, **options, write_xing=str(int(name != "bare.mp3"))).read_bytes()
        for name in STATED + UNSTATED
    }


@pytest.fixture(scope="module")
def heard(tmp_path_factory):
    def hear(content):
        path = tmp_path_factory.mktemp("heard") / "recording"
        path.write_bytes(content)
        blocks, events = [], []
        for item in read_recording(path):
            if isinstance(item, Event):
                assert sum(map(len, blocks)) / 16_000 <= item.at_s + 0.002
            (events if isinstance(item, Event) else blocks).append(item)
        return np.concatenate(blocks), events

    return hear


def burst_s(sound):
    return np.convolve(sound[-3 * 16_000 :] ** 2, np.ones(1600), "valid").argmax() / 16_000 + len(sound) / 16_000 - 3


@pytest.mark.parametrize("name", STATED + UNSTATED)
def test_a_whole_file_has_lost_nothing_and_half_of_it_the_rest(whole, heard, name):
    sound, events = heard(whole[name])
    assert (len(sound) / 16_000, events) == (pytest.approx(12, abs=0.15), [])
    sound, (gap,) = heard(whole[name][: len(whole[name]) // 2 + 7])
    assert (gap.kind, gap.at_s) == ("gap", pytest.approx(len(sound) / 16_000, abs=0.002))
    assert gap.lost_s == pytest.approx(12 - gap.at_s if name in STATED else 1, abs=0.1)


@pytest.mark.parametrize("name", ["a.flac", "a.mp3", "a.m4a", "a.webm", *UNSTATED])
@pytest.mark.parametrize("junk", [bytes, np.random.default_rng(1).bytes], ids=["zeros", "noise"])
def test_damage_in_the_middle_is_a_dropout_and_the_clock_stays_right(whole, heard, name, junk):
    content, tenth = whole[name], len(whole[name]) // 10
    sound, events = heard(content[: 2 * tenth] + junk(tenth) + content[3 * tenth :])
    assert {event.kind for event in events} == {"dropout"}
    assert 1 < sum(event.lost_s for event in events) < 4.5
    assert burst_s(sound) == pytest.approx(11, abs=0.2)


@pytest.mark.parametrize("name", ["a.m4a", "a.webm", "a.opus", "a.ts"])
def test_a_gap_in_the_timestamps_is_a_dropout(tmp_path, heard, name):
    sound, (dropout,) = heard(write(tmp_path / name, SOUND, skip=(4, 7)).read_bytes())
    assert (dropout.at_s, dropout.lost_s, burst_s(sound)) == pytest.approx((4, 3, 11), abs=0.15)


@pytest.mark.parametrize("name", ["a.mp3", "bare.mp3", "a.aac"])
def test_padding_tags_and_a_second_file_lose_nothing(tmp_path, whole, heard, name):
    other = write(tmp_path / name, np.c_[SOUND, SOUND], rate=44_100).read_bytes()
    for tail, length_s in [
        (bytes(20_000), 12),
        (b"\xff" * 999, 12),
        (LYRICS, 12),
        (whole[name], 24),
        (LYRICS + other, 24),
    ]:
        sound, events = heard(whole[name] + tail)
        assert (len(sound) / 16_000, events) == (pytest.approx(length_s, abs=0.3), [])
        assert burst_s(sound) == pytest.approx(length_s - 1, abs=0.3)


@given(st.sampled_from(["a.mp3", "a.aac", "a.m4a"]), st.floats(0.2, 0.7), st.binary(min_size=8, max_size=200))
def test_one_bad_packet_costs_no_more_than_a_moment(whole, heard, name, where, junk):
    content, at = whole[name], int(where * len(whole[name]))
    sound, events = heard(content[:at] + junk + content[at + len(junk) :])
    assert sum(event.lost_s for event in events) < 0.25
    assert burst_s(sound) == pytest.approx(11, abs=0.2)


@pytest.mark.parametrize("stated", [0xFFFFFFFF, 0x7FFFF024, 0, 64_000])
def test_a_wav_whose_header_was_never_finished_is_read_whole(whole, heard, stated):
    content, size = whole["a.wav"], stated.to_bytes(4, "little")
    sound, events = heard(content[:4] + size + content[8:40] + size + content[44:])
    assert (len(sound), events) == (len(SOUND), [])


def test_plain_sound_must_be_whole(tmp_path):
    with pytest.raises(InputError, match="damaged or cut short at 4 s"):
        list(read_blocks(write(tmp_path / "a.webm", SOUND, skip=(4, 7))))


@pytest.mark.parametrize("name", ["a.mp4", "a.mka"])
def test_every_track_is_heard_at_its_own_time_and_says_who_spoke(tmp_path, heard, spoken_file, name):
    speech = np.concatenate(list(read_blocks(spoken_file)))
    path = write(tmp_path / name, speech, np.c_[speech, speech], starts_s=(0, 12))
    sound, events = heard(path.read_bytes())
    assert not events
    assert sound[12 * 16_000 :].std() == pytest.approx(speech.std() / 2, rel=0.1)
    assert {(turn.voice, turn.start_s < 12) for turn in channel_turns(path)} == {
        ("channel1", True),
        ("channel2", False),
    }


def test_a_file_of_two_tracks_is_cut_short_once(tmp_path, heard):
    content = write(tmp_path / "a.mp4", SOUND, SOUND[::-1], movflags="faststart").read_bytes()
    sound, (gap,) = heard(content[: len(content) // 2])
    assert len(sound) / 16_000 + gap.lost_s == pytest.approx(12, abs=0.3)
