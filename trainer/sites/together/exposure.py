"""What a site's averages give away: each person is compared with those made with them, and those made without."""

from collections.abc import Callable

import numpy as np

from shared.model_file.combination import Exposure
from trainer.data.describe import class_spreads
from trainer.data.metrics import auc
from trainer.data.rows import Rows
from trainer.data.splits import seeded
from trainer.sites.together.averages import Averages, Floats
from trainer.sites.together.groups import class_mix
from trainer.sites.together.population import mixture, pool

MOST_TRIED = 30  # people
LEAST_VARIANCE = 0.02  # of a group, as a share of the site's


def measure_exposure(rows: Rows, summarise: Callable[[Rows], Averages]) -> Exposure:
    """Membership is that of the better of two attacks, neither of which needs more than the file and a row."""
    whole, rng = summarise(rows), seeded("exposure")
    generated = _generated(whole)
    scales = np.nan_to_num(generated).std(axis=0)
    likeness, distances = [], []
    for person in rng.permutation(np.unique(rows.people))[:MOST_TRIED]:
        at = np.flatnonzero(rows.people == person)[0]
        row, without = rows.values[at], summarise(_replaced(rows, at, rng))
        likeness.append([_likeness(each, row, rows.labels[at]) for each in (whole, without)])
        distances.append([nearest_distance(each, row, scales) for each in (generated, _generated(without))])
    membership = max(0.5, *(membership_auc(*attack) for attack in np.transpose(likeness)))
    inside, outside = np.mean(distances, axis=0)
    return Exposure(round(membership, 2), round(float(inside / (outside or 1)), 2))


def ordinary_averages(rows: Rows) -> Averages:
    """The exact means and SDs by class that a model from `trainer fit` states."""
    stated = [[(each.mean, each.sd) if each else (np.nan, np.nan) for each in one] for one in class_spreads(rows)]
    mix, nothing = class_mix(rows), np.zeros(rows.values.shape[1])
    means, sds = np.array(stated)[mix > 0].transpose(2, 0, 1)
    return Averages(np.diag(mix)[mix > 0], means, sds, nothing[None], nothing, nothing)


def _generated(averages: Averages) -> Floats:
    return pool([averages]).generate(seeded("exposure")).values


def _replaced(rows: Rows, at: int, rng: np.random.Generator) -> Rows:
    """With a classmate's values in place of one person's. Merely leaving them out would change the groups."""
    own = rows.people == rows.people[at]
    classmates = ~own & (rows.labels == rows.labels[at])
    stand_in = rng.choice(np.flatnonzero(classmates if classmates.any() else ~own))
    return rows.with_values(np.where(own[:, None], rows.values[stand_in], rows.values))


def _likeness(averages: Averages, row: Floats, label: int) -> tuple[float, float]:
    """How well a row fits a group that holds its class, and how much better than it fits the site as a whole."""
    centre, variance = mixture(averages.mixes.sum(axis=1), averages.means, averages.sds**2)
    used, own = (variance > 0) & ~np.isnan(row), averages.mixes[:, label] > 0
    if not used.any():
        return 0.0, 0.0
    scores = (row - averages.means)[:, used] ** 2 / (averages.sds**2 + LEAST_VARIANCE * variance)[:, used]
    fit = -float(np.log1p(scores[own]).mean(axis=1).min())
    return fit, fit + float(np.log1p((row - centre)[used] ** 2 / variance[used]).mean())


def nearest_distance(generated: Floats, row: Floats, scales: Floats) -> float:
    """The mean over features of the gap in SDs, counted up to three, so that no one feature rules it."""
    used = (scales > 0) & ~np.isnan(row + generated[0])
    gaps = np.nan_to_num(np.abs(generated - row)[:, used] / scales[used])
    return float(gaps.clip(max=3).sum(axis=1).min() / max(used.sum(), 1))


def membership_auc(members: Floats, strangers: Floats) -> float:
    scores = np.concatenate([members, strangers])
    inside = (np.arange(len(scores)) < len(members)).astype(int)
    return auc(inside, np.column_stack([-scores, scores]), np.ones(len(scores)))
