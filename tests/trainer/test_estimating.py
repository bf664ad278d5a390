"""A model for a score must not tell the scores of the people that it learnt from."""

from dataclasses import replace

import numpy as np
import pytest

from scripts.benchmarks.training_scores import least_error
from trainer.data.rows import Rows
from trainer.methods.estimating import fit_estimator

PEOPLE = 48


def cohort(signal, visits, seed):
    rng, people = np.random.default_rng(seed), np.repeat(np.arange(PEOPLE), visits)
    traits = rng.normal(size=(PEOPLE, 300))
    scores = signal * traits[:, :2].sum(axis=1) + rng.normal(size=PEOPLE)
    values = traits[people] + 0.2 * rng.normal(size=(len(people), 300))
    return replace(Rows.of(values, np.zeros(len(people)), people), targets=scores[people])


@pytest.mark.parametrize(("signal", "visits"), [(0, 1), (1, 1), (1, 3)])
def test_a_training_persons_score_is_told_little_better_than_a_strangers(signal, visits):
    members, strangers = cohort(signal, visits, seed=0), cohort(signal, visits, seed=1)
    network = fit_estimator(members, None, (0,), lambda: None).model
    assert least_error(network, members) > 0.5 * least_error(network, strangers)


def test_an_odd_score_is_not_given_back():
    members = cohort(1, 1, seed=0)
    members.targets[7] = 8
    network = fit_estimator(members, None, (0,), lambda: None).model
    assert network.predict(members.values)[7, 0] < 3
