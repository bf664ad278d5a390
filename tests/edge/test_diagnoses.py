import logging
from contextlib import suppress
from datetime import date, datetime

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from edge.cohort.columns import SheetOptions, read_pairs
from edge.cohort.dates import read_dates
from edge.cohort.diagnoses import Diagnosis, read_diagnoses
from edge.cohort.join import NoDiagnosis, diagnosis_at, joined
from edge.cohort.labels import Labels, read_labels
from shared.runtime.errors import InputError
from shared.table.sheet import Sheet

CLEAN = "subject,diagnosis,date,age,sex\n007,MCI,2024-03-01,71.5,F\n1E3,HC,2024-02-13,,M\n"
EXPECTED = [("007", "MCI", date(2024, 3, 1), 71.5, "F"), ("1E3", "HC", date(2024, 2, 13), None, "M")]


def facts(path, **options):
    return [(r.subject, r.label, r.day, r.age, r.sex) for r in read_diagnoses(path, SheetOptions(**options))]


def dates(*cells, order=None):
    return read_dates(Sheet(("date",), tuple((cell,) for cell in cells), tuple(range(2, 2 + len(cells)))), 0, order)


@pytest.mark.parametrize(
    ("content", "encoding"),
    [
        (CLEAN, "utf-8-sig"),
        (CLEAN + "Mrs Jones has withdrawn\n", "utf-8"),
        (
            "Mémoire;;;;\n\n Gender ;AGE;Date of diagnosis;Dx;Study ID\r\n"
            "female;71,5;01.03.2024; mci ;007\r\n;;;;\r\nMale;NA;13.02.2024;hc;1E3\r\n",
            "cp1252",
        ),
        ('ID\tLabel\tDate\tAge\tSex\n="007"\tMCI\t3/1/2024\t71.5\tF\n\'1E3\tHC\t2/13/2024 0:00\t\tM\n', "utf-16"),
    ],
)
def test_sheets_as_people_save_them(tmp_path, content, encoding):
    (tmp_path / "s.csv").write_bytes(content.encode(encoding))
    assert facts(tmp_path / "s.csv") == EXPECTED


def test_a_workbook_with_real_dates_and_the_clinics_own_headings(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Memory clinic"])
    book.active.append(["Hosp no", "Outcome", "MDT", "Age", "Sex"])
    book.active.append(["007", "MCI", datetime(2024, 3, 1), 71.5, "F"])
    book.active.append(["1E3", "HC", date(2024, 2, 13), None, "M"])
    book.save(tmp_path / "s.xlsx")
    assert facts(tmp_path / "s.xlsx", subject="hosp no", label="outcome", date="MDT") == EXPECTED
    with pytest.raises(InputError, match="subject_column="):
        facts(tmp_path / "s.xlsx")


@pytest.mark.parametrize(
    "cell",
    [
        "2024-03-01",
        "2024/3/1",
        "20240301",
        "1 March 2024",
        "Mar 1st, 2024",
        "1-Mar-24",
        "45352",
        "2024-03-01T23:30-05:00",
    ],
)
def test_spellings_of_a_date(cell):
    assert dates(cell, "NA") == [date(2024, 3, 1), None]


@given(st.lists(st.dates(date(1990, 1, 1), date(2060, 1, 1)), min_size=1, max_size=4), st.data())
def test_a_date_is_read_rightly_or_refused(days, data):
    form = data.draw(st.sampled_from(["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%y-%m-%d", "%d-%m-%y", "%d %b %Y"]))
    try:
        assert dates(*(day.strftime(form) for day in days)) == days
    except InputError as error:
        assert "ambiguous" in str(error)


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        (["01/02/2024"], "line 2.* ambiguous.*`date_order=dmy` or `date_order=mdy`"),
        (["13/02/2024", "02/13/2024"], "line 3.* another order"),
        (["March 2024"], "not a whole date"),
        (["31/02/2024"], "not a whole date"),
        (["2024"], "not a whole date"),
    ],
)
def test_doubtful_dates_are_refused_with_the_cause(cells, cause):
    with pytest.raises(InputError, match=cause):
        dates(*cells)


@pytest.mark.parametrize("age", ["about 70", "700"])
def test_an_age_that_is_no_age_is_refused(tmp_path, age):
    (tmp_path / "s.csv").write_text(f"subject,label,age\nA,HC,70 years\nB,HC,{age}\n")
    with pytest.raises(InputError, match="line 3, column 'age'"):
        facts(tmp_path / "s.csv")


def test_the_user_can_say_the_order():
    assert dates("01/02/2024", order="mdy") == [date(2024, 1, 2)]


@given(st.integers(0, len(CLEAN)), st.binary(max_size=8))
def test_a_damaged_sheet_is_read_or_refused_but_never_crashes(tmp_path_factory, at, junk):
    path = tmp_path_factory.mktemp("damage") / "s.csv"
    path.write_bytes(CLEAN.encode()[:at] + junk + CLEAN.encode()[at + len(junk) :])
    with suppress(InputError):
        assert all(row.subject for row in read_diagnoses(path))


HISTORY = [Diagnosis("P", "ND", date(2024, 6, 1), line=2), Diagnosis("P", "MCI", date(2023, 1, 10), line=3)]


@pytest.mark.parametrize(
    ("day", "label"),
    [("2022-03-01", "MCI"), ("2023-01-10", "MCI"), ("2024-01-09", "MCI"), ("2024-05-01", "ND"), ("2025-06-01", "ND")],
)
def test_a_diagnosis_that_changes_is_joined_by_date(day, label):
    assert diagnosis_at(HISTORY, date.fromisoformat(day)).label == label


def test_visit_numbers_join_where_there_are_no_dates():
    rows = [Diagnosis("P", "MCI", visit="1"), Diagnosis("P", "ND", visit="2")]
    assert joined(rows, None, "2").label == "ND"


@pytest.mark.parametrize(
    ("rows", "day", "cause"),
    [
        (HISTORY, None, "the interview has no date"),
        ([HISTORY[0], Diagnosis("P", "HC", line=9)], date(2024, 1, 1), "lines 2, 9 of the sheet disagree"),
        ([HISTORY[0], Diagnosis("P", "HC", date(2024, 6, 1))], date(2024, 6, 1), "disagree about one date"),
        ([Diagnosis("P", "")], None, "no diagnosis yet"),
    ],
)
def test_a_label_is_never_guessed(rows, day, cause):
    with pytest.raises(NoDiagnosis, match=cause):
        diagnosis_at(rows, day)


@pytest.mark.parametrize(("code", "mangled"), [("007", "7"), ("1E3", "1000"), ("1E3", "1.00E+03")])
def test_a_code_that_a_spreadsheet_made_a_number_is_named_and_not_joined(code, mangled):
    labels = Labels([Diagnosis(mangled, "HC", line=4)])
    assert labels.rows_of(code) == []
    assert f"line 4 has {mangled}" in labels.why_unmatched(code)


@pytest.fixture
def visit_of(tmp_path, caplog, monkeypatch):
    """What a sheet says of one of P1's visits."""
    monkeypatch.setattr(logging.getLogger("memvoice"), "propagate", True)
    caplog.set_level(logging.INFO, "memvoice")

    def visit_of(text, day=None, visit=None, max_gap_days=365, **options):
        (tmp_path / "s.csv").write_text(text, "utf-8")
        rows = read_labels([tmp_path / "s.csv"], (), SheetOptions(**options)).rows_of("P1")
        return joined(rows, day and date.fromisoformat(day), visit, (), max_gap_days)

    return visit_of


@pytest.mark.parametrize(
    ("header", "cells", "role", "choice"),
    [
        ("id,Diagnosis,Final diagnosis", "P1,MCI,ND", "label", "final diagnosis"),
        ("id,Diagnosis,dx_12_months", "P1,,ND\nP2,HC,HC", "label", "dx_12_months"),
        ("id,group,label", "P1,A,ND", "label", "label"),
        ("record_id,Study ID,dx", "1,P1,ND", "subject", "study id"),
        ("id,dx,MDT date,Diagnosis date", "P1,ND,2024-01-01,2020-01-01", "date", "mdt date"),
    ],
)
def test_candidates_that_disagree_need_a_choice(visit_of, header, cells, role, choice):
    with pytest.raises(InputError, match=f"differ on line 2. Choose one with `{role}_column=`"):
        visit_of(f"{header}\n{cells}\n")
    assert visit_of(f"{header}\n{cells}\n", "2024-01-01", **{role: choice}).label == "ND"


def test_it_always_says_which_columns_were_read(visit_of, caplog):
    assert visit_of("ID,Dx,Final diagnosis,Group,Age at diagnosis\nP1,mci,MCI,,70\n").label == "MCI"
    assert "subject from 'ID', label from 'Dx', age from 'Age at diagnosis'" in caplog.text


REDCAP = """\
record_id,redcap_event_name,redcap_repeat_instrument,redcap_data_access_group,age_at_visit,sex,moca_total,dx,a_complete
P1,baseline_arm_1,,north,74,0,23,,2
P1,consensus_arm_1,,north,,,,MCI,
P1,consensus_arm_1,medication,north,,,,,
P1,visit_2_arm_1,,north,75,,,,2
"""


def test_redcaps_rows_for_each_event_are_put_together(visit_of, caplog):
    row = visit_of(REDCAP, visit="baseline")
    assert (row.label, row.age, row.sex, row.site, row.others) == ("MCI", 74, "0", "north", {"moca_total": "23"})
    assert "sex_codes=" in caplog.text
    row = visit_of(REDCAP, visit="2", sex_codes={"0": "female", "1": "M"})
    assert (row.label, row.age, row.sex, row.others) == ("MCI", 75, "F", {})
    assert visit_of("id,dx,visit,mmse\nP1,ND,1,20\n", visit="2").others == {}


def test_an_old_diagnosis_needs_leave_and_age_is_taken_at_the_visit(visit_of):
    sheet = "id,dx,diagnosis date,age,mmse\nP1,MCI,2016-03-01,66,27\n"
    with pytest.raises(NoDiagnosis, match=r"2,922 days.*`max_gap=`"):
        visit_of(sheet, "2024-03-01")
    assert visit_of(sheet, "2024-03-01", max_gap_days=3000).age == 74
    row = visit_of(f"{sheet}P1,ND,2024-09-01,,\n", "2024-03-01")
    assert (row.label, row.age, row.others) == ("ND", 74, {})
    assert visit_of("id,dx,diagnosis date,visit date,age\nP1,ND,2023-04-01,2024-03-01,74\n", "2024-03-01").age == 74
    born = visit_of("id,dx,DOB\nP1,ND,13/03/48\n", "2024-03-01")
    assert (born.age, born.others) == (75, {})


@pytest.mark.parametrize(("column", "first", "second"), [("site", "York", "Leeds"), ("sex", "F", "M")])
def test_two_peoples_rows_are_not_one_changing_diagnosis(visit_of, column, first, second):
    with pytest.raises(NoDiagnosis, match="may be two people's"):
        visit_of(f"id,dx,date,{column}\nP1,HC,2023-06-01,{first}\nP1,ND,2024-01-01,{second}\n", "2024-01-01")


def test_rare_labels_are_listed_and_can_be_mapped(visit_of, caplog):
    labels = ["Alzheimer\u2019s disease", "AD", "awaiting MDT", "Vascular, mixed", "seen with her son Mr SECRET today"]
    sheet = "id;dx\n" + "".join(f"P{number};{label}\n" for number, label in enumerate(labels, 1))
    visit_of(sheet)
    assert "Rare, with under 5 people: AD, Alz" in caplog.text and "AD may be Alzheimer" in caplog.text
    assert "Line 6 of the sheet has a remark" in caplog.text and not {"SECRET", "MDT"} & set(caplog.text.split())
    pairs = read_pairs(["ad=ND,Alzheimer's Disease=nd", "Vascular, mixed="], "label_map")
    assert visit_of(sheet, label_map=pairs).label == "ND" and "Classes: ND 2." in caplog.text
    with pytest.raises(InputError, match="OLD=NEW"):
        read_pairs(["AD"], "label_map")


@pytest.mark.parametrize(
    ("name", "cell", "carried"),
    [
        ("MoCA", lambda n: "declined" if n == 3 else f"{20 + n}/30", "21"),
        ("Years ill", lambda n: n / 2, "0.5"),
        ("Hearing aid", lambda n: "yes" if n == 1 else "no", "yes"),
        ("Came with", lambda n: "Ann Smith" if n == 1 else ("wife", "son")[n % 2], "other"),
        ("Who", lambda n: f"Ann Smith{'abcdefghij'[n]}", None),
        ("Surname", lambda n: "Smith", None),
        ("Seen by", lambda n: "Dr Smith", None),
        ("Postcode", lambda n: "S10 2TN", None),
        ("Hospital no.", lambda n: n, None),
        ("K", lambda n: 4_000_000 + n, None),
        ("Home", lambda n: f"0114 222 000{n}", None),
        ("Scan", lambda n: "2024-03-01", None),
        ("Year of birth", lambda n: 1940 + n, None),
    ],
)
def test_other_columns_are_carried_unless_they_could_identify_someone(visit_of, caplog, name, cell, carried):
    sheet = f"subject,label,{name}\n" + "".join(f"P{n},HC,{cell(n)}\n" for n in range(10))
    assert visit_of(sheet).others.get(name) == carried
    assert (f"identify someone: {name!r}" in caplog.text) == (carried is None)
    assert visit_of(sheet, carry=[name]).others[name] == str(cell(1))


@pytest.mark.parametrize(
    ("heading", "cell"),
    [
        *[(name, "2016-03-31") for name in ("Date diagnosed", "dx_dt", "Date of final diagnosis (dd/mm/yyyy)")],
        *[(name, "2016-03-31") for name in ("EXAMDATE", "Date seen", "clinic_date")],
        ("Year of diagnosis", "2016"),
    ],
)
def test_an_old_diagnosis_is_known_by_any_usual_heading(visit_of, heading, cell):
    sheet = f"id,dx,{heading}\nP1,MCI,{cell}\n"
    with pytest.raises(NoDiagnosis, match="max_gap="):
        visit_of(sheet, "2024-03-01")
    assert visit_of(sheet, "2017-03-01").label == "MCI"


def test_dates_under_an_unknown_heading_are_asked_about(visit_of, caplog):
    visit_of("id,dx,Agreed\nP1,MCI,2016-03-31\n", "2024-03-01")
    assert "date_column=" in caplog.text


def test_an_age_at_baseline_that_is_copied_down_still_grows(visit_of):
    sheet = "id,dx,age_at_baseline,visit_date\nP1,MCI,66,2016-03-31\nP1,MCI,66,2024-02-01\n"
    assert [visit_of(sheet, day).age for day in ("2016-04-01", "2024-03-01")] == [66, 74]


def test_redcaps_export_with_labels_reads_like_the_raw_one(visit_of):
    sheet = (
        "Record ID,Event Name,Repeat Instrument,Data Access Group,Age (yrs),Sex at birth,Diagnosis,Complete?\n"
        "P1,Visit 1 (Arm 1: Patients),,North,74,Female,not yet diagnosed,Complete\n"
        "P1,Visit 2 (Arm 1: Patients),,North,75,,MCI,Complete\n"
    )
    row = visit_of(sheet, visit="2")
    assert (row.label, row.age, row.sex, row.site, row.others) == ("MCI", 75, "F", "North", {})


def test_an_empty_column_of_diagnoses_is_called_so(visit_of):
    with pytest.raises(InputError, match="column for them is empty"):
        visit_of("id,dx,age\nP1,,70\n")
