"""Estimating a score, from fit to another site."""

from dataclasses import replace

import msgspec
import numpy as np
import onnxruntime
import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from shared.exchange.keys import PublicKey
from shared.exchange.package import open_package
from shared.model_file.standing import why_no_score
from shared.runtime.errors import InputError
from shared.runtime.storage import as_json
from trainer import evaluate, fit
from trainer.report import page, words
from trainer.report.validation import for_terminal
from trainer.sites.adapting import adapt
from trainer.sites.exporting import export_model
from trainer.sites.validating import TargetValidation, validate


@pytest.fixture(scope="module")
def scored(made_up_table):
    def make(people=60, seed=0, slope=3, **options):
        table = made_up_table(people, signal=0, seed=seed, **options)
        noise = np.repeat(np.random.default_rng(seed + 100).normal(size=people), options.get("visits", 1))
        mmse = (24 - slope * table.values[:, 0] + noise).round().clip(0, 30)
        return replace(table, labels=np.full(len(mmse), ""), target=mmse, target_name="MMSE")

    return make


@pytest.fixture(scope="module")
def fitted(scored):
    return fit(scored(age=np.random.default_rng(0).normal(70, 5, 60)))


def test_the_graph_gives_the_score_within_its_scale(fitted, scored):
    new = scored(500, seed=1)
    session = onnxruntime.InferenceSession(fitted.model.content)
    estimates = session.run(None, {"features": new.values.astype(np.float32)})[0].ravel()
    assert np.sqrt(np.mean((estimates - new.target) ** 2)) < 1.3  # the noise is 1
    wild = fitted.model.predict(np.outer([np.nan, np.inf, -np.inf], np.ones(12)))
    assert wild.min() >= 0 and max(wild.max(), estimates.max()) == 30
    assert why_no_score(fitted.model.info) is None


def test_the_figures_are_those_of_the_listed_predictions(fitted):
    summary = fitted.summary
    true, said, low, high = (
        np.array([line[name] for line in fitted.predictions]) for name in ("MMSE", "predicted", "low", "high")
    )
    assert (summary.rmse, summary.mae) == pytest.approx(
        (np.sqrt(np.mean((said - true) ** 2)), np.abs(said - true).mean())
    )
    assert summary.coverage == pytest.approx(np.mean((low <= true) & (true <= high)))
    assert {"mean", "age", "ridge", "forest"} <= set(summary.methods)
    assert "Estimates against the truth" in page.files(summary, {})["report.html"]


def test_it_travels_and_is_validated_but_not_adapted(fitted, scored, tmp_path):
    key = Ed25519PrivateKey.generate()
    content = export_model(fitted.model, key, tmp_path).read_bytes()
    package = open_package(content, [PublicKey(key.public_key().public_bytes_raw())], "sent")
    assert "Research on estimating MMSE" in package.card and "Macro-F1" not in package.card
    found = validate(package.model, scored(500, seed=1))
    assert found.beats_mean and not found.own_training_table and not found.shifts
    assert found.coverage == pytest.approx(0.9, abs=0.08)
    assert msgspec.json.decode(as_json(found), type=TargetValidation) == found
    assert for_terminal(validate(package.model, scored().take(np.arange(60)[::-1]))).startswith("NOT A VALIDATION")
    with pytest.raises(InputError, match="`target=MMSE`"):
        adapt(package.model, scored(seed=1))


def test_a_persons_like_visits_teach_nothing_of_noise(scored):
    result = fit(scored(30, slope=0, visits=4), fold=1)
    assert result.summary.rmse > 0.85 * result.summary.guessing and "the mean" in why_no_score(result.model.info)


def test_the_other_questions_work_for_a_score(scored):
    table = scored(site=np.repeat(["north", "south"], 30))
    table = replace(table, descriptions={"moca": (table.target + np.arange(60) % 7).astype(str)})
    options = {"compare": "moca", "permutations": 9, "learning_curve": True, "people": 50}
    summary = evaluate(table, methods=["ridge"], repeats=1, **options).summary
    assert summary.permutation.p == 0.1 and summary.sites.check.holds and summary.tested == 50
    assert "Speech adds to moca: -" in words.for_terminal(summary)


def test_a_score_that_follows_the_site_fails_across_sites(scored):
    table, south = scored(slope=0), np.arange(60) >= 30
    table = replace(
        table, site=south.astype(str), target=table.target - 8 * south, values=table.values + 4 * south[:, None]
    )
    summary = evaluate(table, methods=["ridge"], repeats=1).summary
    assert summary.beats_mean and not summary.sites.check.holds


@pytest.mark.parametrize(("name", "slip"), [("MMSE", 31), ("MMSE", -1), ("UPDRS", 999)])
def test_a_slip_in_the_score_is_refused(scored, name, slip):
    table = scored()
    with pytest.raises(InputError, match="Line 9: its"):
        fit(replace(table, target=np.where(np.arange(60) == 7, slip, table.target), target_name=name))


@pytest.mark.parametrize(
    ("options", "message"), [({"method": "paper"}, "no method"), ({"positive": ["ND"]}, "for classes")]
)
def test_what_is_for_classes_is_refused(scored, options, message):
    with pytest.raises(InputError, match=message):
        fit(scored(), **options)


def test_the_exported_model_is_the_one_that_predicted_a_splits_unlabelled_people(scored):
    table, held_out = scored(), np.arange(60) >= 45
    result = fit(replace(table, held_out=held_out, target=np.where(held_out, np.nan, table.target)))
    assert result.summary.tested == result.model.info.cohort.people["everyone"] == 45
    listed = [line["predicted"] for line in result.predictions if line["fold"] == "test"]
    assert listed == pytest.approx(result.model.predict(table.values[held_out])[:, 0], abs=1e-3)
