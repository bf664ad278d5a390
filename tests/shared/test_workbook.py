import io
import zipfile

import openpyxl
import pytest
import python_calamine
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter

from shared.runtime.errors import InputError
from shared.table import extent, workbook


def saved(far_cell, value=1):
    """A workbook that understates its own size."""
    book, honest, content = openpyxl.Workbook(), io.BytesIO(), io.BytesIO()
    book.active["A1"], book.active[far_cell] = "a", value
    book.active[far_cell].font = Font(bold=True)
    book.save(honest)
    with zipfile.ZipFile(honest) as source, zipfile.ZipFile(content, "w") as target:
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(f'"A1:{far_cell}"'.encode(), b'"A1:B2"'))
    return content.getvalue()


def saved_as_ods(*places):
    """A worksheet for each place, with that and A1 filled. As in LibreOffice's, empty cells run to the very end."""
    filled = '<table:table-cell office:value-type="float" office:value="1"/>'
    cells, rows = '<table:table-cell table:number-columns-repeated="{}"/>', "<table:table-row{}>{}</table:table-row>"

    def sheet(row, column):
        gap, rest = (rows.format(f' table:number-rows-repeated="{n}"', cells.format(16384)) for n in (row - 2, 9000))
        last = rows.format("", cells.format(column - 1) + filled + cells.format(50))
        return f'<table:table table:name="{row}">{rows.format("", filled)}{gap}{last}{rest}</table:table>'

    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        sheets = "".join(sheet(*place) for place in places)
        book.writestr("content.xml", f"<office:document-content>{sheets}</office:document-content>")
    return content.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        *map(saved, ["XFD1048576", "CQ1048576", "XFD6000"]),
        saved_as_ods((1_000_000, 95)),
        saved_as_ods((6000, 1000), (7000, 1000)),
    ],
    ids=["xlsx corner", "xlsx low", "xlsx wide", "ods", "ods of two worksheets"],
)
@pytest.mark.parametrize("block_bytes", [extent.BLOCK_BYTES, 501])
def test_a_far_off_cell_is_refused_before_room_is_made_for_it(content, block_bytes, monkeypatch):
    monkeypatch.setattr(python_calamine, "CalamineWorkbook", None)
    monkeypatch.setattr(extent, "BLOCK_BYTES", block_bytes)
    with pytest.raises(InputError, match="far-off cells"):
        workbook.worksheets(content, "a.xlsx", 10_000_000)


@given(row=st.integers(3, 60), column=st.integers(2, 800))
def test_the_limit_is_the_same_to_the_cell_in_either_format(row, column):
    for content in (saved(f"{get_column_letter(column)}{row}"), saved_as_ods((row, column))):
        (grid,) = workbook.worksheets(content, "a", row * column)
        assert (len(grid), len(grid[0]), grid[-1][-1]) == (row, column, "1")
        assert extent.spans_over(zipfile.ZipFile(io.BytesIO(content)), row * column - 1)


def test_a_workbook_that_cannot_be_scanned_is_held_to_the_same_limit(monkeypatch):
    monkeypatch.setattr(workbook, "spans_over", lambda *_: False)
    with pytest.raises(InputError, match="far-off cells"):
        workbook.worksheets(saved("Z1000"), "a.xls", 25_999)


def test_a_far_off_cell_that_is_only_formatted_does_no_harm():
    assert workbook.worksheets(saved("XFD1048576", None), "a.xlsx", 1) == [[["a"]]]
