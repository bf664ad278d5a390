"""The paper's experiments on a table or on MNIST, with the leaking figures beside the honest ones."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

from shared.table import Table
from trainer.data.dataset import Dataset
from trainer.methods.registry import AUGMENTED
from trainer.reproduction.feature_sets import FeatureSet, table_3
from trainer.reproduction.mnist import mnist_1500
from trainer.study import plan
from trainer.study.intervals import Interval
from trainer.study.predictions import Predictions
from trainer.study.records import TrialJob
from trainer.study.runner import Runner
from trainer.study.scores import score_classes
from trainer.study.summarising import curves
from trainer.study.summary import Curve

ROUNDS = ("paper", *AUGMENTED, "dnn")
OTHERS = ("default", "logistic", "forest", "svm")
# Table 4 of the paper gives the gated algorithm.
PUBLISHED_MNIST = {"vae-gated": 0.903, "cgan-gated": 0.923, "vae-sgan-gated": 0.923}


@dataclass(frozen=True)
class MethodLine:
    method: str
    train_rows: int | None  # of the chosen round, on average over the folds
    macro_f1: float
    interval: Interval
    round_picked_on_test: float | None  # leaks
    rfe_outside_folds: float | None  # leaks
    published: float | None


@dataclass(frozen=True)
class Reproduction:
    table_3: list[FeatureSet]
    table_4: list[MethodLine]
    curves: dict[str, Curve]
    mnist: bool
    simulated: bool = False


def on_table(
    table: Table, *, fold: int | None = None, people: int | None = None, seed: int = 0, run: Runner | None = None
) -> Reproduction:
    dataset = Dataset.of(table).checked()
    splits = plan.one_or_all(plan.cross_validation(dataset, seed, people=people), fold)
    return replace(_reproduce(dataset, splits, run or Runner(), mnist=False), simulated=table.simulated)


def on_mnist(folder: Path, *, seed: int = 0, run: Runner | None = None) -> Reproduction:
    plan.check_range("seed", seed, 0, plan.MAX_SEED)
    dataset, split = mnist_1500(folder, seed)
    return _reproduce(dataset, [split], run or Runner(), mnist=True)


def _reproduce(dataset: Dataset, splits: Sequence[plan.Split], run: Runner, mnist: bool) -> Reproduction:
    def job(split: plan.Split, methods: tuple[str, ...], leak: bool) -> TrialJob:
        return replace(split.job(dataset, methods), pixels=mnist, leak=leak)

    # The paper runs no RFE before augmenting MNIST, so there is none to leak.
    parts = [(ROUNDS, False), (OTHERS, False), *([] if mnist else [(ROUNDS, True)])]
    trials = run([partial(job, split, *part) for part in parts for split in splits])
    rounds, others, *leaking = (
        Predictions.of(dataset, splits, trials[start : start + len(splits)])
        for start in range(0, len(trials), len(splits))
    )
    lines = []
    for method in (*ROUNDS, *OTHERS):
        score = score_classes(rounds if method in ROUNDS else others, method)
        line = MethodLine(method, None, score.macro_f1, score.interval, None, None, None)
        if method in ROUNDS:
            line = replace(
                line,
                train_rows=round(np.mean([float(trial.choices[method]["train_rows"]) for trial in rounds.trials])),
                round_picked_on_test=None if method == "dnn" else _best_on_test(rounds, method),
                rfe_outside_folds=score_classes(leaking[0], method).macro_f1 if leaking else None,
                published=PUBLISHED_MNIST.get(method) if mnist else None,
            )
        lines.append(line)
    return Reproduction(table_3(dataset, splits, mnist), lines, curves(rounds), mnist)


def _best_on_test(found: Predictions, method: str) -> float:
    """Each fold's best test score over the rounds, as the paper's algorithm tracks it, averaged."""
    among = AUGMENTED if method == "paper" else (method,)
    return float(np.mean([max(trial.curves[name][:, 3].max() for name in among) for trial in found.trials]))
