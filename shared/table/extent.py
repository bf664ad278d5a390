"""How far a zipped workbook's filled cells reach, found without making room for them.

Calamine makes room for a worksheet's whole rectangle, up to 3 GB, before its size can be asked. The size that a
worksheet states is no guide: it can be wrong, and takes in cells that are only formatted.
"""

import re
from collections.abc import Iterator
from functools import reduce
from typing import IO
from xml.parsers import expat
from zipfile import ZipFile

BLOCK_BYTES = 1 << 20
_WORKSHEET = re.compile(r"xl/worksheets/[^/]+\.xml", re.IGNORECASE)
# A pattern, as a parser would take longer than all the rest of reading a large table.
_FILLED_CELL = re.compile(rb"""<(?:\w+:)?c\s(?:[^<>]*?\s)??r=["']([A-Z]{1,3})(\d{1,9})["'][^<>/]*>\s*<[^/]""")


def spans_over(book: ZipFile, max_cells: int) -> bool:
    """Whether the rectangles from A1 to each worksheet's last filled row and column hold more cells than this."""
    spanned = 0
    for name in book.namelist():
        if name == "content.xml" or _WORKSHEET.fullmatch(name):
            cells = 0
            with book.open(name) as part:
                for cells in _ods_cells(part) if name == "content.xml" else _xlsx_cells(part):
                    if spanned + cells > max_cells:
                        return True
            spanned += cells
    return False


def _xlsx_cells(worksheet: IO[bytes]) -> Iterator[int]:
    """The cells spanned so far, after each block."""
    height, width, tail = 0, 0, b""
    while block := worksheet.read(BLOCK_BYTES):
        if filled := _FILLED_CELL.findall(tail + block):
            columns, rows = map(set, zip(*filled, strict=True))
            height, width = max(height, *map(int, rows)), max(width, *map(_column_number, columns))
        tail = block[-500:]  # a cell may straddle two blocks
        yield height * width


def _column_number(letters: bytes) -> int:
    return reduce(lambda number, letter: 26 * number + letter - ord("A") + 1, letters, 0)


class _OdsExtent:
    """An ods file names no places. It says how often each row and cell is repeated."""

    def __init__(self) -> None:
        self.earlier = self.height = self.width = self.row = self.column = 0

    def enter(self, tag: str, attributes: dict[str, str]) -> None:
        if tag in ("table:table-cell", "table:covered-table-cell"):
            self.column += int(attributes.get("table:number-columns-repeated", 1))
            if "office:value-type" in attributes:
                self.height, self.width = self.row, max(self.width, self.column)
        elif tag == "table:table-row":
            self.row, self.column = self.row + int(attributes.get("table:number-rows-repeated", 1)), 0
        elif tag == "table:table":
            self.earlier, self.height, self.width, self.row = self.cells, 0, 0, 0

    @property
    def cells(self) -> int:
        return self.earlier + self.height * self.width


def _ods_cells(content: IO[bytes]) -> Iterator[int]:
    parser, extent = expat.ParserCreate(), _OdsExtent()
    parser.StartElementHandler = extent.enter
    while block := content.read(BLOCK_BYTES):
        parser.Parse(block)
        yield extent.cells
