import json
import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from edge.scoring.drivers import THEMES, find_drivers, theme_of
from edge.scoring.result import KEY_MEASURES, read_result
from edge.scoring.score import score
from edge.scoring.summary import headline, summary
from edge.site.preferences import change_site
from shared.features.catalogue import BY_NAME, NAMES
from shared.model_file import Model
from shared.runtime.errors import InputError
from shared.runtime.storage import write_record
from tests.edge.made_up_visit import CLASSES, FEATURES, linear_model, made_up_interview

INTERVIEW = made_up_interview()
MODEL = linear_model()


def test_probabilities_are_the_model_s():
    result = score(INTERVIEW, FEATURES, MODEL)
    odds = np.exp((-0.2 * (6 - 10) + 0.1 * (13 - 10)) * np.linspace(-1, 1, 4))
    assert result.probabilities == pytest.approx(dict(zip(CLASSES, odds / odds.sum(), strict=True)), abs=1e-6)
    assert (result.predicted, result.plausible, result.case_mix_from) == ("ND", ("ND", "MCI"), "model")
    assert headline(result) == "ND 55% or MCI 26%"
    assert "Plausible: ND or MCI" in summary(result) and "74% (61% to 83%; chance 25%)" in summary(result)


def test_the_site_s_case_mix_moves_the_probabilities_by_bayes_rule():
    before = score(INTERVIEW, FEATURES, MODEL).probabilities
    change_site(case_mix={"nd": 0.05, "mci": 0.05, "hc": 0.8, "fmd": 0.1})
    result = score(INTERVIEW, FEATURES, MODEL)
    assert result.probabilities["HC"] / result.probabilities["ND"] == pytest.approx(16 * before["HC"] / before["ND"])
    assert (result.predicted, result.plausible, result.case_mix_from) == ("HC", ("HC", "ND", "MCI"), "site")


def test_a_case_mix_for_other_classes_is_not_used():
    before = score(INTERVIEW, FEATURES, MODEL)
    change_site(case_mix={"HC": 0.9, "ND": 0.1})
    assert score(INTERVIEW, FEATURES, MODEL) == before


def test_age_and_sex_reach_a_model_that_takes_them():
    model = linear_model(("a", "b"), ("age", "sex"), {"age": 0.01, "sex": 0.1}, novelty=None)
    result = score(made_up_interview(sex="female"), FEATURES, model)
    assert list(result.probabilities.values()) == model.predict([72, 1])[0].tolist()


@pytest.mark.parametrize("clipped", [0.0, 0.5])
@pytest.mark.parametrize(("model", "interview"), [(True, False), (False, True), (False, False)])
def test_simulated_is_marked_wherever_the_result_shows(model, interview, clipped):
    record = made_up_interview(simulated=interview)
    record = replace(record, quality=replace(record.quality, clipped_share=clipped))
    result = score(record, FEATURES, linear_model(simulated=model))
    assert {text.startswith("SIMULATED") for text in (summary(result), headline(result))} == {model or interview}
    assert (result.model.simulated, result.simulated_interview) == (model, interview)


def test_hidden_scores_are_stored_but_not_told():
    shown = score(INTERVIEW, FEATURES, MODEL)
    change_site(hide_scores=True)
    assert score(INTERVIEW, FEATURES, MODEL) == shown
    for text in (summary(shown), headline(shown)):
        assert "hidden" in text and "%" not in text and not any(name in text for name in CLASSES)


@pytest.mark.parametrize("model", [MODEL, None])
def test_result_json_round_trips(tmp_path, model):
    result, path = score(INTERVIEW, FEATURES, model), tmp_path / "result.json"
    write_record(path, result)
    stored = json.loads(path.read_text())
    assert read_result(path) == result
    assert (stored["probabilities"], stored["withheld"]) == (result.probabilities, list(result.withheld))
    path.write_text(json.dumps(stored | {"format_version": 3}))
    with pytest.raises(InputError, match="Upgrade"):
        read_result(path)


def test_drivers_name_what_the_model_uses_in_one_call(monkeypatch):
    calls, predict = [], Model.predict
    monkeypatch.setattr(Model, "predict", lambda self, rows: calls.append(1) or predict(self, rows))
    first, second, *rest = find_drivers(MODEL, np.array(list(FEATURES.values())), 3, None)
    assert (first.theme, first.feature, first.value, first.usual) == ("Naming animals", "animals_correct", 6, 10)
    assert (second.theme, second.feature) == ("Pauses and pace", "patient_pause_length")
    assert first.effect > second.effect > 0 and {driver.effect for driver in rest} == {0}
    assert len(calls) == 1


@given(st.integers(0, 2**32 - 1), st.integers(0, 3))
def test_effects_add_up_to_the_distance_from_the_average_person(seed, target):
    random = np.random.default_rng(seed)
    model = linear_model(weights=dict(zip(NAMES, random.normal(0, 0.05, len(NAMES)), strict=True)))
    row = np.where(random.random(len(NAMES)) < 0.2, math.nan, random.normal(10, 2, len(NAMES)))
    total = sum(driver.effect for driver in find_drivers(model, row, target, None))
    assert total == pytest.approx(model.predict(row)[0, target] - 0.25, abs=1e-5)


def test_names_that_the_report_uses_are_in_the_catalogue():
    assert set(KEY_MEASURES) <= set(NAMES)
    assert {theme_of(name) for name in BY_NAME} == set(THEMES)
