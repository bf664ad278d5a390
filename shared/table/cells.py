"""Text cells as numbers, however a locale or a spreadsheet wrote them."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from shared.runtime.errors import InputError
from shared.table.sheet import Sheet

MISSING = frozenset({"", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "null", "?", "-", "--", "\u2013", "\u2014", "."})
LARGEST = 1e30  # models compute in float32, which ends at 3e38

_MARKS = {".": ",", ",": "."}  # each decimal mark, and the thousands mark that goes with it
_PLAIN = {mark: re.compile(rf"[+-]?(\d+([{mark}]\d*)?|[{mark}]\d+)([eE][+-]?\d+)?") for mark in _MARKS}
_GROUPED = {
    mark: re.compile(rf"[+-]?[1-9]\d{{0,2}}([{other} '\u2019]\d{{3}})+([{mark}]\d*)?") for mark, other in _MARKS.items()
}
_EITHER = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")  # 1.234 is a fraction in London and over a thousand in Berlin


def is_missing(cell: str) -> bool:
    return cell.casefold() in MISSING


def is_number(cell: str) -> bool:
    return any(_reads_with(_tidy(cell), mark) for mark in _MARKS)


def read_numbers(sheet: Sheet, positions: Sequence[int]) -> NDArray[np.float64]:
    """These columns as a (rows, columns) matrix with NaN where missing. One decimal mark must serve them all."""
    rows = [[row[position] for position in positions] for row in sheet.rows]
    values = _plain_numbers(rows, "," if sheet.separator == ";" else ".")
    if values is None:
        values = _local_numbers(sheet, positions, rows)
    values = values.reshape(len(rows), len(positions))
    for row, column in np.argwhere(np.abs(values) > LARGEST)[:1]:
        raise InputError(f"{sheet.place(row, positions[column])} is infinite or too large. Correct it or empty it.")
    return values


def _plain_numbers(rows: list[list[str]], mark: str) -> NDArray[np.float64] | None:
    """The quick way, for files that programs wrote with the decimal mark that usually goes with their separator."""
    # Python alone reads 1_000 as a number.
    if any("_" in text or _MARKS[mark] in text for text in map("".join, rows)):
        return None
    pointed = rows if mark == "." else ([cell.replace(",", ".") for cell in row] for row in rows)
    try:
        return np.array([np.array([cell or "nan" for cell in row], dtype=float) for row in pointed])
    except ValueError:
        return None


def _local_numbers(sheet: Sheet, positions: Sequence[int], rows: list[list[str]]) -> NDArray[np.float64]:
    def place(cell: str) -> str:
        row = next(row for row, cells in enumerate(rows) if cell in cells)
        return sheet.place(row, positions[rows[row].index(cell)])

    texts = {cell: _tidy(cell) for row in rows for cell in row}
    proof: dict[str, str] = {}  # for each decimal mark, the first cell that reads with it alone
    doubtful: dict[str, str] = {}  # for each mark, the first cell in which it could be either kind
    grouped = False
    for cell, text in texts.items():
        if _EITHER.fullmatch(text):
            doubtful.setdefault(text[-4], cell)
        elif not is_missing(text):
            marks = [mark for mark in _MARKS if _reads_with(text, mark)]
            if not marks:
                raise InputError(f"{place(cell)} holds text among the numbers. Correct it, or empty it if unknown.")
            if len(marks) == 1:
                proof.setdefault(marks[0], cell)
                grouped = grouped or _MARKS[marks[0]] in text
    if len(proof) > 1:
        comma = place(proof[","]).removeprefix(f"{sheet.source}, ")
        raise InputError(f"{place(proof['.'])} has a decimal point, but {comma} has a decimal comma. Use one of them.")
    mark = next(iter(proof), "," if sheet.separator == ";" else ".")
    if _MARKS[mark] in doubtful and not grouped:
        raise InputError(
            f"{place(doubtful[_MARKS[mark]])}: its {_MARKS[mark]!r} could mark decimals or thousands. "
            "Save the file with commas between cells, decimal points and no thousands separators."
        )
    plain = str.maketrans(mark, ".", f"{_MARKS[mark]} '\u2019")
    number = {cell: np.nan if is_missing(text) else float(text.translate(plain)) for cell, text in texts.items()}
    return np.array([np.array([number[cell] for cell in row]) for row in rows])


def _tidy(cell: str) -> str:
    return cell if cell.isascii() else unicodedata.normalize("NFKC", cell).replace("\u2212", "-")


def _reads_with(text: str, mark: str) -> bool:
    return bool(_PLAIN[mark].fullmatch(text) or _GROUPED[mark].fullmatch(text))
