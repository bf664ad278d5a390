"""Can it screen? Sensitivity, specificity and what follows from them at a site's prevalence."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from shared.model_file.decision import right_calls
from shared.runtime.errors import InputError
from shared.table.sheet import name_key
from trainer.data import metrics
from trainer.study.design import Design
from trainer.study.intervals import figure, plausible_matrices, plausible_rankings
from trainer.study.predictions import Predictions
from trainer.study.records import Screen
from trainer.study.summary import Screened

SENSITIVITY = 0.9
FEWEST_POSITIVE = 7  # so that each fold sets its threshold on five or more
RATES = np.linspace(0, 1, 51)
RISKS = np.arange(1, 100, 2) / 100


def define_screen(
    design: Design, positive: Sequence[str], sensitivity: float | None, prevalence: float | None
) -> Screen | None:
    learners = design.dataset.take(design.learners)
    if not positive:
        if sensitivity is not None or prevalence is not None:
            raise InputError("`sensitivity=` and `prevalence=` are for a screen. Name its classes with `positive=`.")
        return None
    if learners.target:
        raise InputError("A screen is for classes. Leave out `positive=` or `target=`.")
    if sensitivity is not None and not 0.5 <= sensitivity <= 0.99:
        raise InputError(f"`sensitivity=` must be from 0.5 to 0.99, such as 0.9, not {sensitivity:g}.")
    if prevalence is not None and not 0 < prevalence < 1:
        raise InputError(f"`prevalence=` must be between 0 and 1, such as 0.2, not {prevalence:g}.")
    labels = tuple(sorted({class_number(learners.classes, name, "positive") for name in positive}))
    if len(labels) == len(learners.classes):
        raise InputError("`positive=` names every class, so no one could screen negative. Leave one out.")
    if (people := learners.rows.take(np.isin(learners.rows.labels, labels)).headcount) < FEWEST_POSITIVE:
        raise InputError(f"A threshold needs {FEWEST_POSITIVE} positive people, and there are {people}. Add people.")
    tested = design.dataset.rows.labels[np.concatenate([split.test for split in design.splits])]
    if len(np.unique(np.isin(tested, labels))) < 2:
        raise InputError("A screen needs test people on both sides of `positive=`. Check the classes and the split.")
    return Screen(labels, sensitivity or SENSITIVITY, prevalence)


def class_number(classes: Sequence[str], name: str, parameter: str) -> int:
    spelling = {name_key(each): at for at, each in enumerate(classes)} | {each: at for at, each in enumerate(classes)}
    if (number := spelling.get(name, spelling.get(name_key(name)))) is None:
        raise InputError(f"`{parameter}=` names {name!r}, which is no class. Choose from {', '.join(classes)}.")
    return number


def score_screen(found: Predictions, method: str, screen: Screen, priors: Sequence[float] = ()) -> Screened:
    """`priors` are the case mix that the probabilities assume, if not the table's own."""
    positive, weights = np.isin(found.truth, screen.positive), found.weights
    chances, calls = found.screened(method, screen.positive)
    share = float(np.average(positive, weights=weights))
    prevalence = screen.prevalence or share
    assumed = float(np.take(priors or found.dataset.rows.priors, screen.positive).sum())

    matrix = metrics.confusion(positive.astype(int), np.column_stack([~calls, calls]), weights)
    rates = metrics.sensitivity(matrix)[::-1]  # sensitivity, then specificity
    drawn = metrics.sensitivity(plausible_matrices(matrix, found.inflation)).T[::-1]
    if found.inflation > 1:  # the folds' thresholds come from much the same people, and so err together
        drawn[1] = (drawn[1] + _threshold_errors(positive, chances, weights, screen.sensitivity)).clip(0, 1)
    values = zip(right_calls(drawn[0], drawn[1], prevalence), right_calls(rates[0], rates[1], prevalence), strict=True)
    seen, rankings = plausible_rankings(positive, chances, weights, found.inflation)
    curve, band = _roc(seen), np.quantile([_roc(each) for each in rankings[::4]], [0.025, 0.975], axis=0)
    ends = {"sensitivity": curve, "low": np.minimum(band[0], curve), "high": np.maximum(band[1], curve)}
    ppv, npv = (figure(*each) for each in values)
    return Screened(
        tuple(found.dataset.classes[label] for label in screen.positive),
        screen.sensitivity,
        prevalence,
        figure(drawn[0], rates[0]),
        figure(drawn[1], rates[1]),
        ppv,
        npv,
        auc=figure(_area(rankings), _area(seen)),
        roc={name: each.round(4).tolist() for name, each in ({"false_positive_rate": RATES} | ends).items()},
        decision_curve=_net_benefits(positive, chances, weights, assumed, prevalence),
    )


def _threshold_errors(positive: NDArray, chances: NDArray, weights: NDArray, sensitivity: float) -> NDArray:
    """Draws of how far the specificity would move, had other positive people set the threshold."""
    seen, rankings = plausible_rankings(positive, chances, weights, 1)
    cleared = 1 - seen[0].cumsum()
    found = cleared[(rankings[:, 1].cumsum(axis=1) >= sensitivity).argmax(axis=1)]
    return found - np.median(found)


def _area(shares: NDArray) -> NDArray:
    negative, positive = shares[..., 0, :], shares[..., 1, :]
    return (negative * (positive.cumsum(axis=-1) - positive / 2)).sum(axis=-1)


def _roc(shares: NDArray) -> NDArray:
    false, true = np.pad(shares.cumsum(axis=1), [(0, 0), (1, 0)])
    return np.interp(RATES + 1e-9, false, true)  # at a step, its top


def _net_benefits(
    positive: NDArray, chances: NDArray, weights: NDArray, assumed: float, prevalence: float
) -> dict[str, list[float]]:
    """Vickers and Elkin's: true positives for each person, less false ones at the odds of the risk acted on."""
    odds = RISKS / (1 - RISKS)
    # Bayes' rule takes each probability from the prevalence that it assumes to the site's.
    moved = prevalence / (1 - prevalence) * (1 - assumed) / assumed
    referred = moved * chances[:, None] >= odds * (1 - chances[:, None])
    hits, alarms = (np.average(referred[kind], axis=0, weights=weights[kind]) for kind in (positive, ~positive))
    columns = {
        "risk_threshold": RISKS,
        "model": prevalence * hits - (1 - prevalence) * alarms * odds,
        "everyone": prevalence - (1 - prevalence) * odds,
    }
    return {name: each.round(4).tolist() for name, each in columns.items()}
