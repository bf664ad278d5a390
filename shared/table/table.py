"""The table: a row for each visit, with who it was, their class, and numeric features."""

import hashlib
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import ArrayLike, NDArray

from shared.interview.recipe import Recipe
from shared.runtime.errors import InputError
from shared.table.cells import read_numbers
from shared.table.describing import ALIASES
from shared.table.flow import Step
from shared.table.identifying import FACTS, in_words
from shared.table.sheet import Sheet, name_key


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
    notes: tuple[str, ...] = ()  # the columns and rows that were left out, and why
    descriptions: dict[str, NDArray[np.str_]] = field(default_factory=dict)  # the columns that are no features
    target: NDArray[np.float64] | None = None  # a number to estimate, in place of the class
    target_name: str = "score"
    held_out: NDArray[np.bool_] | None = None  # the test rows of a given split, which may lack a class or a target
    codes: NDArray[np.str_] | None = None  # as written, where `subjects` gives copies of a person one code
    lines: NDArray[np.int_] | None = None  # where each row is in the file
    copies: NDArray[np.object_] | None = None  # the cells of `other_rooms`
    flow: tuple[Step, ...] = ()  # how `edge cohort` came to the file's rows

    @property
    def digest(self) -> str:
        """Tells tables apart by their people, classes and values, however the file was saved."""
        order = np.argsort(self.features)
        names = [self.subjects.tolist(), self.labels.tolist(), sorted(self.features)]
        values = self.values[:, order] if self.target is None else np.column_stack([self.values[:, order], self.target])
        numbers = np.nan_to_num(values, nan=np.inf).astype("<f8")
        return hashlib.sha256(repr(names).encode() + numbers.tobytes()).hexdigest()

    def take(self, rows: ArrayLike) -> "Table":
        """These rows, given by position or as a mask."""
        chosen = np.asarray(rows)
        arrays = {name: part[chosen] for name, part in vars(self).items() if isinstance(part, np.ndarray)}
        return replace(self, **arrays, descriptions={name: cells[chosen] for name, cells in self.descriptions.items()})

    def text(self, name: str) -> NDArray[np.str_]:
        """A description, however its name is cased or spaced."""
        for known, cells in self.descriptions.items():
            if known == name or (name not in self.descriptions and name_key(known) == name_key(name)):
                return cells
        for usual, others in ALIASES.items():
            if usual in self.descriptions and (
                name_key(name) in map(name_key, others) or (usual in FACTS and FACTS[usual].fullmatch(in_words(name)))
            ):
                return self.descriptions[usual]
        if name_key(name) in map(name_key, self.features):
            raise InputError(f"The column {name!r} is a feature. To describe the rows with it, add `ignore={name}`.")
        raise InputError(f"The table has no column {name!r}. Check its spelling.")

    def numbers(self, name: str) -> NDArray[np.float64]:
        """A description as numbers, such as a test's score."""
        rows = tuple((cell,) for cell in self.text(name).tolist())
        lines = range(2, len(rows) + 2) if self.lines is None else self.lines.tolist()
        return read_numbers(Sheet((name,), rows, tuple(lines), source="The table"), [0])[:, 0]
