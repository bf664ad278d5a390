"""The table: a row for each visit, with who it was, their class, and numeric features."""

import hashlib
import logging
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from shared.interview.recipe import Recipe
from shared.runtime.errors import InputError
from shared.table import describing
from shared.table.cells import read_numbers
from shared.table.columns import doubt_from_text, doubts_from_values
from shared.table.sheet import Sheet, name_key, read_sheet

OUR_FEATURES = Path(__file__).with_name("feature_names.txt")  # written by `scripts.assets.feature_docs`


@dataclass(frozen=True)
class Table:
    """Missing numbers are NaN and missing text is empty. A describing column that the file lacks is None."""

    subjects: NDArray[np.str_]
    labels: NDArray[np.str_]
    features: tuple[str, ...]
    values: NDArray[np.float64]  # (rows, features)
    age: NDArray[np.float64] | None = None
    sex: NDArray[np.str_] | None = None  # "F", "M", or the site's own code
    education: NDArray[np.float64] | None = None
    site: NDArray[np.str_] | None = None
    recipe: Recipe | None = None
    simulated: bool = False  # true if any row is
    notes: tuple[str, ...] = ()  # the columns that were left out, and why

    @property
    def digest(self) -> str:
        """Tells tables apart by their people, classes and values, however the file was saved."""
        order = np.argsort(self.features)
        names = [self.subjects.tolist(), self.labels.tolist(), sorted(self.features)]
        numbers = np.nan_to_num(self.values[:, order], nan=np.inf).astype("<f8")
        return hashlib.sha256(repr(names).encode() + numbers.tobytes()).hexdigest()

    def take(self, rows: ArrayLike) -> "Table":
        """These rows, given by position or as a mask."""
        arrays = {name: part[np.asarray(rows)] for name, part in vars(self).items() if isinstance(part, np.ndarray)}
        return replace(self, **arrays)


def read_table(
    path: Path | str,
    *,
    subject: str = "subject",
    label: str = "label",
    labelled: bool = True,
    features: Sequence[str] | None = None,
    keep: Collection[str] = (),
    ignore: Collection[str] = (),
) -> Table:
    """Read a table, and log which columns were left out.

    `features` asks for exactly those columns, in that order. Without it they are found, in the file's order: `keep`
    names columns that count although they describe a row or look like an id, and `ignore` names ones that don't.
    Unless `labelled`, labels may be absent, and so may subjects, which are then numbered.
    """
    sheet = read_sheet(path, expect=(subject, label, *(features or ())), complete=True)
    subject_at, label_at = sheet.find(subject), sheet.find(label)
    if label_at is None and labelled:
        raise InputError(
            f"{path} has no column {label!r}. Name the column of classes so, or give its name with --label."
        )
    if subject_at is None and (labelled or subject != "subject"):
        raise InputError(
            f"{path} has no column {subject!r}. Name the column of people's codes so, or give its name with --subject."
        )
    sheet = describing.people_only(sheet, subject_at, label_at)
    subjects = describing.read_subjects(sheet, subject_at, labelled)
    labels = describing.read_labels(sheet, label_at, labelled)
    recipe = describing.read_recipe(sheet)
    doubts: dict[int, str] = {}
    if features is None:
        kept = set(_positions(sheet, keep, "to keep"))
        barred = {subject_at, label_at, *_positions(sheet, ignore, "to ignore")}
        barred |= set(map(sheet.find, describing.DESCRIBING)) - kept
        features, values, doubts = _find_features(sheet, barred, kept, subjects, labels)
    else:
        values = _numbers(sheet, _positions(sheet, features, "that the model needs"))
    table = Table(
        subjects,
        labels,
        tuple(features),
        values,
        age=describing.read_years(sheet, "age"),
        sex=describing.read_sex(sheet),
        education=describing.read_years(sheet, "education"),
        site=describing.read_site(sheet),
        recipe=recipe,
        simulated=describing.read_simulated(sheet),
        notes=_notes(sheet, doubts),
    )
    for note in table.notes:
        logging.getLogger("memvoice").warning(note)
    return table


def _positions(sheet: Sheet, names: Iterable[str], purpose: str) -> list[int]:
    """Where these columns are: by their exact names, or else however they are cased or spaced."""
    exact, loose = defaultdict(list), defaultdict(list)
    wanted = list(names)
    taken = set(wanted)
    for position, name in enumerate(sheet.header):
        exact[name].append(position)
        if name not in taken:
            loose[name_key(name)].append(position)
    found = [(name, exact[name] or loose[name_key(name)]) for name in wanted]
    if absent := [name for name, positions in found if not positions]:
        raise InputError(f"{sheet.source} lacks {_listed(absent)} {purpose}. Check that it is the right table.")
    if repeated := [name for name, positions in found if len(positions) > 1]:
        raise InputError(f"{sheet.source} repeats {_listed(repeated)}. Give each column its own name.")
    return [positions[0] for _, positions in found]


def _find_features(
    sheet: Sheet, barred: set[int | None], kept: set[int], subjects: NDArray[np.str_], labels: NDArray[np.str_]
) -> tuple[list[str], NDArray[np.float64], dict[int, str]]:
    """The features' names and values, and why other columns are left out."""
    ours = {
        name_key(name): name for name in OUR_FEATURES.read_text().split()
    }  # spelt our way, so that the model can score interviews
    names = [ours.get(name_key(name), name) for name in sheet.header]
    trusted = kept | {position for position, name in enumerate(names) if name_key(name) in ours}
    positions = [position for position in range(len(names)) if position not in barred]
    doubts = {
        at: why for at in positions if at not in trusted and (why := doubt_from_text(names[at], sheet.column(at)))
    }
    positions = [position for position in positions if position not in doubts]
    if repeated := [name for name, count in Counter(names[at] for at in positions).items() if count > 1]:
        raise InputError(f"{sheet.source} repeats {_listed(repeated)}. Give each column its own name.")
    values = _numbers(sheet, positions)
    for column, why in doubts_from_values(values, subjects, labels).items():
        if positions[column] not in trusted:
            doubts[positions[column]] = why
    values = values[:, [position not in doubts for position in positions]]
    if np.isnan(values).all():
        raise InputError(f"{sheet.source} has no features. Add columns of numbers, each with a name.")
    return [names[position] for position in positions if position not in doubts], values, doubts


def _numbers(sheet: Sheet, positions: list[int]) -> NDArray[np.float64]:
    """Sex, where it is asked for as a feature, counts 1 for F and 0 for M."""
    at = sheet.find("sex", "gender")
    if at is not None and at in positions:
        codes = {"F": "1", "M": "0"}
        rows = ((*row[:at], codes.get(describing.tidy_sex(row[at]), row[at]), *row[at + 1 :]) for row in sheet.rows)
        sheet = replace(sheet, rows=tuple(rows))
    return read_numbers(sheet, positions)


def _notes(sheet: Sheet, doubts: dict[int, str]) -> tuple[str, ...]:
    by_reason = defaultdict(list)
    for position, why in sorted(doubts.items()):
        by_reason[why].append(sheet.header[position] or position + 1)
    return tuple(f"Not used as a feature, because {why}: {_listed(names)}." for why, names in by_reason.items())


def _listed(names: Sequence[object]) -> str:
    more = f" and {len(names) - 5:,} more" if len(names) > 5 else ""
    return f"column{'s' if len(names) > 1 else ''} {', '.join(map(repr, names[:5]))}{more}"
