"""Slips among a table's values: a wild cell, and one person entered under two codes."""

import warnings

import numpy as np
from numpy.typing import NDArray

from shared.table.columns import MIN_PEOPLE

WILD_SDS = 300.0  # honest times and counts have long tails
ABSURD = 1e15  # no measurement is so large, in any unit
STAND_INS = (-999, -9999, -99999)  # what is typed for "missing"
LIKELY_STAND_INS = (-99, 99, 999, 9999, 99999)
STAND_IN_SDS = 10.0

COMPARED = 40  # columns
SAME_SDS = 0.002  # a copy may have been rounded
SAME_SHARE = 0.8  # or edited in a few cells
NEIGHBOURS = 4


def is_wild(values: NDArray[np.float64], scores: NDArray[np.float64]) -> NDArray[np.bool_]:
    """Which cells can't be measurements. `scores` are in SDs from the mean, and NaN where that is not known."""
    far = np.abs(scores)
    likely = np.isin(values, LIKELY_STAND_INS) & (far > STAND_IN_SDS)
    return (far > WILD_SDS) | (np.abs(values) > ABSURD) | np.isin(values, STAND_INS) | likely


def robust_scores(values: NDArray[np.float64]) -> NDArray[np.float64]:
    """Each cell in SDs from its column's middle, both judged without the tails. NaN in a column that barely varies."""
    with warnings.catch_warnings(action="ignore"):  # of empty columns
        low, middle, high = np.nanquantile(values, [0.1, 0.5, 0.9], axis=0, method="nearest")
        return (values - middle) / np.where(high > low, (high - low) / 2.56, np.nan)


def copied_rows(scores: NDArray[np.float64], subjects: NDArray[np.str_]) -> list[tuple[int, int]]:
    """Pairs of rows under different codes that hold the same measurements."""
    fine = [column for column in scores.T if len(np.unique(column[np.isfinite(column)])) >= max(len(column) / 4, 4)]
    if len(fine) < 3 or len(scores) < MIN_PEOPLE:
        return []
    sample = np.column_stack(fine[:: -(-len(fine) // COMPARED)])
    pairs = set()
    for column in sample.T[:5]:  # a copy lies beside its original in the order of almost any column
        order = np.argsort(column)
        for step in range(1, NEIGHBOURS + 1):
            first, second = order[:-step], order[step:]
            gaps = np.abs(sample[first] - sample[second])
            both, same = np.isfinite(gaps).sum(axis=1), (gaps <= SAME_SDS).sum(axis=1)
            exact = (both >= 3) & (both > sample.shape[1] / 2) & ((gaps == 0).sum(axis=1) == both)
            copied = (exact | (same >= np.maximum(SAME_SHARE * both, 8))) & (subjects[first] != subjects[second])
            pairs |= {
                (min(pair), max(pair)) for pair in zip(first[copied].tolist(), second[copied].tolist(), strict=True)
            }
    return sorted(pairs)
