"""A file as a table."""

import logging
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from shared.runtime.errors import InputError
from shared.table import describing
from shared.table.cells import is_missing, read_numbers
from shared.table.columns import doubt_from_text, doubts_from_values
from shared.table.flow import steps_into
from shared.table.sheet import Sheet, name_key, read_sheet
from shared.table.split import marked_for_test, read_held_out
from shared.table.table import Table

OUR_FEATURES = Path(__file__).with_name("feature_names.txt")  # written by `scripts.assets.feature_docs`


def read_table(
    path: Path | str,
    *,
    subject: str = "subject",
    label: str = "label",
    labelled: bool = True,
    features: Sequence[str] | None = None,
    keep: Collection[str] = (),
    ignore: Collection[str] = (),
    target: str | None = None,
    split: str | None = None,
) -> Table:
    """Read a table, and log which columns and rows were left out.

    `features` asks for exactly those columns, in that order. Without it they are found, in the file's order: `keep`
    names columns that count although they describe a row or look like an id, and `ignore` names ones that don't.
    `target` names a column of numbers to estimate; labels may then be absent. `split` names a column of train, dev
    and test, whose test rows need no label or target. Unless `labelled`, labels may be absent, and so may subjects,
    which are then numbered.
    """
    sheet = read_sheet(path, expect=(subject, target or label, *(features or ())), complete=True)
    label_at = _column(sheet, label, "label", "classes", needed=labelled and not target)
    subject_at = _column(sheet, subject, "subject", "people's codes", needed=labelled or subject != "subject")
    target_at = _column(sheet, target, "target", "numbers to estimate") if target else None
    split_at = _column(sheet, split, "split", "train and test") if split else None
    sheet = describing.people_only(sheet, subject_at, label_at)
    flow = steps_into(Path(path), len(sheet.rows))
    sheet, left_out = _with_outcomes(sheet, label_at, target_at, split_at) if labelled else (sheet, ())
    subjects = describing.read_subjects(sheet, subject_at, labelled)
    held_out = None if split_at is None else read_held_out(sheet, split_at, subjects)
    labels = describing.read_labels(sheet, label_at)
    unlabelled = (labels == "") if held_out is None else (labels == "") & ~held_out
    if labelled and label_at is not None and not target and unlabelled.any():
        raise InputError(
            f"{sheet.place(int(unlabelled.argmax()), label_at)} has no class. Fill it in, or delete the row."
        )
    recipe = describing.read_recipe(sheet)
    doubts: dict[int, str] = {}
    if features is None:
        kept = set(_positions(sheet, keep, "to keep"))
        barred = {subject_at, label_at, target_at, split_at, *_positions(sheet, ignore, "to ignore")}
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
        notes=left_out + _notes(sheet, doubts),
        descriptions=describing.read_descriptions(sheet, (subject, "recipe", *features)),
        target=None if target_at is None else read_numbers(sheet, [target_at])[:, 0],
        target_name="score" if target_at is None else sheet.header[target_at],
        held_out=held_out,
        flow=flow,
        lines=np.array(sheet.lines),
    )
    for note in table.notes:
        logging.getLogger("memvoice").warning(note)
    return table


def _column(sheet: Sheet, name: str, parameter: str, holding: str, needed: bool = True) -> int | None:
    position = sheet.find(name)
    if position is None and needed:
        raise InputError(
            f"{sheet.source} has no column {name!r}. Name the column of {holding} so, or give its name with "
            f"`{parameter}=`."
        )
    return position


def _with_outcomes(
    sheet: Sheet, label_at: int | None, target_at: int | None, split_at: int | None
) -> tuple[Sheet, tuple[str, ...]]:
    """Without the rows that have no target, nor a corpus's unlabelled test people unless its split is used."""
    position = label_at if target_at is None else target_at
    if position is None:
        return sheet, ()
    unusable = np.array([is_missing(cell) for cell in sheet.column(position)])
    if split_at is not None:
        subjects = np.arange(len(sheet.rows)).astype(str)
        unusable &= ~read_held_out(sheet, split_at, subjects) & (target_at is not None)
    elif target_at is None:
        unusable &= marked_for_test(sheet)
    if unusable.all():
        raise InputError(f"{sheet.source}: column {sheet.header[position]!r} is empty. Fill it in.")
    note = f"Rows left out, because their {sheet.header[position]!r} is empty: {unusable.sum():,}."
    return (sheet.take(np.flatnonzero(~unusable).tolist()), (note,)) if unusable.any() else (sheet, ())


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
