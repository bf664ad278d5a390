"""Ways to carry what sites know into one model, and what each gives away."""

from collections.abc import Sequence
from functools import reduce

import numpy as np
from numpy.typing import NDArray

from trainer.data.averages import moments
from trainer.data.rows import Rows
from trainer.data.scaling import robust_scaler
from trainer.generators import GENERATORS
from trainer.methods.default import GENERATOR_REACH, train_panel, with_generators
from trainer.methods.method import Predictor
from trainer.networks.budget import Budget
from trainer.sites.together.exposure import membership_auc, nearest_distance

COPIES = 10  # generated rows for each real one


def default(rows: Rows) -> Predictor:
    return with_and_without_generators(rows)[0]


def with_and_without_generators(rows: Rows) -> tuple[Predictor, Predictor]:
    panel = train_panel(rows, (0,), lambda: None)
    return with_generators(panel, (0,), lambda: None).combined().model, panel.combined().model


def generated_at_sites(sites: Sequence[Rows], generator: str, rng: np.random.Generator) -> list[Rows]:
    """Each site's rows from a generator of its own. The VAEs rebuild real rows, so what travels is their output."""
    scalers, scaled = [robust_scaler(site) for site in sites], []
    for site, scaler in zip(sites, scalers, strict=True):
        values = np.zeros(site.values.shape, np.float32)
        values[:, scaler.columns] = scaler(site.values).clip(-GENERATOR_REACH, GENERATOR_REACH)
        scaled.append(site.with_values(values))
    everyone = reduce(Rows.join, scaled)
    learn = [everyone.weights * np.isin(everyone.people, site.people) for site in sites]
    sample = GENERATORS[generator].train(everyone, learn, Budget.for_people(sites[0].headcount), rng)
    made = []
    for member, (site, scaler) in enumerate(zip(scaled, scalers, strict=True)):
        asked = site.take(np.tile(np.arange(len(site)), max(1, COPIES * site.headcount // len(site))))
        values = np.tile(moments(sites[member].values, site.weights)[0], (len(asked), 1))
        values[:, scaler.columns] = scaler.restore(sample(asked)[member][:, scaler.columns])
        made.append(asked.with_values(values))
    return made


def exposure_of_model(model: Predictor, members: Rows, strangers: Rows) -> float:
    """Membership, from the probability that the model gives each person's own class."""
    return membership_auc(*(model.predict(each.values)[range(len(each)), each.labels] for each in (members, strangers)))


def exposure_of_rows(generated: Rows, members: Rows, strangers: Rows) -> tuple[float, float]:
    """Membership and nearness, for someone who also knows the population: half of the strangers stand for it."""
    known = np.isin(strangers.people, np.unique(strangers.people)[::2])
    reference, strangers = strangers.take(known), strangers.take(~known)
    scales = moments(reference.values, reference.weights)[1]

    def distances(rows: Rows, source: Rows) -> NDArray:
        return np.array([nearest_distance(source.values, row, scales) for row in rows.values])

    def leanings(rows: Rows) -> NDArray:
        """Homer's test: whether a row departs from its class as the generated rows do."""
        found = np.zeros(len(rows))
        for label in np.unique(rows.labels):
            usual, own = (
                moments(each.values, each.weights * (each.labels == label))[0] for each in (reference, generated)
            )
            mine, theirs = (
                np.tanh((each - usual) / np.where(scales > 0, scales, np.inf)) for each in (rows.values, own)
            )
            found += (rows.labels == label) * (np.nan_to_num(mine) @ theirs)
        return found

    inside, outside = distances(members, generated), distances(strangers, generated)
    attacks = [
        (leanings(members), leanings(strangers)),
        (distances(members, reference) - inside, distances(strangers, reference) - outside),
    ]
    return max(membership_auc(*attack) for attack in attacks), float(inside.mean() / outside.mean())
