"""Keys, the card, and that a signed file holds nothing about an individual."""

import os
import re
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from typer.testing import CliRunner

from shared.exchange import keys
from shared.exchange.package import read_package
from shared.model_file import Score
from shared.runtime.errors import InputError
from shared.table import Table
from tests.shared.made_up import guessing, made_up_model
from trainer.cli import app
from trainer.report import page
from trainer.sites.adapting import adapt
from trainer.sites.exporting import export_model, model_card
from trainer.study.records import Trial
from trainer.study.runner import Runner

KEY = Ed25519PrivateKey.generate()


def run(*arguments, typed=None):
    return CliRunner().invoke(app, list(map(str, arguments)), input=typed, catch_exceptions=False)


def distinctive_table(seed, telling):
    """Values unlike any weight, so that finding one in a file is no coincidence. Two people alone have the last."""
    random, ill = np.random.default_rng(seed), np.arange(25) % 2
    values = 50_000 + 3000 * random.normal(size=(25, 6))
    values[:, telling] += 15_000 * ill
    values[2:, -1] = np.nan
    codes = np.array([f"NHS{seed}{person:03}X" for person in range(25)])
    features = tuple(f"f{column}" for column in range(6))
    return Table(codes, np.where(ill, "ND", "HC"), features, values, age=random.uniform(60, 80, 25))


def assert_nobody_is_in(content, table, model):
    assert not any(code.encode() in content for code in table.subjects)
    written = np.array(re.findall(rb"(?<![\w.])\d+\.\d+", content), dtype=float)
    rare = np.nanmean(table.values[:, -1])
    for value in (*table.values[~np.isnan(table.values)], rare, *table.age):
        assert np.float32(value).tobytes() not in content and np.float64(value).tobytes() not in content
        assert not np.isclose(written, value, rtol=2e-7, atol=0).any()
    assert not np.isin(model.predict(table.values).round(7), written[(written > 0.01) & (written < 0.99)]).any()
    for folder in (Path.cwd(), Path(sys.prefix), Path(__file__).parent):
        assert os.fsencode(folder) not in content


def training_only_the_export(jobs):
    """Cross-validation is told the answers, so that local training wins after one real fit instead of sixteen."""
    made = [make() for make in jobs]
    if made[0].export:
        return Runner()(jobs)
    return [Trial(dict.fromkeys(job.methods, np.eye(2)[job.test.rows.labels])) for job in made]


def test_an_exported_file_holds_nothing_about_an_individual(tmp_path):
    """Both a model trained here and one adapted from it."""
    first = distinctive_table(1, telling=2)
    trained = adapt(made_up_model(first.features), first, run=training_only_the_export)
    second = distinctive_table(2, telling=2)
    second = replace(second, values=second.values + 30_000)

    adapted = adapt(trained.model, second, run=guessing)
    assert (trained.chosen, adapted.chosen) == ("local-only", "adapted")
    assert trained.model.info.lineage == ()
    assert "Imported, unchanged" in page.files(trained.summary, {})["report.html"]
    for result, tables in ((trained, [first]), (adapted, [first, second])):
        content = export_model(result.model, KEY, tmp_path).read_bytes()
        assert os.fsencode(tmp_path) not in content
        for table in tables:
            assert_nobody_is_in(content, table, result.model)
    with pytest.raises(AssertionError):
        assert_nobody_is_in(content + np.float32(first.values[3, 1]).tobytes(), first, trained.model)


def test_a_class_of_a_few_people_is_not_exported(tmp_path):
    cohort = replace(made_up_model().info.cohort, people={"HC": 20, "ND": 4})
    with pytest.raises(InputError, match="fewer than 5 people"):
        export_model(made_up_model(cohort=cohort), KEY, tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_the_card_gives_the_results_and_their_limits():
    card = model_card(made_up_model(), "leeds", "2027-01-02", "Two memory clinics.")
    assert "84.0 (95% interval 71.0 to 93.0)" in card and "Two memory clinics." in card
    assert "SIMULATED" not in card and "not been shown" not in card
    weak = replace(made_up_model().info.results, interval=(0.4, 0.9), age_and_sex=Score(0.7, (0.5, 0.8)))
    card = model_card(made_up_model(results=weak, simulated=True), "leeds", "2027-01-02")
    assert "SIMULATED" in card and "beat guessing" in card and "beat age and sex" in card


def test_a_key_is_private_and_is_never_replaced(tmp_path):
    run("keygen", "--name", "Leeds General", "--out", tmp_path)
    private, public = keys.signing_key_path().read_bytes(), keys.read_public_key(tmp_path / "leeds-general.pub")
    assert os.name == "nt" or keys.signing_key_path().stat().st_mode & 0o077 == 0
    assert public.fingerprint in run("keygen", "--out", tmp_path / "again.pub").stderr
    with pytest.raises(InputError, match="exists"):
        run("keygen", "--passphrase", typed="new\nnew\n")
    with pytest.raises(InputError, match="exists"):
        run("keygen", "--out", keys.signing_key_path())
    assert keys.signing_key_path().read_bytes() == private


def test_export_with_a_locked_key_kept_elsewhere(tmp_path):
    (tmp_path / "model.onnx").write_bytes(made_up_model().content)
    key, export = tmp_path / "stick" / "key.pem", ("export", tmp_path, "--name", "one", "--out", tmp_path)
    with pytest.raises(InputError, match="trainer keygen"):
        run(*export)
    run("keygen", "--key", key, "--passphrase", "--out", tmp_path, typed="open up\nopen up\n")
    with pytest.raises(InputError, match="passphrase does not open"):
        run(*export, "--key", key, typed="let me in\n")
    with pytest.raises(InputError, match=r"not a \.memvoice file"):
        run("export", tmp_path, "--out", tmp_path / "model.onnx", "--key", key, typed="open up\n")
    run(*export, "--key", key, typed="open up\n")
    keys.trust(keys.read_public_key(tmp_path / "site.pub"))
    assert read_package(tmp_path / "one.memvoice").model.content == made_up_model().content
