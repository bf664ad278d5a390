"""Columns that look like features and are not. People are often numbered clinic by clinic, so an id predicts well."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from shared.table.cells import is_missing, is_number
from shared.table.dates import holds_dates
from shared.table.identifying import DATE, DESCRIBES, IDENTIFIER, TEST_SCORE, in_words

MIN_PEOPLE = 8  # with fewer, honest columns show these patterns by chance

_UNNAMED = re.compile(r"|unnamed:? ?\d+|\.{3}\d+|level_0|#", re.IGNORECASE)
_BY_NAME = {
    IDENTIFIER: "it is named like an identifier",
    DATE: "it is a date",
    TEST_SCORE: "it is a test's score, which the diagnosis may rest on",
    DESCRIBES: "it describes the person or the visit",
}
_WITH_UNIT = re.compile(r"[$\u00a3\u20ac]\s?[\d.,]+|[+-]?[\d.,]+\s?(%|[^\W\d]{1,4})|\([\d.,]+\)|[\d.,]+-")


def doubt_from_text(name: str, cells: Sequence[str]) -> str | None:
    """Why a column is no feature, going by its name and its spelling."""
    if _UNNAMED.fullmatch(name):
        return "it has no name"
    if holds_text(cells) and not IDENTIFIER.fullmatch(in_words(name)):
        return "it holds text"
    if why := next((why for pattern, why in _BY_NAME.items() if pattern.fullmatch(in_words(name))), None):
        return why
    if any(cell[:1] == "0" and cell[1:].isdigit() for cell in cells) and all(map(str.isdigit, filter(None, cells))):
        return "its leading zeros mark it as a code"
    return None


def holds_text(cells: Sequence[str]) -> bool:
    """Words throughout. A column of numbers with some text in it, or with units, is a mistake to report instead."""
    if any(is_number(cell) for cell in cells):
        return False
    filled = [cell for cell in cells if not is_missing(cell)]
    return not all(_WITH_UNIT.fullmatch(cell) or cell.startswith("#") for cell in filled)


def doubts_from_values(
    values: NDArray[np.float64],
    subjects: NDArray[np.str_],
    labels: NDArray[np.str_],
    target: NDArray[np.float64] | None,
) -> dict[int, str]:
    """Why columns are no features, by their position, going by their numbers."""
    codes, first_rows, person = np.unique(subjects, return_index=True, return_inverse=True)
    if len(codes) < MIN_PEOPLE:
        return {}
    in_code = np.array([float(([*re.findall(r"\d+", code)] or ["nan"])[-1]) for code in codes])
    classes = np.unique(labels, return_inverse=True)[1]
    doubts = {}
    for position, column in enumerate(values.T):
        own = column[first_rows]
        is_constant = np.all((column == own[person]) | np.isnan(column) | np.isnan(own[person]))
        if _is_serial(column) or (
            is_constant
            and (_is_serial(column[np.sort(first_rows)]) or (np.mean(own == in_code) > 0.9 and np.ptp(in_code) > 0))
        ):
            doubts[position] = "it numbers the rows or the people"
        elif _is_date(column):
            doubts[position] = "it is a date"
        elif _copies(column[labels != ""], classes[labels != ""]):
            doubts[position] = "it copies the label"
        elif target is not None and _follows(column, target):
            doubts[position] = "it copies the target"
    return doubts


def _whole_numbers(column: NDArray[np.float64]) -> NDArray[np.float64] | None:
    filled = column[~np.isnan(column)]
    return filled if len(filled) >= MIN_PEOPLE and np.all(filled == np.round(filled)) else None


def _is_serial(column: NDArray[np.float64]) -> bool:
    """Distinct whole numbers that run in order, lie too close to be distinct by chance, or are all of one great length.

    A few blanks, slips and jumps from one clinic's numbers to the next's make no difference.
    """
    numbers = _whole_numbers(column)
    if numbers is None or len(distinct := np.unique(numbers)) < 0.9 * len(numbers):
        return False
    rising, gaps = np.mean(np.diff(numbers) > 0), np.sort(np.diff(distinct))
    chance_ties = len(numbers) / (2 * gaps[: round(0.9 * len(gaps))].mean())
    crowded = np.mean(gaps == 1) > 0.8 or chance_ties >= 7 + 4 * (len(numbers) - len(distinct))
    same_length = distinct[0] >= 1e6 and len(f"{distinct[0]:.0f}") == len(f"{distinct[-1]:.0f}")
    return bool(not 0.1 < rising < 0.9 or crowded or same_length)


def _is_date(column: NDArray[np.float64]) -> bool:
    numbers = column[~np.isnan(column)]
    return len(numbers) >= MIN_PEOPLE and bool(np.ptp(numbers)) and holds_dates(numbers)


def _follows(column: NDArray[np.float64], target: NDArray[np.float64]) -> bool:
    """The target on another scale, such as a percentage."""
    both = np.isfinite(column) & np.isfinite(target)
    if both.sum() < MIN_PEOPLE or not (np.ptp(column[both]) and np.ptp(target[both])):
        return False
    return bool(abs(np.corrcoef(column[both], target[both])[0, 1]) > 0.995)


def _copies(column: NDArray[np.float64], classes: NDArray[np.intp]) -> bool:
    """The class gives the value, but for a rare slip. This also finds a column that flags one class."""
    filled = ~np.isnan(column)
    kinds, kind = np.unique(column[filled], return_inverse=True)
    if filled.sum() <= len(filled) / 2 or not 2 <= len(kinds) <= min(classes.max() + 1, 100):
        return False
    counts = np.zeros((classes.max() + 1, len(kinds)), dtype=int)
    np.add.at(counts, (classes[filled], kind), 1)
    outside_commonest = len(kind) - counts.sum(axis=0).max()
    slips = len(kind) - counts.max(axis=1).sum()
    return bool(outside_commonest >= MIN_PEOPLE / 2 and slips <= outside_commonest / 10)
