"""One job: fit the methods on its train people, then, with nothing left to choose, predict its test people."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from shared.model_file.decision import in_set, novelty_ratio
from trainer.data.describe import describe_cohort, novelty_check, spreads
from trainer.data.metrics import macro_f1
from trainer.data.repeatable import repeatable
from trainer.data.rows import Rows
from trainer.data.scaling import pixel_scaler
from trainer.data.splits import seeded
from trainer.methods.baselines import baseline
from trainer.methods.default import fit_default
from trainer.methods.fitted import Fitted, Tick
from trainer.methods.names import CLASSIFIERS, CONFOUNDS, DEFAULTS, GENERATORS, NO_MFCC, ROUND_METHODS
from trainer.methods.paper import PIXEL_ROUNDS, Experiment
from trainer.methods.selection import eval_split, rfe
from trainer.networks.conversion import to_onnx
from trainer.study.records import Exported, Trial, TrialJob

SCATTER_ROWS = 300


def run_trial(job: TrialJob, tick: Tick = lambda: None) -> Trial:
    trial, test = Trial(), job.test.rows
    with repeatable():
        for method, fitted in _fit_networks(job, trial, tick):
            fitted = fitted.within(job.train.columns(method), len(job.train.features))
            trial.choices[method] = fitted.choice
            if len(test):
                trial.probabilities[method] = fitted.network.predict(test.values)
                trial.plausible[method] = in_set(trial.probabilities[method], fitted.thresholds)
            if method == job.methods[0]:
                _explain(job, fitted, trial)
        for method in job.methods:
            if method in CLASSIFIERS | CONFOUNDS:
                kind, rng = method if method in CLASSIFIERS else "logistic", seeded(*job.seed, method)
                learn, asked = job.train.rows_for(method), job.test.rows_for(method)
                trial.probabilities[method] = baseline(kind, learn, asked.values, rng)
    return trial


def _fit_networks(job: TrialJob, trial: Trial, tick: Tick) -> Iterator[tuple[str, Fitted]]:
    if set(job.methods) & set(DEFAULTS):
        both = fit_default(job.train.rows_for("default"), job.seed, tick)
        yield from ((method, fitted) for method, fitted in both.items() if method in job.methods)
    if NO_MFCC in job.methods:
        yield NO_MFCC, fit_default(job.train.rows_for(NO_MFCC), job.seed, tick)["default"]
    if methods := [method for method in job.methods if method in ROUND_METHODS]:
        test = job.test.rows_for("paper")
        experiment = _experiment(job, test)
        candidates, samples = experiment.run(methods, tick)
        for method, own in candidates.items():
            yield method, experiment.fitted(own)
            if len(test) and method != "paper":
                scores = [macro_f1(test.labels, each.network.predict(test.values), test.weights) for each in own]
                lines = [(each.round, each.train_rows, each.eval_f1) for each in own]
                trial.curves[method] = np.column_stack([lines, scores])
        if job.illustrate:
            generated = {name: rows for name, rows in samples.items() if name in GENERATORS}
            trial.scatter = _scatter(experiment.scaler(experiment.train.values), experiment.train.labels, generated)


def _experiment(job: TrialJob, test: Rows) -> Experiment:
    rows = job.train.rows_for("paper")
    train, held = eval_split(rows, job.seed, job.pixels)
    if job.pixels:
        return Experiment(train, held, pixel_scaler(train), job.seed, PIXEL_ROUNDS)
    return Experiment(train, held, rfe(rows.join(test) if job.leak else train), job.seed)


def _explain(job: TrialJob, fitted: Fitted, trial: Trial) -> None:
    rows = job.train.rows
    averaged = rows.take(np.isin(rows.people, fitted.averaged))
    novelty = novelty_check(averaged)
    trial.importance = fitted.network.importance(rows.values)
    trial.novel = novelty_ratio(spreads(averaged), novelty, job.test.rows.values) > 1
    if job.export:
        cohort = describe_cohort(rows, job.train.classes, job.train.age, averaged)
        graph = to_onnx(fitted.network, rows.values)
        trial.exported = Exported(graph, cohort, fitted.priors, fitted.thresholds, novelty)


def _scatter(real: NDArray, labels: NDArray, generated: dict[str, NDArray]) -> dict[str, NDArray]:
    """Real and generated rows on the real rows' first two principal components."""
    shown = seeded("scatter").permutation(len(real))[:SCATTER_ROWS]
    centre = real[shown].mean(axis=0)
    axes = np.linalg.svd(real[shown] - centre, full_matrices=False)[2][:2]
    axes = np.pad(axes, [(0, 2 - len(axes)), (0, 0)])
    return {
        name: np.column_stack([(rows[shown] - centre) @ axes.T, labels[shown]])
        for name, rows in ({"real": real} | generated).items()
    }
