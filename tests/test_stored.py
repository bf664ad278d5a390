"""Every later release must open the files in tests/stored, and find these values in them.

Nothing here is measured again, so raising a feature's or the decoding's version changes nothing.
"""

import math
import shutil
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from edge import open_interview, report
from edge.interviews.history import read_history
from edge.interviews.revise import mend, undo
from edge.interviews.visits import KeptFeatures
from edge.scoring.predict import predict_table
from edge.scoring.result import read_result
from edge.site import installed
from edge.site.preferences import read_site
from edge.site.speech_pack import install_pack
from edge.speech.audio.files import read_blocks
from edge.speech.timeline import swap_roles
from edge.store import plan
from edge.store.folder import AUDIO, INTERVIEW, RESULT, VISIT_FEATURES, finished, read_features, store
from edge.store.spool import read_spool
from edge.transcripts import rttm
from shared.interview import Event, Pause, Segment, Word, read_interview
from shared.interview.edits import Details, Line
from shared.interview.script import read_script
from shared.model_file import load_model
from shared.runtime import places as register
from shared.runtime.storage import read_record, write_record
from shared.table import read_table
from trainer.sites import validating
from trainer.study import summary

STORED = Path(__file__).parent / "stored" / "format-1"
FEATURES = ("patient_speech_rate", "patient_pause_length", "patient_pauses")
SCRIPT = "stored@0a5ebcb9820a"


@pytest.fixture(autouse=True)
def folder(home):
    """The finished interview, in a copy of the stored site."""
    shutil.copytree(STORED / "home", home)
    return store() / "sim01"


@pytest.fixture
def model(home, tmp_path):
    with zipfile.ZipFile(home / "models" / "stored.memvoice") as signed:
        return load_model(Path(signed.extract("model.onnx", tmp_path)))


def test_the_interview(folder):
    assert finished(store()) == [folder]
    interview = read_interview(folder / INTERVIEW)
    visit, (question,) = interview.visit, interview.questions
    assert (visit.subject, visit.date, visit.age, visit.sex, visit.education) == ("sim01", "2026-03-31", 71, "F", 12)
    assert visit.simulated and visit.consented == ("patient", "companion")
    assert (len(interview.words), interview.words[9]) == (31, Word("kilometres", 3.5, 3.8, "patient"))
    assert [word.text for word in interview.words if word.filler] == ["Um,"]
    assert interview.segments[-1] == Segment(10.67, 12.72, "companion")
    assert interview.pauses[0] == Pause(2.27, 2.81, "patient")
    assert (question.id, question.answer_s, question.end_s, question.found_by) == ("school", 0.2, 12.8, "task file")
    assert (interview.quality.snr_db, interview.quality.english_probability) == (30.1, 0.991)
    recipe = interview.recipe
    assert (recipe.decoding, recipe.script, recipe.transcript) == ("packed-1", SCRIPT, "corrected")
    assert sum(map(len, read_blocks(folder / AUDIO))) == round(16000 * interview.duration_s) == 206_400
    assert [turn.speaker for turn in rttm.read(folder / "speakers.rttm")] == ["patient"] * 5 + ["companion"]


def test_the_features(folder):
    features = read_features(folder)
    assert len(features) == 361 and math.isnan(features["animals_correct"])
    assert [features[name] for name in FEATURES] == pytest.approx([140.1015, 0.5525, 17.3913], abs=1e-4)
    kept = read_record(folder / VISIT_FEATURES, KeptFeatures, 1).features
    assert (kept["patient_pause_length"], kept["animals_correct"]) == (pytest.approx(0.5525), None)


def test_the_results_and_their_report(folder):
    withheld, scored = read_result(folder / RESULT), read_result(folder / "result.earlier-1.json")
    assert withheld.probabilities is None and "corrected" in withheld.withheld[0]
    assert scored.probabilities == pytest.approx({"HC": 0.99421, "ND": 0.00579}, abs=1e-5)
    assert (scored.plausible, scored.case_mix_from, scored.model.people) == (("HC",), "site", {"HC": 12, "ND": 12})
    assert (scored.drivers[0].feature, scored.groups[FEATURES[0]]["HC"].mean) == (FEATURES[0], 154.3)
    assert scored.simulated_interview and scored.model.simulated
    assert "kilometres" in report.page(folder)


def test_the_source_and_the_corrections(folder):
    history = read_history(folder)
    source = history.source
    assert (source.path, source.subject, source.visit) == ("/clinic/sim01_2026-03-31_visit2.wav", "sim01", "2")
    assert (source.hints.speakers, source.hints.roles) == (2, ("patient", "companion"))
    (question,) = history.guidance.questions
    assert (question.id, question.start_s, question.end_s) == ("school", 0.2, 12.8)
    (correction,) = history.edits
    passages = correction.passages
    assert (passages[1].speaker, passages[1].text) == ("patient", "We walked two kilometres to get there.")
    assert history.heard.words[9].text == "miles"


def test_the_spool_of_an_interview_that_was_cut_short(folder):
    (unfinished,) = plan.cut_short(store())
    planned = plan.read_plan(unfinished)
    assert (planned.visit.subject, planned.script.identity, planned.model_name) == ("sim02", SCRIPT, "stored")
    question, first, gap, second = read_spool(unfinished / plan.STREAM)
    assert (question, gap) == (Event("question", 0, "school"), Event("gap", 0.25, lost_s=0.125))
    spoken = np.concatenate(list(read_blocks(folder / AUDIO)))[4800:12800]
    assert np.abs(spoken).max() > 0.01
    np.testing.assert_allclose(np.concatenate([first, second]), spoken, atol=1e-4)


def test_the_script():
    script = read_script(STORED / "script.toml")
    assert script.identity == SCRIPT  # or every model trained with a site's own script would be refused
    assert [(p.id, p.task, p.timer_s, p.audio, p.picture) for p in script.prompts] == [
        ("school", "conversation", None, None, None),
        ("animals", "animals", 60, "animals.wav", None),
        ("picture", "picture", None, None, "garden.png"),
    ]


def test_the_table():
    table = read_table(STORED / "table.csv")
    assert (table.features, table.values.shape, table.simulated) == (FEATURES, (24, 3), True)
    assert (table.subjects[5], table.labels[5], table.age[0], table.sex[0]) == ("006", "ND", 63, "F")
    np.testing.assert_array_equal(table.values[5], [108.879, np.nan, 19.887])
    assert (table.recipe.script, table.recipe.features["timing"], table.recipe.transcript) == (SCRIPT, 1, "whisper")


def test_the_model(model):
    info, table = model.info, read_table(STORED / "table.csv")
    assert (info.classes, info.features, info.method, info.simulated) == (("HC", "ND"), FEATURES, "default", True)
    assert (info.recipe, info.data_digest, info.results.people) == (table.recipe, table.digest, 24)
    predictions = predict_table(STORED / "table.csv", model)
    assert predictions.outputs[[0, 5], 0] == pytest.approx([0.99673, 0.01752], abs=1e-4)
    assert not any("unlike" in caution for caution in predictions.cautions)


def test_the_trainers_results():
    results = read_record(STORED / "results.json", summary.Summary, summary.FORMAT_VERSION)
    assert (results.method, results.people, results.simulated) == ("default", {"HC": 12, "ND": 12}, True)
    assert results.methods["age-sex"].macro_f1 == pytest.approx(0.65714, abs=1e-5)
    validation = read_record(STORED / "validation.json", validating.Validation, validating.FORMAT_VERSION)
    assert (validation.own_training_table, validation.data_digest) == (True, results.data_digest)
    assert validation.interval == pytest.approx((0.86181, 1), abs=1e-5)


def test_the_signed_model_with_its_key(model):
    package = installed.read_installed("stored")
    assert package.signer.fingerprint == "SHA256:hhvyz94H5JE2AazRV/n2g3eM4jwqMS5UtgsI8LF4mQA"
    assert (package.model.content, package.vectors, package.manifest.release) == (model.content, 8, "0.1.0")
    assert "TRAINED ON SIMULATED DATA" in package.card


def test_the_sites_settings():
    site, defaults = read_site(), installed.read_defaults()
    assert (site.case_mix, site.hide_scores) == ({"HC": 0.75, "ND": 0.25}, True)
    assert (defaults.current, defaults.earlier) == ("stored", ("older",))
    assert installed.find_model(None) is None  # it is simulated
    assert list(register.places()) == [Path("/clinic/table.csv")]


def test_the_speech_pack(tmp_path, monkeypatch):
    monkeypatch.setenv("MEMVOICE_SPEECH_MODELS", str(tmp_path / "speech"))
    assert install_pack(STORED / "speech-pack.zip") == {"made-up--model@0123abc": True}
    assert (tmp_path / "speech/made-up--model@0123abc/onnx/vocabulary.txt").read_text() == "cat\ndog\n"


def test_the_folder_is_migrated_whole_by_its_first_edit(folder):
    before, names = open_interview(folder), {file.name for file in folder.iterdir()}
    after = mend(folder, Details(age=72)).stored
    assert after.interview == replace(before.interview, visit=replace(before.interview.visit, age=72))
    assert after.result.model == replace(before.result.model, captions=after.result.model.captions)
    np.testing.assert_equal(after.features, before.features)
    assert names <= {file.name for file in folder.iterdir()} and read_history(folder).guidance.questions
    assert undo(folder).stored.interview == before.interview
    assert undo(folder).stored.interview.words[9].text == "miles"


def test_a_swap_after_a_correction_is_migrated(folder):
    swapped = swap_roles(read_interview(folder / INTERVIEW), "patient", "companion")
    write_record(folder / INTERVIEW, swapped)
    confirmed = mend(folder, Line(0, 2, "companion", "other")).stored.interview
    assert [word.role for word in confirmed.words[6:]] == [word.role for word in swapped.words[6:]]
