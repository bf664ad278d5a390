"""One job: fit the methods on its train people, then, with nothing left to choose, predict its test people."""

import numpy as np

from shared.model_file.decision import in_set, novelty_ratio
from trainer.data.describe import describe_cohort, retest, spreads
from trainer.data.metrics import macro_f1
from trainer.data.novelty import novelty_check
from trainer.data.repeatable import repeatable
from trainer.data.thresholds import interval_reach, screening_threshold
from trainer.methods.method import Fitted, Lesson, Method, Tick
from trainer.methods.registry import METHODS
from trainer.methods.side_by_side import fit_methods
from trainer.methods.stacking import cross_validated, with_known_score
from trainer.study.records import Exported, Trial, TrialJob


def run_trial(job: TrialJob, tick: Tick = lambda: None, threads: bool = False) -> Trial:
    trial, lesson = Trial(), Lesson(job.train, job.seed, tick, job.pixels, job.test if job.leak else None)
    methods = [METHODS[name] for name in job.methods]
    with repeatable():
        for method, fitted in zip(methods, fit_methods(methods, lesson, threads), strict=True):
            trial.choices[method.name] = fitted.choice
            if len(job.test.rows):
                _test(job, method, fitted, trial)
            if job.illustrate:
                trial.scatter |= fitted.scatter
            if method is methods[0]:
                _decide(job, method, fitted, lesson, trial)
                if method.exportable:
                    _explain(job, method, fitted, trial)
    return trial


def _decide(job: TrialJob, method: Method, fitted: Fitted, lesson: Lesson, trial: Trial) -> None:
    """What is built on a method's outputs, from those for train people whom it had not seen."""
    if not (job.screen or job.compare or job.train.target):
        return
    rows = job.train.rows
    held_out = cross_validated(method, lesson) if fitted.held_out is None else fitted.held_out
    if job.screen:
        trial.threshold = screening_threshold(rows, held_out, job.screen.positive, job.screen.sensitivity)
    if job.train.target:
        trial.reach = interval_reach(rows, held_out)
    if job.compare:
        trial.outputs |= with_known_score(job.train, held_out, job.test, trial.outputs[method.name])


def _test(job: TrialJob, method: Method, fitted: Fitted, trial: Trial) -> None:
    test, name = method.inputs(job.test), method.name
    trial.outputs[name] = fitted.model.predict(test.values)
    if fitted.thresholds:
        trial.plausible[name] = in_set(trial.outputs[name], fitted.thresholds)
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
    novelty = novelty_check(averaged, job.train.copies if network.steadying else None, job.train.features)
    if job.explain:
        trial.importance = network.importance(rows.values)
    trial.novel = novelty_ratio(spreads(averaged), novelty, job.test.rows.values) > 1
    if job.export:
        cohort = describe_cohort(rows, job.train.classes, job.train.age, averaged)
        graph, moves = to_onnx(network, rows.values), retest(rows, fitted.held_out)
        trial.exported = Exported(graph, cohort, fitted.priors, fitted.thresholds, novelty, moves)
