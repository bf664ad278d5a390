"""Where the default method is most easily beaten by plain logistic regression."""

import numpy as np
import pytest

from trainer.data.rows import Rows
from trainer.methods.default import train_panel, weigh_experts
from trainer.methods.experts import solved_experts


def test_a_class_that_lies_in_the_difference_of_near_copies_is_found():
    rng, labels = np.random.default_rng(0), np.arange(400) % 2
    values = rng.normal(size=(400, 1)) + 0.05 * rng.normal(size=(400, 40))
    values[:, :20] += 0.25 * labels[:, None]
    rows = Rows.of(values, labels)
    found = solved_experts(rows.take(np.arange(60)))["linear"](rows.values[60:].astype(np.float32)).numpy()
    assert np.mean(found.argmax(axis=1) == labels[60:]) > 0.85


def test_a_class_that_an_inner_fold_lacks_keeps_its_place():
    labels = 2 * (np.arange(20) % 2)
    values = (np.random.default_rng(0).normal(size=(20, 4)) + 2 * labels[:, None] - 2).astype(np.float32)
    found = solved_experts(Rows(values, labels, np.arange(20), 3))["linear"](values).numpy()
    assert found.argmax(axis=1).tolist() == labels.tolist()


def test_among_few_people_no_expert_is_dropped_unless_all_have_failed():
    labels = (np.arange(24) < 6).astype(int)
    rows, noise = Rows.of(np.zeros((24, 1)), labels), np.random.default_rng(0).normal(size=(3, 24, 2))
    truth = np.eye(2)[labels] - np.eye(2)[labels].mean(axis=0)
    assert weigh_experts(noise + np.array([3, 1, 0])[:, None, None] * truth, rows)[1].min() > 0.1
    assert weigh_experts(noise - truth, rows)[0].max() < 0.01


def test_a_small_class_is_given_its_share_of_the_probability():
    rng, labels = np.random.default_rng(0), (np.arange(1048) % 4 == 0).astype(int)
    values = rng.normal(size=(1048, 200)) + 0.3 * labels[:, None]
    model = train_panel(Rows.of(values[:48], labels[:48]), (0,), lambda: None).combined().model
    assert model.predict(values[48:])[:, 1].mean() == pytest.approx(0.25, abs=0.05)
