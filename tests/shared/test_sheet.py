import datetime
import io
import random
import zipfile

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from shared.runtime import text
from shared.runtime.errors import InputError
from shared.table import sheet, workbook
from shared.table.sheet import read_sheet, write_csv

CLEAN = "code,name,score\n007,Zoë,1\n1E3,“Al”,2\n"
HEADER, ROWS = ("code", "name", "score"), (("007", "Zoë", "1"), ("1E3", "“Al”", "2"))


def workbook_bytes(*grids):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for grid in grids:
        page = book.create_sheet()
        for row in grid:
            page.append(row)
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()


@pytest.fixture
def read(tmp_path):
    def saved_and_read(content, **options):
        (tmp_path / "sheet").write_bytes(content.encode() if isinstance(content, str) else content)
        return read_sheet(tmp_path / "sheet", **options)

    return saved_and_read


FORMS = {
    "utf-8 with a mark": CLEAN.encode("utf-8-sig"),
    "windows-1252": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "macintosh": CLEAN.replace("\n", "\r").encode("mac-roman"),
    "semicolons": CLEAN.replace(",", ";"),
    "bars": CLEAN.replace(",", "|"),
    "separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "title": "Memory clinic; spring,,\n\n" + CLEAN,
    "comments": "# Exported today, by us\n" + CLEAN,
    "padding": CLEAN.replace(",", " , "),
    "empty rows and columns": "".join(f",{line},\n,,,,\n" for line in CLEAN.splitlines()),
    "two files joined": CLEAN.replace("1E3", "code,name,score\n1E3"),
    "workbook": workbook_bytes([HEADER, ("007", "Zoë", 1), ("1E3", "“Al”", 2.0)]),
    "workbook with notes": workbook_bytes([["Notes"], ["none"]], [["Title"], [], HEADER, *ROWS]),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_cells(read, form):
    found = read(FORMS[form])
    assert (found.header, found.rows) == (HEADER, ROWS)


def test_lines_are_those_that_the_user_sees(read):
    assert read('Title\n\na,b\n1,"two\nlines"\n\n3,4\n').lines == (4, 7)
    assert read(workbook_bytes([[], ["a", "b"], [], [1, 2]])).lines == (4,)


def test_expected_names_find_the_header_and_the_worksheet(read):
    assert read("Leeds, spring, 2026\n" + CLEAN, expect=["Code"]).header == HEADER
    two_tables = workbook_bytes([["a", "b"], [1, 2]], [HEADER, *ROWS])
    assert read(two_tables, expect=["code"]).rows == ROWS
    with pytest.raises(InputError, match="several worksheets"):
        read(two_tables)


def test_workbook_dates_truths_and_errors_become_text(read):
    row = [datetime.datetime(2026, 2, 1), True, "#DIV/0!", 0.1]
    assert read(workbook_bytes([list("abcd"), row])).rows == (("2026-02-01", "true", "#DIV/0!", "0.1"),)


def test_a_short_row_is_padded_unless_rows_must_be_complete(read):
    assert read("a,b,c\n1,2,3\n4,5").rows[1] == ("4", "5", "")
    with pytest.raises(InputError, match="line 3 has 2 cells"):
        read("a,b,c\n1,2,3\n4,5", complete=True)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b",,\n \n", "is empty"),
        (b"RIFF\0\0\0\0WAVE", "not text"),
        (b"PK\x03\x04 and no more", "not a workbook"),
        (b'a,b\n1,"open\n2,3\n', "line 2: a quotation mark"),
        (b"a,b\n1,2\n1,2,5\n", "line 3 has 3 cells"),
    ],
)
def test_a_refusal_names_the_cause(read, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_ROWS", "MAX_COLUMNS", "MAX_CELLS"])
@pytest.mark.parametrize("form", ["semicolons", "workbook"])
def test_limits(read, monkeypatch, limit, form):
    monkeypatch.setattr(text if limit == "MAX_BYTES" else sheet, limit, 1)
    with pytest.raises(InputError, match="over the limit"):
        read(FORMS[form])


def test_a_small_workbook_cannot_ask_for_much_memory(read, monkeypatch):
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(buffer)
    with pytest.raises(InputError, match="far-off cells"):
        read(buffer.getvalue())
    monkeypatch.setattr(workbook, "MAX_UNPACKED_BYTES", len(FORMS["workbook"]))
    with pytest.raises(InputError, match="unpacks to over"):
        read(FORMS["workbook"])


def test_a_damaged_worksheet_is_read_or_refused_in_silence(read, capfd):
    with zipfile.ZipFile(io.BytesIO(FORMS["workbook"])) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    chance, refused = random.Random(0), 0
    for _ in range(100):
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as archive:
            for name, part in parts.items():
                cut = chance.randrange(len(part))
                archive.writestr(name, part[:cut] + part[cut + 9 :] if "sheet1" in name else part)
        try:
            read(buffer.getvalue())
        except InputError:
            refused += 1
    assert refused > 10
    assert capfd.readouterr().err == ""


def test_text_never_runs_as_a_formula():
    text = write_csv(["=a"], [["=1+1"], ["@x"], ["-2+3"], ["\t+cmd"], [-1.5e-7], [None], [float("nan")], [True]])
    assert text.splitlines() == ["'=a", "'=1+1", "'@x", "'-2+3", "'\t+cmd", "-1.5e-07", '""', '""', "true"]


CELL = st.text("ab1 =+-@'\",;\t|\né#", max_size=8).map(lambda text: text.replace(" \n", "\n").strip())


@given(st.lists(st.tuples(CELL.filter(bool), CELL), min_size=1, max_size=5), st.sampled_from(",\t"))
def test_written_sheets_round_trip(tmp_path_factory, rows, separator):
    path = tmp_path_factory.mktemp("sheet") / "sheet.csv"
    path.write_bytes(write_csv(["one", "two"], rows, separator).encode())
    assert read_sheet(path).rows == tuple(rows)
