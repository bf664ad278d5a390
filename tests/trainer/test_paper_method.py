import numpy as np
import pytest

from shared.features.catalogue import NAMES, PAPER
from shared.table import Table
from trainer.data.dataset import Dataset
from trainer.data.rows import Rows
from trainer.generators import Source
from trainer.methods.method import Candidate
from trainer.methods.paper import Experiment, algorithm_1, best_on_eval
from trainer.methods.registry import METHODS
from trainer.methods.selection import eval_split, non_zero, rfe


def noise(people, columns):
    return Rows.of(np.random.default_rng(0).normal(size=(people, columns)), np.arange(people) % 4)


def test_48_people_become_40_train_and_8_eval():
    train, held = eval_split(noise(48, 3), (0,))
    assert np.bincount(train.labels).tolist() == [10] * 4
    assert np.bincount(held.labels).tolist() == [2] * 4


@pytest.mark.parametrize(("columns", "kept"), [(324, 68), (78, 13), (100, 20), (2, 1)])
def test_rfe_keeps_the_papers_counts(columns, kept):
    assert len(rfe(noise(40, columns)).columns) == kept


def test_a_column_goes_if_zero_or_missing_in_over_half_the_rows():
    rows = noise(40, 3)
    rows.values[:20, 0] = 0
    rows.values[:11, 1], rows.values[11:21, 1] = 0, np.nan
    assert non_zero(rows).columns.tolist() == [0, 2]


def test_the_paper_gets_only_its_own_324_features():
    dataset = Dataset.of(Table(np.array(["a", "b"]), np.array(["x", "y"]), NAMES, np.ones((2, len(NAMES)))))
    assert {NAMES[at] for at in METHODS["paper"].columns(dataset)} == set(PAPER)
    assert len(METHODS["default"].columns(dataset)) == len(NAMES)
    assert len(METHODS["default-no-mfcc"].columns(dataset)) == len(NAMES) - 104


def test_the_gate_wants_the_lowest_distance_so_far(table, monkeypatch):
    distances = np.array([3, 4, 2, 2, 2.5, 1])[:, None, None]
    monkeypatch.setattr(Source, "train", lambda *_: lambda rows: rows.values + distances)
    train, held = eval_split(Rows.of(table.values, table.labels), (0,))
    candidates, _ = algorithm_1(Experiment(train, held, rfe(train), (0,), rounds=6), "vae")
    assert [each.round for each in candidates if each.method == "vae-gated"] == [1, 3, 6]


def test_ties_go_to_the_later_round():
    candidates = [Candidate("vae", number, 0, score, None) for number, score in ((1, 0.8), (7, 0.8), (9, 0.7))]
    assert best_on_eval(candidates).round == 7


def test_each_round_adds_one_row_for_each_train_row(table):
    train, held = eval_split(Rows.of(table.values, table.labels), (0,))
    candidates, _ = algorithm_1(Experiment(train, held, rfe(train), (0,)), "vae")
    plain, gated = ([each for each in candidates if each.method == name] for name in ("vae", "vae-gated"))
    assert [(each.round, each.train_rows) for each in plain] == [(n, 50 * (n + 1)) for n in range(1, 26)]
    assert [each.train_rows for each in gated] == [50 * (n + 2) for n in range(len(gated))]
    assert 1 <= len(gated) < 25
