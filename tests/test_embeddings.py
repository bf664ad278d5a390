"""Embeddings from a site's recordings, through its table and a signed model, to scores. The voices are synthetic."""

import csv
import json
import shutil

import numpy as np
import pytest
from typer.testing import CliRunner

from edge import open_interview
from edge.store.folder import EMBEDDINGS
from shared.features.catalogue import NAMES
from shared.features.embeddings import BY_COLUMN, SOUND, WORDS, families_of
from shared.model_file import load_model
from shared.runtime.errors import InputError
from shared.table import read_table
from tests.edge.interviews.site import edge, traces
from tests.test_two_sites import record_cohort
from trainer.cli import app
from trainer.data.families import choose_features

COHORT = ("cohort", "diagnoses.csv", "--store", "heard", "--workers", 1, "--keep-failed")


def trainer(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    record_cohort(folder, people=10)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        patch.setenv("MEMVOICE_HOME", str(folder / "home"))
        edge("analyse", "recordings", "--speakers", 1, "--whisper", "base.en", "--workers", 1, "--out", "heard")
        edge(*COHORT, "--out", "usual.csv")
        assert not list(folder.rglob(EMBEDDINGS))
        edge(*COHORT, "--features", "embeddings", "--out", "wide.csv")
        trainer("fit", "wide.csv", "--features", "timing,embeddings", "--workers", 1, "--out", "fitted")
        trainer("keygen", "--name", "leeds", "--out", "send")
        trainer("export", "fitted/model.onnx", "--name", "wide", "--out", "send")
    return folder


@pytest.fixture
def here(study, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(study, tmp_path / "study"))
    return tmp_path / "study"


@pytest.fixture
def no_encoder(monkeypatch):
    return lambda: monkeypatch.delattr("edge.speech.words.sound_vectors.embed")


def test_they_are_learnt_from_only_when_named(study):
    usual, wide = read_table(study / "usual.csv"), read_table(study / "wide.csv")
    assert usual.features == NAMES and len(wide.features) == len(NAMES) + 4 * (384 + 512)
    assert (choose_features(wide).digest, wide.recipe) == (usual.digest, usual.recipe)
    for asked, families in {
        ("*", "animals_task", "*_1"): (),
        ("*", "Word embeddings"): (WORDS,),
        ("sound_embedding_conversation_*",): (SOUND,),
    }.items():
        assert families_of(choose_features(wide, asked).features) == families
    with pytest.raises(InputError, match="Build it again"):
        choose_features(usual, [WORDS])


def test_a_table_is_built_again_from_what_was_kept(here, no_encoder):
    no_encoder()
    edge(*COHORT, "--model", "fitted/model.onnx", "--out", "again.csv")
    edge(*COHORT, "--out", "narrow.csv")
    assert (here / "again.csv").read_bytes() == (here / "wide.csv").read_bytes()
    assert (here / "narrow.csv").read_bytes() == (here / "usual.csv").read_bytes()


def test_a_recording_a_folder_and_a_row_get_one_score(here, no_encoder):
    edge("models", "trust", "send/leeds.pub")
    edge("models", "import", "send/wide.memvoice")
    edge("analyse", "recordings/LDS003.wav", "--speakers", 1, "--out", "new")
    (here / "heard" / "LDS003" / EMBEDDINGS).write_text("{damaged")
    edge("analyse", "heard/LDS003")
    rows = csv.DictReader(edge("predict", "wide.csv").stdout.splitlines())
    row = next(row for row in rows if row["subject"] == "LDS003")
    no_encoder()
    edge("mend", "new/LDS003", "--sex", "F")
    for folder in ("new", "heard"):
        stored = open_interview(here / folder / "LDS003")
        assert stored.result.withheld == () and tuple(stored.features) == NAMES
        assert stored.result.probabilities == pytest.approx({"HC": float(row["p_HC"]), "ND": float(row["p_ND"])})
        assert "How it sounded, as a whole" in [driver.theme for driver in stored.result.drivers]


def test_no_ones_vector_is_in_the_model_or_outlives_their_withdrawal(here):
    info, table = load_model(here / "fitted" / "model.onnx").info, read_table(here / "wide.csv")
    at = [index for index, name in enumerate(info.features) if name.startswith(f"{SOUND}_conversation")]
    rows = table.values[:, [table.features.index(info.features[index]) for index in at]]
    for spreads in (info.cohort.overall, *info.cohort.by_class.values()):
        means = np.array([spreads[index].mean if spreads[index] else np.nan for index in at])
        assert (np.isclose(rows, means, rtol=1e-4).mean(axis=1) < 0.5).all()

    edge(*COHORT, "--features", "embeddings", "--out", "own.csv")
    kept = json.loads((here / "heard" / "LDS003" / EMBEDDINGS).read_text())["families"]
    assert all(name in BY_COLUMN for family in kept.values() for name in family)
    edge("forget", "LDS003", "--out", "heard", "--yes")
    assert not traces(here / "heard", "LDS003") and "LDS003" not in (here / "own.csv").read_text()
