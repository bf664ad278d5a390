"""What leaves a site, and what the combining site makes of it."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shared.runtime.errors import InputError
from trainer.data.rows import Rows
from trainer.data.splits import seeded
from trainer.sites.together.averages import take_averages
from trainer.sites.together.contribution import contribute
from trainer.sites.together.exposure import measure_exposure, ordinary_averages
from trainer.sites.together.groups import form_groups
from trainer.sites.together.population import pool


def site(counts, seed=0, features=12, offset=0.0, visits=1):
    """Class k lies two SDs up in feature k."""
    rng, labels = np.random.default_rng(seed), np.repeat(np.arange(len(counts)), counts)
    values = rng.normal(size=(len(labels), features)) + 2 * np.eye(features)[labels] + offset
    people = np.repeat(np.arange(len(labels)), visits)
    return Rows(values[people], labels[people], people, len(counts))


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.integers(0, 12), min_size=1, max_size=6).filter(lambda counts: sum(counts) >= 5), st.integers(1, 3))
def test_everyone_is_in_one_group_of_five_or_more(counts, visits):
    groups = form_groups(site(counts, visits=visits), "leeds")
    assert min(group.headcount for group in groups) >= 5
    assert sorted(person for group in groups for person in set(group.people)) == list(range(sum(counts)))
    if all(count >= 5 for count in counts if count):
        assert all(len(set(group.labels)) == 1 for group in groups)


def test_copies_of_a_row_count_as_one_person():
    once, thrice = (take_averages(site([8, 9], visits=visits), "leeds") for visits in (1, 3))
    assert thrice.mixes.tolist() == once.mixes.tolist() == [[8, 0], [0, 9]]
    assert np.array_equal(thrice.means, once.means) and np.allclose(thrice.patterns, once.patterns)


def test_a_value_that_few_people_have_leaves_no_trace():
    rows = site([10, 10])
    rows.values[:, 3], rows.values[4:, 4] = 0, np.nan
    other = rows.with_values(rows.values.copy())
    rows.values[0, 3:6], other.values[0, 3:6] = [7, 7, 1e6], [99, 99, 1e9]
    for ours, theirs in zip(*(vars(take_averages(each, "leeds")).values() for each in (rows, other)), strict=True):
        assert np.array_equal(ours, theirs, equal_nan=True)


def test_two_versions_give_only_a_blurred_row_where_exact_averages_give_it_whole():
    rows, errors = site([10, 10], features=200), []
    for summarise in (ordinary_averages, lambda each: take_averages(each, "leeds")):
        before, after = summarise(rows), summarise(rows.take(rows.people != 0))
        solved = before.mixes.sum(axis=1) @ before.means - after.mixes.sum(axis=1) @ after.means
        errors.append(np.nanstd(solved - rows.values[0]))
    assert errors[0] < 0.01 and errors[1] > 0.7


def test_a_microphone_that_goes_with_the_diagnosis_is_no_class_effect():
    moved = np.r_[np.zeros(6), np.full(6, 3.0)]
    sites = [site([60, 0], 1, offset=-moved), site([30, 30], 2), site([0, 60], 3, offset=moved)]
    population = pool([take_averages(each, "any") for each in sites])
    gaps = population.means[1] - population.means[0]
    assert gaps[:2] == pytest.approx([-2, 2], abs=0.7) and np.abs(gaps[2:]).max() < 0.7
    assert population.site_variances[6:].min() > 4 > 0.3 > population.site_variances[:6].max()


def test_a_class_of_under_five_at_every_site_is_still_learnt():
    averages = [take_averages(site([9, 8, 3], seed), f"site-{seed}") for seed in range(12)]
    assert not any((each.mixes[:, :2].sum(axis=1) == 0).any() for each in averages)
    population = pool(averages)
    assert population.means[2, 2] - population.means[:2, 2].mean() == pytest.approx(2, abs=0.6)
    generated = population.generate(seeded(0))
    assert generated.values[generated.labels == 2].mean(axis=0) == pytest.approx(population.means[2])


def test_exposure_rises_with_features_and_falls_with_people():
    few, many = (
        measure_exposure(rows, lambda each: take_averages(each, "leeds"))
        for rows in (site([6, 6], features=150), site([100, 100], features=4))
    )
    assert few.membership > 0.95 and many.membership < 0.6
    assert 0.7 < few.nearness < 0.97
    assert measure_exposure(site([5], features=150), ordinary_averages).membership > 0.95


def test_tables_that_cannot_be_contributed(made_up_table):
    with pytest.raises(InputError, match="needs 5 people"):
        contribute(made_up_table(4, visits=4), "leeds")
    with pytest.raises(InputError, match="holds 2 sites"):
        contribute(replace(made_up_table(20), site=np.repeat(["a", "b"], 10)), "leeds")
