"""What holds for the whole catalogue."""

import subprocess
import sys
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from scripts.assets import feature_docs as build_feature_docs
from shared.features.catalogue import BY_NAME, CATALOGUE, NAMES, ORIGINAL, PAPER
from shared.features.meter import Meter
from shared.features.sound import analyse
from shared.interview import SAMPLE_RATE, UNINTELLIGIBLE, Segment
from tests.shared.features.talk import interview, meter, voice

WHOLE = interview(
    *("?reason", "patient: Um, I don't know. (1) There is something wrong with me.", "companion: She forgets."),
    *("?memory", "patient: I lost my keys (2) on Monday. They were in the fridge.", "companion: There were two."),
    *("?worried", "patient: My husband is, (0.5) more than me, I think."),
    *("?animals", "patient: Cat, dog, (45) whale.", "?p_words", "patient: Pen, pet, (45) pot."),
    *("?picture", "patient: A boy is on a ladder, and his kite is stuck."),
)


@pytest.fixture(scope="module")
def audio():
    times_s = np.arange(5 * SAMPLE_RATE) / SAMPLE_RATE
    piece = voice(5, 150 + 30 * np.sin(times_s * 2.5)) + np.random.default_rng(0).normal(0, 0.003, len(times_s))
    return np.resize(piece, round(WHOLE.duration_s * SAMPLE_RATE))


@pytest.fixture(scope="module")
def whole(audio):
    return meter(audio).measure(WHOLE)


def missing(features):
    return {name for name, value in features.items() if np.isnan(value)}


def test_the_counts_are_the_papers():
    original = {"conversation": 17, "acoustic": 24, "lexical": 24, "word_vector": 7, "fluency": 6}
    assert Counter(BY_NAME[name].family for name in ORIGINAL) == original
    assert Counter(BY_NAME[name].family for name in PAPER) == original | {"acoustic": 96, "lexical": 94, "mfcc": 104}
    assert (len(ORIGINAL), len(PAPER), len(NAMES)) == (78, 324, len(CATALOGUE))
    assert len({feature.meaning for feature in CATALOGUE}) == len(CATALOGUE)


def test_the_manual_is_current():
    assert build_feature_docs.PAGE.read_text(encoding="utf-8") == build_feature_docs.page(), build_feature_docs.__doc__


def test_the_catalogue_loads_no_model():
    check = (
        "import sys, shared.features.catalogue; print({'parselmouth', 'onnxruntime', 'wordfreq'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", check], text=True).strip() == "set()"


def test_a_whole_interview_gives_every_feature(whole):
    assert tuple(whole) == NAMES
    assert np.isfinite(list(whole.values())).all()


def test_silence_gives_none():
    assert missing(meter(np.zeros(9 * SAMPLE_RATE)).measure(interview("?memory", "?animals"))) == set(NAMES)


def test_without_a_companion_exactly_their_features_are_missing(audio):
    alone = replace(WHOLE, words=tuple(word for word in WHOLE.words if word.role == "patient"))
    assert missing(meter(audio).measure(alone)) == {name for name in NAMES if name.startswith("companion_")}


def test_without_questions_exactly_the_features_of_tasks_are_missing(audio):
    features = meter(audio).measure(replace(WHOLE, questions=()))
    assert missing(features) == {feature.name for feature in CATALOGUE if feature.tasks}


@pytest.mark.parametrize("gain", [1e-4, 0.3, 7])
def test_gain_moves_no_feature(audio, whole, gain):
    assert meter(gain * audio).measure(WHOLE) == approx(whole, rel=1e-4, abs=1e-3)


def test_warming_changes_no_value_and_leaves_no_sound_to_read(audio, whole):
    reads = []

    def read(start_s, end_s):
        reads.append(start_s)
        return audio[round(start_s * SAMPLE_RATE) : round(end_s * SAMPLE_RATE)].astype(np.float32)

    warmed = Meter(read)
    warmed.warm(0.3, 4.2)  # a first guess that was not kept
    for segment in reversed(WHOLE.segments):
        warmed.warm(segment.start_s, segment.end_s)
    warmed.warm_words(WHOLE.words)
    reads.clear()
    assert warmed.measure(WHOLE) == warmed.measure(WHOLE) == whole
    assert not reads


@pytest.mark.parametrize(("start_s", "end_s"), [(0, 1), (1, 2), (2, 3)])
def test_another_voice_on_top_is_left_out(start_s, end_s):
    audio = voice(3, 120)
    audio[start_s * SAMPLE_RATE : end_s * SAMPLE_RATE] = voice(1, 170)
    alone = interview("patient: one two three four five six")
    overlapped = replace(alone, segments=(*alone.segments, Segment(start_s, end_s, "other")))
    assert meter(audio).measure(overlapped)["patient_pitch_mean"] == approx(120, abs=0.1)


@given(st.integers(0, 6000), st.sampled_from(["voice", "click", "offset", "square", "nan"]))
def test_odd_sounds_give_no_error_and_no_infinity(length, kind):
    at = np.arange(length)
    sounds = {"voice": np.sin(at / 20), "click": at == length // 2, "offset": at >= 0, "square": at // 50 % 2}
    sound = analyse(sounds.get(kind, at * np.nan).astype(np.float32))
    assert not any(np.isinf(part).any() for part in vars(sound).values())


WORDS = st.sampled_from(
    ["um", "I", "don't", "know.", "dog,", "pen-", "(1)", "there's", "...", "'s", "42", "é", UNINTELLIGIBLE]
)
SPEECH = st.lists(WORDS | st.text(st.characters(categories=("L", "N", "P")), min_size=1), min_size=1).map(" ".join)
LINES = st.sampled_from(["?memory", "?worried", "?animals", "?p_words", "?picture"]) | st.builds(
    "{}: {}".format, st.sampled_from(["patient", "companion", "other"]), SPEECH
)


@given(st.lists(LINES, max_size=12))
def test_any_talk_gives_sound_values(lines):
    features = meter(()).measure(interview(*lines))
    for name in set(NAMES) - missing(features):
        value = features[name]
        assert np.isfinite(value)
        assert BY_NAME[name].unit != "share" or 0 <= value <= 1
        if name.endswith("_min"):
            assert value <= features[name.removesuffix("min") + "mean"] + 1e-9


def test_a_second_meter_analyses_only_the_sound_that_differs(monkeypatch):
    analysed = []
    monkeypatch.setattr("shared.features.meter.analyse", lambda samples: analysed.append(1) or analyse(samples))
    audio = voice(2, 131.7)
    for samples in (audio, audio, audio / 2):
        meter(samples).warm(0, 2)
    assert len(analysed) == 2
