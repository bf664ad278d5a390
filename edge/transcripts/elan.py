"""ELAN's two tab-delimited exports: a row for each annotation with no header, and a column for each tier."""

import csv
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import dropwhile
from pathlib import Path
from statistics import median

from edge.transcripts.passage import Passage
from edge.transcripts.tiers import Tiers
from edge.transcripts.times import TIME
from shared.runtime.errors import InputError
from shared.runtime.text import read_text
from shared.table.sheet import Sheet

MOST_COLUMNS = 100
_NO_TIER = re.compile(r"((begin|end) time|duration)\b.*|file( ?(name|path))?|", re.I)
_FRAMES = re.compile(r"\d\d(:\d\d){3}")

Row = tuple[int, Passage, Sequence[str]]  # its line, its times, and its cells


def read_export(path: Path) -> Sheet | None:
    """The file as a sheet with a header, if it is laid out as ELAN does it. ELAN escapes no quotation marks."""
    text = read_text(path)
    separator = "\t" if "\t" in text else max(",;", key=text.count)
    lines = {at: line[:100_000] for at, line in enumerate(text.split("\n"), 1) if line.strip(f' "{separator}')}
    split = ((at, [*map(str.strip, next(csv.reader([line], delimiter=separator)))]) for at, line in lines.items())
    rows = dict(dropwhile(lambda row: sum(map(bool, row[1])) < 3, split))  # the recording's name may come first
    width = max(map(len, rows.values()), default=0)
    if not 0 < width <= MOST_COLUMNS:
        return None
    full = [(*row, *[""] * (width - len(row))) for row in rows.values()]
    if full[0][0].lower().startswith("begin time - "):
        return Sheet(full[0], tuple(full[1:]), tuple(rows)[1:], separator, str(path))
    header = _header(full)
    return Sheet(header, tuple(full), tuple(rows), separator, str(path)) if header else None


def _header(rows: list[tuple[str, ...]]) -> tuple[str, ...] | None:
    """The columns are: tier, perhaps participant; begin, end and perhaps duration, each in up to four forms; text."""
    columns = list(zip(*rows, strict=True))
    timed = [at for at, cell in enumerate(rows[0][:-1]) if at and (TIME.fullmatch(cell) or _FRAMES.fullmatch(cell))]
    if len(timed) > 2 and timed[0] == 1 and len(set(columns[1])) <= len(set(columns[0])) < len(set(columns[2])):
        del timed[0]  # participants who are numbered
    if len(timed) < 2 or timed[0] > 2 or TIME.fullmatch(rows[0][0]):
        return None
    forms = [(columns[at][0].count(":"), all(map(str.isdecimal, columns[at]))) for at in timed]
    start, end = timed[0], timed[forms.index(forms[0], 1) if forms[0] in forms[1:] else 1]
    whole = all(cell.isdecimal() and len(cell) < 10 for cell in columns[start] + columns[end])
    unit = " - msec" if whole and median(int(row[end]) - int(row[start]) for row in rows) > 60 else ""
    text = next(at for at in range(end, len(columns)) if at not in timed)
    names = {1: "participant", 0: "tier", start: f"begin time{unit}", end: f"end time{unit}", text: "annotation"}
    return tuple(names.get(at, "") for at in range(len(columns)))


def from_columns(header: Sequence[str], rows: Sequence[Row], path: Path) -> list[Passage]:
    """ELAN can repeat an annotation in the row of each one that it spans, and then leaves out its own times."""
    tiers = Tiers(path)
    passages: list[tuple[int, Passage]] = []
    for column, name in enumerate(header):
        filled = [row for row in rows if row[2][column]]
        if filled and not _NO_TIER.fullmatch(name) and (speaker := tiers.speaker(column + 1, name)):
            passages += _once_each(speaker, column, filled, header)
    first: dict[int, Passage] = {}
    for line, passage in passages:
        other = first.setdefault(line, passage)
        if other is not passage and (other.start_s, other.end_s) == (passage.start_s, passage.end_s):
            raise InputError(
                f"Line {line} of {path} gives two speakers the same times. "
                'Export it again from ELAN without "Repeat values of annotations spanning other annotations".'
            )
    return [passage for _, passage in passages]


def _once_each(speaker: str, column: int, rows: list[Row], header: Sequence[str]) -> Iterator[tuple[int, Passage]]:
    def labels(cells: Sequence[str]) -> list[str]:
        return [cell for name, cell in zip(header, cells, strict=True) if not _NO_TIER.fullmatch(name)]

    (line, whole, before), *rest = sorted(rows, key=lambda row: (row[1].start_s, -row[1].end_s))
    for its_line, span, cells in rest:
        goes_on = span.start_s < whole.end_s or (span.start_s == whole.end_s and labels(cells) != labels(before))
        if goes_on and cells[column] == before[column]:
            whole = replace(whole, end_s=max(whole.end_s, span.end_s))
        else:
            yield line, replace(whole, speaker=speaker, text=before[column])
            line, whole = its_line, span
        before = cells
    yield line, replace(whole, speaker=speaker, text=before[column])
