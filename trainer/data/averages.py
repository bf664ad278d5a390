"""Column averages that weigh people equally and give away no one's value, however wild."""

import numpy as np
from numpy.typing import NDArray

from shared.model_file import FEWEST_PEOPLE
from trainer.data.rows import Rows, person_weights

FEWEST_EXCEPTIONS = 3  # a mean and an SD could be solved for the values of one or two people who differ from the rest
WILD_SDS = 10.0


def moments(values: NDArray[np.floating], weights: NDArray[np.floating]) -> tuple[NDArray, NDArray]:
    """Each column's weighted mean and SD over the cells that are present; zeros for an empty column."""
    present = ~np.isnan(values)
    totals = np.maximum(weights @ present, 1e-300)
    means = weights @ np.where(present, values, 0) / totals
    return means, np.sqrt(weights @ np.where(present, values - means, 0) ** 2 / totals)


def count_people(cells: NDArray[np.bool_], people: NDArray) -> NDArray[np.intp]:
    """For each column, how many people have a true cell in it."""
    order = np.argsort(people, kind="stable")
    starts = np.unique(people[order], return_index=True)[1]
    return np.logical_or.reduceat(cells[order], starts, axis=0).sum(axis=0)


def without_wild(values: NDArray[np.floating], people: NDArray) -> NDArray[np.float64]:
    """With NaN for each cell so far out that its column's mean and SD would give it away, as a slip in typing is.

    Such a cell lies ten SDs from the other people, and outweighs their squared deviations four times over.
    """
    tame, order = np.array(values, dtype=float), np.argsort(people, kind="stable")
    starts = np.unique(people[order], return_index=True)[1]
    doubted = np.arange(tame.shape[1] if len(starts) >= FEWEST_PEOPLE else 0)
    while len(doubted):
        cells = tame[:, doubted]
        distances = np.nan_to_num(np.abs(cells - middle_values(cells)))
        # The others are all but the two farthest people, who could hide each other.
        cut = np.sort(np.maximum.reduceat(distances[order], starts, axis=0), axis=0)[-FEWEST_EXCEPTIONS]
        means, sds = moments(np.where(distances <= cut, cells, np.nan), person_weights(people))
        reach = np.maximum(WILD_SDS, 2 * np.sqrt(count_people(~np.isnan(cells), people))) * sds
        wild = (np.abs(cells - means) > reach) & (cut > 0)
        tame[:, doubted] = np.where(wild, np.nan, cells)
        doubted = doubted[wild.any(axis=0)]
    return tame


def tamed(rows: Rows) -> Rows:
    """The rows that averages may be taken of. All of a model's must leave out the same cells, or they would differ."""
    return rows.with_values(without_wild(rows.values, rows.people))


def middle_values(values: NDArray[np.floating]) -> NDArray[np.floating]:
    """Each column's median, always a value that occurs in it; NaN for an empty column."""
    return np.sort(values, axis=0)[(~np.isnan(values)).sum(axis=0) // 2, np.arange(values.shape[1])]


def publishable(values: NDArray[np.floating], people: NDArray) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Which columns have averages that may enter a model file, and which of those vary."""
    present = ~np.isnan(values)
    exceptions = count_people(present & (values != middle_values(values)), people)
    seen = count_people(present, people) >= FEWEST_PEOPLE
    varying = seen & (exceptions >= FEWEST_EXCEPTIONS)
    return varying | (seen & (exceptions == 0)), varying
