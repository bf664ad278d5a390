"""From a model's probabilities to what a clinician is told: plausible classes, the local case mix, and novelty."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from shared.model_file import ModelInfo, Novelty, Spread, as_float32
from shared.runtime.errors import InputError

COVERAGE = 0.9
FALSE_ALARMS = 0.01
FARTHEST_SDS = 100.0
ABSENT_SDS = 3.0  # lacking a feature that nearly everyone had counts as lying this far out


def in_set(probabilities: ArrayLike, thresholds: Sequence[float]) -> NDArray[np.bool_]:
    """Which classes are plausible, in the shape of `probabilities`. The likeliest one always is."""
    chances = np.asarray(probabilities, dtype=float)
    return (chances >= np.asarray(thresholds)) | (chances == chances.max(axis=-1, keepdims=True))


def plausible_classes(
    info: ModelInfo, probabilities: ArrayLike, case_mix: Mapping[str, float] | None = None
) -> tuple[str, ...]:
    """The classes that cannot be ruled out for one row, likeliest first, from the model's unadjusted probabilities.

    The set holds the true class about 90% of the time for each class, so it stays valid under any case mix. The
    class that `case_mix` makes likeliest joins it.
    """
    shown = adjust_to_case_mix(info, probabilities, case_mix)
    kept = in_set(probabilities, info.thresholds) | (shown == shown.max())
    return tuple(info.classes[index] for index in np.argsort(-shown, kind="stable") if kept[index])


def adjust_to_case_mix(
    info: ModelInfo, probabilities: ArrayLike, case_mix: Mapping[str, float] | None
) -> NDArray[np.float64]:
    """Bayes' rule from the model's priors to a site's shares (or counts) of each class. None changes nothing."""
    chances = np.asarray(probabilities, dtype=float)
    if case_mix is None:
        return chances
    if set(case_mix) != set(info.classes) or not all(0 < share < np.inf for share in case_mix.values()):
        raise InputError(f"The case mix needs a share above zero for each of {', '.join(info.classes)}, and no other.")
    weighted = chances * np.array([case_mix[name] for name in info.classes]) / np.array(info.priors)
    return weighted / weighted.sum(axis=-1, keepdims=True)


def standard_scores(spreads: Sequence[Spread | None], values: ArrayLike) -> NDArray[np.float64]:
    """How many SDs each value lies from its mean. NaN where it is missing or the feature has no spread."""
    means, sds = np.array([(each.mean, each.sd) if each and each.sd > 0 else (np.nan, np.nan) for each in spreads]).T
    return (as_float32(values) - means) / sds


def strangeness(scores: NDArray[np.float64], absent: NDArray[np.bool_]) -> NDArray[np.float64]:
    """The mean of log(1 + z²) over each row's features. The log keeps one wild measurement from raising an alarm."""
    terms = np.log1p(np.where(absent, ABSENT_SDS, scores).clip(-FARTHEST_SDS, FARTHEST_SDS) ** 2)
    return np.nansum(terms, axis=-1) / np.maximum(np.isfinite(terms).sum(axis=-1), 1)


def novelty_ratio(spreads: Sequence[Spread | None], check: Novelty | None, values: ArrayLike) -> NDArray[np.float64]:
    """Each row's strangeness as a multiple of the limit."""
    rows = np.asarray(values, dtype=float)
    if check is None:
        return np.zeros(rows.shape[:-1])
    return strangeness(standard_scores(spreads, rows), np.isnan(rows) & np.array(check.expected)) / check.limit


def is_novel(info: ModelInfo, values: ArrayLike) -> NDArray[np.bool_]:
    """Whether each row (or the one row) of raw values is unlike the training data."""
    return novelty_ratio(info.cohort.overall, info.novelty, values) > 1
