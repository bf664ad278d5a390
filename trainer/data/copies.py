"""Each row as it would be in other rooms, from the table's own cells."""

import logging
from collections import Counter

import numpy as np
from numpy.typing import NDArray

from shared.features.copies import CHANGES, NAMES, from_cell
from shared.model_file import FEWEST_PEOPLE
from shared.table import Table
from shared.table.describing import OTHER_ROOMS
from trainer.data.rows import Rows

ROUNDING, SLACK = 1e-3, 0.1  # a value may differ from its cell's by this share of itself, and of its moves


def read_copies(table: Table) -> tuple[NDArray[np.float32] | None, Counter[str]]:
    """The copies (rows, changes, features), all NaN for a row that has none, and why any rows' cannot be used."""
    places = {name: at for at, name in enumerate(NAMES)}
    columns = [at for at, name in enumerate(table.features) if name in places]
    faults: Counter[str] = Counter()
    if table.copies is None or not columns:
        return None, faults
    own = [places[table.features[at]] for at in columns]
    copies = np.full((len(table.values), len(CHANGES), len(table.features)), np.nan, np.float32)
    for row, cell in enumerate(table.copies):
        if (found := from_cell(cell)) is None:
            faults["it is damaged, or from another release" if cell else "it is empty"] += 1
            continue
        values, moves = found[0][own], found[1][:, own]
        reach = np.abs(np.nan_to_num(moves)).max(axis=0)
        allowed = ROUNDING * np.abs(values) + SLACK * reach
        if (changed := (reach > 0) & (np.abs(table.values[row, columns] - values) > allowed)).any():
            faults[f"it was made for other values, as of {table.features[columns[changed.argmax()]]}"] += 1
            continue
        copies[row] = table.values[row]
        copies[row][:, columns] += moves
    return copies, faults


def note_unused(table: Table) -> None:
    if faults := read_copies(table)[1]:
        logging.getLogger("memvoice").warning(
            "Column %r is not used in %d of %d rows, mostly because %s. `edge cohort` makes it again.",
            *(OTHER_ROOMS, faults.total(), len(table.values), faults.most_common(1)[0][0]),
        )


def copied(rows: Rows, copies: NDArray | None) -> NDArray[np.bool_]:
    """The rows whose copies can be learnt from: none, unless they are enough people's to hide each."""
    have = np.zeros(len(rows), bool) if copies is None else ~np.isnan(copies).all(axis=(1, 2))
    return have & (len(np.unique(rows.people[have])) >= FEWEST_PEOPLE)
