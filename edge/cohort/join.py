"""What a person's rows in the sheet say about one of their visits."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from datetime import date
from typing import TypeVar

from edge.cohort.diagnoses import YEAR_DAYS, Diagnosis
from edge.cohort.notes import Cause
from shared.table.cells import is_number

WORK_UP_DAYS = 90  # a diagnosis made this soon after a visit is taken for that visit's outcome
MAX_GAP_DAYS = 365  # a tenth of people with MCI go on to dementia in a year

Fact = TypeVar("Fact")


class NoDiagnosis(Exception):
    """Why a visit can't be labelled."""

    def __init__(self, cause: Cause, reason: str) -> None:
        super().__init__(reason)
        self.cause = cause


def joined(
    rows: Sequence[Diagnosis],
    day: date | None,
    visit: str | None,
    files: Collection[str] = (),
    max_gap_days: int = MAX_GAP_DAYS,
) -> Diagnosis:
    """One row for a visit: its diagnosis, with each other fact from the nearest row that has it, as REDCap needs."""
    _check_one_person(rows)
    rows = [_dated(row, day) for row in rows]
    own = [row for row in rows if row.file in files or (visit and row.visit == visit)]
    related = own + [row for row in rows if not (row.visit or row.file)] if own else list(rows)
    is_test = any(row.others.get("split", "").lower() == "test" for row in rows)
    if is_test and not any(row.label for row in related):
        chosen = related[0]
    else:
        chosen = diagnosis_at(own if any(row.label for row in own) else related, day, max_gap_days)

    def gap_days(row: Diagnosis) -> int:
        return abs((row.seen - day).days) if row.seen and day else 0

    def nearest(among: Sequence[Diagnosis], fact: Callable[[Diagnosis], Fact | None]) -> Fact | None:
        """None if equally near rows differ."""
        ranks = [
            ((row not in own, gap_days(row), row is not chosen), fact(row)) for row in among if fact(row) is not None
        ]
        best = {value for rank, value in ranks if rank == min(rank for rank, _ in ranks)}
        return best.pop() if len(best) == 1 else None

    timely = [row for row in related if gap_days(row) <= max_gap_days and not _is_other_visit(row.visit, visit)]

    def other(name: str) -> str | None:
        """A number, such as a test's score, may be true only of its own time."""
        changes = any(is_number(row.others.get(name, "")) for row in rows)
        return nearest(timely if changes else rows, lambda row: row.others.get(name))

    return replace(
        chosen,
        age=nearest(rows, lambda row: _age_on(day, row)),
        sex=nearest(rows, lambda row: row.sex),
        education=nearest(rows, lambda row: row.education),
        site=nearest(rows, lambda row: row.site),
        others={name: value for name in dict.fromkeys(n for row in rows for n in row.others) if (value := other(name))},
    )


def diagnosis_at(rows: Sequence[Diagnosis], day: date | None, max_gap_days: int = MAX_GAP_DAYS) -> Diagnosis:
    """The latest diagnosis by the day of the visit, unless a nearer one follows within `WORK_UP_DAYS`.

    With none before it, a visit takes the next. One that is further off than `max_gap_days` does not count.
    """
    labelled = [row for row in rows if row.label]
    if not labelled:
        raise NoDiagnosis(Cause.UNDIAGNOSED, "the sheet has no diagnosis yet")
    changes = len({row.label for row in labelled}) > 1
    lines = ", ".join(str(row.line) for row in labelled)
    if changes and not all(row.day for row in labelled):
        raise NoDiagnosis(Cause.TORN, f"lines {lines} of the sheet disagree; delete the wrong one, or give each a date")
    if changes and day is None:
        reason = "the diagnosis changes and the interview has no date; give it to `edge mend` with `date=`"
        raise NoDiagnosis(Cause.UNDATED, reason)
    if day is None or not any(row.day for row in labelled):
        return labelled[0]
    gaps = sorted({(row.day - day).days for row in labelled if row.day})
    before = [gap for gap in gaps if -max_gap_days <= gap <= 0][-1:]
    after = [gap for gap in gaps if 0 < gap <= max_gap_days and (not before or gap <= WORK_UP_DAYS)][:1]
    if not before + after:
        raise NoDiagnosis(
            Cause.DISTANT,
            f"the nearest diagnosis is {min(map(abs, gaps)):,} days from the visit; add a row that confirms it at the "
            "time, or allow more days with `max_gap=`",
        )
    on_the_day = [row for row in labelled if row.day and (row.day - day).days == min(before + after, key=abs)]
    if len({row.label for row in on_the_day}) > 1:
        raise NoDiagnosis(Cause.TORN, f"lines {lines} of the sheet disagree about one date; delete the wrong one")
    return on_the_day[0]


def _dated(row: Diagnosis, day: date | None) -> Diagnosis:
    """A bare year counts as its day that is nearest to the visit."""
    if row.day or not (row.year and day):
        return row
    return replace(row, day=min(max(day, date(row.year, 1, 1)), date(row.year, 12, 31)))


def _check_one_person(rows: Sequence[Diagnosis]) -> None:
    """Two clinics' P01 would otherwise pass for one person whose diagnosis changed."""
    facts = {"sheets": "sheet", "sites": "site", "sexes": "sex", "dates of birth": "born"}
    for what, name in facts.items():
        if len({getattr(row, name) for row in rows} - {None, ""}) > 1:
            raise NoDiagnosis(
                Cause.TORN,
                f"lines {', '.join(str(row.line) for row in rows)} are of two {what}, so may be two people's; give "
                "each person their own code, or one person's rows the same",
            )


def _is_other_visit(first: str | None, second: str | None) -> bool:
    return bool(first and second and first.isdigit() and second.isdigit() and first != second)


def _age_on(day: date | None, row: Diagnosis) -> float | None:
    if row.born and day:
        years = day.year - row.born.year - ((day.month, day.day) < (row.born.month, row.born.day))
        return years + 100 * (row.born > day)  # 3/5/48 is read as 2048
    if row.age is None or not (day and row.seen):
        return row.age
    return row.age + round((day - row.seen).days / YEAR_DAYS)
