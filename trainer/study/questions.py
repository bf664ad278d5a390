"""What `evaluate` can be asked beside how well each method does. Each question is about the first method."""

from dataclasses import replace
from functools import partial

import numpy as np

from shared.runtime.errors import InputError
from trainer.data import metrics
from trainer.data.families import groups_of
from trainer.data.scaling import standard_scaler
from trainer.data.splits import FOLDS, people_by_class, seeded, thin_out
from trainer.methods.kinds import BOTH, SCORE_ALONE
from trainer.methods.registry import METHODS
from trainer.study import plan
from trainer.study.conduct import Question
from trainer.study.design import Design
from trainer.study.predictions import Predictions
from trainer.study.records import Trial, TrialJob
from trainer.study.scores import Group, auc_difference, difference, headline
from trainer.study.summary import Comparison, LeftOut, Permutation

MAX_PERMUTATIONS = 10_000
MOST_LEFT_OUT = 40
SHARES = (0.2, 0.4, 0.6, 0.8)


def against_shuffles(design: Design, method: str, count: int) -> Question | None:
    """Could it be luck?"""
    plan.check_range("permutations", count, 0, MAX_PERMUTATIONS)
    dataset = design.dataset
    shuffles = list(plan.permutations(dataset, design.splits[0], count, design.crossed))
    metric, sign = (metrics.rmse, -1) if dataset.target else (metrics.macro_f1, 1)

    def answer(found: Predictions, trials: list[Trial]) -> Permutation:
        observed = float(found.by_repeat(method, metric)[0])
        shuffled = Predictions.of(dataset, shuffles, trials).by_repeat(method, metric)
        as_good = np.sum(sign * (shuffled - observed) >= -1e-12)
        return Permutation(observed, shuffled.tolist(), float(1 + as_good) / (1 + count))

    return Question(answer, design.jobs(shuffles, (method,))) if count else None


def beside_a_score(design: Design, method: str, column: str) -> Question:
    """Does speech add to a known test? People who lack its score are not counted, as they would flatter speech."""
    dataset = design.dataset
    has = np.isfinite(dataset.known_scores()[:, 0])
    learnable = all(min(people_by_class(dataset.rows.take(split.train[has[split.train]]))) for split in design.splits)
    tested = np.concatenate([split.test[has[split.test]] for split in design.splits])
    if (
        not learnable
        or min(people_by_class(dataset.rows.take(has))) < FOLDS
        or dataset.rows.take(tested).headcount < FOLDS
    ):
        raise InputError(
            f"Comparing with {column!r} needs it for {FOLDS} people of each class, and {FOLDS} test people. Fill it in."
        )

    def answer(found: Predictions, _: list[Trial]) -> Comparison:
        found, names = found.take(has[found.rows]), (SCORE_ALONE, method, BOTH)
        several = not dataset.target and len(np.unique(found.truth)) > 1
        areas = {name: float(np.nanmean(found.by_repeat(name, metrics.auc))) for name in names if several}
        figures = {name: headline(found, name) for name in names}
        gain = difference(found, BOTH, SCORE_ALONE)
        return Comparison(column, figures, areas, gain, auc_difference(found, BOTH, SCORE_ALONE) if several else None)

    return Question(answer)


def leaving_out(design: Design, method: str) -> Question:
    """Which families and tasks matter?"""
    dataset = design.dataset
    read = {dataset.features[at] for at in METHODS[method].columns(dataset)}
    varying = {dataset.features[at] for at in standard_scaler(dataset.rows).columns} & read
    groups = {name: own for name, own in groups_of(dataset.features).items() if set() < varying & set(own) < varying}
    if not 0 < len(groups) <= MOST_LEFT_OUT:
        raise InputError(
            f"`leave_out=True` needs 2 to {MOST_LEFT_OUT} families of features, and this table has {len(groups) or 1}. "
            "Compare runs with `ignore=` instead."
        )

    def job(split: plan.Split, features: list[str]) -> TrialJob:
        return split.job(dataset.without(features), (method,))

    def answer(found: Predictions, trials: list[Trial]) -> dict[str, LeftOut]:
        answers, each = {}, len(design.splits)
        for at, (name, own) in enumerate(groups.items()):
            without = design.gather(trials[at * each : (at + 1) * each]).outputs[method]
            both = replace(found, outputs={"with": found.outputs[method], "without": without})
            answers[name] = LeftOut(len(own), headline(both, "without"), difference(both, "without", "with"))
        return answers

    return Question(answer, [partial(job, split, own) for own in groups.values() for split in design.splits])


def with_fewer_people(design: Design, method: str) -> Question:
    """Would more people help? The same test people, and a share of each fold's train people."""
    rows = design.dataset.rows

    def thinned(split: plan.Split, share: float) -> plan.Split:
        return replace(split, train=split.train[thin_out(rows.take(split.train), share, seeded(*split.seed, "fewer"))])

    def size(splits: list[plan.Split]) -> int:
        return round(np.mean([rows.take(split.train).headcount for split in splits]))

    smaller = [[thinned(split, share) for split in design.splits] for share in SHARES]
    smaller = [splits for splits in smaller if all(plan.can_learn(rows.take(split.train)) for split in splits)]

    def answer(found: Predictions, trials: list[Trial]) -> dict[int, Group]:
        each = len(design.splits)
        points = {size(splits): design.gather(trials[at * each : (at + 1) * each]) for at, splits in enumerate(smaller)}
        return {people: headline(one, method) for people, one in (points | {size(design.splits): found}).items()}

    return Question(answer, design.jobs([split for splits in smaller for split in splits], (method,)))
