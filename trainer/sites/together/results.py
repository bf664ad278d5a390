"""A site's test of the model made of the others. It needs only NumPy and onnxruntime."""

import hashlib
from dataclasses import dataclass

import numpy as np

from shared.exchange.names import is_name
from shared.model_file import FEWEST_PEOPLE, Model, Spread
from shared.model_file.decision import novelty_ratio
from shared.runtime.errors import InputError
from shared.table import Table
from trainer.data.averages import moments
from trainer.data.dataset import MAX_ROWS
from trainer.data.metrics import confusion
from trainer.data.rows import Rows
from trainer.sites.local import local_dataset
from trainer.sites.together.groups import class_mix, form_groups

FORMAT_VERSION = 1
SHARPNESSES = 2 ** np.arange(-3, 3.1, 0.5)  # what the combined model's logits may be multiplied by
NOVELTY_OFFSET = 0.1  # keeps rows that lie almost on the mean from stretching the spread of the logarithms


@dataclass(frozen=True)
class Margins:
    """By how much a group's own classes led the likeliest other, in logits."""

    mix: tuple[float, ...]
    spread: Spread


@dataclass(frozen=True)
class SiteResult:
    """Counts, and averages over five or more people."""

    name: str
    model_sha256: str
    simulated: bool
    confusion: tuple[tuple[float, ...], ...]
    losses: tuple[float, ...]  # the summed log loss at each of `SHARPNESSES`
    margins: tuple[Margins, ...]
    novelty: Spread  # of log(strangeness as a multiple of the tested model's limit, plus the offset)
    format_version: int = FORMAT_VERSION

    def __post_init__(self) -> None:
        by_class = (*self.confusion, *(each.mix for each in self.margins))
        spreads = (self.novelty, *(each.spread for each in self.margins))
        if not (
            is_name(self.name)
            and self.margins
            and len(self.losses) == len(SHARPNESSES)
            and all(len(each) == len(self.confusion) and min(each) >= 0 and sum(each) <= MAX_ROWS for each in by_class)
            and all(abs(each.mean) < 100 and 0 <= each.sd < 100 for each in spreads)
            and self.people >= FEWEST_PEOPLE
        ):
            raise ValueError("the result's parts do not fit together")

    @property
    def people(self) -> int:
        return round(np.sum(self.confusion))


def site_result(model: Model, table: Table) -> SiteResult:
    """`model` was made for this site to test, and `table` comes from `read_local_table`."""
    combination, rows = model.info.combination, local_dataset(table, model).rows
    assert combination and combination.left_out
    if table.digest in {site.data_digest for site in combination.sites}:
        raise InputError(
            f"{model.name} learnt from this very table: it is for {combination.left_out} to test. "
            "Use the file that has your own site's name."
        )
    if rows.headcount < FEWEST_PEOPLE:
        raise InputError(f"A result needs {FEWEST_PEOPLE} people to hide each of them. Use the table that you gave.")
    probabilities = model.predict(rows.values)
    logits, own = np.log(probabilities.clip(min=1e-30)), np.eye(rows.classes, dtype=bool)[rows.labels]
    margins = logits[own] - np.where(own, -np.inf, logits).max(axis=1)
    # The model takes the classes as equally common, so this site's own mix comes in before the loss is judged.
    sharpened = SHARPNESSES[:, None, None] * logits + np.log(rows.priors)
    losses = np.logaddexp.reduce(sharpened, axis=2) - sharpened[:, own]
    # A class that no other site could teach is missed at any sharpness, and must not blunt the rest.
    taught = np.array([model.info.cohort.by_class.get(name) is not None for name in model.info.classes])[rows.labels]
    ratios = novelty_ratio(model.info.cohort.overall, model.info.novelty, rows.values)
    groups = form_groups(rows.with_values(np.where(taught, margins, 0)[:, None]), combination.left_out)
    return SiteResult(
        combination.left_out,
        hashlib.sha256(model.content).hexdigest(),
        table.simulated,
        tuple(map(tuple, confusion(rows.labels, probabilities, rows.weights).round(4).tolist())),
        tuple((losses @ (rows.weights * taught)).round(1).tolist()),
        tuple(Margins(tuple(class_mix(group).tolist()), _spread(group)) for group in groups),
        _spread(rows.with_values(np.log(ratios + NOVELTY_OFFSET)[:, None])),
    )


def _spread(rows: Rows) -> Spread:
    (mean,), (sd,) = moments(rows.values, rows.weights)
    return Spread(round(float(mean), 2), round(float(sd), 2))
