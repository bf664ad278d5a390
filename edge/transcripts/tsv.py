"""Transcripts as a table: a row for each passage or word, with its start, end, speaker and text."""

import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path

from edge.transcripts.passage import Passage, checked
from shared.runtime.errors import InputError
from shared.table.sheet import Sheet, read_sheet, write_csv

# With the names that Praat's "Down to Table" and ELAN's tab-delimited export give.
COLUMNS = {
    "start": ("start", "start_s", "start time", "begin", "begin time - ss.msec", "begin time", "onset", "tmin"),
    "end": ("end", "end_s", "end time", "end time - ss.msec", "stop", "offset", "tmax"),
    "speaker": ("speaker", "role", "tier", "participant"),
    "text": ("text", "word", "words", "utterance", "transcript", "annotation"),
}

_UNIT = re.compile(r"\W*(s|secs?|seconds)\W*", re.I)  # in a row under the header
_TIME = re.compile(r"(?:(?:(\d{1,2}):)?(\d{1,3}):)?(\d{0,9}[.,]?\d+(?:e[+-]?\d{1,2})?)\s?s?", re.I)


def read(path: Path) -> list[Passage]:
    sheet = read_sheet(path, expect=[name for names in COLUMNS.values() for name in names])
    start, end, speaker = (_required(sheet, column) for column in ("start", "end", "speaker"))
    text = sheet.find(*COLUMNS["text"])
    whole = all(cell.isdecimal() for cell in sheet.column(start) + sheet.column(end))
    per_second = 1000 if whole and text is None and sheet.find("begin") == start else 1  # ADReSSo's segmentation
    return [
        checked(
            Passage(
                cells[speaker],
                read_time(sheet, row, start) / per_second,
                read_time(sheet, row, end) / per_second,
                "" if text is None else cells[text],
            ),
            f"Line {sheet.lines[row]} of {path}",
        )
        for row, cells in timed_rows(sheet, start, end)
    ]


def timed_rows(sheet: Sheet, start: int, end: int) -> list[tuple[int, tuple[str, ...]]]:
    """The numbered rows, without a row of units under the header."""
    return [
        (row, cells)
        for row, cells in enumerate(sheet.rows)
        if row or not (_UNIT.fullmatch(cells[start]) and _UNIT.fullmatch(cells[end]))
    ]


def _required(sheet: Sheet, column: str) -> int:
    position = sheet.find(*COLUMNS[column])
    if position is None:
        raise InputError(f"{sheet.source} has no `{column}` column. Its header should be: {', '.join(COLUMNS)}.")
    return position


def read_time(sheet: Sheet, row: int, position: int) -> float:
    parts = _TIME.fullmatch(unicodedata.normalize("NFKC", sheet.rows[row][position]).removeprefix("+"))
    if not parts:
        raise InputError(f"{sheet.place(row, position)} is not a time. Write seconds, as 62.5, or 1:02.5.")
    hours, minutes, seconds = (float(part.replace(",", ".")) for part in parts.groups("0"))
    return 3600 * hours + 60 * minutes + seconds


def write(path: Path, passages: Sequence[Passage], duration_s: float) -> None:
    rows = [(said.start_s, said.end_s, said.speaker, said.text) for said in passages]
    # Without the byte-order mark, Excel garbles accents.
    path.write_bytes(write_csv(COLUMNS, rows, separator="\t").encode("utf-8-sig"))
