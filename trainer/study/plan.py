"""Which people each job learns from and is tested on."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from shared.runtime.errors import InputError
from trainer.data.dataset import Dataset
from trainer.data.rows import Rows
from trainer.data.splits import FOLDS, assign_folds, people_by_class, sample_people, seeded, shuffle_outcomes
from trainer.study.records import TrialJob

MAX_SEED = 2**32 - 1
FEWEST_TO_LEARN = 4  # people of a class; as many as the smallest class leaves in five-fold cross-validation
MOST_SITE_FOLDS = 10


@dataclass(frozen=True)
class Split:
    train: NDArray[np.intp]  # row numbers
    test: NDArray[np.intp]
    seed: tuple[int, ...]
    repeat: int = 0
    fold: int = 0  # from 1, in a cross-validation
    shuffled: NDArray | None = None  # everyone's classes or scores, in a permutation test

    def of(self, dataset: Dataset) -> Dataset:
        return dataset if self.shuffled is None else replace(dataset, rows=dataset.rows.with_outcomes(self.shuffled))

    def job(self, dataset: Dataset, methods: tuple[str, ...]) -> TrialJob:
        dataset = self.of(dataset)
        return TrialJob(dataset.take(self.train), dataset.take(self.test), methods, self.seed)


def check_range(parameter: str, value: int | None, low: int, high: int) -> None:
    if value is not None and not low <= value <= high:
        raise InputError(f"`{parameter}=` must be from {low} to {high:,}, not {value}.")


def cross_validation(dataset: Dataset, seed: int, repeats: int = 1, people: int | None = None) -> list[Split]:
    """Five stratified folds for each repeat, over everyone or over a fresh balanced sample of `people`."""
    check_range("seed", seed, 0, MAX_SEED)
    splits = []
    for repeat in range(repeats):
        rng = seeded(seed, repeat, "folds")
        rows = np.arange(len(dataset.rows))
        if people is not None:
            rows = sample_people(dataset.rows, dataset.classes, people, rng)
        folds = assign_folds(dataset.rows.take(rows), FOLDS, rng)
        splits += [
            Split(rows[folds != k], rows[folds == k], (seed, repeat, k + 1), repeat, k + 1) for k in range(FOLDS)
        ]
    return splits


def one_or_all(splits: list[Split], fold: int | None) -> list[Split]:
    check_range("fold", fold, 1, FOLDS)
    return splits if fold is None else [splits[fold - 1]]


def everyone(rows: NDArray[np.intp], seed: int) -> Split:
    return Split(rows, np.arange(0), (seed, 0, 0))


def can_learn(rows: Rows) -> bool:
    return min(people_by_class(rows)) >= FEWEST_TO_LEARN and rows.headcount >= 2 * FEWEST_TO_LEARN


def permutations(dataset: Dataset, first: Split, count: int, crossed: bool) -> Iterator[Split]:
    """The first split's people under each of `count` shuffles of their outcomes: in fresh folds, if `crossed`."""
    rows, seed = np.union1d(first.train, first.test), first.seed[0]
    for repeat in range(count):
        rng, outcomes = seeded(seed, repeat, "permutation"), dataset.rows.outcomes.copy()
        for part in [rows] if crossed else [first.train, first.test]:
            outcomes[part] = shuffle_outcomes(dataset.rows.take(part), rng).outcomes
        if not crossed:
            yield replace(first, seed=(seed, repeat, 0, 1), repeat=repeat, shuffled=outcomes)
            continue
        folds = assign_folds(dataset.rows.with_outcomes(outcomes).take(rows), FOLDS, rng)
        for k in range(FOLDS):
            yield Split(rows[folds != k], rows[folds == k], (seed, repeat, k + 1, 1), repeat, k + 1, outcomes)


def leave_sites_out(dataset: Dataset, seed: int) -> tuple[list[Split], list[str]]:
    """A split for each site, and the sites without which too few people of some class remain.

    Many sites are left out several at a time. Someone seen at several is not learnt from when one of them is tested.
    """
    splits: list[Split] = []
    skipped: list[str] = []
    for number in range(min(len(dataset.sites), MOST_SITE_FOLDS)):
        sites = dataset.sites[number::MOST_SITE_FOLDS]
        test = np.flatnonzero(np.isin(np.asarray(dataset.site), sites))
        train = np.flatnonzero(~np.isin(dataset.rows.people, dataset.rows.people[test]))
        if not can_learn(dataset.rows.take(train)):
            skipped += sites
        elif len(test):
            splits.append(Split(train, test, (seed, number, 0, 2)))
    return splits, skipped
