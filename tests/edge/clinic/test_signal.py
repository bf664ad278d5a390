"""Lost samples, the agent's echo and the level check, on made-up sound."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from edge.agent.sounds import STOP_TONE, load_cues
from edge.capture import echo
from edge.capture.level import voice_fault
from edge.capture.microphone import BLOCK_S, Heard, LossCounter
from shared.interview import SAMPLE_RATE
from shared.interview.script import DEFAULT_SCRIPT, read_script


@pytest.fixture(scope="module")
def prompts():
    return [cue.sound for cue in load_cues(read_script(), DEFAULT_SCRIPT.parent)]


def count_losses(arrivals_s, flagged=None):
    counter = LossCounter()
    return sum(counter.add(arrived_s, BLOCK_S, index == flagged) for index, arrived_s in enumerate(arrivals_s))


@given(lost_s=st.floats(0.3, 30), at=st.integers(20, 100), flagged=st.booleans())
def test_lost_audio_is_counted_whether_or_not_the_driver_flags_it(lost_s, at, flagged):
    arrivals_s = np.arange(200) * BLOCK_S + np.random.default_rng(at).exponential(0.005, 200)
    arrivals_s[at:] += lost_s
    assert count_losses(arrivals_s, at if flagged else None) == pytest.approx(lost_s, abs=0.02)


def test_a_short_flagged_loss_is_counted():
    arrivals_s = np.arange(100) * BLOCK_S
    arrivals_s[43:] += 0.03
    assert count_losses(arrivals_s, 43) == pytest.approx(0.03)


@given(stall_s=st.floats(0, 8), at=st.integers(0, 100), drift=st.floats(-1e-3, 1e-3), burst_s=st.floats(0, 0.02))
def test_late_blocks_and_a_drifting_clock_are_no_loss(stall_s, at, drift, burst_s):
    arrivals_s = np.arange(600) * BLOCK_S * (1 + drift)
    arrivals_s[at:] = np.maximum(arrivals_s[at:], arrivals_s[at] + stall_s + burst_s * np.arange(600 - at))
    assert count_losses(arrivals_s) == 0


def in_a_room(sound, delay, loudness, talker):
    """The sound after `delay` samples, with reverberation as strong as itself, under noise and another voice."""
    rng = np.random.default_rng(delay)
    response = rng.normal(size=4000) * np.exp(-np.arange(4000) / 800)
    response /= np.linalg.norm(response)
    response[0] = 1
    size = len(sound) + SAMPLE_RATE
    heard = np.fft.irfft(np.fft.rfft(np.pad(sound, (delay, 0)), size) * np.fft.rfft(response, size), size)
    return loudness * heard + 0.3 * np.resize(talker[::-1], size) + rng.normal(0, 0.002, size)


@given(index=st.integers(0, 11), delay=st.integers(400, 11_000))
def test_the_echo_is_found_within_40_ms_however_late_the_loudspeaker_is(prompts, index, delay):
    sound = prompts[index]
    start, stop = echo.locate(sound, in_a_room(sound, delay, 0.3, prompts[index - 1]))
    assert delay - 640 <= start <= delay + 320
    assert -320 <= stop - delay - len(sound) <= 640


@given(index=st.integers(0, 12), delay=st.integers(0, 11_000))
def test_no_echo_is_imagined_with_headphones(prompts, index, delay):
    sound = [*prompts, STOP_TONE][index]
    assert echo.locate(sound, in_a_room(sound, delay, 0, prompts[index - 1])) is None


def test_a_loudspeaker_that_stutters_lengthens_the_span(prompts):
    sound = prompts[0]
    heard = np.concatenate([np.zeros(3000), sound[:30_000], np.zeros(8000), sound[30_000:], np.zeros(5000)])
    assert echo.locate(sound, heard) == (3000 - echo.MARGIN, 11_000 + len(sound) + echo.MARGIN)


@pytest.mark.parametrize(
    ("gain", "noise", "word"),
    [
        (0.3, 0.001, None),
        (0.03, 0.0003, None),
        (0, 0, "Unmute"),
        (0.003, 1e-4, "quiet"),
        (20, 0, "clipped"),
        (0.1, 0.05, "noise"),
    ],
)
def test_a_voice_sample_is_judged(prompts, gain, noise, word):
    sound = np.pad(prompts[0], 14_000) * gain
    sound = np.clip(sound + np.random.default_rng(0).normal(0, noise, len(sound)), -1, 1)
    fault = voice_fault([Heard(block, np.abs(block).max()) for block in np.array_split(sound, 120)])
    assert word in fault if word else fault is None
