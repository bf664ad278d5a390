"""Cheap ways to add rows. A generator has earned its cost only if it does better than these."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from sklearn.neighbors import NearestNeighbors

from trainer.data.rows import Rows
from trainer.generators import Sampler
from trainer.networks.budget import Budget

NOISE_SDS = 0.5
NEIGHBOURS = 5


def copies(_rows: Rows, learn: Sequence[NDArray], _budget: Budget, _rng: np.random.Generator) -> Sampler:
    return lambda wanted: np.repeat(wanted.values[None].astype(np.float32), len(learn), axis=0)


def noise(_rows: Rows, learn: Sequence[NDArray], _budget: Budget, rng: np.random.Generator) -> Sampler:
    def sample(wanted: Rows) -> NDArray[np.float32]:
        shape = (len(learn), *wanted.values.shape)
        return wanted.values.astype(np.float32) + NOISE_SDS * rng.standard_normal(shape, dtype=np.float32)

    return sample


def smote(rows: Rows, learn: Sequence[NDArray], _budget: Budget, rng: np.random.Generator) -> Sampler:
    """Move each row part of the way to one of the nearest train rows of its class.

    imbalanced-learn's SMOTE cannot say which row a new one came from, which the tuning set and the weights need.
    """

    def sample(wanted: Rows) -> NDArray[np.float32]:
        made = np.repeat(wanted.values[None].astype(np.float32), len(learn), axis=0)
        for label in np.intersect1d(rows.labels, wanted.labels):
            own, asked = rows.values[rows.labels == label], wanted.labels == label
            search = NearestNeighbors(n_neighbors=min(NEIGHBOURS + 1, len(own))).fit(own)
            near = search.kneighbors(wanted.values[asked], return_distance=False)
            # A train row's nearest is itself.
            ranks = rng.integers(min(1, len(own) - 1), near.shape[1], size=(len(learn), len(near)))
            partners = own[near[np.arange(len(near)), ranks]]
            made[:, asked] += rng.random((*ranks.shape, 1)) * (partners - made[:, asked])
        return made

    return sample
