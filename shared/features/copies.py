"""A visit's sound as measured again in other rooms, and the one cell of a table that holds it.

The copies lie in their visit's row, so they go wherever the row goes, and nothing can count them as people.
"""

import hashlib
from contextlib import suppress
from typing import Literal, get_args

import numpy as np
from numpy.typing import NDArray

from shared.features.catalogue import CATALOGUE

VERSION = 1  # of the rooms, and of how a copy is measured

Change = Literal["noise", "echo", "microphone", "suppression", "all"]
CHANGES: tuple[Change, ...] = get_args(Change)
OF_SOUND = tuple(feature for feature in CATALOGUE if feature.family in ("acoustic", "mfcc", "voice"))
NAMES = tuple(feature.name for feature in OF_SOUND)
MARK = f"copies-{VERSION}-{hashlib.sha256(' '.join(NAMES + CHANGES).encode()).hexdigest()[:6]}"


def to_cell(values: NDArray, moves: NDArray) -> str:
    """The visit's own `values`, which tie the cell to its row, and how far each change `moves` them."""
    return " ".join([MARK, *(f"{value:.4g}" for value in values), *(f"{move:.2g}" for move in moves.ravel())])


def from_cell(cell: str) -> tuple[NDArray, NDArray] | None:
    """The values (features,) and moves (changes, features). None unless it is whole, and of this release's kind."""
    mark, *numbers = cell.split() or [""]
    with suppress(ValueError):
        found = np.array(numbers, float).reshape(1 + len(CHANGES), len(NAMES))
        if mark == MARK and not np.isinf(found).any():
            return found[0], found[1:]
    return None
