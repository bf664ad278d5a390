"""The cohort as a table on disk."""

import re
from collections import Counter
from pathlib import Path

from edge.cohort.build import Cohort, Row
from edge.cohort.notes import flow
from edge.store.tables import check_unedited, store_table
from shared.features.catalogue import NAMES
from shared.features.embeddings import BY_COLUMN
from shared.interview import subject_key
from shared.runtime.errors import InputError
from shared.table.describing import FAILED_CHECKS, GAP, OTHER_ROOMS, one_spelling, tidy_sex
from shared.table.flow import read_flow
from shared.table.sheet import name_key, write_csv

DESCRIBING = ("subject", "label", "visit", "date", "age", "sex", "education", "site", "simulated", "recipe")
ALSO = (GAP, "first_language", FAILED_CHECKS, OTHER_ROOMS)


def check_target(path: Path) -> None:
    """Refuse, before any work, a place where the table can't go or would replace something else."""
    if path.suffix.lower() != ".csv" or path.is_dir():
        raise InputError(f"`out=` is {path}. Name a file that ends in .csv.")
    if not path.parent.is_dir():
        raise InputError(f"There is no folder {path.parent}. Make it, or choose another `out=`.")
    check_unedited(path)
    if path.exists() and path.stat().st_size and not read_flow(path):
        with path.open("rb") as file:
            if not file.read(200).removeprefix(b"\xef\xbb\xbf").startswith(",".join(DESCRIBING).encode()):
                raise InputError(f"{path} exists and is not a table made by `edge cohort`. Choose another `out=`.")


def write_table(path: Path, cohort: Cohort) -> None:
    rows = sorted(cohort.rows, key=_order)
    subjects = one_spelling([row.entries[0].visit.subject for row in rows])
    carried = dict.fromkeys(
        name for row in rows if row.diagnosis for name in row.diagnosis.others if name != "first_language"
    )
    names = (*NAMES, *(name for name in BY_COLUMN if rows and name in rows[0].features))
    seen: Counter[str] = Counter()
    lines = []
    for subject, row in zip(subjects, rows, strict=True):
        seen[subject] += 1
        first, sheet = row.entries[0], row.diagnosis
        others = sheet.others if sheet else {}
        known = [entry.visit for entry in row.entries] + ([sheet] if sheet else [])
        age, sex, education = (
            next((value for one in known if (value := getattr(one, name)) is not None), None)
            for name in ("age", "sex", "education")
        )
        lines.append(
            (
                *(subject, sheet and sheet.label, first.source.visit or seen[subject], first.day),
                *(age, tidy_sex(sex or ""), education, sheet and sheet.site),
                *(first.visit.simulated, cohort.recipe.to_text()),
                (sheet.day - first.day).days if sheet and sheet.day and first.day else None,
                *(first.visit.first_language or others.get("first_language"), row.faults, row.copies),
                *map(others.get, carried),
                *map(row.features.get, names),
            )
        )
    ours = set(map(name_key, DESCRIBING + ALSO + names))
    header = (*DESCRIBING, *ALSO, *(f"sheet_{name}" if name_key(name) in ours else name for name in carried), *names)
    steps = flow(cohort.notes, subjects, {row.entries[0].occasion for row in rows})
    store_table(path, write_csv(header, lines).encode(), steps)


def _order(row: Row) -> tuple[str, str, int]:
    first = row.entries[0]
    number = re.search(r"\d+", first.source.visit or "")
    return subject_key(first.visit.subject), first.visit.date or "", int(number[0]) if number else 0


def summary(path: Path, cohort: Cohort) -> str:
    people = {(subject_key(row.entries[0].visit.subject), row.diagnosis and row.diagnosis.label) for row in cohort.rows}
    classes = Counter(label for _, label in people if label)
    counts = f" ({', '.join(f'{label} {count}' for label, count in sorted(classes.items()))})" if classes else ""
    rows, subjects = len(cohort.rows), len({subject for subject, _ in people})
    lines = [
        f"Wrote {path}: {rows} row{'s' * (rows != 1)}, {subjects} {'person' if subjects == 1 else 'people'}{counts}.",
        f"Whisper is {cohort.recipe.whisper.partition('@')[0]}; {cohort.measured} interviews had to be measured.",
    ]
    corrected = sum(any(entry.recipe.transcript == "corrected" for entry in row.entries) for row in cohort.rows)
    if cohort.recipe.transcript == "corrected":
        lines.append("The words are the corrected ones, so its model will score only corrected interviews.")
    elif corrected:
        lines.append(
            f"{corrected} corrected visits are measured from Whisper's words, like the rest, with their corrected "
            "speakers. For the corrected words alone, add `transcripts=corrected`."
        )
    if undated := sum(bool(row.diagnosis and row.diagnosis.day and not row.entries[0].day) for row in cohort.rows):
        lines.append(f"Visits with no date, whose diagnosis may be of another time: {undated}. `edge mend` sets one.")
    if cohort.uncopied:
        lines.append(f"Visits whose sound could not be read, and so have no copies in other rooms: {cohort.uncopied}.")
    if any(row.entries[0].visit.simulated for row in cohort.rows):
        lines.append("The interviews are SIMULATED.")
    return "\n".join(lines)
