"""The nurse's view of the stored visits: the list, and one visit as it is mended. Neither shows a score."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from edge.capture.intake import PEOPLE
from edge.interviews.history import read_history
from edge.report.transcript import Line, sections
from edge.scoring.result import Result, read_result
from edge.store import folder as files
from edge.store import plan
from edge.store.journal import settle_all
from edge.store.subjects import owner
from shared.interview import Role, read_interview, subject_key
from shared.runtime.errors import InputError, describe

PAGE_ROWS = 25


@dataclass(frozen=True)
class Search:
    """`since` and `until` are ISO dates, or empty."""

    find: str = ""
    since: str = ""
    until: str = ""
    page: int = 1


@dataclass(frozen=True)
class Row:
    name: str
    subject: str
    date: str | None
    outcome: str
    state: Literal["finished", "unfinished", "busy", "damaged"]
    parts: tuple[str, ...] = ()  # the folders of a visit that was recorded as a file for each task


@dataclass(frozen=True)
class Listing:
    visits: list[Row]
    total: int
    page: int
    pages: int


@dataclass(frozen=True)
class ShownLine:
    start_s: float
    end_s: float
    role: Role
    text: str


@dataclass(frozen=True)
class Answer:
    title: str
    lines: list[ShownLine]


@dataclass(frozen=True)
class Mendable:
    name: str
    parts: tuple[str, ...]
    typed: dict[str, str]  # the details, as the form shows them
    outcome: str
    edited: bool
    people: dict[Role, str]
    sections: list[Answer]


def visit_folders(out: Path) -> list[Path]:
    marks = (files.RESULT, files.INTERVIEW, files.AUDIO, plan.PLAN)
    return [folder for folder in sorted(out.glob("[!.]*")) if any((folder / mark).exists() for mark in marks)]


def parts_of(folder: Path, result: Result) -> tuple[str, ...]:
    return tuple(result.joint.folders) if result.joint else (folder.name,)


def outcome(result: Result) -> str:
    text = f"No score. {result.withheld[0]}" if result.withheld else "The report is ready."
    return f"SIMULATED: {text}" if result.simulated else text


def listing(out: Path, search: Search) -> Listing:
    """The code itself comes first, then the newest.

    A visit that needs attention is on every page, whatever is searched for. So is an undated one of that code.
    """
    key = subject_key(search.find)
    settle_all(out)
    once_each = {row.parts or row.name: row for row in map(_row, visit_folders(out))}
    rows = sorted(once_each.values(), key=lambda row: (row.date or "", row.name), reverse=True)
    troubled = [row for row in rows if row.state in ("unfinished", "damaged")]
    found = [row for row in rows if row.state in ("finished", "busy") and key in subject_key(row.subject)]
    undated = [row for row in found if not row.date]
    dated = [row for row in found if row.date and search.since <= row.date[:10] <= (search.until or "9999")]

    def is_other(row: Row) -> bool:
        return not key or subject_key(row.subject) != key

    pages = max(math.ceil(len(dated) / PAGE_ROWS), 1)
    page = min(max(search.page, 1), pages)
    shown = [*troubled, *sorted(dated, key=is_other)[(page - 1) * PAGE_ROWS : page * PAGE_ROWS], *undated]
    return Listing(sorted(shown, key=is_other), len(troubled) + len(dated) + len(undated), page, pages)


def _row(folder: Path) -> Row:
    try:
        if (folder / files.RESULT).exists() or not (folder / plan.PLAN).exists():
            result = read_result(folder / files.RESULT)
            return Row(folder.name, result.subject, result.date, outcome(result), "finished", parts_of(folder, result))
        visit = plan.read_plan(folder).visit
        if plan.in_use(folder):
            return Row(folder.name, visit.subject, visit.date, "Working on it…", "busy")
        return Row(folder.name, visit.subject, visit.date, "Cut short. The recording is safe.", "unfinished")
    except (InputError, OSError) as error:
        return Row(folder.name, owner(folder) or "", None, f"Damaged. {describe(error)}", "damaged")


def _shown(line: Line) -> ShownLine:
    return ShownLine(
        line.start_s, line.end_s, line.role, " ".join(text for kind, text in line.parts if kind != "pause")
    )


def mendable(folder: Path) -> Mendable:
    interview = read_interview(folder / files.INTERVIEW)
    visit = interview.visit
    typed = {
        "subject": visit.subject,
        "date": (visit.date or "")[:10],
        "age": "" if visit.age is None else str(visit.age),
        "sex": visit.sex or "",
        "education": "" if visit.education is None else f"{visit.education:g}",
    }
    people = {role: name for role, name in PEOPLE.items() if not (role == "agent" and interview.computer_asked)}
    answers = [
        Answer(
            f"{section.number}. {section.title}" if section.number else section.title,
            [_shown(line) for line in section.lines],
        )
        for section in sections(interview)
    ]
    result, edited = read_result(folder / files.RESULT), bool(read_history(folder).steps)
    return Mendable(
        folder.name,
        parts_of(folder, result),
        typed,
        " ".join([outcome(result), *result.withheld[1:]]),
        edited,
        people,
        answers,
    )
