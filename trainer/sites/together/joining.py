"""The sites' results as one: the combined model's score, and the settings that only real people can give."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from scipy import special

from shared.model_file import FEWEST_PEOPLE, Figure, ModelInfo, Results, Score, SiteCheck, Spread
from shared.model_file.decision import COVERAGE, FALSE_ALARMS
from trainer.data import metrics
from trainer.data.metrics import Floats
from trainer.sites.together.population import joined_spread
from trainer.sites.together.results import NOVELTY_OFFSET, SHARPNESSES, SiteResult
from trainer.study.intervals import figure, mean_f1, overlap_inflation, plausible_matrices
from trainer.study.site_check import WITHIN_SITES_Z

DESIGN = "testing each site on the model made of the others"
LOG_SHARPNESS_SD = 0.7  # its prior, so that a few people who were all called rightly do not make it certain


def best_sharpness(results: Sequence[SiteResult]) -> float:
    """It changes no one's likeliest class, so fitting it to the test people leaves their score honest."""
    losses = np.sum([each.losses for each in results], axis=0) + (np.log(SHARPNESSES) / LOG_SHARPNESS_SD) ** 2 / 2
    return float(SHARPNESSES[losses.argmin()])


def with_site_scores(info: ModelInfo, results: Mapping[str, SiteResult]) -> ModelInfo:
    """With a score beside each site that has returned one."""
    assert info.combination
    sites = []
    for site in info.combination.sites:
        if result := results.get(site.name):
            found = _macro_f1(np.array(result.confusion))
            site = replace(site, score=Score(found.value, found.interval), tested=result.people)
        sites.append(site)
    simulated = info.simulated or any(each.simulated for each in results.values())
    return replace(info, combination=replace(info.combination, sites=tuple(sites)), simulated=simulated)


def as_tested(info: ModelInfo, results: Sequence[SiteResult], sharpness: float) -> ModelInfo:
    """The description, once every site has returned its result."""
    assert info.novelty
    matrices = np.array([each.confusion for each in results])
    matrix, inflation = matrices.sum(axis=0), overlap_inflation(len(results), 1)
    across, tested = _macro_f1(matrix, inflation), matrix.sum(axis=1)

    def by_class(rates: Floats) -> dict[str, float | None]:
        shown = (tested >= FEWEST_PEOPLE) & np.isfinite(rates)
        return {name: float(rates[at]) if shown[at] else None for at, name in enumerate(info.classes)}

    people = round(matrix.sum())
    found = Results(
        across.value,
        across.interval,
        chance=1 / int(np.count_nonzero(tested)),
        people=people,
        design=DESIGN,
        sensitivity=by_class(metrics.sensitivity(matrix)),
        specificity=by_class(metrics.specificity(matrix)),
    )
    strangest = _reached(joined_spread([(each.people, each.novelty) for each in results]), people, 1 - FALSE_ALARMS)
    return replace(
        info,
        results=found,
        thresholds=tuple(_threshold(results, label, sharpness) for label in range(len(info.classes))),
        novelty=replace(info.novelty, limit=info.novelty.limit * max(np.exp(strangest).item() - NOVELTY_OFFSET, 1e-3)),
        sites=SiteCheck(len(results), _macro_f1(_from_site_alone(matrices)), across, _works_within_sites(matrices)),
    )


def _macro_f1(matrix: Floats, inflation: float = 1.0) -> Figure:
    return figure(mean_f1(plausible_matrices(matrix, inflation)), mean_f1(matrix))


def _from_site_alone(matrices: Floats) -> Floats:
    """The confusion matrix of giving everyone their site's commonest class."""
    people = matrices.sum(axis=2)
    return people.T @ np.eye(people.shape[1])[people.argmax(axis=1)]


def _works_within_sites(matrices: Floats) -> bool:
    """Whether more calls were right than if each site's were shuffled among its people.

    A microphone that pushes a whole site towards its commonest class raises the joined score, but not this.
    """
    true, called = matrices.sum(axis=2), matrices.sum(axis=1)
    people, pairs = true.sum(axis=1), (true * called).sum(axis=1)
    variances = (pairs**2 / people + people * pairs - (true * called * (true + called)).sum(axis=1)) / people
    excess = np.trace(matrices.sum(axis=0)) - (pairs / people).sum()
    return bool(excess > WITHIN_SITES_Z * np.sqrt((variances / (people - 1)).clip(min=0).sum()) + 1e-6)


def _threshold(results: Sequence[SiteResult], label: int, sharpness: float) -> float:
    """The least probability that goes with the margin which 90% of a class reach."""
    parts = [(group.mix[label], group.spread) for each in results for group in each.margins]
    if (people := sum(count for count, _ in parts)) < FEWEST_PEOPLE:
        return 0.0
    margin = _reached(joined_spread(parts), people, 1 - COVERAGE)
    return float(special.expit(sharpness * margin - np.log(len(results[0].confusion) - 1)))


def _reached(spread: Spread, people: float, share: float) -> float:
    """What this share of new people will stay under, for a normal spread that was measured on `people`."""
    return float(spread.mean + spread.sd * special.stdtrit(people - 1, share) * np.sqrt((people + 1) / (people - 1)))
