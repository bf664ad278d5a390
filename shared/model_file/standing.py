"""What a model's scores are worth: its record, whether it may score anyone, and whether it has seen these people."""

from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from shared.model_file.decision import standard_scores
from shared.model_file.info import FEWEST_PEOPLE, ModelInfo
from shared.model_file.results import Results, Target

COINCIDENCE = 1e-4  # how seldom new people may be taken for the training people
WILD_SDS = 6.0
MOST_COMPARED = 1000


class Tested(Protocol):
    """A model's description, or any record that keeps these parts of it."""

    @property
    def results(self) -> Results | None: ...

    @property
    def target(self) -> Target | None: ...


def track_record(info: Tested) -> str:
    """The headline figure in one line, for a model of either kind."""
    if info.target:
        errors = info.target.errors
        low, high = errors.rmse.interval
        return (
            f"RMSE {errors.rmse.value:.3g} in {info.target.name} ({low:.3g} to {high:.3g}; "
            f"the mean alone {errors.mean_rmse:.3g}) on {errors.people:,} people"
        )
    assert info.results
    if info.results.untested:
        return "untested"
    results, (low, high) = info.results, info.results.interval
    return (
        f"macro-F1 {results.macro_f1:.0%} ({low:.0%} to {high:.0%}; chance {results.chance:.0%}) "
        f"on {results.people:,} people"
    )


def why_no_score(info: ModelInfo) -> str | None:
    """Why this model may score no one, and what to do about it. None if it may."""
    again = "Train it again on more people, or install another."
    if info.untested:
        return (
            "The model is untested: the sites that contributed to it have not all returned their results. "
            "Ask the site that combined it for the tested model."
        )
    if info.sites and not info.sites.holds:
        return (
            "The model has not been shown to work at a site that it did not learn from, so it may have learnt the "
            "room or the microphone. Train it again with every kind of patient from each site, or on one site's people."
        )
    if info.target and not info.target.errors.beats_mean:
        return f"The model has not been shown to beat giving everyone the mean: {track_record(info)}. {again}"
    if info.results and not info.results.beats_chance:
        low, high = info.results.interval
        return (
            f"The model has not been shown to beat guessing: its macro-F1 may be {low:.0%} to {high:.0%}, "
            f"and chance is {info.results.chance:.0%}. {again}"
        )
    return None


def learnt_from(info: ModelInfo, values: NDArray[np.floating], subjects: NDArray) -> bool:
    """Whether a table's people are most of those whom the model learnt from. With many features, half may do.

    Their means then lie far nearer the model's stated ones than two samples' can by chance. This needs no codes or
    classes, survives rounding and a few rows more or fewer, and cannot say whether any one person was among them.
    """
    _, people, visits = np.unique(subjects, return_inverse=True, return_counts=True)
    scores = standard_scores(info.cohort.overall, values)
    weights = np.isfinite(scores) / visits[people, None]
    scores, counts = np.nan_to_num(scores), weights.sum(axis=0)
    # A wild cell was kept out of the model's averages, so its column would not match.
    (used,) = np.nonzero((counts >= FEWEST_PEOPLE) & (np.abs(scores).max(axis=0, initial=0) < WILD_SDS))
    if not len(used):
        return False
    scores, weights, counts = (each[..., used[:MOST_COMPARED]] for each in (scores, weights, counts))
    gaps = (weights * scores).sum(axis=0) / counts
    shares, independent = _independent_shares((scores - gaps) * np.sqrt(weights), len(visits))
    expected = 1 / counts + 1 / sum(info.cohort.people.values())
    ratio = min(np.average(gaps**2 / expected, weights=shares), 1)
    # Chernoff's bound on a chi-square's lower tail.
    return bool((ratio * np.exp(1 - ratio)) ** (independent / 2) < COINCIDENCE)


def _independent_shares(centred: NDArray[np.floating], people: int) -> tuple[NDArray[np.floating], float]:
    """A weight for each feature, so that those that move together count as one, and how many they then come to.

    Among few people any two features seem to move together a little, so that much is taken off both.
    """
    products = centred.T @ centred
    sizes = products.diagonal().clip(min=1e-12)
    alike = products**2 / np.outer(sizes, sizes)
    shares = 1 / (alike - (1 - alike) / (people - 2)).sum(axis=1).clip(min=1)
    total, squares = (shares @ sizes) ** 2, shares @ products**2 @ shares
    by_chance = total / people  # a little less than chance gives, which errs towards fewer
    return shares, total / max(squares - by_chance, total / len(shares))
