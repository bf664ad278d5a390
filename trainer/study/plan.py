"""Which people each job learns from and is tested on."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from shared.runtime.errors import InputError
from trainer.data.dataset import Dataset
from trainer.data.splits import FOLDS, assign_folds, people_by_class, sample_people, seeded, shuffle_labels
from trainer.study.records import TrialJob

MAX_SEED = 2**32 - 1
FEWEST_TO_LEARN = 4  # people of a class; as many as the smallest class leaves in five-fold cross-validation


@dataclass(frozen=True)
class Split:
    train: NDArray[np.intp]  # row numbers
    test: NDArray[np.intp]
    seed: tuple[int, ...]
    repeat: int = 0
    labels: NDArray[np.intp] | None = None  # shuffled ones, in a permutation test

    def job(self, dataset: Dataset, methods: tuple[str, ...]) -> TrialJob:
        if self.labels is not None:
            dataset = replace(dataset, rows=replace(dataset.rows, labels=self.labels))
        return TrialJob(dataset.take(self.train), dataset.take(self.test), methods, self.seed)


def check_range(option: str, value: int | None, low: int, high: int) -> None:
    if value is not None and not low <= value <= high:
        raise InputError(f"{option} must be from {low} to {high:,}, not {value}.")


def cross_validation(dataset: Dataset, seed: int, repeats: int = 1, people: int | None = None) -> list[Split]:
    """Five stratified folds for each repeat, over everyone or over a fresh balanced sample of `people`."""
    check_range("--seed", seed, 0, MAX_SEED)
    splits = []
    for repeat in range(repeats):
        rng = seeded(seed, repeat, "folds")
        rows = np.arange(len(dataset.rows))
        if people is not None:
            rows = sample_people(dataset.rows, dataset.classes, people, rng)
        folds = assign_folds(dataset.rows.take(rows), FOLDS, rng)
        splits += [Split(rows[folds != k], rows[folds == k], (seed, repeat, k + 1), repeat) for k in range(FOLDS)]
    return splits


def one_or_all(splits: list[Split], fold: int | None) -> list[Split]:
    check_range("--fold", fold, 1, FOLDS)
    return splits if fold is None else [splits[fold - 1]]


def everyone(dataset: Dataset, seed: int) -> Split:
    return Split(np.arange(len(dataset.rows)), np.arange(0), (seed, 0, 0))


def permutations(dataset: Dataset, first_repeat: list[Split], count: int) -> Iterator[Split]:
    """The first repeat's people, cross-validated afresh under each of `count` shuffles of their classes."""
    rows, seed = np.union1d(first_repeat[0].train, first_repeat[0].test), first_repeat[0].seed[0]
    for repeat in range(count):
        rng = seeded(seed, repeat, "permutation")
        shuffled = shuffle_labels(dataset.rows.take(rows), rng)
        labels = dataset.rows.labels.copy()
        labels[rows] = shuffled.labels
        folds = assign_folds(shuffled, FOLDS, rng)
        for k in range(FOLDS):
            yield Split(rows[folds != k], rows[folds == k], (seed, repeat, k + 1, 1), repeat, labels)


def leave_sites_out(dataset: Dataset, seed: int) -> tuple[dict[str, Split], list[str]]:
    """A split for each site, and the sites without which too few people of some class remain.

    Someone seen at several sites is not learnt from when one of them is tested.
    """
    sites = [] if dataset.site is None else sorted(set(dataset.site.tolist()) - {""})
    splits, skipped = {}, []
    for number, site in enumerate(sites if len(sites) > 1 else []):
        test = np.flatnonzero(dataset.site == site)
        train = np.flatnonzero(~np.isin(dataset.rows.people, dataset.rows.people[test]))
        if min(people_by_class(dataset.rows.take(train))) < FEWEST_TO_LEARN:
            skipped.append(site)
        else:
            splits[site] = Split(train, test, (seed, number, 0, 2))
    return splits, skipped
