"""The worksheets of an Excel or OpenDocument workbook, as text cells."""

import datetime
import io
import zipfile
from pathlib import Path

from shared.runtime.errors import InputError
from shared.table.extent import spans_over

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # xlsx and ods; xls and any workbook with a password
MAX_UNPACKED_BYTES = 500_000_000


def worksheets(content: bytes, path: Path, max_cells: int) -> list[list[list[str]]]:
    """The visible worksheets. Each starts at cell A1, so that positions are those that the user sees."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    too_wide = InputError(
        f"{path} spans over the limit of {max_cells:,} cells. Delete stray far-off cells, or split it."
    )
    try:
        if content.startswith(SIGNATURES[0]):
            zipped = zipfile.ZipFile(io.BytesIO(content))
            if sum(member.file_size for member in zipped.infolist()) > MAX_UNPACKED_BYTES:
                raise InputError(f"{path} unpacks to over the limit of {MAX_UNPACKED_BYTES // 10**6} MB. Split it.")
            if spans_over(zipped, max_cells):
                raise too_wide
        book, grids = CalamineWorkbook.from_filelike(io.BytesIO(content)), []
        for about in book.sheets_metadata:
            if about.visible == SheetVisibleEnum.Visible and about.typ == SheetTypeEnum.WorkSheet:
                sheet = book.get_sheet_by_name(about.name, load_merged_cells=False)
                max_cells -= (sheet.total_height + 1) * (sheet.total_width + 1)
                if max_cells < 0:
                    raise too_wide
                grids.append(sheet.to_python(skip_empty_area=False, preserve_errors=True))
    except (InputError, KeyboardInterrupt):
        raise
    except BaseException as error:  # a panic in the Rust library is no Exception
        if "limit exceeded" in str(error):
            raise too_wide from None
        raise InputError(
            f"{path} is damaged, has a password, or is not a workbook. Save it again as xlsx or CSV."
        ) from None
    return [[[_text(cell) for cell in row] for row in grid] for grid in grids]


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    if isinstance(cell, bool):
        return str(cell).lower()
    if isinstance(cell, datetime.datetime):
        return cell.isoformat(" ").removesuffix(" 00:00:00")
    return str(getattr(cell, "value", cell))  # an error such as #DIV/0! has a `value`
