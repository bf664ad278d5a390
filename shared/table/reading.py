"""A file as a table."""

import logging
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from shared.runtime.errors import InputError
from shared.table import describing
from shared.table.cells import is_missing, read_numbers
from shared.table.features import feature_values, find_features, positions_of
from shared.table.flow import steps_into
from shared.table.sheet import Sheet, read_sheet
from shared.table.slips import copied_rows, is_wild, robust_scores
from shared.table.split import check_apart, marked_for_test, read_held_out
from shared.table.table import Table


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
    held_out = None if split_at is None else read_held_out(sheet, split_at)
    labels = describing.read_labels(sheet, label_at)
    if labelled and label_at is not None and not target:
        _check_labels(sheet, label_at, labels, subjects, held_out)
    outcomes = None if target_at is None else read_numbers(sheet, [target_at])[:, 0]
    recipe = describing.read_recipe(sheet)
    if features is None:
        kept = set(positions_of(sheet, keep, "to keep"))
        barred = {subject_at, label_at, target_at, split_at, *positions_of(sheet, ignore, "to ignore")}
        barred |= set(describing.usual_names(sheet)) - kept
        features, values, doubted = find_features(sheet, barred, kept, subjects, labels, outcomes)
    else:
        values, doubted = feature_values(sheet, positions_of(sheet, features, "that the model needs")), ()
    table = Table(
        subjects,
        labels,
        tuple(features),
        values,
        age=describing.read_years(sheet, describing.find(sheet, "age")),
        sex=describing.read_sex(sheet),
        education=describing.read_years(sheet, describing.find(sheet, "education")),
        site=describing.read_site(sheet),
        recipe=recipe,
        simulated=describing.read_simulated(sheet),
        notes=left_out + doubted,
        descriptions=describing.read_descriptions(sheet, (subject, *features)),
        target=outcomes,
        target_name="score" if target_at is None else sheet.header[target_at],
        held_out=held_out,
        copies=describing.read_copies(sheet, ignore),
        flow=flow,
        codes=subjects,
        lines=np.array(sheet.lines),
    )
    table = _with_slips_noted(table) if labelled else table
    for note in table.notes:
        logging.getLogger("memvoice").warning(note)
    if held_out is not None:  # a note may say why two codes are one person's
        check_apart(sheet, held_out, table.subjects)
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
        unusable &= ~read_held_out(sheet, split_at) & (target_at is not None)
    elif target_at is None:
        unusable &= marked_for_test(sheet)
    if unusable.all():
        raise InputError(f"{sheet.source}: column {sheet.header[position]!r} is empty. Fill it in.")
    note = f"Rows left out, because their {sheet.header[position]!r} is empty: {unusable.sum():,}."
    return (sheet.take(np.flatnonzero(~unusable).tolist()), (note,)) if unusable.any() else (sheet, ())


def _check_labels(
    sheet: Sheet,
    position: int,
    labels: NDArray[np.str_],
    subjects: NDArray[np.str_],
    held_out: NDArray[np.bool_] | None,
) -> None:
    describing.check_classes(sheet, position, labels.tolist())
    for row in np.flatnonzero((labels == "") if held_out is None else (labels == "") & ~held_out)[:1]:
        raise InputError(f"{sheet.place(row, position)} has no class. Fill it in, or delete the row.")
    for row in np.flatnonzero(np.isin(labels, list(describing.remarks(labels.tolist(), subjects.tolist()))))[:1]:
        raise InputError(f"{sheet.place(row, position)} holds a remark, not a class. Correct it, or delete the row.")


def _with_slips_noted(table: Table) -> Table:
    """Copies of one person take one code, or they would sit on both sides of a fold."""
    assert table.lines is not None
    scores, lines, subjects, notes = robust_scores(table.values), table.lines, table.subjects.copy(), []
    if len(wild := np.argwhere(is_wild(table.values, scores))):
        places = "; ".join(f"line {lines[row]}, column {table.features[column]!r}" for row, column in wild[:5])
        more = f"; and {len(wild) - 5:,} more" if len(wild) > 5 else ""
        notes.append(f"Far from all other values, so check for a slip: {places}{more}.")
    if copies := copied_rows(scores, subjects):
        for first, second in copies:
            subjects[subjects == subjects[second]] = subjects[first]
        pairs = "; ".join(f"{lines[first]} and {lines[second]}" for first, second in copies[:5])
        more = f"; and {len(copies) - 5:,} more pairs" if len(copies) > 5 else ""
        notes.append(f"The same measurements under two codes, so taken as one person's: lines {pairs}{more}.")
    return replace(table, subjects=subjects, notes=(*table.notes, *notes))
