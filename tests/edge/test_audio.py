import os

import numpy as np
import pytest
import soundfile
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from edge.speech.audio import files as audio
from edge.speech.audio.files import flac_writer, read_blocks
from shared.runtime.errors import InputError


def read(path):
    return np.concatenate(list(read_blocks(path)))


def tone(rate, seconds=1):
    return 0.5 * np.sin(2 * np.pi * 440 * np.arange(seconds * rate) / rate)


@pytest.mark.parametrize(
    ("name", "rate", "channels"),
    [("a.wav", 8000, 1), ("a.wav", 44_100, 2), ("a.flac", 96_000, 6), ("a.ogg", 48_000, 2), ("a.mp3", 22_050, 1)],
)
def test_any_rate_and_channels_give_the_same_sound_at_the_same_time(tmp_path, name, rate, channels):
    soundfile.write(tmp_path / name, np.tile(tone(rate)[:, None], channels), rate)
    heard = read(tmp_path / name)
    assert len(heard) == pytest.approx(16_000, abs=400)
    assert np.abs(heard[1000:15_000] - tone(16_000)[1000:15_000]).max() < 0.05


@pytest.mark.parametrize("samples", [1, 15, 4608, 20_001])
def test_flac_keeps_every_sample(tmp_path, samples):
    block = np.random.default_rng(0).integers(-32768, 32768, samples).astype(np.int16)
    with flac_writer(tmp_path / "a.flac") as write:
        for part in np.array_split(block, 3):
            write(part)
    np.testing.assert_array_equal(read(tmp_path / "a.flac") * 32768, block)
    assert soundfile.info(tmp_path / "a.flac").frames == samples


@pytest.mark.parametrize(
    ("content", "cause"), [(None, "no file"), (b"", "empty"), (b"subject,label\n" * 50, "can't be decoded")]
)
def test_what_is_no_recording_is_refused(tmp_path, content, cause):
    if content is not None:
        (tmp_path / "a.wav").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        read(tmp_path / "a.wav")


def test_a_playlist_is_not_followed_to_other_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    soundfile.write("other.wav", tone(16_000), 16_000)
    (tmp_path / "a.wav").write_text("ffconcat version 1.0\nfile other.wav\n")
    with pytest.raises(InputError):
        read(tmp_path / "a.wav")


def test_half_a_flac_is_refused(tmp_path):
    soundfile.write(tmp_path / "a.flac", tone(16_000, 10), 16_000)
    content = (tmp_path / "a.flac").read_bytes()
    (tmp_path / "a.flac").write_bytes(content[: len(content) // 2])
    with pytest.raises(InputError):
        read(tmp_path / "a.flac")


def test_a_recording_past_the_limit_is_refused_before_any_is_read(tmp_path, monkeypatch):
    monkeypatch.setattr(audio, "MAX_AUDIO_S", 5)
    soundfile.write(tmp_path / "a.wav", tone(8000, 6), 8000)
    with pytest.raises(InputError, match="limit"):
        next(read_blocks(tmp_path / "a.wav"))


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=60)
@given(st.sampled_from(["wav", "flac", "ogg"]), st.dictionaries(st.integers(0, 90), st.integers(0, 255), min_size=1))
def test_a_damaged_header_gives_sound_or_a_clear_error(tmp_path, suffix, damage):
    path = tmp_path / f"a.{suffix}"
    soundfile.write(path, tone(8000), 8000)
    path.write_bytes(bytes(damage.get(at, byte) for at, byte in enumerate(path.read_bytes())))
    try:
        assert np.isfinite(read(path)).all()
    except InputError as error:
        assert "\n" not in str(error)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="no named pipes")
def test_a_named_pipe_is_refused_and_not_waited_on(tmp_path):
    os.mkfifo(tmp_path / "a.wav")
    with pytest.raises(InputError, match="a pipe"):
        read(tmp_path / "a.wav")


@pytest.mark.parametrize("gains", [(1, -1), (1, -0.8), (1, 1), (0, 1, -1), (1, -1, -1, 1)])
def test_channels_in_opposite_phase_do_not_cancel(tmp_path, gains):
    soundfile.write(tmp_path / "a.wav", np.outer(tone(16_000, 5), gains), 16_000)
    assert np.abs(read(tmp_path / "a.wav") - np.abs(gains).mean() * tone(16_000, 5)).max() < 1e-3
