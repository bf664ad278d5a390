"""Contributions checked against each other, and lined up on the same classes and features."""

import hashlib
import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import msgspec
import numpy as np

from shared.model_file import FEWEST_PEOPLE
from shared.runtime.errors import InputError
from trainer.data.dataset import MAX_CLASSES
from trainer.sites.together.averages import Averages
from trainer.sites.together.contribution import Contribution
from trainer.sites.together.files import Signed
from trainer.sites.together.population import comparisons, pool

COINCIDENCE = 1e-4  # how seldom two sites' people may be taken for the same people


@dataclass(frozen=True)
class Site:
    given: Contribution
    signer: str
    averages: Averages
    people: dict[str, int]  # of every class of the consortium


@dataclass(frozen=True)
class Consortium:
    classes: tuple[str, ...]
    features: tuple[str, ...]
    sites: dict[str, Site]  # in the order of their names, so that the order of the files changes nothing
    digest: str  # changes with any contribution


def line_up(contributions: Sequence[Signed[Contribution]]) -> Consortium:
    ordered = sorted(contributions, key=lambda each: each.record.name)
    given = [each.record for each in ordered]
    _check_alike(given)
    spellings = {name.casefold(): name for each in reversed(given) for name in each.people}
    classes, features = tuple(sorted(spellings.values())), _shared_features(given)
    sites = {}
    for each in ordered:
        people = dict.fromkeys(classes, 0)
        for name, count in each.record.people.items():
            people[spellings[name.casefold()]] += count
        sites[each.record.name] = Site(each.record, each.signer, each.record.aligned(classes, features), people)
    _check_classes(classes, list(sites.values()))
    for first, second in combinations(sites.values(), 2):
        if first.given.data_digest == second.given.data_digest or _same_people(first.averages, second.averages):
            raise InputError(
                f"{first.given.name} and {second.given.name} are of the same people, or nearly, so each would be "
                "tested on those it learnt from. Keep only the newer."
            )
    return Consortium(classes, features, sites, hashlib.sha256(msgspec.json.encode(given)).hexdigest())


def _check_alike(given: Sequence[Contribution]) -> None:
    if not given:
        raise InputError("There is no contribution among these files. Name those that `trainer contribute` made.")
    ((name, versions),) = Counter(each.name for each in given).most_common(1)
    if versions > 1:
        raise InputError(
            f"{versions} contributions are named {name}. If one replaces another, as after a withdrawal, delete the "
            "older. If they are different sites', each needs a name of its own."
        )
    first = given[0]
    for other in given[1:]:
        if other.recipe != first.recipe:
            parts = first.recipe.differences(other.recipe) if first.recipe and other.recipe else ["having one at all"]
            raise InputError(
                f"{first.name} and {other.name} were measured with different recipes (they differ in: "
                f"{', '.join(parts)}). Have every site run `edge cohort` with the same release and options."
            )


def _shared_features(given: Sequence[Contribution]) -> tuple[str, ...]:
    counts = Counter(name for each in given for name in each.features)
    shared = sorted(name for name, count in counts.items() if count == len(given))
    if lacking := sorted(set(counts) - set(shared)):
        words = f"Not every site has {len(lacking)} of the {len(counts)} features, such as {lacking[0]!r}."
        if len(lacking) > len(shared):
            raise InputError(f"{words} Have every site contribute the same columns, under the same names.")
        logging.getLogger("memvoice").warning(f"{words} Those are left out.")
    return tuple(shared)


def _check_classes(classes: tuple[str, ...], sites: Sequence[Site]) -> None:
    if not 2 <= len(classes) <= MAX_CLASSES:
        raise InputError(f"A model needs 2 to {MAX_CLASSES} classes, and these sites have {len(classes)} between them.")
    for name in classes:
        if (people := sum(site.people[name] for site in sites)) < FEWEST_PEOPLE:
            holders = ", ".join(site.given.name for site in sites if site.people[name])
            raise InputError(
                f"Class {name} has {people} of the {FEWEST_PEOPLE} people that it needs, at {holders}. Add a site that "
                "has more, or ask for a new contribution with that class renamed or left out."
            )
    if np.linalg.matrix_rank(comparisons([site.averages for site in sites]), 1e-6) < len(classes) - 1:
        held = "; ".join(f"{site.given.name}: {', '.join(site.given.people)}" for site in sites)
        raise InputError(
            f"These classes cannot all be compared within a site ({held}), so a model would learn the site in place "
            f"of the illness. Check that sites name their classes alike, or add one with {FEWEST_PEOPLE} of each."
        )


def _same_people(first: Averages, second: Averages) -> bool:
    """Whether two sites' means lie far nearer each other than two samples' can by chance."""
    sizes = [site.mixes.sum(axis=1) for site in (first, second)]
    gaps = sizes[0] @ first.means / sizes[0].sum() - sizes[1] @ second.means / sizes[1].sum()
    both = pool([first, second])
    variances = both.people @ both.variances / both.people.sum()
    used = (variances > 0) & ~np.isnan(gaps)
    if not used.any():
        return False
    ratio = min(np.mean(gaps[used] ** 2 / variances[used]) / sum(1 / each.sum() for each in sizes), 1)
    # Features that move together count as one. The rest is Chernoff's bound on a chi-square's lower tail.
    patterns = both.patterns[:, used]
    independent = used.sum() ** 2 / (used.sum() + ((patterns @ patterns.T) ** 2).sum())
    return bool((max(ratio, 0.01) * np.exp(1 - ratio)) ** (independent / 2) < COINCIDENCE)
