"""A muted microphone is no pause, and a pause that is written as zeros is no loss."""

from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import edge
from edge.scoring.sound_faults import has_short_fluency, short_task_faults, sound_faults
from edge.speech.audio.dead_air import is_dead
from edge.speech.audio.dropouts import with_dropouts
from edge.speech.audio.files import read_blocks
from edge.speech.audio.tape import Tape, to_int16
from edge.speech.listening import listen, with_log
from edge.speech.setup import Hints
from edge.store.folder import AUDIO
from shared.interview import Event, Interview, Question, Segment, Visit
from tests.edge.made_up_visit import RECIPE, made_up_interview
from tests.edge.media_files import write

RATE = 16_000
RNG = np.random.default_rng(0)
SAID = RNG.normal(0, 0.1, 2 * RATE) * np.hanning(2 * RATE)  # two seconds that swell and die away, as speech does


def talk(turns=12, pause_s=3.0, room=1e-3):
    """Speech from 0 to 2 s, from 5 to 7 s, and so on."""
    dry = np.tile(np.r_[SAID, np.zeros(round(pause_s * RATE))], turns)
    return dry + np.random.default_rng(1).normal(0, room, len(dry))


def muted(sound, start_s, end_s, by=0.0):
    sound, span = sound.copy(), slice(round(start_s * RATE), round(end_s * RATE))
    sound[span] = by(len(sound[span])) if callable(by) else by
    return sound


def losses(sound, **known):
    with closing(Tape(None)) as tape:
        tape.append(to_int16(sound))
        interview = with_dropouts(Interview(Visit("1"), RECIPE, len(sound) / RATE, **known), tape)
        assert with_dropouts(interview, tape) == interview  # as when a stored interview is heard again
    return [(round(event.at_s, 1), round(event.lost_s, 1)) for event in interview.log if event.lost_s]


@given(st.integers(10, 300), st.integers(3, 250))
def test_a_zeroed_stretch_is_found_wherever_it_falls(start, length):
    assert losses(muted(talk(), start / 10, (start + length) / 10)) == [(start / 10, length / 10)]


@pytest.mark.parametrize(
    "by",
    [8 / 32768, lambda n: RNG.integers(-1, 2, n) / 32768, lambda n: RNG.normal(0, 2.5 / 32768, n)],
    ids=["A-law's silence", "dither", "an amplifier's hiss"],
)
def test_a_mute_need_not_be_zeros(by):
    assert losses(muted(talk(), 13, 33, by)) == [(13, 20)]


@pytest.mark.parametrize("name", ["a.mp3", "a.m4a", "a.opus", "a.ogg"])
def test_a_mute_is_found_through_a_codec(tmp_path, name):
    (found,) = losses(np.concatenate(list(read_blocks(write(tmp_path / name, muted(talk(4), 6, 13))))))
    assert found == pytest.approx((6, 7), abs=0.31)


def test_a_gate_loses_nothing_unless_it_cuts_a_word_or_stays_shut_too_long():
    gated = talk(room=0)
    assert losses(gated) == losses(muted(gated, 12, 35)) == []
    assert losses(muted(gated, 11, 15)) == [(11, 4)]
    assert losses(muted(gated, 12, 45)) == [(12, 33)]
    assert losses(muted(gated, 12, 25), questions=(Question("a", "animals", 10, 13, 23),)) == [(12, 13)]


def test_a_brief_blank_in_a_very_quiet_room_is_lost_unless_the_line_blanks_time_and_again():
    sound = muted(talk(room=1.5e-4), 13, 13.4)
    assert losses(sound) == [(13, 0.4)]
    assert losses(muted(muted(sound, 23, 23.1), 33, 33.1)) == []


def test_a_gate_that_shuts_on_louder_sound_than_it_ever_does_has_lost_some():
    assert losses(muted(talk(room=0), 11.6, 15)) == [(11.6, 3.4)]


def test_a_gate_that_shuts_sooner_after_a_sound_than_it_ever_does_has_lost_some():
    word = RNG.normal(0, 1, RATE) * np.repeat([0.1, 0.002], [RATE - 3200, 3200])  # the gate holds for 0.2 s
    gated = np.tile(np.r_[word, np.zeros(2 * RATE)], 12)
    assert losses(gated) == []
    assert losses(muted(gated, 12.86, 17)) == [(12.9, 5.1)]


def test_a_mute_that_cuts_a_word_and_ends_a_gated_task_is_lost():
    task, gated = (Question("a", "animals", 0, 0, 60),), talk(room=0)
    assert losses(muted(gated, 51, 60), questions=task) == [(51, 9)]
    assert losses(muted(gated, 52, 60), questions=task) == []


def test_zeros_between_spliced_turns_are_no_loss():
    clip = talk(2)[RATE:-RATE]  # cut in mid-word, and with the room in it
    segments = tuple(Segment(10 * turn, 10 * turn + 8, ("agent", "patient")[turn % 2]) for turn in range(4))
    assert losses(np.tile(np.r_[clip, np.zeros(2 * RATE)], 4), segments=segments) == []


def test_padding_is_no_loss_unless_it_is_long_or_ends_a_timed_task():
    padded = np.pad(talk(10), 8 * RATE)
    assert losses(padded) == losses(padded, questions=(Question("a", "animals", 0, 0, 60),)) == []
    assert losses(padded, questions=(Question("a", "animals", 0, 6, 66),)) == [(58, 8)]
    assert losses(muted(talk(), 40, 60)) == [(40, 20)]
    assert losses(np.zeros(20 * RATE)) == [(0, 20)]


def test_what_the_log_explains_is_not_counted_again():
    sound = muted(talk(), 13, 18)
    assert losses(sound, log=(Event("agent_start", 13), Event("agent_stop", 18))) == []
    assert losses(sound, log=(Event("gap", 13, lost_s=5),)) == [(13, 5)]
    assert losses(sound, log=(Event("dropout", 13, lost_s=3), Event("dropout", 14, lost_s=1))) == [(13, 5)]


def test_a_device_that_falls_silent_after_each_prompt_has_lost_nothing():
    sound, log = talk(), ()
    for at_s in (5, 15, 25, 35):
        sound, log = muted(sound, at_s + 2, at_s + 4), (*log, Event("agent_start", at_s), Event("agent_stop", at_s + 2))
    assert (len(losses(sound)), losses(sound, log=log)) == (4, [])
    assert losses(muted(sound, 37, 55), log=log) == [(37.1, 17.9)]


def test_a_quiet_room_is_not_a_dead_microphone():
    assert is_dead(np.zeros(800)) and is_dead(np.full(800, 0.01))
    assert not is_dead(RNG.normal(0, 1e-4, 800))


def test_no_public_recording_has_lost_sound(public_data):
    for folder in ("calls", "meetings", "monologues", "cases"):
        for path in (public_data / folder).glob("*.flac"):
            assert losses(np.concatenate(list(read_blocks(path)))) == [], path.name


INTERVIEW = made_up_interview()
ANIMALS = next(question for question in INTERVIEW.questions if question.task == "animals")


@pytest.mark.parametrize(
    ("kind", "after_s", "lost_s", "withheld"),
    [
        ("dropout", 20, 0.3, True),
        ("gap", 20, 0.3, True),
        ("dropout", -2, 3, True),
        ("dropout", -2, 2, False),
        ("dropout", 20, 0.05, False),
        ("gap", 60, 5, False),
    ],
)
def test_a_loss_in_a_timed_task_withholds_the_score(kind, after_s, lost_s, withheld):
    faults = sound_faults(replace(INTERVIEW, log=(Event(kind, ANIMALS.answer_s + after_s, lost_s=lost_s),)))
    assert ["in the animal naming task" in fault for fault in faults] == [True] * withheld


@pytest.mark.parametrize("found_by", ["log", "task file", "file name", "words"])
def test_a_short_task_is_short_however_it_was_found(found_by):
    def lasting(length_s):
        return replace(INTERVIEW, questions=(replace(ANIMALS, end_s=ANIMALS.answer_s + length_s, found_by=found_by),))

    assert "stopped after 10 s" in short_task_faults(lasting(10.5), {"animals"})[0]
    assert short_task_faults(lasting(10), {"conversation"}) == short_task_faults(lasting(56), {"animals"}) == []
    assert has_short_fluency(lasting(10)) and not has_short_fluency(lasting(56))


def test_a_muted_file_is_withheld_and_loses_no_more_when_it_is_heard_again(tmp_path, spoken_file, settings):
    speech = np.tile(np.concatenate(list(read_blocks(spoken_file))), 2)
    first = edge.analyse(write(tmp_path / "P1_animals.wav", muted(speech, 6, 12)), whisper="base.en", out=tmp_path)
    assert first.interview.quality.lost_s == pytest.approx(6, abs=0.05)
    assert "6.0 s in the animal naming task" in " ".join(first.result.withheld)
    assert not [pause for pause in first.interview.pauses if pause.start_s < 12 and pause.end_s > 6]
    stream = with_log(read_blocks(first.folder / AUDIO), first.interview.log)
    again, _ = listen(stream, tmp_path / "again.flac", Visit("P1"), settings, Hints())
    assert (again.log, again.quality.lost_s) == (first.interview.log, first.interview.quality.lost_s)


@given(st.lists(st.integers(0, 1_500_000), max_size=3))
def test_a_tapes_levels_do_not_depend_on_when_they_are_asked_for(sizes):
    samples = np.random.default_rng(0).integers(-99, 99, sum(sizes), np.int16)
    with closing(Tape(None)) as tape:
        for block in np.split(samples, np.cumsum(sizes, dtype=int)):
            tape.append(block)
            levels = tape.levels()
        assert np.array_equal(levels, tape.read(0, tape.frames).reshape(-1, 160).std(axis=1))
