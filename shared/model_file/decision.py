"""From a model's output to what a clinician is told: plausible classes, a screen, an interval, and novelty."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from shared.model_file import Gauge, ModelInfo, Novelty, Screening, Spread, Target, as_float32
from shared.runtime.errors import InputError

COVERAGE = 0.9
FALSE_ALARMS = 0.01
FARTHEST_SDS = 100.0
ABSENT_SDS = 3.0  # lacking a feature that nearly everyone had counts as lying this far out


def in_set(probabilities: ArrayLike, thresholds: Sequence[float], shown: ArrayLike | None = None) -> NDArray[np.bool_]:
    """Which classes are plausible, in the shape of `probabilities`.

    Those that reach their threshold are, and so is any that is `shown` as at least as likely as one of them, or as the
    likeliest: a reader could make no sense of marks that disagree with the bars.
    """
    chances = np.asarray(probabilities, dtype=float)
    bars = chances if shown is None else np.asarray(shown, dtype=float)
    reached = np.where(chances >= np.asarray(thresholds), bars, bars.max(axis=-1, keepdims=True))
    return bars >= reached.min(axis=-1, keepdims=True)


def plausible_classes(
    info: ModelInfo, probabilities: ArrayLike, case_mix: Mapping[str, float] | None = None
) -> tuple[str, ...]:
    """The classes that cannot be ruled out for one row, likeliest first, from the model's unadjusted probabilities.

    The set holds the true class at least about 90% of the time for each class, so it stays valid under any case mix.
    """
    shown = adjust_to_case_mix(info, probabilities, case_mix)
    kept = in_set(probabilities, info.thresholds, shown)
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


def screens_positive(info: ModelInfo, probabilities: ArrayLike) -> NDArray[np.bool_]:
    """For each row (or the one row) of unadjusted probabilities, so that the sensitivity holds under any case mix."""
    assert info.screening
    positive = np.isin(info.classes, info.screening.positive)
    return np.asarray(probabilities, dtype=float) @ positive >= info.screening.threshold


def predictive_values(screening: Screening, case_mix: Mapping[str, float]) -> tuple[float, float]:
    """The share of positive screens, and of negative ones, that are right at a site with these shares of each class."""
    prevalence = sum(case_mix[name] for name in screening.positive) / sum(case_mix.values())
    positive, negative = right_calls(screening.sensitivity.value, screening.specificity.value, prevalence)
    return float(positive), float(negative)


def right_calls(sensitivity: ArrayLike, specificity: ArrayLike, prevalence: float) -> tuple[NDArray, NDArray]:
    """The positive and negative predictive values. A call that is never made is as good as the prevalence."""
    hits, clears = (np.clip(np.asarray(each, dtype=float), 1e-9, 1 - 1e-9) for each in (sensitivity, specificity))
    found, missed = prevalence * hits, prevalence * (1 - hits)
    cleared, alarmed = (1 - prevalence) * clears, (1 - prevalence) * (1 - clears)
    return found / (found + alarmed), cleared / (cleared + missed)


def score_interval(target: Target, estimates: ArrayLike) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The low and high ends of each person's 90% interval, within the test's scale."""
    middle, limits = np.asarray(estimates, dtype=float), target.limits or (-np.inf, np.inf)
    return np.clip(middle - target.reach, *limits), np.clip(middle + target.reach, *limits)


def standard_scores(spreads: Sequence[Spread | None], values: ArrayLike) -> NDArray[np.float64]:
    """How many SDs each value lies from its mean. NaN where it is missing or the feature has no spread."""
    means, sds = np.array([(each.mean, each.sd) if each and each.sd > 0 else (np.nan, np.nan) for each in spreads]).T
    return (as_float32(values) - means) / sds


def strangeness(scores: NDArray[np.float64], absent: NDArray[np.bool_]) -> NDArray[np.float64]:
    """The mean of log(1 + z²) over each row's features. The log keeps one wild measurement from raising an alarm."""
    terms = np.log1p(np.where(absent, ABSENT_SDS, scores).clip(-FARTHEST_SDS, FARTHEST_SDS) ** 2)
    return np.nansum(terms, axis=-1) / np.maximum(np.isfinite(terms).sum(axis=-1), 1)


def split_strangeness(
    scores: NDArray[np.float64], absent: NDArray[np.bool_], leeway: ArrayLike
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """That of the features which rooms leave alone, and that of the rest, whose SDs are widened by their leeway."""
    widened, moved = scores / np.hypot(1, leeway), np.asarray(leeway) > 0
    return strangeness(widened[..., ~moved], absent[..., ~moved]), strangeness(widened[..., moved], absent[..., moved])


def reading(gauge: Gauge, scores: NDArray[np.float64]) -> NDArray[np.float64]:
    """For each row of standard scores. A row that lacks them reads nothing."""
    offsets = np.nan_to_num(scores[..., list(gauge.columns)].clip(-FARTHEST_SDS, FARTHEST_SDS) - gauge.centre)
    along = offsets @ np.array(gauge.axes).T
    return along[..., 0] if len(gauge.axes) == 1 else np.linalg.norm(along, axis=-1)


def ratios_by_cause(spreads: Sequence[Spread | None], check: Novelty | None, values: ArrayLike) -> dict[str, NDArray]:
    """Each check's figure as a multiple of its limit, by the cause that it stands for. "" is no cause that is known."""
    rows = np.asarray(values, dtype=float)
    if check is None:
        return {"": np.zeros(rows.shape[:-1])}
    scores, absent = standard_scores(spreads, rows), np.isnan(rows) & np.array(check.expected)
    if (rooms := check.rooms) is None:
        return {"": strangeness(scores, absent) / check.limit}
    steady, moved = split_strangeness(scores, absent, rooms.leeway)
    gauged = {cause: reading(gauge, scores) / gauge.limit for cause, gauge in rooms.gauges.items()}
    return {"": np.maximum(steady / check.limit, moved / rooms.limit), **gauged}


def novelty_ratio(spreads: Sequence[Spread | None], check: Novelty | None, values: ArrayLike) -> NDArray[np.float64]:
    """Each row's strangeness as a multiple of the limit."""
    return np.max(list(ratios_by_cause(spreads, check, values).values()), axis=0)


def novelty_cause(info: ModelInfo, values: ArrayLike) -> NDArray[np.str_]:
    """For each row (or the one row), the gauge that is farthest past its limit, or "" if none is."""
    return leading_cause(ratios_by_cause(info.cohort.overall, info.novelty, values))


def leading_cause(ratios: dict[str, NDArray]) -> NDArray[np.str_]:
    ratios = ratios | {"": np.ones_like(ratios[""])}
    return np.array(list(ratios))[np.argmax(list(ratios.values()), axis=0)]


def is_novel(info: ModelInfo, values: ArrayLike) -> NDArray[np.bool_]:
    """Whether each row (or the one row) of raw values is unlike the training data."""
    return novelty_ratio(info.cohort.overall, info.novelty, values) > 1
