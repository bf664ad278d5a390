"""Which diagnosis belongs to which visit."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date

from edge.cohort.diagnoses import Diagnosis
from shared.interview import subject_key

WORK_UP_DAYS = 90  # a diagnosis made this soon after a visit is taken for that visit's outcome


class NoDiagnosis(Exception):
    """Why a visit can't be labelled."""


class Disagreement(NoDiagnosis):
    """The sheet gives one person two diagnoses at once."""


def by_subject(diagnoses: Iterable[Diagnosis]) -> dict[str, list[Diagnosis]]:
    rows = defaultdict(list)
    for diagnosis in diagnoses:
        rows[subject_key(diagnosis.subject)].append(diagnosis)
    return dict(rows)


def as_number(code: str) -> float | None:
    """What a spreadsheet would turn the code into."""
    try:
        return float(code.replace(",", "."))
    except ValueError:
        return None


def diagnosis_at(rows: Sequence[Diagnosis], day: date | None, visit: str | None) -> Diagnosis:
    """The row, among one person's, that holds for a visit.

    That is the latest diagnosis by the day of the visit, unless a nearer one follows within `WORK_UP_DAYS`.
    A visit before any diagnosis takes the first.
    """
    labelled = [row for row in rows if row.label]
    if not labelled:
        raise NoDiagnosis("the sheet has no diagnosis yet")
    if visit and (numbered := [row for row in rows if row.visit == visit]):
        labelled = [row for row in numbered if row.label]
        if not labelled:
            raise NoDiagnosis("the sheet has no diagnosis yet for this visit")
    days = sorted({row.day for row in labelled if row.day})
    changes = len({row.label for row in labelled}) > 1
    lines = ", ".join(str(row.line) for row in labelled)
    if changes and not all(row.day for row in labelled):
        raise Disagreement(f"lines {lines} of the sheet disagree; delete the wrong one, or give each a date")
    if changes and day is None:
        raise NoDiagnosis("the diagnosis changes and the interview has no date; set it with `edge analyse --date`")
    if day is None or not days:
        return labelled[0]
    before = [known for known in days if known <= day][-1:]
    after = [known for known in days if known > day and (not before or (known - day).days <= WORK_UP_DAYS)][:1]
    chosen = min(before + after, key=lambda known: abs(known - day))
    on_the_day = [row for row in labelled if row.day == chosen]
    if len({row.label for row in on_the_day}) > 1:
        raise Disagreement(f"lines {lines} of the sheet disagree about one date; delete the wrong one")
    return on_the_day[0]


def repeated_lines(rows: Sequence[Diagnosis]) -> list[int]:
    """The lines of one person's rows that no date, visit number or file tells apart."""
    lines = defaultdict(list)
    for row in rows:
        lines[row.day, row.visit, row.file].append(row.line)
    return [line for same in lines.values() if len(same) > 1 for line in same]
