"""The worksheets of an Excel or OpenDocument workbook, as text cells."""

import datetime
import io
import re
import zipfile
from pathlib import Path

from shared.runtime.errors import InputError

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # xlsx and ods; xls and any workbook with a password
MAX_UNPACKED_BYTES = 500_000_000

_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]{1,3})(\d{1,9})"[^>/]*>')


def worksheets(content: bytes, path: Path, max_cells: int) -> list[list[list[str]]]:
    """The visible worksheets. Each starts at cell A1, so that positions are those that the user sees."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    try:
        if content.startswith(SIGNATURES[0]):
            _check_size(content, path, max_cells)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        grids = [
            book.get_sheet_by_name(sheet.name, load_merged_cells=False).to_python(
                skip_empty_area=False, preserve_errors=True
            )
            for sheet in book.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible and sheet.typ == SheetTypeEnum.WorkSheet
        ]
    except (InputError, KeyboardInterrupt):
        raise
    except BaseException:  # a panic in the Rust library is no Exception
        raise InputError(
            f"{path} is damaged, has a password, or is not a workbook. Save it again as xlsx or CSV."
        ) from None
    return [[[_text(cell) for cell in row] for row in grid] for grid in grids]


def _check_size(content: bytes, path: Path, max_cells: int) -> None:
    """The library makes room for a worksheet's whole rectangle, so one stray cell far away could exhaust memory."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise InputError(f"{path} unpacks to over the limit of {MAX_UNPACKED_BYTES // 10**6} MB. Split it.")
        cells = 0
        for name in archive.namelist():
            if "worksheets/" in name:
                with archive.open(name) as part:
                    last_row, letters, rest = 0, {b"A"}, b""
                    while block := part.read(1 << 20):
                        if found := _FILLED_CELL.findall(rest + block):
                            letters.update(column for column, _ in found)
                            last_row = max(last_row, *(int(row) for _, row in found))
                        rest = block[-200:]
                cells += last_row * max(map(_column_number, letters))
    if cells > max_cells:
        raise InputError(
            f"{path} spans over the limit of {max_cells:,} cells. Delete stray far-off cells, or split it."
        )


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    if isinstance(cell, bool):
        return str(cell).lower()
    if isinstance(cell, datetime.datetime):
        return cell.isoformat(" ").removesuffix(" 00:00:00")
    return str(getattr(cell, "value", cell))  # an error such as #DIV/0! has a `value`
