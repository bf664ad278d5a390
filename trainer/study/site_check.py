"""Has it learnt the illness, or who came from where? Each site is tested by models of the others."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import scipy  # its `stats` loads only if used, and takes half a second
from numpy.typing import NDArray

from shared.model_file import FEWEST_PEOPLE, SiteCheck
from trainer.data.dataset import Dataset
from trainer.study import plan
from trainer.study.conduct import Question
from trainer.study.design import Design
from trainer.study.groups import score_groups
from trainer.study.predictions import Predictions
from trainer.study.records import Trial
from trainer.study.scores import beats_guessing, headline
from trainer.study.summary import Sites

SITE_ALONE = "site"
ASSOCIATION_P = 0.01
WITHIN_SITES_Z = 2.0


def across_sites(design: Design, methods: tuple[str, ...]) -> Question | None:
    """The main predictions must include those from the site alone."""
    learners, lead = design.dataset.take(design.learners), methods[0]
    if len(learners.sites) < 2:
        return None
    splits, skipped = plan.leave_sites_out(learners, design.seed)
    tried = tuple(
        dict.fromkeys([lead, *(name for name in methods if name != SITE_ALONE), *["mean"] * bool(learners.target)])
    )
    follows = outcome_follows_site(learners)

    def answer(found: Predictions, trials: list[Trial]) -> Sites:
        if not splits:
            return untested_across_sites(learners, found)
        alone = headline(found, SITE_ALONE).figure
        away = Predictions.of(learners, splits, trials, crossed=False)
        pooled = {name: headline(away, name) for name in tried}
        within = not follows or _works_within_sites(away, lead)
        if follows:
            holds = not skipped and beats_guessing(away, lead) and within
        else:  # too few people at the other sites to prove anything is no failure, but a clear fall to guessing is
            (low, high), home = pooled[lead].interval, headline(found, lead).figure.value
            holds = beats_guessing(away, lead) or (low <= home if learners.target else high >= home)
        by_site = score_groups(away, lead, learners.by_site())
        across = pooled[lead].figure if away.headcount >= FEWEST_PEOPLE else None
        return Sites(
            pooled,
            by_site,
            _named(learners, skipped),
            SiteCheck(len(learners.sites), alone, across, holds),
            follows,
            within,
        )

    return Question(answer, [partial(split.job, learners, tried) for split in splits])


def untested_across_sites(dataset: Dataset, found: Predictions) -> Sites:
    """With no site left out, a model is trusted only if the site says nothing of the outcome."""
    follows = outcome_follows_site(dataset)
    check = SiteCheck(len(dataset.sites), headline(found, SITE_ALONE).figure, None, holds=not follows)
    return Sites({}, {}, _named(dataset, dataset.sites), check, follows)


def outcome_follows_site(dataset: Dataset) -> bool:
    """Whether sites differ in their classes or scores by more than chance: Pearson's chi-square, or its like."""
    rows, sites = dataset.rows, np.unique(np.asarray(dataset.site), return_inverse=True)[1]
    outcomes = _outcomes(dataset, rows.outcomes)
    outcomes = outcomes - np.average(outcomes, axis=0, weights=rows.weights)
    totals = (np.eye(sites.max() + 1)[sites].T * rows.weights) @ outcomes
    spread = np.linalg.pinv((outcomes.T * rows.weights) @ outcomes / rows.weights.sum(), 1e-9)
    statistic = np.sum((totals @ spread) * totals / np.bincount(sites, rows.weights)[:, None])
    return bool(scipy.stats.chi2.sf(statistic, max(sites.max(), 1) * max(rows.classes - 1, 1)) < ASSOCIATION_P)


def _works_within_sites(away: Predictions, method: str) -> bool:
    """Whether it orders the people of one site rightly, which no microphone can help with.

    With three or more sites whose sound happens to run with their mix of patients, a model of the microphone alone
    passes a test on each site left out.
    """
    sites, agreement = np.asarray(away.dataset.site)[away.rows], np.zeros(len(away.rows))
    for site in np.unique(sites):
        here = sites == site
        ranks = scipy.stats.rankdata(away.outputs[method][here], axis=0) / here.sum()
        said, true = (
            each - np.average(each, axis=0, weights=away.weights[here])
            for each in (ranks, _outcomes(away.dataset, away.truth[here]))
        )
        agreement[here] = (said * true).sum(axis=1)
    by_person = np.bincount(away.people, away.weights * agreement)
    return bool(by_person.sum() > WITHIN_SITES_Z * np.linalg.norm(by_person) + 1e-9)


def _named(dataset: Dataset, sites: Sequence[str]) -> list[str]:
    """A "site" of a few people may be a remark about one of them."""
    return [name for name in sites if dataset.rows.take(dataset.by_site()[name]).headcount >= FEWEST_PEOPLE]


def _outcomes(dataset: Dataset, truth: NDArray) -> NDArray[np.float64]:
    return truth[:, None] if dataset.target else np.eye(dataset.rows.classes)[truth]
