"""`trainer contribute`: a site's averages as a record, and the checks that another site makes of it."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from shared import __version__
from shared.exchange.names import is_name, plain_name
from shared.interview.recipe import Recipe
from shared.model_file import FEWEST_PEOPLE, Spread
from shared.model_file.combination import Exposure
from shared.runtime.errors import InputError
from shared.table import Table
from shared.table.sheet import MAX_COLUMNS
from trainer.data.dataset import MAX_CLASSES, MAX_ROWS, Dataset
from trainer.data.describe import spreads
from trainer.data.repeatable import repeatable
from trainer.data.splits import people_by_class
from trainer.sites.together.averages import Averages, take_averages
from trainer.sites.together.exposure import measure_exposure, ordinary_averages

FORMAT_VERSION = 1
LARGEST_VALUE = 1e39  # just over float32's, which rounding can pass
Matrix = tuple[tuple[float | None, ...], ...]


@dataclass(frozen=True)
class Contribution:
    name: str
    people: dict[str, int]  # by class
    features: tuple[str, ...]
    recipe: Recipe | None
    simulated: bool
    age: Spread | None
    averages: dict[str, Matrix]  # the parts of `Averages`
    exposure: Exposure
    model_exposure: Exposure
    data_digest: str
    release: str = __version__
    format_version: int = FORMAT_VERSION

    def __post_init__(self) -> None:
        if not (is_name(self.name) and all(map(str.isprintable, (*self.people, *self.features))) and _sound(self)):
            raise ValueError("the contribution's parts do not fit together")

    def aligned(self, classes: tuple[str, ...], features: tuple[str, ...]) -> Averages:
        """In the order of a combined model, whose classes may be more and features fewer."""
        parts = {name: np.array(part, float).reshape(len(part), -1) for name, part in self.averages.items() if part}
        places = {name: at for at, name in enumerate(self.features)}
        columns = [places[name] for name in features]
        same = np.array([[own.casefold() == name.casefold() for name in classes] for own in self.people])
        return Averages(
            parts["mixes"] @ same,
            parts["means"][:, columns],
            parts["sds"][:, columns],
            parts.get("patterns", np.zeros((0, len(self.features))))[:, columns],
            parts["ties"][0, columns],
            parts["usual"][0, columns],
        )


@repeatable()
def contribute(table: Table, name: str) -> Contribution:
    name, dataset = plain_name(name), Dataset.of(table)
    rows = dataset.rows.with_values(dataset.rows.values[:, dataset.columns()])
    if len(dataset.sites) > 1:
        raise InputError(
            f"The table holds {len(dataset.sites)} sites, whose differences would be taken for the illness. "
            "Make a table of each site's rows, and contribute each under its own name."
        )
    if rows.headcount < FEWEST_PEOPLE:
        raise InputError(
            f"A contribution needs {FEWEST_PEOPLE} people to hide each of them, not {rows.headcount}. Add people."
        )
    if len(rows) > MAX_ROWS or rows.classes > MAX_CLASSES:
        raise InputError(f"A contribution takes up to {MAX_ROWS:,} rows and {MAX_CLASSES} classes. Use a part of it.")
    if not all(map(str.isprintable, (*dataset.classes, *dataset.features))):
        raise InputError("The name of a class or a column holds a line break or a control character. Rename it.")
    averages, (age,) = take_averages(rows, name), spreads(rows.with_values(dataset.ages()))
    return Contribution(
        name,
        dict(zip(dataset.classes, people_by_class(rows), strict=True)),
        tuple(sorted(dataset.features)),
        table.recipe,
        table.simulated,
        Spread(round(age.mean), round(age.sd)) if age else None,
        {part: tuple(map(tuple, np.atleast_2d(cells).tolist())) for part, cells in vars(averages).items()},
        measure_exposure(rows, partial(take_averages, site=name)),
        measure_exposure(rows, ordinary_averages),
        table.digest,
    )


def _sound(given: Contribution) -> bool:
    classes, features = tuple(given.people), given.features
    widths = dict.fromkeys(Averages.__annotations__, len(features)) | {"mixes": len(classes)}
    if not (
        0 < len(set(features)) == len(features) <= MAX_COLUMNS
        and 0 < len(classes) <= MAX_CLASSES
        and set(given.averages) == set(widths)
        and all(len(row) == widths[name] for name, part in given.averages.items() for row in part)
        and all(len(part) <= MAX_CLASSES and (part or name == "patterns") for name, part in given.averages.items())
    ):
        return False
    found = given.aligned(classes, features)
    shares = np.concatenate([found.ties, found.usual, np.abs(found.patterns).ravel() / 2])
    return bool(
        len(found.mixes) == len(found.means) == len(found.sds)
        and (np.isnan(found.means) == np.isnan(found.sds)).all()
        and not (np.abs(found.means) > LARGEST_VALUE).any()
        and not ((found.sds < 0) | (found.sds > LARGEST_VALUE)).any()
        and ((shares >= 0) & (shares <= 1)).all()
        and (found.mixes >= 0).all()
        and (found.mixes.sum(axis=1).round(3) >= FEWEST_PEOPLE).all()
        and min(given.people.values()) > 0
        and found.mixes.sum().round(3) <= sum(given.people.values()) <= MAX_ROWS
    )
