"""A table made ready for training: in a fixed order, and without its subject codes."""

import hashlib
from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from shared.features.catalogue import BY_NAME
from shared.runtime.errors import InputError
from shared.table import Table
from trainer.data.rows import Rows
from trainer.data.scaling import standard_scaler
from trainer.data.splits import check_classes

MAX_ROWS = 50_000
MAX_CLASSES = 100


@dataclass(frozen=True)
class Dataset:
    rows: Rows
    classes: tuple[str, ...]
    features: tuple[str, ...]
    age: NDArray[np.float64] | None = None
    sex: NDArray[np.str_] | None = None
    site: NDArray[np.str_] | None = None
    sexes: tuple[str, ...] = ()  # the codes in the whole table, so that any part of it has the same columns

    @staticmethod
    def of(table: Table) -> "Dataset":
        """Rows are sorted, so that their order in the file changes no result."""
        rows = Rows.of(table.values, table.labels, table.subjects)
        by_name = np.nan_to_num(rows.values[:, np.argsort(table.features)], nan=np.inf)
        order = np.lexsort((*by_name.T, rows.labels, rows.people))
        classes = tuple(np.unique(table.labels).tolist())
        sexes = () if table.sex is None else tuple(sorted(set(table.sex.tolist()) - {""}))
        return Dataset(rows, classes, table.features, table.age, table.sex, table.site, sexes).take(order)

    def checked(self) -> "Dataset":
        """Refuse, before any training starts, a table that cannot be cross-validated."""
        check_classes(self.rows, self.classes)
        if len(self.rows) > MAX_ROWS or len(self.classes) > MAX_CLASSES:
            raise InputError(
                f"Training takes up to {MAX_ROWS:,} rows and {MAX_CLASSES} classes. "
                f"This table has {len(self.rows):,} and {len(self.classes)}. Use a part of it."
            )
        standard_scaler(self.rows)
        return self

    def take(self, rows: NDArray) -> "Dataset":
        age, sex, site = (None if each is None else each[rows] for each in (self.age, self.sex, self.site))
        return replace(self, rows=self.rows.take(rows), age=age, sex=sex, site=site)

    def columns(self, without: Collection[str] = ()) -> NDArray[np.intp]:
        """The features' positions, in the order of their names."""
        return np.array([at for at in np.argsort(self.features) if self.features[at] not in without], np.intp)

    def empty_cells(self) -> NDArray[np.bool_]:
        return np.isnan(self.rows.values[:, self.columns()])

    def age_and_sex(self) -> NDArray[np.float64]:
        age = np.full(len(self.rows), np.nan) if self.age is None else self.age
        sex = np.full(len(self.rows), "") if self.sex is None else self.sex
        return np.column_stack([age, *(sex == code for code in self.sexes)])

    @property
    def accompanied(self) -> NDArray[np.bool_] | None:
        """Whether a companion spoke, for a table of our own features."""
        theirs = [name in BY_NAME and BY_NAME[name].speaker == "companion" for name in self.features]
        return (np.nan_to_num(self.rows.values[:, theirs]) != 0).any(axis=1) if any(theirs) else None

    @property
    def fingerprint(self) -> str:
        """Changes whenever anything that a trial can see does."""
        described = [None if each is None else each.tolist() for each in (self.age, self.sex, self.site)]
        digest = hashlib.sha256(repr((self.classes, self.features, described)).encode())
        for array in (self.rows.values, self.rows.labels, self.rows.people):
            digest.update(array.tobytes())
        return digest.hexdigest()
