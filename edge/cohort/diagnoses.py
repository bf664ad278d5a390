"""The clinic's own sheet of diagnoses."""

import math
import re
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

from edge.batch.corpora import TAUKADIAL_FILE
from edge.batch.recording import MEDIA_SUFFIXES
from edge.cohort.dates import read_dates
from shared.runtime.errors import InputError
from shared.table.cells import is_missing
from shared.table.describing import people_only, read_years, tidy_labels, tidy_sex
from shared.table.sheet import Sheet, read_sheet

COLUMNS = {
    "subject": [
        "subject",
        "subject id",
        "subject code",
        "study id",
        "participant id",
        "participant code",
        "patient id",
        "patient code",
        "participant",
        "code",
        "record id",
        "adressfname",
        "tkdname",
        "id",
        "ids",
        "patient",
    ],
    "label": ["label", "diagnosis", "final diagnosis", "clinical diagnosis", "dx", "class", "group"],
    "date": ["diagnosis date", "date of diagnosis", "dx date", "diagnosed", "diagnosed on", "date", "visit date"],
    "visit": ["visit", "visit number", "visit no"],
    "age": ["age", "age (years)"],
    "sex": ["sex", "gender"],
    "education": ["education", "education (years)", "years of education", "education years"],
    "site": ["site", "centre", "center", "clinic"],
}
UNDECIDED = frozenset({"pending", "tbc", "tbd", "unknown", "awaited", "awaiting", "not known", "undiagnosed"})
OLDEST = 120


@dataclass(frozen=True)
class SheetOptions:
    """Columns that go by other names than those in `COLUMNS`, and the order of ambiguous dates."""

    subject: str | None = None
    label: str | None = None
    date: str | None = None
    date_order: str | None = None


@dataclass(frozen=True)
class Diagnosis:
    """A row of the sheet. The label is empty while there is none."""

    subject: str
    label: str
    day: date | None = None
    visit: str | None = None
    age: float | None = None
    sex: str | None = None
    education: float | None = None
    site: str | None = None
    line: int = 0
    file: str | None = None  # where the row is about one recording


def read_diagnoses(path: Path, options: SheetOptions | None = None, label: str | None = None) -> list[Diagnosis]:
    """`label` is for a sheet whose rows all share one."""
    options = options or SheetOptions()
    chosen = {"subject": options.subject, "label": options.label, "date": options.date}
    names = COLUMNS | {column: [name] for column, name in chosen.items() if name}
    sheet = read_sheet(path, expect=names["subject"] + names["label"])
    at = {column: sheet.find(*aliases) for column, aliases in names.items()}
    for column in ["subject"] + ["label"] * (not label) + ["date"] * bool(options.date):
        if at[column] is None:
            raise InputError(
                f"{path} has no column {names[column][0]!r}. Name one so, or give its name with --{column}-column."
            )
    sheet = people_only(sheet, at["subject"], at["label"])
    cells = {
        column: [None if position is None or is_missing(row[position]) else row[position] for row in sheet.rows]
        for column, position in at.items()
    }
    labels = tidy_labels([label or cell or "" for cell in cells["label"]])
    days = [None] * len(labels) if at["date"] is None else read_dates(sheet, at["date"], options.date_order)
    ages, educations = _years(sheet, at["age"]), _years(sheet, at["education"])
    sites = tidy_labels([cell or "" for cell in cells["site"]])
    diagnoses = []
    for row, code in enumerate(cells["subject"]):
        if code is None and labels[row]:
            raise InputError(f"{path}, line {sheet.lines[row]} has a diagnosis but no subject. Fill it in.")
        if code is not None:
            subject, file = _subject(code)
            diagnoses.append(
                Diagnosis(
                    subject,
                    "" if labels[row].casefold() in UNDECIDED else labels[row],
                    days[row],
                    _visit(cells["visit"][row]),
                    ages[row],
                    tidy_sex(cells["sex"][row] or "") or None,
                    educations[row],
                    sites[row] or None,
                    sheet.lines[row],
                    file,
                )
            )
    return diagnoses


def _subject(code: str) -> tuple[str, str | None]:
    """The person, and the recording if the code is a file's name."""
    if kept_as_text := re.fullmatch(r"""="(.+)"|'(.+)""", code):  # how Excel is made to keep the zeros of 007
        code = kept_as_text[1] or kept_as_text[2]
    stem, dot, suffix = code.rpartition(".")
    code = stem if stem and dot + suffix.lower() in MEDIA_SUFFIXES else code
    return (found[1], code) if (found := TAUKADIAL_FILE.fullmatch(code)) else (code, None)


def _visit(cell: str | None) -> str | None:
    number = re.fullmatch(r"(?:visit|v)?\s*0*(\d+)(?:[.,]0+)?", cell or "", re.I)
    return number[1] if number else None


def _years(sheet: Sheet, position: int | None) -> list[float | None]:
    """A column of bands or words ("60-69", "secondary") gives no years. PROCESS marks an unknown age as 66*."""
    if position is None:
        return [None] * len(sheet.rows)
    cells = [re.sub(r"^\d+\*$|(?<=\d) ?(y|yrs?|years?)$", "", cell, flags=re.I) for cell in sheet.column(position)]
    name = sheet.header[position]
    years = read_years(replace(sheet, header=(name,), rows=tuple((cell,) for cell in cells)), name)
    if years is None:
        return [None] * len(cells)
    for row, value in enumerate(years):
        if value < 0 or value > OLDEST:
            raise InputError(f"{sheet.place(row, position)} is not 0 to {OLDEST} years. Correct it, or empty it.")
    return [None if math.isnan(value) else value for value in years.tolist()]
