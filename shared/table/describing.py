"""The columns that describe a table's rows: whose they are, their class, and how they were measured."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from shared.interview import subject_key
from shared.interview.recipe import Recipe
from shared.runtime.errors import InputError
from shared.table.cells import is_missing, is_number, read_numbers
from shared.table.identifying import FACTS, in_words
from shared.table.sheet import Sheet, name_key

GAP = "diagnosis_gap_days"  # from the visit to its diagnosis
FAILED_CHECKS = "failed_checks"
OTHER_ROOMS = "other_rooms"  # what `shared.features.copies` writes
# The columns that describe any table's rows, each with its other names in order of preference.
ALIASES = {
    "age": (
        *("age", "age (years)", "age years", "age at visit", "age at assessment", "age at interview"),
        *("age at recording", "age at baseline", "age at enrolment", "age at enrollment", "age at diagnosis"),
    ),
    "sex": ("sex", "gender"),
    "education": ("education", "education (years)", "years of education", "education years", "educ"),
    "site": ("site", "centre", "center", "clinic", "hospital", "redcap data access group"),
    **{
        name: (name,)
        for name in ("recipe", "simulated", "visit", "date", "split", "first_language", GAP, FAILED_CHECKS, OTHER_ROOMS)
    },
}
CLINICAL_CLASSES = ("FMD", "ND", "MCI", "HC")
LONGEST_CATEGORY, MOST_CATEGORY_WORDS = 32, 4
MOST_CLASSES_OF_FEW = 7
MAX_NAME_LENGTH = 200  # of a subject code, label, site or sex

_SUMMARIES = {"total", "totals", "grandtotal", "sum", "mean", "average"}
_SEXES = {"f": "F", "female": "F", "woman": "F", "m": "M", "male": "M", "man": "M"}
_TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False, "": False}


def people_only(sheet: Sheet, subject_at: int | None, label_at: int | None) -> Sheet:
    """The sheet without a row of units under its header, or rows of totals and averages."""

    def is_person(position: int, row: tuple[str, ...]) -> bool:
        if subject_at is None:
            return True
        if position == 0 and not row[subject_at] and not any(map(is_number, row)):
            return False
        has_class = label_at is not None and any(map(str.isalpha, row[label_at])) and not is_missing(row[label_at])
        if row[subject_at]:
            return has_class or name_key(row[subject_at]).rstrip(":") not in _SUMMARIES
        return name_key(row[0]).rstrip(":") not in _SUMMARIES

    kept = [position for position, row in enumerate(sheet.rows) if is_person(position, row)]
    if not kept:
        raise InputError(f"{sheet.source} has a header but no rows. Add a row for each person.")
    return sheet.take(kept)


def one_spelling(names: Sequence[str]) -> list[str]:
    """Names that differ only in letter case or spacing, all spelt in their commonest way."""
    keys = {name: subject_key(name) for name in set(names)}
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for name in names:
        counts[keys[name]][" ".join(unicodedata.normalize("NFC", name).split())] += 1
    chosen = {key: max(sorted(spellings), key=spellings.__getitem__) for key, spellings in counts.items()}
    return [chosen[keys[name]] for name in names]


def tidy_labels(labels: Sequence[str]) -> list[str]:
    """One spelling for each class, and an empty label where it is missing."""
    bare = ["" if is_missing(label) else re.sub(r"(?<=\d)[.,]0+$|\.$", "", label) for label in labels]
    return [label.upper() if label.upper() in CLINICAL_CLASSES else label for label in one_spelling(bare)]


def tidy_sex(cell: str) -> str:
    """F, M, empty where missing, or the site's own code."""
    return "" if is_missing(cell) else _SEXES.get(name_key(cell), cell.removesuffix(".0").casefold())


def is_short(cell: str) -> bool:
    """Whether it is short enough for a category."""
    return len(cell) <= LONGEST_CATEGORY and len(cell.split()) <= MOST_CATEGORY_WORDS


def remarks(labels: Sequence[str], subjects: Sequence[str]) -> set[str]:
    """The long labels that only one person has. They are no classes, and may name someone."""
    people = Counter(label for label, _ in set(zip(labels, subjects, strict=True)))
    return {label for label, count in people.items() if count == 1 and not is_short(label)}


def check_classes(sheet: Sheet, position: int, labels: Sequence[str]) -> None:
    """Refuse a column of names, remarks or scores, before any message can list its cells as classes."""
    if not _is_category([label for label in labels if label]):
        raise InputError(
            f"{sheet.source}: column {sheet.header[position]!r} differs in nearly every row, so it holds no classes. "
            "Name the column that does."
        )


def read_subjects(sheet: Sheet, position: int | None, labelled: bool) -> NDArray[np.str_]:
    """For training, p01 and P01 are one person: taken as two, they could sit on both sides of a fold."""
    if position is None:
        return np.arange(1, len(sheet.rows) + 1).astype(str)
    codes = _names(sheet, position)
    if not labelled:
        return np.array(codes)
    if "" in codes:
        raise InputError(f"{sheet.place(codes.index(''), position)} is empty. Give each row its person's code.")
    return np.array(one_spelling(codes))


def read_labels(sheet: Sheet, position: int | None) -> NDArray[np.str_]:
    return np.array([""] * len(sheet.rows) if position is None else tidy_labels(_names(sheet, position)))


def find(sheet: Sheet, name: str) -> int | None:
    position = sheet.find(*ALIASES[name])
    return next(iter(headed_like(sheet, name)), None) if position is None else position


def headed_like(sheet: Sheet, name: str) -> list[int]:
    """The columns with a less usual heading for one of `FACTS`. A "site id" that each person has is no site."""
    found = [
        at for at, heading in enumerate(sheet.header) if name in FACTS and FACTS[name].fullmatch(in_words(heading))
    ]
    return [at for at in found if name != "site" or _is_category([cell for cell in sheet.column(at) if cell])]


def _is_category(filled: Sequence[str]) -> bool:
    return len(set(filled)) <= max(MOST_CLASSES_OF_FEW, 0.6 * len(filled))


def usual_names(sheet: Sheet) -> dict[int, str]:
    """Where the sheet has the columns of `ALIASES`."""
    return {position: name for name in ALIASES if (position := find(sheet, name)) is not None}


def read_copies(sheet: Sheet, ignore: Collection[str]) -> NDArray[np.object_] | None:
    position = None if name_key(OTHER_ROOMS) in map(name_key, ignore) else sheet.find(OTHER_ROOMS)
    return None if position is None else np.array(sheet.column(position), object)


def read_descriptions(sheet: Sheet, but: Collection[str]) -> dict[str, NDArray[np.str_]]:
    """The named columns other than these. Those of `ALIASES` are always there, under their usual names."""
    usual, skipped = usual_names(sheet), set(map(name_key, but))
    return {
        usual.get(position, name): np.array(description(sheet, position))
        for position, name in enumerate(sheet.header)
        if usual.get(position) not in ("recipe", OTHER_ROOMS)
        and (position in usual or (name and name_key(name) not in skipped))
    }


def description(sheet: Sheet, position: int) -> list[str]:
    """A column however it was typed: decimal points, one spelling for each word, and nothing where missing."""
    cells = ["" if is_missing(cell) else cell[:MAX_NAME_LENGTH] for cell in sheet.column(position)]
    if any("," in cell for cell in cells):
        with suppress(InputError):
            return [
                cell and f"{value:.15g}"
                for cell, value in zip(cells, read_numbers(sheet, [position])[:, 0], strict=True)
            ]
    return cells if is_number(next(filter(None, cells), "0")) else tidy_labels(cells)


def read_years(sheet: Sheet, position: int | None) -> NDArray[np.float64] | None:
    """Age or education. None also if it is given in words or bands, such as "secondary" or "60-69"."""
    if position is None or not any(map(is_number, sheet.column(position))):
        return None
    return read_numbers(sheet, [position])[:, 0]


def read_sex(sheet: Sheet) -> NDArray[np.str_] | None:
    position = find(sheet, "sex")
    return None if position is None else np.array([tidy_sex(cell) for cell in _names(sheet, position)])


def read_site(sheet: Sheet) -> NDArray[np.str_] | None:
    position = find(sheet, "site")
    if position is None:
        return None
    return np.array(one_spelling(["" if is_missing(cell) else cell for cell in _names(sheet, position)]))


def read_recipe(sheet: Sheet) -> Recipe | None:
    """The one recipe of all rows. Another program's name for its recipe must be the same throughout, too."""
    position = sheet.find("recipe")
    if position is None:
        return None
    cells = sheet.column(position)
    first: Recipe | str | None = None
    for cell in dict.fromkeys(cells):
        row = cells.index(cell)
        recipe = Recipe.from_text(cell, sheet.place(row, position)) if cell.startswith("{") else cell.casefold()
        if first is None:
            first = recipe
        elif recipe != first:
            parts = first.differences(recipe) if isinstance(first, Recipe) and isinstance(recipe, Recipe) else []
            raise InputError(
                f"{sheet.source} mixes recipes: lines {sheet.lines[0]} and {sheet.lines[row]} differ in "
                f"{', '.join(parts) or 'their recipe'}. Build the table again with `edge cohort`."
            )
    return first if isinstance(first, Recipe) else None


def read_simulated(sheet: Sheet) -> bool:
    position = sheet.find("simulated")
    if position is None:
        return False
    truths = [_TRUTHS.get(cell.casefold().removesuffix(".0")) for cell in sheet.column(position)]
    if None in truths:
        raise InputError(f"{sheet.place(truths.index(None), position)} is neither true nor false. Correct it.")
    return any(truths)


def _names(sheet: Sheet, position: int) -> tuple[str, ...]:
    cells = sheet.column(position)
    for row, cell in enumerate(cells):
        if len(cell) > MAX_NAME_LENGTH:
            raise InputError(f"{sheet.place(row, position)} is over {MAX_NAME_LENGTH} characters long. Shorten it.")
    return cells
