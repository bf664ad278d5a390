"""A table made ready for training: in a fixed order, and without its subject codes."""

import hashlib
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shared.features.catalogue import BY_NAME
from shared.runtime.errors import InputError
from shared.table import Table
from trainer.data.averages import publishable
from trainer.data.copies import copied, read_copies
from trainer.data.rows import Rows
from trainer.data.scaling import standard_scaler
from trainer.data.splits import FOLDS, check_classes

EVERYONE = "everyone"  # the one class of a table with a score to estimate
SEXES = {"F": "Women", "M": "Men"}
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
    known: NDArray[np.float64] | None = None  # a test's score that speech is compared with
    copies: NDArray[np.float32] | None = None  # (rows, changes, features): each row in other rooms
    origins: NDArray[np.intp] | None = None  # each row's place in the table
    lines: NDArray[np.int_] | None = None  # and in its file
    target: str | None = None  # the name of the score to estimate, in place of classes
    sexes: tuple[str, ...] = ()  # the codes in the whole table, so that any part of it has the same columns
    sites: tuple[str, ...] = ()

    @staticmethod
    def of(table: Table, known: NDArray[np.float64] | None = None) -> "Dataset":
        """Rows are sorted, so that their order in the file changes no result."""
        labels = table.labels if table.target is None else np.full(len(table.subjects), EVERYONE)
        rows = replace(Rows.of(table.values, labels, table.subjects), targets=table.target)
        by_name = np.nan_to_num(rows.values[:, np.argsort(table.features)], nan=np.inf)
        sexes, sites = (
            () if each is None else tuple(sorted(set(each.tolist()) - {""})) for each in (table.sex, table.site)
        )
        dataset = Dataset(
            rows,
            tuple(np.unique(labels).tolist()),
            table.features,
            table.age,
            table.sex,
            table.site,
            known,
            read_copies(table)[0],
            origins=np.arange(len(rows)),
            lines=table.lines,
            target=None if table.target is None else table.target_name,
            sexes=sexes,
            sites=sites,
        )
        return dataset.take(np.lexsort((*by_name.T, rows.outcomes, rows.people)))

    def checked(self) -> "Dataset":
        """Refuse, before any training starts, a table that cannot be cross-validated."""
        if self.target is None:
            check_classes(self.rows, self.classes, self.lines)
        elif self.rows.headcount < 2 * FOLDS or not publishable(self.rows.outcomes[:, None], self.rows.people)[1][0]:
            raise InputError(f"Estimating {self.target} needs {2 * FOLDS} people whose scores vary. Add people.")
        if len(self.rows) > MAX_ROWS or len(self.classes) > MAX_CLASSES:
            raise InputError(
                f"Training takes up to {MAX_ROWS:,} rows and {MAX_CLASSES} classes. "
                f"This table has {len(self.rows):,} and {len(self.classes)}. Use a part of it."
            )
        standard_scaler(self.rows)
        return self

    def take(self, rows: NDArray) -> "Dataset":
        arrays: dict[str, Any] = {name: part[rows] for name, part in vars(self).items() if isinstance(part, np.ndarray)}
        return replace(self, rows=self.rows.take(rows), **arrays)

    def without(self, features: Collection[str]) -> "Dataset":
        kept = np.sort(self.columns(features))
        rows = self.rows.with_values(self.rows.values[:, kept])
        return replace(self, rows=rows, features=tuple(self.features[at] for at in kept), copies=self.copies_of(kept))

    def copies_of(self, columns: NDArray[np.intp]) -> NDArray[np.float32] | None:
        return None if self.copies is None else self.copies[..., columns]

    def columns(self, without: Collection[str] = ()) -> NDArray[np.intp]:
        """The features' positions, in the order of their names."""
        return np.array([at for at in np.argsort(self.features) if self.features[at] not in without], np.intp)

    def empty_cells(self) -> NDArray[np.bool_]:
        return np.isnan(self.rows.values[:, self.columns()])

    def ages(self) -> NDArray[np.float64]:
        return np.full((len(self.rows), 1), np.nan) if self.age is None else self.age[:, None]

    def known_scores(self) -> NDArray[np.float64]:
        return np.full((len(self.rows), 1), np.nan) if self.known is None else self.known[:, None]

    def age_and_sex(self) -> NDArray[np.float64]:
        return np.column_stack([self.ages(), *self.by_sex().values()])

    def by_sex(self) -> dict[str, NDArray[np.bool_]]:
        return {SEXES.get(code, f"Sex {code}"): np.asarray(self.sex == code) for code in self.sexes}

    def by_site(self) -> dict[str, NDArray[np.bool_]]:
        return {name: np.asarray(self.site == name) for name in self.sites}

    def which_site(self) -> NDArray[np.float64]:
        """A column for each site, if there are several."""
        return np.column_stack(list(self.by_site().values()) if self.sites[1:] else [np.zeros(len(self.rows))])

    @property
    def accompanied(self) -> NDArray[np.bool_] | None:
        """Whether a companion spoke, for a table of our own features."""
        theirs = [name in BY_NAME and BY_NAME[name].speaker == "companion" for name in self.features]
        return (np.nan_to_num(self.rows.values[:, theirs]) != 0).any(axis=1) if any(theirs) else None

    @property
    def copied(self) -> int:
        """How many people's copies in other rooms can be learnt from."""
        return self.rows.take(copied(self.rows, self.copies)).headcount

    @property
    def fingerprint(self) -> str:
        """Changes whenever anything that a trial can see does."""
        described = [None if each is None else each.tolist() for each in (self.age, self.sex, self.site, self.known)]
        digest = hashlib.sha256(repr((self.classes, self.features, self.target, described)).encode())
        for array in (self.rows.values, self.rows.outcomes, self.rows.people, self.copies):
            digest.update(b"" if array is None else array.tobytes())
        return digest.hexdigest()
