"""A person's measures and scores from visit to visit, as rows of figures with a small plot each."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from edge.report import wording
from edge.report.visits import Others
from edge.scoring.result import KEY_MEASURES, Result
from edge.scoring.stored import StoredInterview
from edge.scoring.withholding import recording_faults
from edge.site.preferences import percent
from shared.features.catalogue import BY_NAME

WIDTH, HEIGHT = 150, 20
MOST_CLASSES = 4


@dataclass(frozen=True)
class Column:
    day: str
    corrected: bool
    passed: bool  # the checks of the recording


@dataclass(frozen=True)
class Row:
    """`band` is the top and height of the range within which chance would move the previous visit's value."""

    title: str
    unit: str
    figures: tuple[str, ...]
    points: tuple[tuple[float, float], ...]
    band: tuple[float, float] | None


@dataclass(frozen=True)
class Course:
    columns: tuple[Column, ...]  # this visit's is the last
    rows: tuple[Row, ...]
    others: Others
    dated: bool  # whether the plots' spacing follows the dates
    width: int = WIDTH
    height: int = HEIGHT


def course(this: StoredInterview, others: Others, *, hidden: bool) -> Course:
    visits, result = (*others.visits, this), this.result
    times = [each.interview.visit.time for each in visits]
    days = [(time - times[0]).total_seconds() for time in times if time and times[0]]
    dated = len(days) == len(visits) and days[-1] > 0
    places = [day / days[-1] for day in days] if dated else [at / max(len(visits) - 1, 1) for at in range(len(visits))]
    moves = result.chance.moves if result.chance else {}
    rows = []
    for name, title in KEY_MEASURES.items():
        values, unit = [each.features.get(name, math.nan) for each in visits], BY_NAME[name].unit
        rows.append(_row(title, wording.UNITS.get(unit, unit), values, places, moves.get(name)))
    scores = [{} if hidden else _scores(each.result, result) for each in visits]
    for name in list(scores[-1])[:MOST_CLASSES]:
        # The range of a probability is known under the model's own case mix alone.
        move = None if result.case_mix_from == "site" else moves.get(name)
        unit = "estimate" if result.estimate else "probability"
        rows.append(_row(name, unit, [each.get(name, math.nan) for each in scores], places, move))
    columns = tuple(
        Column(
            wording.day(each.interview.visit),
            each.interview.recipe.transcript == "corrected",
            not recording_faults(each.interview),
        )
        for each in visits
    )
    return Course(columns, tuple(rows), others, dated)


def _scores(result: Result, like: Result) -> dict[str, float]:
    """Scores can be set side by side only if one model gave them, under one case mix."""
    if not (result.model and like.model) or (result.model.sha256, result.case_mix) != (
        like.model.sha256,
        like.case_mix,
    ):
        return {}
    return (
        {result.model.target.name: result.estimate.value} if result.estimate and result.model.target else result.ranked
    )


def _row(title: str, unit: str, values: Sequence[float], places: Sequence[float], move: float | None) -> Row:
    known = [(place, value) for place, value in zip(places, values, strict=True) if math.isfinite(value)]
    previous = values[-2] if len(values) > 1 else math.nan
    reach = [previous - move, previous + move] if move is not None and math.isfinite(previous) else []
    ends = [value for _, value in known] + reach
    # From zero, so that a small change looks small.
    low, high = (0.0, 1.0) if unit == "probability" else (min([0.0, *(v for _, v in known)]), max([1e-9, *ends]))

    def y(value: float) -> float:
        return round(HEIGHT * (high - min(max(value, low), high)) / (high - low), 1)

    show = percent if unit == "probability" else wording.number
    return Row(
        title,
        unit,
        tuple(show(value) if math.isfinite(value) else wording.number(None) for value in values),
        tuple((round(WIDTH * place, 1), y(value)) for place, value in known),
        (y(reach[1]), round(y(reach[0]) - y(reach[1]), 1)) if reach else None,
    )
