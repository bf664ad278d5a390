import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from edge.store.spool import Spool, in_order, read_spool
from shared.interview import SAMPLE_RATE, Event

BLOCK = 800


def write(path, items):
    spool = Spool(path)
    for item in items:
        spool.write(item)
    spool.end()


def split(stream):
    items = list(stream)
    blocks = [item for item in items if isinstance(item, np.ndarray)]
    return np.concatenate([np.zeros(0, np.float32), *blocks]), [item for item in items if isinstance(item, Event)]


@pytest.fixture(scope="module")
def sound():
    return np.random.default_rng(0).uniform(-1, 1, 20 * BLOCK).astype(np.float32)


@pytest.fixture(scope="module")
def content(tmp_path_factory, sound):
    path = tmp_path_factory.mktemp("spool") / "stream.bin"
    write(path, [Event("question", 0.0, "reason"), *np.split(sound, 20)])
    return path.read_bytes()


@given(sizes=st.lists(st.integers(0, 3000), max_size=8))
def test_audio_and_events_come_back_as_written(tmp_path_factory, sizes):
    path = tmp_path_factory.mktemp("spool") / "stream.bin"
    blocks = [np.random.default_rng(size).normal(size=size).astype(np.float32) for size in sizes]
    events = [Event("gap", index / 10, lost_s=0.5) for index in range(len(sizes))]
    write(path, [item for pair in zip(events, blocks, strict=True) for item in pair])
    audio, log = split(read_spool(path))
    assert np.array_equal(audio, split(blocks)[0])
    assert log == events


@given(share=st.floats(0, 1), zeros=st.sampled_from([0, 5000]))
def test_a_spool_cut_anywhere_loses_at_most_its_last_block(tmp_path_factory, content, sound, share, zeros):
    path = tmp_path_factory.mktemp("spool") / "stream.bin"
    path.write_bytes(content[: int(share * len(content))] + bytes(zeros))  # a power cut can leave zeros at the end
    audio, _ = split(read_spool(path))
    assert np.array_equal(audio, sound[: len(audio)])
    assert len(audio) >= share * len(sound) - BLOCK - 20


@given(place=st.integers(200, 55_000))
def test_damage_in_the_middle_is_a_reported_gap_and_the_rest_is_kept(tmp_path_factory, content, sound, place):
    path = tmp_path_factory.mktemp("spool") / "stream.bin"
    path.write_bytes(content[:place] + bytes([content[place] ^ 0x10]) + content[place + 1 :])
    audio, log = split(read_spool(path))
    assert np.array_equal(audio[-BLOCK:], sound[-BLOCK:])
    assert abs(len(audio) - len(sound)) < 10
    assert sum(event.lost_s for event in log) == pytest.approx(BLOCK / SAMPLE_RATE, abs=0.002)


def test_a_follower_waits_out_a_half_written_frame(tmp_path, content, sound):
    path = tmp_path / "stream.bin"
    path.write_bytes(b"")

    def write_more():
        path.write_bytes(content[: path.stat().st_size + 1111])

    audio, log = split(read_spool(path, write_more))
    assert np.array_equal(audio, sound)
    assert log == [Event("question", 0.0, "reason")]


def test_the_agents_exact_times_replace_the_cautious_start_and_precede_the_audio():
    second = np.zeros(SAMPLE_RATE, np.float32)
    exact = [Event("agent_start", 0.3), Event("timer_start", 1.4), Event("agent_stop", 1.4)]
    stream = list(in_order([Event("agent_start", 0.0), second, second, *exact]))
    assert stream[:3] == [exact[0], exact[2], exact[1]]
    assert len(stream) == 5


def test_a_recording_that_broke_off_during_a_prompt_marks_it_to_the_end():
    stream = list(in_order([Event("agent_start", 0.5, "news"), np.zeros(SAMPLE_RATE, np.float32)]))
    assert stream[:2] == [Event("agent_start", 0.5, "news"), Event("agent_stop", 1.0, "news")]
    assert len(stream[2]) == SAMPLE_RATE
