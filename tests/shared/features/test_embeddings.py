import math
from dataclasses import replace

import numpy as np
import pytest

from shared.features import embeddings, sentence_vectors
from shared.features.embeddings import SOUND, WORDS
from shared.interview import SAMPLE_RATE, Event, Segment
from shared.runtime.errors import InputError
from tests.shared.features.talk import interview


def vector(found, family, task):
    return np.array([value for name, value in found.items() if name.startswith(f"{family}_{task}_")])


def of_words(record):
    return embeddings.of_words(record, lambda text: sentence_vectors.embed([text])[0])


def said(*lines, task="conversation"):
    return vector(of_words(interview(*lines)), WORDS, task)


def test_like_meanings_lie_together():
    walk, stroll, tax = (
        said(f"patient: {text}")
        for text in ("we walked the dog in the park", "I took my puppy for a stroll", "the tax form is due in April")
    )
    assert len(walk) == 384 and walk @ stroll > walk @ tax + 0.3


def test_each_task_has_the_patients_own_words_and_no_others():
    found = of_words(
        interview("?news", "patient: it rained", "companion: no it snowed", "?animals", "patient: Dog, um, cat.")
    )
    assert list(found) == [name for name, each in embeddings.BY_COLUMN.items() if each.family == WORDS]
    np.testing.assert_equal(vector(found, WORDS, "conversation"), said("patient: it rained"))
    np.testing.assert_equal(vector(found, WORDS, "animals"), said("patient: dog cat"))
    assert np.isnan(vector(found, WORDS, "letter")).all() and np.isnan(vector(found, WORDS, "picture")).all()


def test_the_end_of_a_long_answer_counts():
    opening = "patient: " + "hippopotamus wildebeest " * 40
    assert not np.allclose(said(opening + "zebra"), said(opening + "goldfish"), atol=1e-3)


def test_a_task_that_lost_sound_is_missing():
    record = interview("?animals", "patient: dog cat horse")
    lost = replace(record, log=(*record.log, Event("gap", 3.5, lost_s=2.0)))
    assert np.isnan(vector(of_words(lost), WORDS, "animals")).all()


def heard(record, gain=1.0):
    """The windows that are embedded, of a recording whose every sample is its own time, and what comes of them."""
    windows = []

    def read(start_s, end_s):
        return gain * np.arange(round(start_s * SAMPLE_RATE), round(end_s * SAMPLE_RATE)) / SAMPLE_RATE

    def embed(window):
        windows.append(window)
        return np.array([window.mean(), len(window)])

    return windows, embeddings.of_sound(record, read, embed, 2)


def test_only_the_patients_own_sound_is_heard():
    record = interview("patient: one two (3) three four", "companion: five six")
    record = replace(record, segments=(*record.segments, Segment(4.5, 5.0, "companion")))
    (window,), _ = heard(record)
    times_s = window * 4.5 / window[-1]
    assert len(window) == 1.5 * SAMPLE_RATE and not ((times_s > 1.01) & (times_s < 3.99)).any()


def test_long_speech_is_cut_evenly_whatever_its_gain():
    record = interview("patient: " + "word " * 122)
    windows, found = heard(record)
    assert [round(len(window) / SAMPLE_RATE, 1) for window in windows] == [20.3] * 3
    np.testing.assert_equal(heard(record, gain=0.125)[1], found)


@pytest.mark.parametrize(
    ("line", "gain"), [("patient: no", 1), ("companion: she does not know", 1), ("patient: a b c", 0)]
)
def test_too_little_sound_is_missing_but_keeps_its_columns(line, gain):
    windows, found = heard(interview(line), gain)
    assert not windows and len(found) == 8 and all(map(math.isnan, found.values()))


def test_families_are_named_as_people_type_them():
    assert embeddings.named(["Sound embeddings, word-embedding"]) == embeddings.named(["embeddings"]) == (WORDS, SOUND)
    with pytest.raises(InputError, match="'mfcc' is neither"):
        embeddings.named(["word_embedding,mfcc"])
