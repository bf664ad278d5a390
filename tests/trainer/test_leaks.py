"""Mistakes that once gave a splendid score, or gave someone's value away."""

from dataclasses import replace

import numpy as np
import onnx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scripts.benchmarks.training_intervals import WORLDS, coverage
from shared.model_file.standing import learnt_from, why_no_score
from tests.shared.made_up import guessing, made_up_model
from tests.shared.made_up import made_up_table as table_like_the_model
from trainer import evaluate, fit
from trainer.data.dataset import Dataset
from trainer.data.describe import class_spreads, retest, spreads
from trainer.data.rows import Rows
from trainer.data.scaling import robust_scaler, standard_scaler
from trainer.report import page, words
from trainer.sites.adapting import adapt
from trainer.sites.exporting import model_card
from trainer.study.plan import cross_validation
from trainer.study.predictions import Predictions
from trainer.study.records import Trial
from trainer.study.scores import difference


def at_sites(table, ill_shares, microphone):
    """Sites with those shares of the ill, whose microphones lie `microphone` SDs apart in half the features."""
    sites, ill, size = np.zeros(len(table.labels), int), table.labels == "ND", len(table.labels) / len(ill_shares)
    for kind, shares in ((ill, np.array(ill_shares)), (~ill, 1 - np.array(ill_shares))):
        sites[kind] = np.repeat(np.arange(len(shares)), (size * shares).round().astype(int))
    values = table.values + microphone * sites[:, None] * (np.arange(12) >= 6)
    return replace(table, values=values, site=np.char.add("site ", sites.astype(str)))


@pytest.mark.parametrize(
    ("signal", "ill_shares", "microphone", "holds"),
    [
        (0, [0.1, 0.9], 4, False),
        (0, [0, 1], 4, False),
        (0, [0.1, 0.5, 0.9], 4, False),  # each site left out scores well, as the microphones run with the case mix
        (2, [0.5, 0.5], 0.5, True),
        (2.5, [0.25, 0.5, 0.75], 0, True),
    ],
)
def test_a_model_of_the_microphone_says_so_first(made_up_table, signal, ill_shares, microphone, holds):
    table = at_sites(made_up_table(120, signal), ill_shares, microphone)
    summary = evaluate(table, methods=["logistic"], repeats=1).summary
    assert summary.interval[0] > 0.5
    assert summary.sites.check.holds == holds != words.for_terminal(summary).startswith("NOT SHOWN TO WORK")


def test_a_model_that_fails_across_sites_scores_no_one(made_up_table):
    result = fit(at_sites(made_up_table(80, signal=0), [0.1, 0.9], 4), method="dnn", fold=1)
    info = result.model.info
    assert info.sites.site_alone.value > 0.8 and not info.sites.holds
    assert "microphone" in why_no_score(info) and "SCORES NO ONE" in model_card(result.model, "a", "2027-01-02")[:50]
    html = page.files(result.summary, result.scatter)["report.html"]
    assert html.index("NOT SHOWN TO WORK") < html.index("macro-F1 " + f"{100 * result.summary.macro_f1:.1f}")


def test_adapting_is_no_way_round_the_sites_check():
    table = table_like_the_model()
    assert why_no_score(adapt(made_up_model(), replace(table, site=table.labels), run=guessing).model.info)


@pytest.mark.parametrize("classes", [2, 4])
def test_two_guessers_seldom_seem_to_differ_on_one_fold(classes):
    rng = np.random.default_rng(0)
    dataset = Dataset(Rows.of(np.zeros((60, 1)), np.arange(60) % classes), tuple("abcd"[:classes]), ("f",))
    fold, excluded = cross_validation(dataset, 0)[:1], 0
    for _ in range(100):
        trial = Trial({name: rng.dirichlet(np.ones(classes), 12) for name in "ab"})
        low, high = difference(Predictions.of(dataset, fold, [trial]), "a", "b").interval
        excluded += not low <= 0 <= high
    assert excluded <= 8


def test_the_intervals_of_a_score_hold_the_truth():
    assert min(coverage(WORLDS["score, 3 visits"], repeats=1, studies=40).values()) >= 0.89


@given(st.integers(0, 1000), st.lists(st.sampled_from([-1e30, -999, 300, 7e4]), min_size=1, max_size=2))
def test_no_average_depends_on_a_wild_cell(seed, slips):
    rng = np.random.default_rng(seed)
    clean = Rows.of(rng.normal(size=(60, 2)), np.arange(60) // 30, np.arange(60) // 2)

    def averages(factor):
        rows = clean.with_values(clean.values.copy())
        rows.values[[3, 50][: len(slips)], 0] = factor * np.array(slips)
        scalers = [
            (each.centres.tolist(), each.scales.tolist()) for each in (standard_scaler(rows), robust_scaler(rows))
        ]
        return spreads(rows), class_spreads(rows), scalers, retest(rows, None)

    assert averages(1) == averages(1.7)
    assert abs(averages(1)[0][0].mean) < 1


def test_a_cell_that_is_wild_only_in_its_class_hides_that_features_class_averages():
    values = np.random.default_rng(0).normal(size=(40, 2)) + 100 * (np.arange(40) % 2)[:, None]
    values[0, 0] = 77.7
    assert [[each is None for each in one] for one in class_spreads(Rows.of(values, np.arange(40) % 2))] == [
        [True, False]
    ] * 2


def test_a_wild_cell_leaves_no_trace_in_a_model_which_still_knows_its_table(table):
    def fitted(slip):
        values, age = table.values.copy(), table.age.copy()
        values[2, 0] = age[2] = slip
        return fit(replace(table, values=values, age=age), fold=5).model, values

    (first, values), (second, _) = fitted(7125.0), fitted(51234.0)
    assert first.info.cohort == second.info.cohort and first.info.cohort.overall[0].sd < 2
    assert onnx.load_from_string(first.content).graph == onnx.load_from_string(second.content).graph
    dataset = Dataset.of(table)
    learnt = dataset.origins[cross_validation(dataset, 0)[4].train]
    assert 2 in learnt and learnt_from(first.info, values[learnt], table.subjects[learnt])


def test_repeat_visits_move_within_the_stated_reach():
    rng = np.random.default_rng(0)
    people = np.repeat(np.arange(300), np.arange(300) % 3 + 1)
    rows = Rows.of(5 * rng.normal(size=(300, 2))[people] + rng.normal(size=(600, 2)) * [1, 3], people % 2, people)
    found = retest(rows, None)
    assert found.people == 200 and found.features == pytest.approx(1.96 * 2**0.5 * np.array([1, 3]), rel=0.1)
    assert retest(rows.take(people < 7), None) is None
