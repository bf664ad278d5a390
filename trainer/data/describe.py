"""What a model file says about its training people. Every number is an average over five or more of them."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import special

from shared.model_file import FEWEST_PEOPLE, Cohort, Retest, Spread
from trainer.data.averages import moments, publishable, tamed, without_wild
from trainer.data.rows import Rows, person_weights
from trainer.data.splits import people_by_class

Spreads = tuple[Spread | None, ...]


def spreads(rows: Rows) -> Spreads:
    if not len(rows):
        return (None,) * rows.values.shape[1]
    rows = tamed(rows)
    allowed, varying = publishable(rows.values, rows.people)
    means, sds = moments(rows.values, rows.weights)
    return tuple(
        Spread(float(f"{mean:.7g}"), float(f"{sd:.5g}")) if shown else None
        for shown, mean, sd in zip(allowed, means, sds * varying, strict=True)
    )


def class_spreads(rows: Rows) -> list[Spreads]:
    """By class. A feature is left out of all if taking them from the overall figures would reveal a few people."""
    rows = tamed(rows)
    parts = [rows.take(rows.labels == label) for label in range(rows.classes)]
    found = [spreads(part) for part in parts]
    hidden = np.array([[each is None for each in one] for one in found])
    rest = np.where(hidden[rows.labels], rows.values, np.nan)
    safe = publishable(rest, rows.people)[0] | np.isnan(rest).all(axis=0)
    for part in parts:  # a cell that is wild only within its class is still in the overall figures
        safe &= (np.isnan(tamed(part).values) == np.isnan(part.values)).all(axis=0)
    return [tuple(each if shown else None for each, shown in zip(one, safe, strict=True)) for one in found]


def describe_cohort(rows: Rows, classes: Sequence[str], age: NDArray | None, averaged: Rows | None = None) -> Cohort:
    """`averaged` are the rows behind the model's scaling, if not all.

    Feature averages come from those same rows, as two averages over nearly the same people would reveal the rest.
    """
    averaged = averaged or rows
    ages = rows.with_values(np.full((len(rows), 1), np.nan) if age is None else age[:, None])
    return Cohort(
        people=dict(zip(classes, people_by_class(rows), strict=True)),
        overall=spreads(averaged),
        by_class=dict(zip(classes, class_spreads(averaged), strict=True)) if rows.targets is None else {},
        age=spreads(ages)[0],
        age_by_class={name: each for name, (each,) in zip(classes, class_spreads(ages), strict=True)},
    )


def retest(rows: Rows, held_out: NDArray | None) -> Retest | None:
    """How far the features, and a model's `held_out` outputs, moved between visits of one person in one class."""
    _, spells, visits = np.unique(rows.people * rows.classes + rows.labels, return_inverse=True, return_counts=True)
    again = visits[spells] > 1
    if (people := len(np.unique(rows.people[again]))) < FEWEST_PEOPLE:
        return None
    outputs = np.full((len(rows), rows.classes), np.nan) if held_out is None else held_out
    order = np.flatnonzero(again)[np.argsort(spells[again], kind="stable")]
    values, owners = np.hstack([tamed(rows).values, outputs])[order], spells[order]
    # Rows are sorted by value, so neighbours are too alike: each visit is set against the mean of that person's.
    _, starts, owners = np.unique(owners, return_index=True, return_inverse=True)
    counts = np.add.reduceat((~np.isnan(values)).astype(float), starts)[owners]
    means = np.add.reduceat(np.nan_to_num(values), starts)[owners] / counts.clip(min=1)
    moves = np.where(counts > 1, (values - means) * np.sqrt(2 * counts / (counts - 1).clip(min=1)), np.nan)
    moves = without_wild(moves, rows.people[order])
    sds = moments(moves, person_weights(rows.people[order]))[1]
    reach = special.stdtrit(len(order) - len(starts), 0.975)
    shown = publishable(moves, rows.people[order])[0]
    found = tuple(float(f"{reach * sd:.3g}") if safe else None for sd, safe in zip(sds, shown, strict=True))
    return Retest(people, found[: rows.values.shape[1]], found[rows.values.shape[1] :])
