"""One job: fit the methods on its train people, then, with nothing left to choose, predict its test people."""

import numpy as np

from shared.model_file.decision import in_set, novelty_ratio
from trainer.data.describe import describe_cohort, novelty_check, spreads
from trainer.data.metrics import macro_f1
from trainer.data.repeatable import repeatable
from trainer.methods.method import Fitted, Lesson, Method, Tick
from trainer.methods.registry import METHODS
from trainer.study.records import Exported, Trial, TrialJob


def run_trial(job: TrialJob, tick: Tick = lambda: None) -> Trial:
    trial, lesson = Trial(), Lesson(job.train, job.seed, tick, job.pixels, job.test if job.leak else None)
    with repeatable():
        for name in job.methods:
            method = METHODS[name]
            fitted = method.fit(lesson)
            trial.choices[name] = fitted.choice
            if len(job.test.rows):
                _test(job, method, fitted, trial)
            if job.illustrate:
                trial.scatter |= fitted.scatter
            if name == job.methods[0] and method.exportable:
                _explain(job, method, fitted, trial)
    return trial


def _test(job: TrialJob, method: Method, fitted: Fitted, trial: Trial) -> None:
    test, name = method.inputs(job.test), method.name
    trial.probabilities[name] = fitted.model.predict(test.values)
    if fitted.thresholds:
        trial.plausible[name] = in_set(trial.probabilities[name], fitted.thresholds)
    if fitted.rounds:
        scores = [macro_f1(test.labels, each.model.predict(test.values), test.weights) for each in fitted.rounds]
        lines = [(each.round, each.train_rows, each.eval_f1) for each in fitted.rounds]
        trial.curves[name] = np.column_stack([lines, scores])


def _explain(job: TrialJob, method: Method, fitted: Fitted, trial: Trial) -> None:
    from trainer.networks.conversion import to_onnx  # only here, so that baselines alone need no TensorFlow
    from trainer.networks.network import Network

    assert isinstance(fitted.model, Network)
    rows, network = job.train.rows, fitted.model.within(method.columns(job.train), len(job.train.features))
    averaged = rows if fitted.averaged is None else rows.take(np.isin(rows.people, fitted.averaged))
    novelty = novelty_check(averaged)
    trial.importance = network.importance(rows.values)
    trial.novel = novelty_ratio(spreads(averaged), novelty, job.test.rows.values) > 1
    if job.export:
        cohort = describe_cohort(rows, job.train.classes, job.train.age, averaged)
        trial.exported = Exported(to_onnx(network, rows.values), cohort, fitted.priors, fitted.thresholds, novelty)
