"""A visit as a whole, and the same person's other visits."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from urllib.parse import quote

from edge.scoring.stored import StoredInterview, open_interview
from edge.store.folder import AUDIO, INTERVIEW
from edge.store.subjects import folders_of
from edge.store.visits import Entry, read_entry, versions
from shared.interview import Visit, read_interview, subject_key
from shared.interview.joining import one_after_another
from shared.runtime.errors import InputError
from shared.table.describing import tidy_sex

MOST_SHOWN = 4
AGE_SLACK_YEARS = 2
_KIND = {"transcript"}  # a corrected visit is shown, and marked


@dataclass(frozen=True)
class Others:
    """The latest visits that are not known to come after this one, oldest first, and how many are left out."""

    visits: tuple[StoredInterview, ...] = ()
    older: int = 0
    other_recipe: int = 0
    other_person: int = 0


def whole_visit(stored: StoredInterview) -> tuple[StoredInterview, list[tuple[float, str]]]:
    """The visit of which this is a recording, and each recording's start in it with the address of its sound."""
    if joint := stored.result.joint:
        with suppress(InputError):  # a folder that was copied elsewhere stands alone
            parts = [read_interview(stored.folder.parent / name / INTERVIEW) for name in joint.folders]
            starts_s = [round(sum(part.duration_s for part in parts[:at]), 3) for at in range(len(parts))]
            features = {name: float("nan") if value is None else value for name, value in joint.measures.items()}
            sounds = [f"../{quote(name)}/{AUDIO}" for name in joint.folders]
            whole = replace(stored, interview=one_after_another(parts), features=features)
            return whole, list(zip(starts_s, sounds, strict=True))
    return stored, [(0.0, AUDIO)]


def other_visits(this: StoredInterview, among: Iterable[Path] | None = None) -> Others:
    """Those with the same code, beside this one's folder unless `among` narrows the search."""
    visit, entries = this.interview.visit, []
    for folder in folders_of(this.folder.parent, [visit.subject]) if among is None else among:
        with suppress(InputError, OSError):  # a damaged or vanishing neighbour must not cost this report
            entries.append(read_entry(folder))
    seen, found = set(_folders(this)), []
    number = next((_number(entry) for entry in entries if entry.folder.name == this.folder.name), None)
    for same in versions(entry for entry in entries if subject_key(entry.visit.subject) == subject_key(visit.subject)):
        if seen.isdisjoint(entry.folder.name for entry in same):
            with suppress(InputError, OSError):
                other = whole_visit(open_interview(same[0].folder))[0]
                seen.update(_folders(other))
                found.append((same[0], other))
    found.sort(key=lambda pair: (pair[0].visit.time or datetime.min, _number(pair[0]) or 0, pair[0].folder))
    own = [(entry, other) for entry, other in found if _same_person(entry.visit, visit)]
    before = [other for entry, other in own if not _is_later(entry, visit, number)]
    alike = [other for other in before if not set(other.interview.recipe.differences(this.interview.recipe)) - _KIND]
    shown = alike[-MOST_SHOWN:]
    left_out = len(alike) - len(shown), len(before) - len(alike), len(found) - len(own)
    return Others(tuple(shown), *left_out)


def _folders(stored: StoredInterview) -> tuple[str, ...]:
    return stored.result.joint.folders if stored.result.joint else (stored.folder.name,)


def _number(entry: Entry) -> int | None:
    return int(entry.source.visit) if (entry.source.visit or "").isdecimal() and entry.source.visit else None


def _is_later(other: Entry, visit: Visit, number: int | None) -> bool:
    if other.visit.time and visit.time and other.visit.time != visit.time:
        return other.visit.time > visit.time
    return number is not None and (_number(other) or 0) > number


def _same_person(then: Visit, now: Visit) -> bool:
    """A mistyped code gives itself away when the sex or the age does not fit."""
    if then.sex and now.sex and tidy_sex(then.sex) != tidy_sex(now.sex):
        return False
    if then.time and now.time and then.age is not None and now.age is not None:
        years_apart = (now.time - then.time).days / 365.25
        if abs(now.age - then.age - years_apart) > AGE_SLACK_YEARS:
            return False
    return then.simulated == now.simulated
