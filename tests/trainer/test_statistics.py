import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit
from sklearn import metrics as reference

from shared.model_file.decision import novelty_ratio
from trainer.data import metrics
from trainer.data.describe import class_spreads, spreads
from trainer.data.novelty import novelty_check
from trainer.data.rows import Rows, person_weights
from trainer.data.splits import assign_folds, people_by_class, sample_people, seeded, shuffle_outcomes
from trainer.data.thresholds import set_thresholds
from trainer.study import intervals

seeds = st.integers(0, 1000)


def visits(sizes, seed):
    rng = seeded(seed)
    labels = np.repeat(np.arange(len(sizes)), sizes)
    people = rng.permutation(np.repeat(np.arange(len(labels)), rng.integers(1, 4, len(labels))))
    return Rows.of(np.zeros((len(people), 1)), labels[people], people)


@given(st.lists(st.integers(5, 30), min_size=2, max_size=5), seeds)
def test_folds_are_stratified_and_keep_a_person_together(sizes, seed):
    rows = visits(sizes, seed)
    folds = assign_folds(rows, 5, seeded(seed))
    assert len(set(zip(rows.people, folds, strict=True))) == sum(sizes)
    counts = np.array([people_by_class(rows.take(folds == fold)) for fold in range(5)])
    assert np.ptp(counts, axis=0).max() <= 1 and np.ptp(counts.sum(axis=1)) <= 1


@given(st.lists(st.integers(8, 30), min_size=2, max_size=5), seeds)
def test_samples_are_balanced_and_shuffles_move_whole_people(sizes, seed):
    rows = visits(sizes, seed)
    sample = rows.take(sample_people(rows, "abcde", 7 * len(sizes) + 1, seeded(seed)))
    assert sorted(people_by_class(sample)) == [7] * (len(sizes) - 1) + [8]
    assert len(sample) == np.isin(rows.people, sample.people).sum()
    assert people_by_class(shuffle_outcomes(rows, seeded(seed))) == sizes


@given(st.integers(2, 5), seeds)
def test_metrics_agree_with_scikit_learn(classes, seed):
    rng = seeded(seed)
    labels, weights = np.arange(40) % classes, person_weights(rng.integers(25, size=40))
    found = rng.integers(1, 5, size=(40, classes)).astype(float)  # with ties
    found /= found.sum(axis=1, keepdims=True)
    matrix = metrics.confusion(labels, found, weights)
    expected = reference.precision_recall_fscore_support(
        labels, found.argmax(1), sample_weight=weights, zero_division=0
    )
    assert np.allclose([metrics.precision(matrix), metrics.sensitivity(matrix), metrics.class_f1(matrix)], expected[:3])
    areas = [reference.roc_auc_score(labels == k, found[:, k], sample_weight=weights) for k in range(classes)]
    assert metrics.auc(labels, found, weights) == pytest.approx(np.mean(areas))
    others = reference.recall_score(labels != 0, found.argmax(1) != 0, sample_weight=weights)
    assert metrics.specificity(matrix)[0] == pytest.approx(others)


def test_intervals_hold_the_truth_and_are_never_a_point():
    def interval(matrix):
        return intervals.interval(intervals.plausible_f1(matrix), intervals.mean_f1(matrix))

    hits = seeded(0).binomial(20, 0.75, size=(300, 2))
    ends = np.array([interval(np.array([[a, 20 - a], [20 - b, b]])) for a, b in hits])
    assert 0.91 < np.mean((ends[:, 0] <= 0.75) & (ends[:, 1] >= 0.75)) < 0.99
    low, high = interval(6 * np.eye(2))
    assert low < 0.85 and high == 1


@pytest.mark.parametrize("people", [6, 12, 200])
def test_thresholds_cover_nine_in_ten_and_are_nobodys_score(people):
    rng, covered = seeded(people), []
    rows = Rows.of(np.zeros((2 * people, 1)), np.arange(2 * people) % 2)
    for _ in range(200):
        own = expit(rng.normal(1, 1.5, 2 * people))
        threshold = set_thresholds(rows, np.column_stack([own, own]))[0]
        assert threshold not in own
        covered.append(np.mean(expit(rng.normal(1, 1.5, 500)) >= threshold))
    assert 0.89 < np.mean(covered) < 0.95


@pytest.mark.parametrize("columns", [3, 100])
def test_novelty_spares_new_people_and_flags_shifted_ones(columns):
    rng, alarms = seeded(0), []
    for _ in range(10):
        rows = Rows.of(rng.normal(size=(60, columns)), np.arange(60) % 2)
        fresh = rng.normal(size=(500, columns))
        alarms.append(np.mean(novelty_ratio(spreads(rows), novelty_check(rows), [fresh, fresh + 4]) > 1, axis=1))
    false, true = np.mean(alarms, axis=0)
    assert false < 0.025 and true > 0.95


def test_averages_cannot_be_solved_for_a_few_people():
    values = seeded(0).normal(size=(20, 4))
    values[4:, 0] = np.nan  # four people have it
    values[2:, 1] = 0  # two differ from the rest
    values[1:10, 2] = np.nan  # one has it in the first class, and all in the second
    rows = Rows.of(np.repeat(values, 3, axis=0), np.arange(60) // 30, np.arange(60) // 3)
    assert [each is not None for each in spreads(rows)] == [False, False, True, True]
    assert [each is not None for each in class_spreads(rows)[1]] == [False, False, False, True]
