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
    whole = summarise(rows)
    generated = pool([whole]).generate(seeded("exposure")).values
    scales = np.nan_to_num(generated).std(axis=0)
    likeness, distances = [], []
    for person in seeded("exposure").permutation(np.unique(rows.people))[:MOST_TRIED]:
        at = np.flatnonzero(rows.people == person)[0]
        row, without = rows.values[at], summarise(rows.take(rows.people != person))
        likeness.append([likeness_to_group(each, row, rows.labels[at]) for each in (whole, without)])
        others = pool([without]).generate(seeded("exposure")).values
        distances.append([nearest_distance(each, row, scales) for each in (generated, others)])
    inside, outside = np.mean(distances, axis=0)
    return Exposure(round(membership_auc(*np.transpose(likeness)), 2), round(float(inside / (outside or 1)), 2))


def ordinary_averages(rows: Rows) -> Averages:
    """The exact means and SDs by class that a model from `trainer fit` states."""
    stated = [[(each.mean, each.sd) if each else (np.nan, np.nan) for each in one] for one in class_spreads(rows)]
    mix, nothing = class_mix(rows), np.zeros(rows.values.shape[1])
    means, sds = np.array(stated)[mix > 0].transpose(2, 0, 1)
    return Averages(np.diag(mix)[mix > 0], means, sds, nothing[None], nothing, nothing)


def likeness_to_group(averages: Averages, row: Floats, label: int) -> float:
    """How much better a row fits a group that holds its class than it fits the site as a whole."""
    centre, variance = mixture(averages.mixes.sum(axis=1), averages.means, averages.sds**2)
    used = (variance > 0) & ~np.isnan(row)
    scores = (row - averages.means)[:, used] ** 2 / (averages.sds**2 + LEAST_VARIANCE * variance)[:, used]
    gains = np.log1p((row - centre)[used] ** 2 / variance[used]) - np.log1p(scores)
    return float(gains.sum(axis=1)[averages.mixes[:, label] > 0].max(initial=-len(row)) / max(used.sum(), 1))


def nearest_distance(generated: Floats, row: Floats, scales: Floats) -> float:
    """The mean over features of the gap in SDs, counted up to three, so that no one feature rules it."""
    gaps = np.abs(generated - row)[:, scales > 0] / scales[scales > 0]
    return float(np.nan_to_num(gaps).clip(max=3).sum(axis=1).min() / max(gaps.shape[1], 1))


def membership_auc(members: Floats, strangers: Floats) -> float:
    scores = np.concatenate([members, strangers])
    inside = (np.arange(len(scores)) < len(members)).astype(int)
    return auc(inside, np.column_stack([-scores, scores]), np.ones(len(scores)))
