"""Speech that could not be made out, and sound that was lost, are never taken for silence."""

from dataclasses import replace
from math import isnan

import pytest
from pytest import approx

from shared.features.catalogue import CATALOGUE
from shared.interview import UNINTELLIGIBLE, Event
from tests.shared.features.talk import interview, measure, meter


def with_events(told, *events):
    return meter(()).measure(replace(told, log=(*told.log, *events)))


def test_an_unintelligible_answer_is_a_turn_of_unknown_length():
    features = measure("?memory", f"patient: (2) {UNINTELLIGIBLE}", "?news", "patient: Nothing much happened.")
    expected = {"turns": 2, "answer_delay_max": 3, "turn_words": 3, "nouns_min": 1, "speech_rate": 120}
    assert {name: features[f"patient_{name}"] for name in expected} == approx(expected)
    assert isnan(features["memory_words"]) and isnan(features["memory_all_the_time"])


def test_unintelligible_speech_ends_a_pause_and_slows_no_rate():
    features = measure(f"patient: We went (1) {UNINTELLIGIBLE} (1) home.")
    expected = {"pause_length": 1, "turn_words": 3, "articulation_rate": 3 / 1.5, "speech_rate": 60 * 3 / 3.5}
    assert {name: features[f"patient_{name}"] for name in expected} == approx(expected)


@pytest.mark.parametrize(
    "loss", [Event("dropout", 5, lost_s=8), Event("dropout", 4, lost_s=10), Event("gap", 6, lost_s=3)]
)
def test_a_silence_with_lost_sound_in_it_is_left_out_whole(loss):
    features = with_events(interview("?news", "patient: We went (10) to the (1) shops."), loss)
    assert features == approx(
        measure("?news", "patient: We went to the (1) shops.") | {"patient_run_length": 2.5}, nan_ok=True
    )


def test_a_wait_with_lost_sound_in_it_is_no_delay():
    told = interview("?news", "patient: (9) No.", "?jobs", "patient: Nurse.")
    assert with_events(told, Event("dropout", 4, lost_s=5))["patient_answer_delay_max"] == 1


def test_a_task_that_lost_sound_has_no_count_and_the_others_keep_theirs():
    told = interview("?animals", "patient: Cat. (40) Dog.", "?p_words", "patient: Pen.")
    features = with_events(told, Event("dropout", 5, lost_s=30))
    assert all(isnan(features[feature.name]) for feature in CATALOGUE if "animals" in feature.tasks)
    assert features["letter_correct"] == 1


def test_a_nudge_ends_a_turn_and_an_aside_is_not_measured():
    told = interview("?news", "patient: Nothing much. (8) A flood. (3) Say that again.")
    nudge = Event("nudge", 9), Event("agent_start", 9), Event("agent_stop", 11)
    features = with_events(told, *nudge, Event("aside_start", 15), Event("aside_stop", 18))
    assert (features["patient_turns"], features["patient_turn_words"], features["patient_pauses"]) == (2, 2, 0)
