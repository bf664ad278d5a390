"""The generator of a combined model: what each class looks like, with the sites' own offsets taken out."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from shared.model_file import FEWEST_PEOPLE, Spread
from trainer.data.rows import Rows
from trainer.sites.together.averages import Averages, Floats

LIKE_THE_REST = 1.0  # made-up people of each class who lie on the overall mean, for a class seen only in mixtures
SHARED_SPREAD = 2.0  # made-up people of each class who have the spread of all classes
SHARED_SPREAD_IF_TIED = 300.0  # a rare count's SD in a small group says little, so it leans on all the classes
LEAST_OWN_VARIANCE = 0.02
WARINESS = 3.0  # times the variance between sites, which a few show only roughly: too little costs more than too much
GENERATED_ROWS = 600
FEWEST_GENERATED = 20  # of a class


@dataclass(frozen=True)
class Population:
    people: Floats  # (classes,)
    means: Floats  # (classes, features) at the average site; NaN for a feature that no site gave
    variances: Floats  # (classes, features) within a site
    site_variances: Floats  # (features,)
    patterns: Floats

    def generate(self, rng: np.random.Generator) -> Rows:
        """As many rows of each class, each as if from a site of its own. In all they weigh as the real people do."""
        classes, features = self.means.shape
        shape = (classes, max(GENERATED_ROWS // classes, FEWEST_GENERATED) // 2)
        own = (1 - (self.patterns**2).sum(axis=0)).clip(min=LEAST_OWN_VARIANCE)
        person = rng.normal(size=(*shape, len(self.patterns))) @ self.patterns
        person += rng.normal(size=(*shape, features)) * np.sqrt(own)
        person /= np.sqrt((person**2).mean(axis=1, keepdims=True))
        site = rng.normal(size=(*shape, features)) * np.sqrt(WARINESS * self.site_variances)
        departures = person * np.sqrt(self.variances)[:, None] + site
        # Mirrored, so that each class has exactly its mean, and chance adds no difference of its own.
        values = self.means[:, None] + np.concatenate([departures, -departures], axis=1)
        labels, places = np.indices(values.shape[:2]).reshape(2, -1)
        each = max(round(self.people.sum() / classes), FEWEST_PEOPLE)
        return Rows(values.reshape(-1, features), labels, labels * each + places % each, classes)


def pool(sites: Sequence[Averages]) -> Population:
    """Each group's mean is its site's offset plus its mix of class effects, solved by weighted least squares.

    Classes are thereby compared only within a site, so a microphone that goes with a diagnosis teaches nothing.
    """
    mixes, means, sds = (np.vstack([getattr(site, part) for site in sites]) for part in ("mixes", "means", "sds"))
    sizes, classes = mixes.sum(axis=1), mixes.shape[1]
    shares = mixes / sizes[:, None]
    places = np.repeat(np.eye(len(sites)), [len(site.mixes) for site in sites], axis=0)
    weights, means = sizes[:, None] * ~np.isnan(means), np.nan_to_num(means)  # (groups, features)
    at_sites = places.T @ weights

    def site_means(cells: Floats) -> Floats:
        """(groups, features, any) -> (sites, features, any)"""
        return np.tensordot(places.T, weights[..., None] * cells, 1) / at_sites.clip(min=1)[..., None]

    usual_shares, usual_means = site_means(shares[:, None]), site_means(means[..., None])[..., 0]
    contrasts = shares[:, None] - np.tensordot(places, usual_shares, 1)
    information = np.einsum("gf,gfa,gfb->fab", weights, contrasts, contrasts) + LIKE_THE_REST * np.eye(classes)
    evidence = np.einsum("gf,gfa->fa", weights * (means - places @ usual_means), contrasts)
    effects = np.linalg.solve(information, evidence[..., None])[..., 0].T
    offsets = usual_means - (usual_shares * effects.T).sum(axis=2)

    # What a mixed group's classes differ by is no part of their spread.
    between = shares @ effects**2 - (shares @ effects) ** 2
    squares = weights * np.maximum(np.nan_to_num(sds) ** 2 - between, np.nan_to_num(sds) ** 2 / 4)
    freedom = (weights - 1).clip(min=0)
    within = squares.sum(axis=0) / freedom.sum(axis=0).clip(min=1)
    leaning = SHARED_SPREAD + SHARED_SPREAD_IF_TIED * np.mean([site.ties for site in sites], axis=0) ** 2
    variances = (shares.T @ squares + leaning * within) / (shares.T @ freedom + leaning)

    giving = at_sites > 0
    count = giving.sum(axis=0)
    centre = np.where(count > 0, (giving * offsets).sum(axis=0) / count.clip(min=1), np.nan)
    apart = (giving * (offsets - centre) ** 2).sum(axis=0) / (count - 1).clip(min=1)
    by_chance = within * (giving / at_sites.clip(min=1)).sum(axis=0) / count.clip(min=1)
    patterns = [site.patterns * np.sqrt(site.mixes.sum() / sizes.sum()) for site in sites]
    # Twice what chance gives, as most features that pass once have not moved at all.
    moved = np.nan_to_num(apart - 2 * by_chance).clip(min=0)
    return Population(mixes.sum(axis=0), centre + effects, variances, moved, np.vstack(patterns))


def comparisons(sites: Sequence[Averages]) -> NDArray[np.float64]:
    """(classes, classes): the information on class effects that is left once each site has an offset of its own.

    A class with 0 on the diagonal is compared with no other. All are comparable if the rank is one under their number.
    """
    information = np.zeros((sites[0].mixes.shape[1],) * 2)
    for site in sites:
        sizes = site.mixes.sum(axis=1)
        contrasts = site.mixes / sizes[:, None] - site.mixes.sum(axis=0) / sizes.sum()
        information += (contrasts.T * sizes) @ contrasts
    return information.round(9)


def mixture(people: Floats, means: Floats, variances: Floats) -> tuple[Floats, Floats]:
    """The mean and variance of several groups together."""
    mean = people @ means / people.sum()
    return mean, people @ (variances + (means - mean) ** 2) / people.sum()


def joined_spread(parts: Sequence[tuple[float, Spread]]) -> Spread:
    """From each part's number of people and own spread."""
    mean, variance = mixture(*np.transpose([(people, each.mean, each.sd**2) for people, each in parts]))
    return Spread(float(mean), float(variance**0.5))
