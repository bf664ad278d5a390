"""The patient's key measures on a scale with the training cohort's groups."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from edge.scoring.result import KEY_MEASURES, Result
from shared.features.catalogue import BY_NAME

MOST_GROUPS = 4


@dataclass(frozen=True)
class Band:
    """A group's mean, and one SD to each side. Places run from 0 to 1 along the scale."""

    name: str
    mean: float
    low_at: float
    mean_at: float
    high_at: float


@dataclass(frozen=True)
class Measure:
    title: str
    unit: str
    value: float
    value_at: float | None = None
    bands: tuple[Band, ...] = ()


def measures(features: Mapping[str, float], result: Result) -> list[Measure]:
    """Of many groups, the likeliest are drawn or, with no score, the largest."""
    classes, people = (result.model.classes, result.model.people) if result.model else ((), {})
    chosen = (list(result.ranked) or sorted(classes, key=lambda name: -people.get(name, 0)))[:MOST_GROUPS]
    shown = [name for name in classes if name in chosen]
    return [_measure(feature, features.get(feature, math.nan), result, shown) for feature in KEY_MEASURES]


def _measure(feature: str, value: float, result: Result, shown: list[str]) -> Measure:
    title, unit, groups = KEY_MEASURES[feature], BY_NAME[feature].unit, result.groups.get(feature, {})
    # No key measure can be negative.
    spans = {
        name: (max(spread.mean - spread.sd, 0), spread.mean, spread.mean + spread.sd)
        for name in shown
        if (spread := groups.get(name))
    }
    if not spans:
        return Measure(title, unit, value)
    known = math.isfinite(value)
    ends = [end for span in spans.values() for end in span] + [value] * known
    low, high = min(ends), max(ends)

    def at(number: float) -> float:
        return (number - low) / (high - low) if high > low else 0.5

    bands = tuple(Band(name, span[1], at(span[0]), at(span[1]), at(span[2])) for name, span in spans.items())
    return Measure(title, unit, value, at(value) if known else None, bands)
