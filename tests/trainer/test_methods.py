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
def lesson(table):
    return Lesson(
        Dataset.of(replace(table, features=(*table.features[:-1], "mfcc_1"), site=np.repeat(["a", "b"], 30))), (0,)
    )


@pytest.mark.parametrize("name", [name for name, method in METHODS.items() if method.for_classes])
def test_the_contract(lesson, made_up_table, name):
    method, dataset = METHODS[name], lesson.dataset
    assert method.applies(dataset)
    before = dataset.fingerprint
    with repeatable():
        fitted = pickle.loads(pickle.dumps(method.fit(lesson)))
    assert dataset.fingerprint == before
    assert isinstance(fitted.model, Network) == method.exportable == bool(fitted.thresholds)

    asked = method.inputs(dataset).values
    found = fitted.model.predict(asked)
    assert found.shape == (60, 2) and found.sum(axis=1) == pytest.approx(np.ones(60))
    assert fitted.model.predict(asked[7:8]) == pytest.approx(found[7:8], abs=1e-5)
    assert np.isfinite(fitted.model.predict(np.outer([np.nan, 1e30, -1e30], np.ones(asked.shape[1])))).all()
    if name not in CONFOUNDS:
        fresh = method.inputs(replace(dataset, rows=Dataset.of(made_up_table(400, seed=5)).rows))
        assert np.mean(fitted.model.predict(fresh.values).argmax(axis=1) == fresh.labels) > 0.65
