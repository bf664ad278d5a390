"""A network that has learnt only from rows generated from the sites' averages, and its description."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from shared.model_file import FEWEST_PEOPLE, Cohort, Model, ModelInfo, Novelty, Results, Spread, open_model, with_info
from shared.model_file.combination import Combination, Contributor
from trainer.data.rows import Rows
from trainer.data.scaling import robust_scaler
from trainer.data.splits import seeded
from trainer.methods.experts import ridge_experts
from trainer.networks.conversion import to_onnx
from trainer.networks.network import Network
from trainer.sites.together.averages import Floats
from trainer.sites.together.consortium import Consortium, Site
from trainer.sites.together.population import Population, comparisons, joined_spread, mixture, pool

METHOD, UNTESTED = "combined", "untested"
FIRST_SHARPNESS = 2.0  # until the sites' results set it
FIRST_NOVELTY_LIMIT = float(np.log1p(2.0**2))  # the strangeness of a row that lies two SDs out in everything
NEVER = -30.0  # the logit of a class that these sites cannot teach


@dataclass(frozen=True)
class Learnt:
    network: Network
    generated: Rows
    info: ModelInfo

    def model(self, name: str) -> Model:
        return open_model(with_info(to_onnx(self.network, self.generated.values), self.info), name)

    def sharpened(self, factor: float) -> "Learnt":
        branches = tuple(branch.times(factor) for branch in self.network.branches)
        return replace(self, network=replace(self.network, branches=branches))


def learn_network(generated: Rows) -> Network:
    """With no real rows to weigh the experts on, they count alike. Classes are taken as equally common."""
    scaler = robust_scaler(generated)
    experts = ridge_experts(generated.with_values(scaler(generated.values))).values()
    branches = tuple(expert.times(FIRST_SHARPNESS) for expert in experts)
    return Network(generated.values.shape[1], scaler, branches, np.zeros(generated.classes, np.float32))


def learn(consortium: Consortium, left_out: str | None = None) -> Learnt:
    """An untested model of all the sites, or of all but one."""
    classes, sites = consortium.classes, [site for name, site in consortium.sites.items() if name != left_out]
    averages = [site.averages for site in sites]
    population, taught = pool(averages), comparisons(averages).diagonal() > 0
    generated = population.generate(seeded("combined"))
    network = replace(learn_network(generated), bias=np.where(taught, 0, NEVER).astype(np.float32))
    info = ModelInfo(
        classes=classes,
        features=consortium.features,
        recipe=sites[0].given.recipe,
        simulated=any(site.given.simulated for site in sites),
        method=METHOD,
        results=Results(0.0, (0.0, 1.0), chance=1 / len(classes), people=0, design=UNTESTED),
        cohort=_cohort(classes, sites, population, taught),
        priors=(1 / len(classes),) * len(classes),
        thresholds=(0.0,) * len(classes),
        novelty=Novelty(FIRST_NOVELTY_LIMIT, tuple(np.all([each.usual for each in averages], axis=0).tolist())),
        importance=tuple(float(f"{share:.4g}") for share in network.importance(generated.values)),
        data_digest=consortium.digest,
        combination=Combination(tuple(map(_contributor, sites)), left_out),
    )
    return Learnt(network, generated, info)


def _contributor(site: Site) -> Contributor:
    given = site.given
    return Contributor(given.name, site.people, given.data_digest, site.signer, given.exposure, given.model_exposure)


def _cohort(classes: tuple[str, ...], sites: Sequence[Site], population: Population, taught: NDArray) -> Cohort:
    people = {name: sum(site.people[name] for site in sites) for name in classes}
    variances = population.variances + population.site_variances
    by_class = {name: _spreads(population.means[at], variances[at]) for at, name in enumerate(classes) if taught[at]}
    hidden = {name: (None,) * variances.shape[1] for name in by_class if people[name] < FEWEST_PEOPLE}
    ages = [(sum(site.people.values()), site.given.age) for site in sites if site.given.age]
    age = joined_spread(ages) if ages else None
    return Cohort(people, _spreads(*mixture(population.people, population.means, variances)), by_class | hidden, age)


def _spreads(means: Floats, variances: Floats) -> tuple[Spread | None, ...]:
    return tuple(
        None if np.isnan(mean) else Spread(float(f"{mean:.7g}"), float(f"{variance**0.5:.5g}"))
        for mean, variance in zip(means, variances, strict=True)
    )
