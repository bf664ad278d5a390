import io
import zipfile

import openpyxl
import pytest
import python_calamine
from openpyxl.styles import Font

from shared.runtime.errors import InputError
from shared.table import workbook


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


@pytest.mark.parametrize("far_cell", ["XFD1048576", "CQ1048576", "XFD6000"])
def test_a_far_off_cell_is_refused_before_room_is_made_for_it(far_cell, monkeypatch):
    monkeypatch.setattr(python_calamine, "CalamineWorkbook", None)
    with pytest.raises(InputError, match="far-off cells"):
        workbook.worksheets(saved(far_cell), "a.xlsx", 10_000_000)


@pytest.mark.parametrize("far_cell", ["XFD1048576", "Z1000"])
def test_a_workbook_too_large_to_scan_is_held_to_the_same_limit(far_cell, monkeypatch):
    monkeypatch.setattr(workbook, "MAX_SCANNED_BYTES", 0)
    with pytest.raises(InputError, match="far-off cells"):
        workbook.worksheets(saved(far_cell), "a.xlsx", 25_999)


def test_a_far_off_cell_that_is_only_formatted_does_no_harm():
    assert workbook.worksheets(saved("XFD1048576", None), "a.xlsx", 1) == [[["a"]]]
