"""Results broken down by who the people are."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from shared.model_file import FEWEST_PEOPLE
from shared.runtime.errors import InputError
from shared.table import Table
from shared.table.cells import is_number
from shared.table.describing import one_spelling
from shared.table.sheet import name_key
from trainer.data.dataset import Dataset
from trainer.study.predictions import Predictions
from trainer.study.scores import Group, headline

Parts = dict[str, NDArray[np.bool_]]  # over a dataset's rows
MOST_NUMBERED_GROUPS = 6  # a column with more numbers than this is a measure, and is cut in two


def score_groups(found: Predictions, method: str, parts: Mapping[str, NDArray[np.bool_]]) -> dict[str, Group]:
    """The figure within each part that holds enough test people to hide each of them."""
    tested = {name: part[found.rows] for name, part in parts.items()}
    shown = {name: part for name, part in tested.items() if len(np.unique(found.people[part])) >= FEWEST_PEOPLE}
    return {name: headline(found.take(part), method) for name, part in shown.items()}


def usual_groups(dataset: Dataset) -> Parts:
    parts: Parts = {}
    if dataset.age is not None and np.isfinite(dataset.age).any():
        cut = 5 * round(np.nanmedian(dataset.age) / 5)
        parts |= {f"Under {cut}": dataset.age < cut, f"{cut} and over": dataset.age >= cut}
    parts |= dataset.by_sex()
    if (accompanied := dataset.accompanied) is not None:
        parts |= {"Accompanied": accompanied, "Alone": ~accompanied}
    return parts


def groups_by(table: Table, dataset: Dataset, columns: Sequence[str]) -> Parts:
    parts: Parts = {}
    for column in columns:
        own = {f"{column}: {name}": part[dataset.origins] for name, part in _levels(table, column).items()}
        if max(len(np.unique(dataset.rows.people[part])) for part in own.values()) < FEWEST_PEOPLE:
            raise InputError(f"No {FEWEST_PEOPLE} people share a value of {column!r}. Give `by=` another column.")
        parts |= own
    return parts


def feature_named(table: Table, column: str) -> str | None:
    return next((name for name in table.features if name_key(name) == name_key(column)), None)


def numbers_in(table: Table, column: str) -> NDArray[np.float64]:
    feature = feature_named(table, column)
    return table.values[:, table.features.index(feature)] if feature else table.numbers(column)


def _levels(table: Table, column: str) -> Parts:
    if not feature_named(table, column) and not all(map(is_number, filter(None, table.text(column).tolist()))):
        cells = np.array(one_spelling(table.text(column).tolist()))
        return {name or "not given": cells == name for name in np.unique(cells).tolist()}
    numbers = numbers_in(table, column)
    given = numbers[np.isfinite(numbers)]
    if len(np.unique(given)) <= MOST_NUMBERED_GROUPS:
        parts = {f"{number:g}": numbers == number for number in np.unique(given)}
    else:
        cut = float(f"{np.median(given[given > given.min()]):.2g}")  # rounded, as a median is someone's value
        parts = {f"under {cut:g}": numbers < cut, f"{cut:g} and over": numbers >= cut}
    return parts | {"not given": np.isnan(numbers)}
