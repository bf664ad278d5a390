"""Columns that look like features and are not. People are often numbered clinic by clinic, so an id predicts well."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from shared.table.cells import is_missing, is_number

MIN_PEOPLE = 8  # with fewer, honest columns show these patterns by chance

_UNNAMED = re.compile(r"|unnamed:? ?\d+|\.{3}\d+|level_0|#", re.IGNORECASE)
_THING = (
    "subject|subj|patient|pat|participant|person|speaker|record|recording|case|study|sample|row|line|file|interview"
    "|session|visit|hospital|nhs|serial|site|centre|center|clinic"
)
_IDENTIFIER = re.compile(
    rf"(.* )?(id|uid|uuid|identifier|mrn)|id .*|(index|idx|no|nr|number|code|pid|fold|split|serial|row|rowname)"
    rf"|(subject|patient|participant|speaker|record|case)|({_THING}) ?(id|no|nr|num|number|code|index)"
)
_WITH_UNIT = re.compile(r"[$\u00a3\u20ac]\s?[\d.,]+|[+-]?[\d.,]+\s?(%|[^\W\d]{1,4})|\([\d.,]+\)|[\d.,]+-")


def doubt_from_text(name: str, cells: Sequence[str]) -> str | None:
    """Why a column is no feature, going by its name and its spelling."""
    if _UNNAMED.fullmatch(name):
        return "it has no name"
    words = re.sub(r"[\W_]+|(?<=[a-z])(?=[A-Z])", " ", name).strip().casefold()
    if _IDENTIFIER.fullmatch(words):
        return "it is named like an identifier"
    if holds_text(cells):
        return "it holds text"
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
    values: NDArray[np.float64], subjects: NDArray[np.str_], labels: NDArray[np.str_]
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
        if _is_serial(column) or (
            np.array_equal(column, own[person])
            and (_is_serial(column[np.sort(first_rows)]) or (np.array_equal(own, in_code) and np.ptp(own) > 0))
        ):
            doubts[position] = "it numbers the rows or the people"
        elif _copies(column, classes):
            doubts[position] = "it copies the label"
    return doubts


def _is_serial(column: NDArray[np.float64]) -> bool:
    """Distinct whole numbers that run in order, leave almost no gaps, or are all of one great length."""
    if not np.all(column == np.round(column)) or len(np.unique(column)) < len(column):
        return False
    steps, low, high = np.diff(column), column.min(), column.max()
    same_length = low >= 1e6 and len(f"{low:.0f}") == len(f"{high:.0f}")
    return bool(np.all(steps > 0) or np.all(steps < 0) or high - low < 1.2 * len(column) or same_length)


def _copies(column: NDArray[np.float64], classes: NDArray[np.intp]) -> bool:
    """The class gives the value, but for a rare slip. This also finds a column that flags one class."""
    filled = ~np.isnan(column)
    kinds, kind = np.unique(column[filled], return_inverse=True)
    if filled.mean() < 0.5 or not 2 <= len(kinds) <= min(classes.max() + 1, 100):
        return False
    counts = np.zeros((classes.max() + 1, len(kinds)), dtype=int)
    np.add.at(counts, (classes[filled], kind), 1)
    outside_commonest = len(kind) - counts.sum(axis=0).max()
    slips = len(kind) - counts.max(axis=1).sum()
    return bool(outside_commonest >= MIN_PEOPLE / 2 and slips <= outside_commonest / 10)
