"""Any CSV, TSV or workbook as a header and rows of text cells, and CSV that is safe to open in a spreadsheet."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from shared.runtime.errors import InputError
from shared.runtime.text import decode, read_bytes
from shared.table import workbook

MAX_ROWS = 100_000
MAX_LINES = 2_000_000  # empty ones too: Excel can save a million
MAX_COLUMNS = 16_384
MAX_CELLS = 10_000_000
TOP_ROWS = 50  # the header is among these
SEPARATORS = "\t;,|"  # in order of trust: a comma also turns up inside numbers and text

Row = tuple[int, tuple[str, ...]]  # the line on which it starts, and its cells

_FORMULA = re.compile(r"'*\s*[=+\-@\uff1d\uff0b\uff0d\uff20]")
_NEGATIVE = re.compile(r"-(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")


@dataclass(frozen=True)
class Sheet:
    """Cells are stripped of padding, and each row is as long as the header. A column's name can be empty."""

    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    lines: tuple[int, ...]  # where each row is in the file, from 1
    separator: str = ""  # none in a workbook
    source: str = "The sheet"

    def find(self, *names: str) -> int | None:
        """The position of the column with the first of these names that is there, however it is cased or spaced."""
        keys = [name_key(name) for name in self.header]
        for name in names:
            if keys.count(name_key(name)) > 1:
                raise InputError(f"{self.source} has more than one column named {name!r}. Rename or delete one.")
            if name_key(name) in keys:
                return keys.index(name_key(name))
        return None

    def column(self, position: int) -> tuple[str, ...]:
        return tuple(row[position] for row in self.rows)

    def take(self, rows: Sequence[int]) -> "Sheet":
        return replace(self, rows=tuple(self.rows[row] for row in rows), lines=tuple(self.lines[row] for row in rows))

    def place(self, row: int, position: int) -> str:
        """Where a cell is. Errors give this, and never what the cell holds."""
        return f"{self.source}, line {self.lines[row]}, column {self.header[position] or position + 1!r}"


def name_key(name: str) -> str:
    """What is left of a column's name without its letter case and the marks between its words."""
    return re.sub(r"[\s_\-.]+", "", unicodedata.normalize("NFKC", name)).casefold()


def read_sheet(path: Path | str, *, expect: Collection[str] = (), complete: bool = False) -> Sheet:
    """Read a sheet, leaving out titles, empty rows and columns, and repeats of the header.

    `expect` holds column names that mark the header row and, in a workbook, the right worksheet. With `complete`,
    a row that stops short is taken for damage; otherwise its last cells are empty.
    """
    path = Path(path)
    content = read_bytes(path)
    keys = {name_key(name) for name in expect}
    if content.startswith(workbook.SIGNATURES):
        grids = [_filled(enumerate(grid, 1), path) for grid in workbook.worksheets(content, path, MAX_CELLS)]
        rows, separator = _only_table(grids, keys, path), ""
    else:
        rows, separator = _split(decode(content, path), path)
    if not rows:
        raise InputError(f"{path} is empty. Save it again, with a header and its rows.")
    return _under_header(rows[_header_position(rows, keys) :], separator, path, complete)


def write_csv(header: Iterable[str], rows: Iterable[Iterable[object]], separator: str = ",") -> str:
    """CSV that `read_sheet` gives back. Text that would run as a formula gets an apostrophe; None and NaN are empty."""
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, lineterminator="\n")
    writer.writerow(map(_written, header))
    writer.writerows(map(_written, row) for row in rows)
    return text.getvalue()


def _written(value: object) -> str:
    if value is None or value != value:
        return ""
    text = str(value).lower() if isinstance(value, bool) else re.sub(r"\r\n?", "\n", str(value))
    return f"'{text}" if _FORMULA.match(text) and not _NEGATIVE.fullmatch(text) else text


def _split(text: str, path: Path) -> tuple[list[Row], str]:
    def lines() -> Iterator[str]:
        return (line[0].rstrip(" \n") + "\n" for line in re.finditer(r"[^\n]*\n|[^\n]+", text))

    if text.count("\n") > MAX_LINES:
        raise InputError(f"{path} is over the limit of {MAX_ROWS:,} rows. Split it.")
    if hint := re.match(r'"?sep=(.)"?[^\n]*', text, re.IGNORECASE):
        separator, text = hint[1], text[hint.end() :]
    else:
        top = [line[:200_000] for line in islice(filter(str.strip, lines()), 2 * TOP_ROWS)]
        separator = max(SEPARATORS, key=lambda candidate: _rows_that_agree(top, candidate))
    # Counted before any cell is made, so that the refusal takes little time or memory.
    if sum(line.count(separator) + 1 for line in lines() if line.strip(f"{separator}\n")) > MAX_CELLS:
        raise InputError(f"{path} is over the limit of {MAX_CELLS:,} cells. Split it, or leave columns out.")
    reader = csv.reader(lines(), delimiter=separator, skipinitialspace=True, strict=True)

    def numbered() -> Iterator[tuple[int, list[str]]]:
        start = 1
        try:
            for cells in reader:
                yield start, cells
                start = reader.line_num + 1
        except csv.Error:
            raise InputError(
                f"{path}, line {start}: a quotation mark is out of place, or a cell is far too long. Mend that line."
            ) from None

    return _filled(numbered(), path), separator


def _rows_that_agree(lines: list[str], separator: str) -> int:
    widths = Counter(re.sub(r'"[^"]*"', "", line).count(separator) for line in lines)
    return max((count for width, count in widths.items() if width), default=0)


def _filled(rows: Iterable[tuple[int, list[str]]], path: Path) -> list[Row]:
    kept: list[Row] = []
    for line, cells in rows:
        if len(cells) > MAX_COLUMNS:
            raise InputError(f"{path} is over the limit of {MAX_COLUMNS:,} columns. Leave some out.")
        if text := "".join(cells).strip():
            bare = tuple(map(str.strip, cells))
            kept.append((line, tuple(map(_unguarded, bare)) if "'" in text else bare))
        if len(kept) > MAX_ROWS + TOP_ROWS:
            raise InputError(f"{path} is over the limit of {MAX_ROWS:,} rows. Split it.")
    return kept


def _unguarded(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell


def _named(cells: tuple[str, ...], keys: set[str]) -> int:
    return len(keys.intersection(map(name_key, cells))) if keys else 0


def _header_position(rows: list[Row], keys: set[str]) -> int:
    """The first row with the most expected names; failing that, the first that is about as full as any."""
    top = [cells for _, cells in rows[:TOP_ROWS]]
    filled = [0 if cells[0].startswith("# ") else sum(map(bool, cells)) for cells in top]
    return max(range(len(top)), key=lambda row: (_named(top[row], keys), filled[row] > max(filled) / 2))


def _only_table(grids: list[list[Row]], keys: set[str], path: Path) -> list[Row]:
    def likeness(rows: list[Row]) -> tuple[int, bool]:
        header = rows[_header_position(rows, keys)][1]
        return _named(header, keys), len(rows) > 1 and sum(map(bool, header)) > 1

    ranked = sorted(filter(None, grids), key=likeness, reverse=True)
    if len(ranked) > 1 and likeness(ranked[0]) == likeness(ranked[1]):
        raise InputError(f"{path} has several worksheets that could be the one meant. Save that one in its own file.")
    return ranked[0] if ranked else []


def _under_header(rows: list[Row], separator: str, path: Path, complete: bool) -> Sheet:
    header = rows[0][1]
    body = [(line, cells) for line, cells in rows[1:] if cells != header]
    if len(body) > MAX_ROWS or len(body) * len(header) > MAX_CELLS:
        raise InputError(f"{path} is over the limit of {MAX_ROWS:,} rows or {MAX_CELLS:,} cells. Split it.")
    named_width = max(position for position, name in enumerate(header, 1) if name)
    for line, cells in body:
        if any(cells[len(header) :]) or (complete and len(cells) < named_width):
            raise InputError(
                f"{path}, line {line} has {len(cells)} cells and the header has {len(header)}. "
                "Look for a stray or missing separator, or a file that was cut short."
            )
    full = [cells[: len(header)] + ("",) * (len(header) - len(cells)) for _, cells in body]
    used = [position for position, name in enumerate(header) if name or any(cells[position] for cells in full)]
    if len(used) < len(header):
        full = [tuple(cells[position] for position in used) for cells in full]
    names = tuple(unicodedata.normalize("NFC", header[position]) for position in used)
    return Sheet(names, tuple(full), tuple(line for line, _ in body), separator, str(path))
