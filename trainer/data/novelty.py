"""Limits on how unlike its training people, and their rooms, a row may be. They are set on held-out people."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy import special

from shared.features.copies import CHANGES, Change
from shared.model_file import FEWEST_PEOPLE, Gauge, Novelty, Rooms
from shared.model_file.decision import FALSE_ALARMS, reading, split_strangeness, standard_scores, strangeness
from trainer.data.averages import moments
from trainer.data.copies import copied
from trainer.data.describe import spreads
from trainer.data.rows import Rows
from trainer.data.splits import assign_folds, seeded

NEARLY_EVERYONE = 0.9
NOVELTY_FOLDS = 8
# The gauges read the patient's spectrum, which even a whisper has. Its mean is the microphone's own signature.
SPECTRUM, CONTRASTS, LOWS, HIGHS = (
    tuple(f"patient_mfcc{index}_{summary}" for index in range(13)) for summary in ("mean", "sd", "min", "max")
)
GAUGED: dict[Change, tuple[str, ...]] = {
    "noise": SPECTRUM + CONTRASTS,
    "echo": SPECTRUM + CONTRASTS + LOWS + HIGHS,
    "microphone": SPECTRUM,
}
GAUGE_RIDGE = 0.2
UNCHECKED = 1e9  # a limit for a strangeness that no feature adds to


def novelty_check(rows: Rows, copies: NDArray | None = None, features: Sequence[str] = ()) -> Novelty | None:
    """Give `copies` only for a model that has learnt from them, as the limits then let their rooms pass."""
    missing = np.isnan(rows.values)
    expected = np.average(~missing, axis=0, weights=rows.weights) >= NEARLY_EVERYONE
    folds = assign_folds(rows, NOVELTY_FOLDS, seeded("novelty"))
    have = copied(rows, copies)
    versions = rows.values[:, None] if copies is None else np.concatenate([rows.values[:, None], copies], axis=1)
    scores, absent = np.zeros(versions.shape), np.isnan(versions) & expected  # (rows, 1 + changes, features)
    for fold in np.unique(folds):
        scores[folds == fold] = standard_scores(spreads(rows.take(folds != fold)), versions[folds == fold])
    whole = strangeness(scores[:, 0], absent[:, 0])
    if rows.headcount < FEWEST_PEOPLE or not whole.any():
        return None
    if not have.any() or not set(features).issuperset(SPECTRUM + CONTRASTS):
        return Novelty(_limit(whole, rows), tuple(expected.tolist()))

    owners = rows.take(have)
    moves = np.ma.masked_invalid(scores[have, 1:] - scores[have, :1])
    leeway = _rounded(np.sqrt((moves**2).mean(axis=(0, 1))).filled(0))
    steady, moved = split_strangeness(scores, absent, leeway)
    gauges = dict(_gauges(np.nan_to_num(scores[have]), features, owners, folds[have]))
    rooms = Rooms(leeway, max(_limit(each, owners) for each in moved[have].T), gauges)
    return Novelty(_limit(steady[:, 0], rows), tuple(expected.tolist()), rooms)


def _limit(scores: NDArray, rows: Rows) -> float:
    """The strangeness that 99% of new people stay under, from a log-normal fit."""
    if not scores.any():
        return UNCHECKED
    # The offset keeps rows that lie almost on the mean, as happens with few features, from stretching the fit.
    offset = 0.5 * scores.mean()
    return float(np.exp(_reached(np.log(scores + offset), rows)) - offset)


def _reached(scores: NDArray, rows: Rows) -> float:
    (mean,), (sd,) = moments(scores[:, None], rows.weights)
    people = rows.headcount
    return float(mean + sd * special.stdtrit(people - 1, 1 - FALSE_ALARMS) * np.sqrt((people + 1) / (people - 1)))


def _gauges(scores: NDArray, features: Sequence[str], rows: Rows, folds: NDArray) -> Iterator[tuple[str, Gauge]]:
    """Each lets pass the originals, and the copies that have its cause and no other."""
    for cause, names in GAUGED.items():
        columns = [features.index(name) for name in names if name in features]
        version, readings = 1 + CHANGES.index(cause), np.zeros(scores.shape[:2])
        for fold in np.unique(folds):
            readings[folds == fold] = reading(_gauge(cause, scores[folds != fold], columns), scores[folds == fold])
        limit = max(_reached(readings[:, at], rows) for at in (0, version))
        if limit > 0:
            yield cause, replace(_gauge(cause, scores, columns), limit=float(f"{limit:.3g}"))


def _gauge(cause: str, scores: NDArray, columns: list[int]) -> Gauge:
    """Noise and echo each move the spectrum one way, which Fisher's discriminant finds. Microphones go every way."""
    version, own = 1 + CHANGES.index(cause), scores[..., columns]
    others = own if cause == "microphone" else own[:, [at for at in range(len(CHANGES)) if at != version]]
    scatter = np.cov(others.reshape(-1, len(columns)).T) + GAUGE_RIDGE * np.eye(len(columns))
    if cause == "microphone":
        axes = np.linalg.inv(np.linalg.cholesky(scatter))
    else:
        axes = np.linalg.solve(scatter, (own[:, version] - own[:, 0]).mean(axis=0))[None]
    return Gauge(tuple(columns), _rounded(own.mean(axis=(0, 1))), tuple(map(_rounded, axes)), limit=1)


def _rounded(values: NDArray) -> tuple[float, ...]:
    return tuple(float(f"{value:.3g}") for value in values)
