"""`trainer evaluate`: methods and baselines side by side, on the same splits."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from shared.runtime.errors import InputError
from shared.table import Table
from trainer.data.dataset import Dataset
from trainer.data.splits import FOLDS
from trainer.methods.registry import METHODS, check_method
from trainer.study import plan
from trainer.study.records import Trial
from trainer.study.runner import Runner
from trainer.study.scores import Predictions
from trainer.study.summary import Group, Permutation, Sites, Summary, score_groups, summarise

MAX_REPEATS = 1000
MAX_PERMUTATIONS = 10_000


@dataclass(frozen=True)
class Evaluation:
    summary: Summary
    scatter: dict[str, np.ndarray]


def evaluate(
    table: Table,
    *,
    methods: Sequence[str] = (),
    repeats: int = 5,
    people: int | None = None,
    permutations: int = 0,
    seed: int = 0,
    run: Runner | None = None,
) -> Evaluation:
    """Repeated cross-validation of `methods`, by default all that apply. The first is compared with the others."""
    plan.check_range("--repeats", repeats, 1, MAX_REPEATS)
    plan.check_range("--permutations", permutations, 0, MAX_PERMUTATIONS)
    dataset = Dataset.of(table).checked()
    names = _choose_methods(dataset, methods)
    splits = plan.cross_validation(dataset, seed, repeats, people)
    sites, skipped = plan.leave_sites_out(dataset, seed)
    shuffles = list(plan.permutations(dataset, splits[:FOLDS], permutations))
    trials = (run or Runner())(
        [lambda: replace(splits[0].job(dataset, names), illustrate=True)]
        + [partial(split.job, dataset, names) for split in (*splits[1:], *sites.values())]
        + [partial(split.job, dataset, names[:1]) for split in shuffles]
    )
    crossed, rest = trials[: len(splits)], trials[len(splits) :]

    design = "five-fold cross-validation" if repeats == 1 else f"{repeats} repeats of five-fold cross-validation"
    design += f" on balanced samples of {people} people" if people else ""
    options = {
        "repeats": repeats,
        "people": people,
        "permutations": permutations,
        "methods": methods and ",".join(names),
    }
    summary = summarise(table, Predictions(dataset, splits, crossed), names, design, seed)
    summary = replace(
        summary, options={name: value for name, value in options.items() if isinstance(value, str | int) and value}
    )
    if sites or skipped:
        summary = replace(summary, sites=_score_sites(dataset, sites, rest[: len(sites)], names, skipped))
    if shuffles:
        found = Predictions(dataset, shuffles, rest[len(sites) :])
        shuffled, observed = found.each(names[0], found.repeat), summary.methods[names[0]].by_repeat[0]
        p = float(1 + np.sum(shuffled >= observed - 1e-12)) / (1 + permutations)
        summary = replace(summary, permutation=Permutation(observed, shuffled.tolist(), p))
    return Evaluation(summary, trials[0].scatter)


def _choose_methods(dataset: Dataset, asked: Sequence[str]) -> tuple[str, ...]:
    names = tuple(dict.fromkeys(check_method(name, METHODS) for name in asked))
    if unfit := [name for name in names if not METHODS[name].applies(dataset)]:
        raise InputError(f"This table has nothing for {', '.join(unfit)} to work on. Leave it out of --methods.")
    return names or tuple(name for name, method in METHODS.items() if method.applies(dataset))


def _score_sites(
    dataset: Dataset, splits: dict[str, plan.Split], trials: list[Trial], methods: tuple[str, ...], skipped: list[str]
) -> Sites:
    if not splits:
        return Sites({}, {}, skipped)
    found = Predictions(dataset, list(splits.values()), trials, crossed=False)
    pooled: dict[str, Group] = {}
    for method in methods:
        pooled |= score_groups(found, method, {method: found.fold >= 0})
    by_site = score_groups(found, methods[0], {site: found.fold == fold for fold, site in enumerate(splits)})
    return Sites(pooled, by_site, skipped)
