"""The contract that every method in the registry keeps."""

import pickle
from dataclasses import replace

import numpy as np
import pytest

from trainer.data.dataset import Dataset
from trainer.data.repeatable import repeatable
from trainer.methods.method import Lesson
from trainer.methods.registry import CONFOUNDS, METHODS
from trainer.networks.network import Network


@pytest.fixture(scope="module")
def lessons(table, made_up_table):
    """For classes and for a score: one to learn from, and new people."""

    def dataset(table, score):
        table = replace(
            table, features=(*table.features[:-1], "mfcc_1"), site=np.resize(["a", "b", "c"], len(table.labels))
        )
        found = Dataset.of(replace(table, target=20 + 3 * table.values[:, 0] if score else None))
        copies = found.rows.values[:, None] + np.outer([0.5, -1, 1, 2], np.arange(12) > 9)  # rooms move the last two
        return replace(found, copies=copies.astype(np.float32))

    new = made_up_table(400, seed=5)
    return {score: (Lesson(dataset(table, score), (0,)), dataset(new, score)) for score in (False, True)}


@pytest.mark.parametrize(
    ("name", "score"),
    [
        (name, score)
        for name, each in METHODS.items()
        for score in (False, True)
        if (each.for_classes, each.for_scores)[score]
    ],
)
def test_the_contract(lessons, name, score):
    method, (lesson, new) = METHODS[name], lessons[score]
    assert method.applies(lesson.dataset)
    before = lesson.dataset.fingerprint
    with repeatable():
        fitted = pickle.loads(pickle.dumps(method.fit(lesson)))
    assert lesson.dataset.fingerprint == before
    assert isinstance(fitted.model, Network) == method.exportable
    assert bool(fitted.thresholds) == (method.exportable and not score)

    asked = method.inputs(lesson.dataset).values
    found = fitted.model.predict(asked)
    assert found.shape == (60, 1 if score else 2)
    assert score or found.sum(axis=1) == pytest.approx(np.ones(60))
    assert fitted.model.predict(asked[7:8]) == pytest.approx(found[7:8], abs=1e-4)
    assert np.isfinite(fitted.model.predict(np.outer([np.nan, 1e30, -1e30], np.ones(asked.shape[1])))).all()
    if name not in (*CONFOUNDS, "mean"):
        found, truth = fitted.model.predict(method.inputs(new).values), new.rows.outcomes
        assert np.std(found[:, 0] - truth) < truth.std() / 2 if score else np.mean(found.argmax(axis=1) == truth) > 0.65
