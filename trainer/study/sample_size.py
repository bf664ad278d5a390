"""How many people do I need? As many as would narrow an interval to a wanted margin, if they fared like these."""

import math

import numpy as np

from shared.runtime.errors import InputError
from trainer.data.splits import FOLDS
from trainer.study import intervals
from trainer.study.predictions import Predictions
from trainer.study.records import Screen
from trainer.study.summary import Needed

MARGIN_POINTS = 5.0
MARGIN_OF_RMSE = 0.1
MANY = 1000  # times the people: so many that the interval's width goes with the root of their number


def check_margin(margin: float | None, for_score: bool) -> None:
    if margin is not None and not (0 < margin < math.inf if for_score else 0.5 <= margin <= 50):
        wanted = "above 0, in the score's units" if for_score else "from 0.5 to 50 points"
        raise InputError(f"`margin=` must be {wanted}, not {margin:g}.")


def people_needed(found: Predictions, method: str, screen: Screen | None, margin: float | None) -> list[Needed]:
    """`margin` is in points, or in the score's units."""
    sds = {}  # of each measure, in a test of one person
    if found.dataset.target:
        squares = found.by_person(found.errors(method) ** 2)
        rmse = float(squares.mean()) ** 0.5
        margin = margin or float(f"{MARGIN_OF_RMSE * rmse:.1g}") or 1
        sds["RMSE"] = rmse * max(float(squares.std()) / (rmse**2 or 1), intervals.SQUARED_SPREAD) / 2
    else:
        margin = (margin or MARGIN_POINTS) / 100
        # The draws' mean holds the prior, so that a perfect score on a few people does not promise one on many.
        matrix = intervals.plausible_matrices(found.matrix(method)).mean(axis=0)
        draws = intervals.plausible_matrices(MANY * matrix)
        sds["macro-F1"] = float(intervals.mean_f1(draws).std() * (MANY * matrix.sum()) ** 0.5)
        if screen and (share := np.average(np.isin(found.truth, screen.positive), weights=found.weights)):
            sds["sensitivity"] = (
                float(screen.sensitivity * (1 - screen.sensitivity) / (screen.prevalence or share)) ** 0.5
            )
    crossed = found.inflation if found.inflation > 1 else intervals.overlap_inflation(FOLDS, 1)
    needed = {measure: (intervals.Z * sd / margin) ** 2 for measure, sd in sds.items()}
    return [Needed(measure, margin, math.ceil(crossed * each), math.ceil(each)) for measure, each in needed.items()]
