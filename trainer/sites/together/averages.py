"""All that leaves a site: coarse averages over groups of its people."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from shared.model_file import FEWEST_PEOPLE
from trainer.data.averages import count_people, middle_values, moments, publishable, tamed
from trainer.data.novelty import NEARLY_EVERYONE
from trainer.data.rows import Rows
from trainer.data.scaling import robust_scaler
from trainer.sites.together.groups import class_mix, form_groups

Floats = NDArray[np.float64]
REACH_SDS = 3.0  # values are cut off here before any average is taken
STEPS_TO_AN_SD = 4  # rounding this coarse costs far less than the sampling error of a small group
PEOPLE_TO_A_PATTERN = 10
MOST_PATTERNS = 8


@dataclass(frozen=True)
class Averages:
    mixes: Floats  # (groups, classes): people
    means: Floats  # (groups, features), NaN where too few of the group have a value
    sds: Floats
    patterns: Floats  # (patterns, features): how features move together within a class, in SDs
    ties: Floats  # (features,): the share of people at the middle value, as at the zero of a rare count
    usual: Floats  # (features,): 1 if nearly everyone has it, and otherwise 0


def take_averages(rows: Rows, site: str) -> Averages:
    """Rounded, so that they cannot be solved for a value, nor two versions for the person in whom they differ."""
    values, steps = _cut_off(rows)
    groups = form_groups(rows.with_values(values), site)
    means, sds = np.stack([moments(group.values, group.weights) for group in groups], axis=1)
    patterns = _patterns(groups, means, sds)
    varying = steps > 0
    means[:, varying] = _rounded(means[:, varying], steps[varying])
    means[:, ~varying] = middle_values(values)[~varying]
    sds[:, varying], sds[:, ~varying] = _rounded(sds[:, varying], steps[varying]), 0
    few = np.array([count_people(~np.isnan(group.values), group.people) < FEWEST_PEOPLE for group in groups])
    means[few] = sds[few] = np.nan
    present = np.average(~np.isnan(values), axis=0, weights=rows.weights)
    return Averages(
        np.array([class_mix(group) for group in groups]),
        means,
        sds,
        np.where(varying & ~few.any(axis=0), patterns, 0).round(1),
        np.average(values == middle_values(values), axis=0, weights=rows.weights).round(1),
        (present >= NEARLY_EVERYONE).astype(float),
    )


def _cut_off(rows: Rows) -> tuple[Floats, Floats]:
    """The values that averages may be taken of, and each feature's rounding step: 0 if it is given as a constant."""
    scaler, tame = robust_scaler(rows), tamed(rows).values
    # Where all but one or two people have the same value, those are counted as having it too.
    middle = middle_values(tame)
    shared = ~publishable(tame, rows.people)[1] & (count_people(tame == middle, rows.people) >= FEWEST_PEOPLE)
    values = np.where(shared & ~np.isnan(tame), middle, np.nan)
    reach = REACH_SDS * scaler.scales.astype(float)
    values[:, scaler.columns] = tame[:, scaler.columns].clip(scaler.centres - reach, scaler.centres + reach)
    steps = np.zeros(len(middle))
    # A power of two, so that the step itself says next to nothing.
    steps[scaler.columns] = 2 ** np.log2(scaler.scales.astype(float) / STEPS_TO_AN_SD).round()
    return values, steps


def _rounded(values: Floats, steps: Floats) -> Floats:
    return (values / steps).round() * steps


def _patterns(groups: list[Rows], means: Floats, sds: Floats) -> Floats:
    """For each leading principal component, the people on one side of it less those on the other.

    The component itself could be one odd person's row. Here each group is halved, and everyone counts alike.
    """
    sizes = np.array([group.headcount for group in groups])
    spread = np.sqrt(sizes @ sds**2 / sizes.sum()).clip(min=1e-300)
    parts = []
    for group, mean in zip(groups, means, strict=True):
        own = np.zeros((group.headcount, len(mean)))
        departures = np.nan_to_num(group.values - mean) / spread * group.weights[:, None]
        np.add.at(own, np.unique(group.people, return_inverse=True)[1], departures)
        parts.append(own)
    people = np.vstack(parts)
    count = min(len(people) // PEOPLE_TO_A_PATTERN, MOST_PATTERNS)
    components = np.linalg.svd(people, full_matrices=False)[2][:count]
    sides = np.vstack([np.sign(own @ components.T - np.median(own @ components.T, axis=0)) for own in parts])
    return sides.T @ people / len(people) * np.sqrt(np.pi / 2)  # the mean of |z| is sqrt(2 / pi)
