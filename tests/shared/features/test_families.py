"""Each family that is measured from words and times, on interviews whose answers were worked out beforehand."""

from dataclasses import replace
from math import isnan, sqrt

import pytest
from pytest import approx

from shared.interview import Event
from shared.language.text import syllables
from shared.language.word_lists import word_axes, zipf
from tests.shared.features.talk import interview, measure, meter

VISIT = (
    "?reason",
    "patient: I don't know.",
    "companion: She forgets things.",
    "?memory",
    "patient: Um, I lost (1) the the thing (3) all the time.",
    "?animals",
    "patient: Cat, (2) um, dog.",
)


@pytest.fixture(scope="module")
def visit():
    return measure(*VISIT)


@pytest.mark.parametrize(
    ("name", "value"),
    {
        "patient_turns": 2,
        "companion_turns": 1,
        "patient_turn_words": (3 + 8) / 2,
        "patient_distinct_words": (3 + 6) / 2,
        "companion_turn_words": 3,
        "patient_dont_know": 1 / 2,
        "patient_fillers": 100 / 11,
        "patient_empty_words": 100 / 11,
        "patient_pauses": 200 / 11,
        "patient_pause_length": 2,
        "repeated_questions": 0,
        "reason_dont_know": 1,
        "memory_words": 8,
        "memory_silence": 4 / 8.5,
        "memory_all_the_time": 1,
        "patient_duration_mean": (1.5 + 8.5) / 2,
        "patient_duration_min": 1.5,
        "patient_duration_max": 8.5,
        "patient_duration_sd": 7 / sqrt(2),
        "patient_silence_mean": 4 / 8.5 / 2,
        "patient_pause_median": 2,
        "patient_pause_sd": sqrt(2),
        "patient_pause_p90": 2.8,
        "patient_long_pauses": 1 / 2,
        "patient_answer_delay_mean": 1,
        "patient_speech_rate": 60 * 11 / 10,
        "patient_articulation_rate": 12 / 6,
        "patient_run_length": 11 / 4,
        "patient_um": 100 / 11,
        "patient_uh": 0,
        "patient_um_share": 1,
        "patient_repeats": 100 / 11,
        "patient_pronoun_share": 2 / 4,
        "patient_word_share": 11 / 14,
        "animals_correct": 2,
    }.items(),
)
def test_a_known_interview(visit, name, value):
    assert visit[name] == approx(value)


@pytest.mark.parametrize(
    "name",
    ["worried_self", "letter_correct", "companion_duration_sd", "patient_vocabulary_richness", "patient_hnr_mean"],
)
def test_what_the_interview_cannot_supply_is_missing(visit, name):
    assert isnan(visit[name])


@pytest.mark.parametrize(
    ("answer", "value"),
    [
        ("Me, definitely.", 1),
        ("I'm more worried than my wife.", 1),
        ("My wife, more than me.", 0),
        ("I'm afraid it's my daughter.", 0),
        ("I'm not worried at all.", 0),
        ("Both my sons.", 0),
        ("My wife and I both are.", 0.5),
        ("I'm not sure.", float("nan")),
    ],
)
def test_who_is_most_worried(answer, value):
    assert measure("?worried", f"patient: {answer}")["worried_self"] == approx(value, nan_ok=True)


def test_a_listeners_mm_hm_does_not_end_a_turn_but_a_remark_does():
    assert measure("patient: We went", "companion: Mm-hmm.", "patient: home.")["patient_turns"] == 1
    assert measure("patient: We went", "companion: On Monday.", "patient: home.")["patient_turns"] == 2


def test_the_agent_and_the_voice_samples_are_not_measured():
    sampled = interview("patient: My name is Ann.", "agent: Um, how are you?", "patient: Fine.")
    features = meter(()).measure(replace(sampled, log=(Event("voice_start", 0), Event("voice_stop", 2.5))))
    assert (features["patient_turns"], features["patient_turn_words"], features["patient_fillers"]) == (1, 1, 0)


def test_repeated_questions_come_from_the_log_or_else_from_the_words():
    asked = interview("?news", "patient: Nothing much.")
    assert meter(()).measure(replace(asked, log=(*asked.log, Event("repeat", 2.5))))["repeated_questions"] == 1
    assert measure("?news", "patient: Pardon?", logged=False)["repeated_questions"] == 1


def test_the_time_to_answer_is_the_patients_only_if_they_speak_first():
    features = measure("?news", "patient: (3) No.", "?jobs", "companion: Go on.", "patient: Nurse.")
    assert features["patient_answer_delay_mean"] == features["patient_answer_delay_max"] == 4


def test_parts_of_speech():
    features = measure("patient: Oh, there's a big dog in the garden and it doesn't bark. Who has two cats?")
    counts = {"nouns": 3, "verbs": 4, "adjectives": 1, "adverbs": 1, "pronouns": 1, "determiners": 2}
    counts |= dict.fromkeys(("prepositions", "conjunctions", "numbers", "wh_words", "interjections", "existentials"), 1)
    assert {group: features[f"patient_{group}_mean"] for group in counts} == counts


def test_capitals_and_the_kind_of_apostrophe_change_nothing():
    typed = measure("patient: I DON\N{RIGHT SINGLE QUOTATION MARK}T know where London is.")
    assert typed == approx(measure("patient: i don't know where london is."), nan_ok=True)


def test_word_vectors_are_the_mean_place_of_the_known_words():
    features = measure("patient: Um, garden zzxqy money.")
    places = [features[f"word_vector_{axis}"] for axis in range(1, 8)]
    assert places == approx((word_axes()["garden"] + word_axes()["money"]) / 2)


def test_vocabulary_richness_and_word_frequency():
    features = measure("patient: " + "the dog ate my dinner. " * 8)
    assert features["patient_vocabulary_richness"] == approx(5 / 25)
    assert features["patient_word_frequency"] == approx((zipf("dog") + zipf("ate") + zipf("dinner")) / 3)


def test_coherence_falls_when_the_topic_jumps():
    first = "patient: We planted roses in the garden. "
    steady = measure(first + "The flowers are growing well.")["patient_coherence_mean"]
    jumping = measure(first + "My bank raised its interest rate.")["patient_coherence_mean"]
    assert steady > jumping + 0.3


def test_syllables():
    counts = {"make": 1, "makes": 1, "walked": 1, "wanted": 2, "table": 2, "boxes": 2, "the": 1, "remember": 3}
    assert {word: syllables(word) for word in counts} == counts
