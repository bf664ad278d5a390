"""The clinic's own sheet of diagnoses."""

import logging
import math
import re
from dataclasses import dataclass, field, replace
from datetime import date
from pathlib import Path

from edge.batch.corpora import TAUKADIAL_FILE
from edge.batch.names import guess
from edge.batch.recording import MEDIA_SUFFIXES
from edge.cohort.columns import ALIASES, SheetOptions, find_columns
from edge.cohort.dates import is_date, read_dates
from edge.cohort.others import other_columns
from shared.interview import subject_key
from shared.runtime.errors import InputError
from shared.table.cells import is_missing
from shared.table.describing import check_classes, description, people_only, read_years, tidy_labels, tidy_sex
from shared.table.identifying import AT_ENTRY, in_words
from shared.table.sheet import Sheet, name_key, read_sheet

OLDEST = 120
YEAR_DAYS = 365.25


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
    seen: date | None = None  # when its age and scores were taken
    born: date | None = None
    others: dict[str, str] = field(default_factory=dict)
    sheet: str = ""
    year: int | None = None  # of the diagnosis, where the sheet gives no day


def read_diagnoses(path: Path, options: SheetOptions | None = None, *, labelled: bool = True) -> list[Diagnosis]:
    """Log which columns were read. Unless `labelled`, the sheet may have no diagnoses."""
    options = options or SheetOptions()
    expected = [options.subject or "", options.label or "", *ALIASES["subject"], *ALIASES["label"], "final diagnosis"]
    sheet = read_sheet(path, expect=list(filter(None, expected)))
    subject_at = sheet.find(options.subject) if options.subject else _first(sheet, "subject")
    sheet = people_only(sheet, subject_at, _first(sheet, "label"))
    at = find_columns(sheet, options, labelled=labelled)

    def cells(role: str) -> list[str]:
        return description(sheet, at[role]) if role in at else [""] * len(sheet.rows)

    def dates(role: str) -> list[date | None]:
        return read_dates(sheet, at[role], options.date_order) if role in at else [None] * len(sheet.rows)

    codes = ["" if is_missing(cell) else cell for cell in sheet.column(at["subject"])]
    labels, sites, visits = tidy_labels(cells("label")), tidy_labels(cells("site")), cells("visit")
    if "label" in at and not options.label_map:
        check_classes(sheet, at["label"], labels)
    sexes = _sexes(cells("sex"), options.sex_codes)
    days, seen, born = dates("date"), dates("visit date"), dates("born")
    ages, educations = _years(sheet, at.get("age")), _years(sheet, at.get("education"))
    age_heading = in_words(sheet.header[at["age"]]) if "age" in at else ""
    aged_at_diagnosis = bool(re.search("diagnosis|dx", age_heading))
    if re.search(AT_ENTRY, age_heading):
        ages = _aged_since_entry(ages, seen, codes)
    years = [int(cell[:4]) if re.fullmatch(r"(19|20)\d\d(\.0)?", cell) else None for cell in cells("year")]
    renamed = {sheet.header[at.pop(role)]: role for role in ("mmse", "first_language") if role in at}
    carried, behind = other_columns(sheet, at.values(), list(map(subject_key, codes)), options.carry)
    _say_what_was_read(sheet, at, list(carried), behind)
    others = {"split": cells("split")} | {renamed.get(name, name): column for name, column in carried.items()}
    diagnoses = []
    for row, code in enumerate(codes):
        if not code and labels[row]:
            raise InputError(f"{path}, line {sheet.lines[row]} has a diagnosis but no subject. Fill it in.")
        is_footnote = sum(map(bool, sheet.rows[row])) == 1 and not re.fullmatch(r"\S*\w\S*( \S+)?", code)
        if code and not is_footnote:
            subject, file = _subject(code)
            diagnoses.append(
                Diagnosis(
                    subject,
                    labels[row],
                    days[row] or (None if years[row] else seen[row]),
                    _visit(visits[row]),
                    ages[row],
                    sexes[row] or None,
                    educations[row],
                    sites[row] or None,
                    sheet.lines[row],
                    file,
                    (days[row] if aged_at_diagnosis else seen[row]) or days[row],
                    born[row],
                    {name: column[row] for name, column in others.items() if column[row]},
                    str(path),
                    years[row],
                )
            )
    return diagnoses


def _aged_since_entry(ages: list[float | None], seen: list[date | None], codes: list[str]) -> list[float | None]:
    """An age at baseline is often copied down a person's later rows."""
    first = dict(sorted(((subject_key(code), day) for code, day in zip(codes, seen, strict=True) if day), reverse=True))
    return [
        age + round((day - first[subject_key(code)]).days / YEAR_DAYS) if age is not None and day else age
        for age, day, code in zip(ages, seen, codes, strict=True)
    ]


def _first(sheet: Sheet, role: str) -> int | None:
    keys = [name_key(name) for name in sheet.header]
    return next((keys.index(name_key(name)) for name in ALIASES[role] if name_key(name) in keys), None)


def _say_what_was_read(sheet: Sheet, at: dict[str, int], carried: list[str], behind: list[str]) -> None:
    log = logging.getLogger("memvoice")
    read = ", ".join(f"{role} from {sheet.header[position]!r}" for role, position in at.items())
    also = f" Carried as descriptions: {', '.join(map(repr, carried))}." if carried else ""
    log.info("Read %s: %s.%s", Path(sheet.source).name, read, also)
    if behind:
        names = ", ".join(map(repr, behind))
        log.warning("Not carried, as they could identify someone: %s. To take one, add `carry=NAME`.", names)
    dated = any(is_date(cell) for name in behind for cell in sheet.column(sheet.header.index(name))[:50])
    if dated and "label" in at and not {"date", "year", "visit date"} & set(at):
        log.warning("The diagnoses are taken to hold for any visit. If a column dates them, add `date_column=NAME`.")


def _sexes(cells: list[str], codes: dict[str, str]) -> list[str]:
    """Sites number the sexes in every way, so a number stays a number until the user says what it stands for."""
    meaning = {tidy_sex(code): tidy_sex(sex) for code, sex in codes.items()}
    sexes = [meaning.get(sex, sex) for sex in map(tidy_sex, cells)]
    if numbers := sorted({sex for sex in sexes if sex.isdigit()}):
        logging.getLogger("memvoice").warning(
            "Sex is coded %s, and stays so, which no model can use. Say which is which with `sex_codes=CODE=F,CODE=M`.",
            " and ".join(numbers[:3]),
        )
    return sexes


def _subject(code: str) -> tuple[str, str | None]:
    """The person, and the recording if the code is plainly a file's name."""
    if kept_as_text := re.fullmatch(r"""="(.+)"|'(.+)""", code):  # how Excel is made to keep the zeros of 007
        code = kept_as_text[1] or kept_as_text[2]
    stem, dot, suffix = code.rpartition(".")
    is_file = bool(stem) and dot + suffix.lower() in MEDIA_SUFFIXES
    code = stem if is_file else code
    if found := TAUKADIAL_FILE.fullmatch(code):
        return found[1], code
    name = guess(code)
    is_file = is_file or bool(name.tasks) or bool(name.visit and "visit" in code.lower())
    return (name.code, code) if is_file and not name.is_nameless and name.code != code else (code, None)


def _visit(cell: str) -> str | None:
    """As a file's name would give it. REDCap adds the arm to each event's name."""
    bare = re.sub(r"_arm_\d+$| \(Arm \d+.*\)$", "", cell)
    number = re.fullmatch(r"v?\s*0*(\d+)(?:[.,]0+)?", bare, re.I)
    return number[1] if number else guess(bare).visit


def _years(sheet: Sheet, position: int | None) -> list[float | None]:
    """A column of bands or words ("60-69", "secondary") gives no years. PROCESS marks an unknown age as 66*."""
    if position is None:
        return [None] * len(sheet.rows)
    cells = [re.sub(r"^\d+\*$|(?<=\d) ?(y|yrs?|years?)$", "", cell, flags=re.I) for cell in sheet.column(position)]
    years = read_years(replace(sheet, header=(sheet.header[position],), rows=tuple((cell,) for cell in cells)), 0)
    if years is None:
        return [None] * len(cells)
    for row, value in enumerate(years):
        if value < 0 or value > OLDEST:
            raise InputError(f"{sheet.place(row, position)} is not 0 to {OLDEST} years. Correct it, or empty it.")
    return [None if math.isnan(value) else value for value in years.tolist()]
