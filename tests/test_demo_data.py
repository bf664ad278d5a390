"""The shipped demo files belong together and to this release. If one of these fails, see docs/simulation.md."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from edge.capture.demo import DEMO_MODEL, SAMPLE_AUDIO, read_sample
from edge.site.settings import for_recipe
from edge.speech.audio import log
from scripts.simulator.fluency import responses
from shared.features.catalogue import NAMES
from shared.features.marking import mark
from shared.interview import Word
from shared.interview.script import read_script
from shared.language.fillers import is_filler
from shared.model_file import load_model
from shared.table import read_table
from trainer.study.fitting import DEMO_COHORT


@pytest.fixture(scope="module")
def table():
    return read_table(DEMO_COHORT)


def test_the_cohort_is_simulated_and_measured_as_this_release_measures(table):
    assert table.simulated
    assert Counter(table.labels.tolist()) == dict.fromkeys(("FMD", "HC", "MCI", "ND"), 15)
    assert table.features == NAMES
    assert table.recipe == for_recipe(None, whisper="base.en", voice_model="builtin").recipe


def test_the_model_was_trained_on_that_cohort(table):
    info = load_model(DEMO_MODEL).info
    assert info.simulated
    assert (info.data_digest, info.recipe) == (table.digest, table.recipe)


def test_the_sample_is_a_whole_interview_of_someone_else(table):
    sample, script = read_sample(), read_script()
    assert sample.visit.simulated and sample.visit.subject not in table.subjects
    assert [asked.id for asked in log.questions(sample.log, script, 1e9)] == [prompt.id for prompt in script.prompts]
    assert {event.role for event in sample.log if event.kind == "voice_start"} == set(sample.visit.present)


@pytest.mark.parametrize("path", [DEMO_COHORT, DEMO_MODEL, SAMPLE_AUDIO], ids=lambda path: path.name)
def test_the_files_stay_small(path):
    assert path.stat().st_size < 2_000_000


@given(st.sampled_from(["animals", "letter"]), st.integers(0, 10_000))
def test_the_marking_agrees_with_the_simulator_on_its_true_words(task, seed):
    said = list(responses(task, 15, 0.3, 0.3, np.random.default_rng(seed)))
    words = [
        Word(text, 5 * place + 0.3 * at, 5 * place + 0.3 * (at + 1), "patient", is_filler(text))
        for place, response in enumerate(said)
        for at, text in enumerate(response.text.split())
    ]
    marked = mark(words, None if task == "animals" else "p")
    found = [" ".join(word.text for word in each.words) for each in marked if each.verdict == "correct"]
    assert found == [response.text for response in said if response.correct]


def test_no_class_has_voices_of_its_own():
    pytest.importorskip("piper")
    from scripts.simulator import people

    voices = {label: Counter() for label in people.TYPICAL}
    for person in people.cohort():
        voices[person.label][person.voices["patient"].name] += 1
        assert len({voice.name for voice in person.voices.values()}) == len(person.visit.present)
    assert all(counts == voices["HC"] for counts in voices.values())
