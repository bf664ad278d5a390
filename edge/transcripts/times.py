"""Times in the cells of a sheet."""

import re
import unicodedata

from shared.runtime.errors import InputError
from shared.table.sheet import Sheet

TIME = re.compile(r"(?:(?:(\d{1,2}):)?(\d{1,3}):)?(\d{0,9}[.,]?\d+(?:e[+-]?\d{1,2})?)\s?s?", re.I)
_UNIT = re.compile(r"\W*(s|secs?|seconds)\W*", re.I)  # in a row under the header


def timed_rows(sheet: Sheet, start: int, end: int) -> list[tuple[int, tuple[str, ...]]]:
    """The numbered rows, without a row of units under the header."""
    return [
        (row, cells)
        for row, cells in enumerate(sheet.rows)
        if row or not (_UNIT.fullmatch(cells[start]) and _UNIT.fullmatch(cells[end]))
    ]


def read_time(sheet: Sheet, row: int, position: int) -> float:
    parts = TIME.fullmatch(unicodedata.normalize("NFKC", sheet.rows[row][position]).removeprefix("+"))
    if not parts:
        raise InputError(f"{sheet.place(row, position)} is not a time. Write seconds, as 62.5, or 1:02.5.")
    hours, minutes, seconds = (float(part.replace(",", ".")) for part in parts.groups("0"))
    return 3600 * hours + 60 * minutes + seconds
