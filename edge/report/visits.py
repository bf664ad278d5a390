"""A subject's other visits. There is no index of subjects, so nothing outlives a deleted or mended interview."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import msgspec

from edge.scoring.result import Result, read_result
from edge.store.folder import INTERVIEW, RESULT, read_features
from shared.interview import Interview, Visit, read_interview
from shared.runtime.errors import InputError
from shared.table.describing import tidy_sex

MOST_SHOWN = 4
HEAD_BYTES = 1024  # result.json begins with the subject
AGE_SLACK_YEARS = 2


@dataclass(frozen=True)
class Stored:
    """One finished interview."""

    interview: Interview
    features: dict[str, float]
    result: Result


@dataclass(frozen=True)
class Earlier:
    """The latest earlier visits, oldest first, and how many others were left out for each reason."""

    visits: tuple[Stored, ...] = ()
    older: int = 0
    other_recipe: int = 0
    other_person: int = 0


def read_stored(folder: Path) -> Stored:
    return Stored(read_interview(folder / INTERVIEW), read_features(folder), read_result(folder / RESULT))


def folders_of(out: Path, subjects: Collection[str]) -> list[Path]:
    """The finished interviews that may be these subjects'. Only the first bytes of each result are read."""
    needles = [msgspec.json.encode(subject).decode().casefold() for subject in subjects]
    found = []
    for name in os.listdir(out) if out.is_dir() else ():  # noqa: PTH208 - pathlib would treble the time
        try:
            handle = os.open(f"{out}{os.sep}{name}{os.sep}{RESULT}", os.O_RDONLY)
            try:
                head = os.read(handle, HEAD_BYTES).decode(errors="ignore").casefold()
            finally:
                os.close(handle)
        except OSError:
            continue
        if not name.startswith(".") and any(needle in head for needle in needles):
            found.append(out / name)
    return sorted(found)


def by_subject(folders: Iterable[Path]) -> list[list[Path]]:
    """Each subject's folders together. One whose result can't be read stands alone."""
    groups: dict[str | Path, list[Path]] = defaultdict(list)
    for folder in folders:
        try:
            groups[read_result(folder / RESULT).subject.casefold()].append(folder)
        except (InputError, OSError):
            groups[folder].append(folder)
    return list(groups.values())


def earlier_visits(folder: Path, interview: Interview, among: Iterable[Path] | None = None) -> Earlier:
    """The visits with the same subject code and an earlier date: beside `folder`, unless `among` narrows the search."""
    visit, now = interview.visit, visit_time(interview.visit)
    if now is None:
        return Earlier()
    found: list[tuple[datetime, Stored]] = []
    for other in folders_of(folder.parent, [visit.subject]) if among is None else among:
        if other.name != folder.name:
            with suppress(InputError, OSError):  # a damaged or vanishing neighbour must not cost this report
                stored = read_stored(other)
                then = visit_time(stored.interview.visit)
                if stored.interview.visit.subject.casefold() == visit.subject.casefold() and then and then < now:
                    found.append((then, stored))
    found.sort(key=lambda pair: pair[0])
    own = [stored for then, stored in found if _same_person(stored.interview.visit, visit, (now - then).days / 365.25)]
    alike = [stored for stored in own if stored.interview.recipe == interview.recipe]
    shown = alike[-MOST_SHOWN:]
    return Earlier(tuple(shown), len(alike) - len(shown), len(own) - len(alike), len(found) - len(own))


def visit_time(visit: Visit) -> datetime | None:
    try:
        return datetime.fromisoformat(visit.date or "").replace(tzinfo=None)
    except ValueError:
        return None


def _same_person(then: Visit, now: Visit, years_apart: float) -> bool:
    """A mistyped code gives itself away when the sex or the age does not fit."""
    if then.sex and now.sex and tidy_sex(then.sex) != tidy_sex(now.sex):
        return False
    if then.age is not None and now.age is not None and abs(now.age - then.age - years_apart) > AGE_SLACK_YEARS:
        return False
    return then.simulated == now.simulated
