"""A split that came with the data, such as a challenge's: which rows are held out for the test."""

import numpy as np
from numpy.typing import NDArray

from shared.runtime.errors import InputError
from shared.table.sheet import Sheet, name_key

TRAINING = ("train", "training")
DEVELOPMENT = ("dev", "devel", "development", "val", "valid", "validation", "eval")
TEST = ("test", "testing", "heldout", "holdout")


def read_held_out(sheet: Sheet, position: int) -> NDArray[np.bool_]:
    """The test rows; where there are none, the development rows."""
    parts = [name_key(cell) for cell in sheet.column(position)]
    for row, part in enumerate(parts):
        if part not in TRAINING + DEVELOPMENT + TEST:
            raise InputError(f"{sheet.place(row, position)} is not train, dev or test. Correct it.")
    held_out = np.isin(parts, TEST if set(parts) & set(TEST) else DEVELOPMENT)
    if held_out.all() or not held_out.any():
        raise InputError(f"{sheet.source}: column {sheet.header[position]!r} needs both train and test rows.")
    return held_out


def check_apart(sheet: Sheet, held_out: NDArray[np.bool_], subjects: NDArray[np.str_]) -> None:
    for row in np.flatnonzero(held_out & np.isin(subjects, subjects[~held_out]))[:1]:
        other = np.flatnonzero(~held_out & (subjects == subjects[row]))[0]
        raise InputError(
            f"{sheet.source}: lines {sheet.lines[other]} and {sheet.lines[row]} put one person on both sides of the "
            "split. Give all of a person's rows one side."
        )


def marked_for_test(sheet: Sheet) -> NDArray[np.bool_]:
    """The rows that a column named `split` calls test rows, whether or not that split is used."""
    position = sheet.find("split")
    return np.array([position is not None and name_key(row[position]) in TEST for row in sheet.rows])
