"""Tables share one size, so that TensorFlow compiles each of its programs once for the whole run."""

from dataclasses import replace

import numpy as np
import pytest

from shared.table import Table
from shared.table.sheet import write_csv


@pytest.fixture(scope="session")
def made_up_table():
    def make(people=60, signal=1.5, visits=1, seed=0, **described):
        """Two classes and 12 features, of which f00 and f01 differ by `signal` SDs."""
        rng = np.random.default_rng(seed)
        labels = np.repeat(np.arange(people) % 2, visits)
        values = np.repeat(rng.normal(size=(people, 12)), visits, axis=0) + 0.1 * rng.normal(size=(len(labels), 12))
        values[:, :2] += signal * labels[:, None]
        values[:, 2:][rng.random((len(labels), 10)) < 0.05] = np.nan
        subjects = np.repeat([f"code-{number:03}" for number in range(people)], visits)
        features = tuple(f"f{number:02}" for number in range(12))
        return replace(Table(subjects, np.array(["HC", "ND"])[labels], features, values), **described)

    return make


@pytest.fixture(scope="session")
def table(made_up_table):
    rng = np.random.default_rng(1)
    return made_up_table(age=rng.normal(70, 6, 60).round(), sex=rng.choice(["F", "M"], 60))


@pytest.fixture(scope="session")
def fold_fit(table):
    from trainer import fit

    return fit(table, fold=5)


@pytest.fixture
def saved(tmp_path):
    def save(table, name="table.csv"):
        rows = [[who, label, *row] for who, label, row in zip(table.subjects, table.labels, table.values, strict=True)]
        (tmp_path / name).write_text(write_csv(["subject", "label", *table.features], rows), encoding="utf-8")
        return tmp_path / name

    return save
