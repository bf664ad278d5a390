"""Which of a sheet's columns holds what. Where two could and they disagree, the user chooses."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from edge.cohort.dates import read_dates
from shared.interview import subject_key
from shared.runtime.errors import InputError
from shared.table import describing
from shared.table.cells import is_missing
from shared.table.describing import tidy_labels
from shared.table.identifying import BIRTH, FACTS, in_words
from shared.table.sheet import Sheet, name_key

# Each in order of preference.
_NAMES = {
    "subject": "subject, subject id, subject code, study id, participant id, participant code, patient id, "
    "patient code, participant, code, record id, adressfname, tkdname, id, ids, patient",
    "label": "label, diagnosis, dx, class, group",
    "date": "diagnosis date, date of diagnosis, dx date, diagnosed, diagnosed on, mdt date, consensus date",
    "visit date": "visit date, date of visit, assessment date, interview date, recording date, date",
    "visit": "visit, visit number, visit no, session, timepoint, redcap event name, event name",
    "split": "split, train or dev, partition",
    "mmse": "mmse, converted mmse",
    "first_language": "first language, native language, mother tongue",
}
ALIASES = {role: tuple(names.split(", ")) for role, names in _NAMES.items()}
ALIASES |= {role: describing.ALIASES[role] for role in FACTS}

_KINDS = (
    "final|clinical|consensus|mdt|primary|main|current|latest|revised|updated|confirmed|new|initial|provisional"
    "|working|referral|baseline|follow ?up|original|previous|old"
)
_DIAGNOSIS = re.compile(rf"(({_KINDS}) )*(diagnosis|dx)(( at)? ({_KINDS}|\d+( ?(months?|years?|m|y))?))*")


def _dating(event: str, word: str = "date|dat|dt") -> re.Pattern[str]:
    """Headings such as `dx_dt` and `Date of final diagnosis (dd/mm/yyyy)`."""
    return re.compile(rf"(({event}) ?({word})|({word})( of)? ({event}))( [dmy]+)*")


_DIAGNOSING = rf"(({_KINDS}) )*(diagnosis|diagnosed|diag|dx|mdt|consensus)"
# For a sheet that has none of a thing's usual names.
_HEADINGS = {
    "date": _dating(_DIAGNOSING),
    "year": _dating(_DIAGNOSING, "year|yr"),
    "visit date": _dating("visit|assessment|interview|recording|exam|examination|clinic|appointment|session|seen"),
}


@dataclass(frozen=True)
class SheetOptions:
    """Columns that the user names, the order of ambiguous dates, and what the sheet's own words and codes stand for."""

    subject: str | None = None
    label: str | None = None
    date: str | None = None
    date_order: str | None = None
    label_map: dict[str, str] = field(default_factory=dict)  # an empty class leaves those people out
    sex_codes: dict[str, str] = field(default_factory=dict)
    carry: Sequence[str] = ()  # columns to take into the table although they might identify someone


def read_pairs(texts: Sequence[str], parameter: str) -> dict[str, str]:
    """From texts such as `AD=ND,Dementia, mixed=ND,awaiting MDT=`."""
    if not all(re.fullmatch(r"[^=]+=([^=,]*,[^=]+=)*[^=,]*,?", text) for text in texts):
        raise InputError(f"`{parameter}=` takes pairs with commas between them. Write each as OLD=NEW.")
    return {old.strip(): new.strip() for text in texts for old, new in re.findall(r"([^=]+)=([^=,]*),?", text)}


def find_columns(sheet: Sheet, options: SheetOptions, *, labelled: bool) -> dict[str, int]:
    """The position of each thing that the sheet has."""
    keys = [name_key(name) for name in sheet.header]
    words = [in_words(name) for name in sheet.header]
    candidates = {
        role: [at for name in names for at, key in enumerate(keys) if key == name_key(name)]
        for role, names in ALIASES.items()
    }
    for role, pattern in _HEADINGS.items():
        candidates[role] = candidates.get(role) or [at for at, name in enumerate(words) if pattern.fullmatch(name)]
    for role in FACTS:
        candidates[role] = candidates[role] or describing.headed_like(sheet, role)
    candidates["label"] += [at for at, name in enumerate(words) if _DIAGNOSIS.fullmatch(name)]
    candidates["born"] = [at for at, name in enumerate(words) if BIRTH.fullmatch(name) and not candidates["age"]]
    candidates["born"] = [at for at in candidates["born"] if not re.search("year|yr|yob", words[at])]
    if "subject" in keys:  # our own name for it, beside which "id" is something else
        candidates["subject"] = [at for at, key in enumerate(keys) if key == "subject"]
    meanings: dict[str, Callable[[int], list[Any]]] = {
        "subject": lambda at: [subject_key(cell) for cell in sheet.column(at)],
        "label": lambda at: [subject_key(label) for label in tidy_labels(sheet.column(at))],
        "date": lambda at: read_dates(sheet, at, options.date_order),
    }
    for role, meaning in meanings.items():
        if name := getattr(options, role):
            candidates[role] = [at for at in [sheet.find(name)] if at is not None]
        if not candidates[role] and (name or role == "subject" or (role == "label" and labelled)):
            raise InputError(
                f"{sheet.source} has no column {name or role!r}. Name one so, or give its name with `{role}_column=`."
            )
        candidates[role] = _filled_first(sheet, candidates[role])
        _check_agreement(sheet, role, candidates[role], meaning)
    found: dict[str, int] = {}
    for role, positions in candidates.items():
        if free := [at for at in _filled_first(sheet, positions) if at not in found.values()]:
            found[role] = free[0]
    return found


def _filled_first(sheet: Sheet, positions: list[int]) -> list[int]:
    """Those that hold anything, if any does."""
    return [at for at in positions if not all(map(is_missing, sheet.column(at)))] or positions[:1]


def _check_agreement(sheet: Sheet, role: str, positions: list[int], meaning: Callable[[int], list[Any]]) -> None:
    for other in positions[1:]:
        pairs = zip(sheet.lines, meaning(positions[0]), meaning(other), strict=True)
        if line := next((line for line, first, second in pairs if first != second), None):
            names = " and ".join(repr(sheet.header[at]) for at in sorted({*positions}))
            raise InputError(
                f"{sheet.source}: the columns {names} could each be the {role}, and they differ on line {line}. "
                f"Choose one with `{role}_column=`."
            )
