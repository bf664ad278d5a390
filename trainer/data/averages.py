"""Column averages that weigh people equally and give away no one's value."""

import numpy as np
from numpy.typing import NDArray

from shared.model_file import FEWEST_PEOPLE

FEWEST_EXCEPTIONS = 3  # a mean and an SD could be solved for the values of one or two people who differ from the rest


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


def publishable(values: NDArray[np.floating], people: NDArray) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Which columns have averages that may enter a model file, and which of those vary."""
    present = ~np.isnan(values)
    middle = np.sort(values, axis=0)[present.sum(axis=0) // 2, np.arange(values.shape[1])]
    exceptions = count_people(present & (values != middle), people)
    seen = count_people(present, people) >= FEWEST_PEOPLE
    varying = seen & (exceptions >= FEWEST_EXCEPTIONS)
    return varying | (seen & (exceptions == 0)), varying
