"""The figures that every study gives."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from shared.features import copies
from shared.model_file import FEWEST_PEOPLE
from trainer.data import metrics
from trainer.data.dataset import Dataset
from trainer.data.splits import people_by_class
from trainer.methods.kinds import Experts
from trainer.methods.registry import METHODS
from trainer.study.design import Design
from trainer.study.groups import score_groups, usual_groups
from trainer.study.participants import flow, table_1
from trainer.study.predictions import Predictions
from trainer.study.runner import versions
from trainer.study.scores import beats_guessing, difference, score_classes, score_target
from trainer.study.summary import Curve, Summary, TargetSummary

LISTED_FEATURES = 20
AUGMENTATION_PAIRS = (("paper", "dnn"), ("default", "default-real-only"))
MOST_BANDS = 8


def summarise(design: Design, found: Predictions, methods: tuple[str, ...]) -> Summary | TargetSummary:
    lead, dataset = methods[0], design.dataset
    novel = [trial.novel for trial in found.trials if trial.novel is not None]
    importance = [trial.importance for trial in found.trials if trial.importance is not None]
    common: dict[str, Any] = {
        "method": lead,
        "design": design.words,
        "simulated": design.table.simulated,
        "people": dict(zip(dataset.classes, people_by_class(dataset.rows), strict=True)),
        "tested": found.headcount,
        "rows": len(dataset.rows),
        "features": len(dataset.features),
        "copied": _copied(dataset, lead),
        "differences": [difference(found, lead, other) for other in methods[1:]],
        "groups": score_groups(found, lead, usual_groups(dataset)),
        "importance": leading_features(dataset.features, np.mean(importance, axis=0)) if importance else {},
        "false_alarms": float(np.average(np.concatenate(novel), weights=found.weights)) if novel else None,
        "table_1": table_1(design),
        "flow": flow(design),
        "seed": design.seed,
        "data_digest": design.table.digest,
        "versions": versions(),
    }
    if dataset.target:
        errors = {method: score_target(found, method) for method in methods}
        return TargetSummary(
            **common,
            target=dataset.target,
            rmse=errors[lead].rmse,
            interval=errors[lead].interval,
            mae=errors[lead].mae,
            methods=errors,
            beats_mean=beats_guessing(found, lead),
            reach=float(found.reaches.mean()),
            coverage=float(np.average(np.abs(found.errors(lead)) <= found.reaches, weights=found.weights)),
            agreement=_agreement(found, lead),
        )
    scores = {method: score_classes(found, method) for method in methods}
    return Summary(
        **common,
        macro_f1=scores[lead].macro_f1,
        interval=scores[lead].interval,
        chance=metrics.chance(found.truth),
        methods=scores,
        augmentation=[difference(found, *pair) for pair in AUGMENTATION_PAIRS if set(pair) <= set(methods)],
        curves=curves(found),
    )


def _copied(dataset: Dataset, lead: str) -> int | None:
    method = METHODS.get(lead)
    if not isinstance(method, Experts) or set(dataset.features).isdisjoint(copies.NAMES):
        return None
    return dataset.copied if method.rooms else 0


def leading_features(features: tuple[str, ...], shares: NDArray) -> dict[str, float]:
    return {features[at]: float(shares[at]) for at in np.argsort(-shares)[:LISTED_FEATURES] if shares[at] > 0}


def curves(found: Predictions) -> dict[str, Curve]:
    rounds = np.arange(1, max((int(each[-1, 0]) for each in found.trials[0].curves.values()), default=0) + 1)
    averaged = {}
    for method in found.trials[0].curves:
        lines = [trial.curves[method] for trial in found.trials]
        mean = np.mean([each[np.searchsorted(each[:, 0], rounds, side="right") - 1] for each in lines], axis=0)
        averaged[method] = Curve(mean[:, 2].tolist(), mean[:, 3].tolist())
    return averaged


def _agreement(found: Predictions, method: str) -> dict[str, list[float]]:
    """People in bands by their estimate, so that no one's score is plotted."""
    people = np.unique(found.people, return_inverse=True)[1]
    estimates, truths = (
        np.bincount(people, each) / np.bincount(people) for each in (found.outputs[method][:, 0], found.truth)
    )
    count = min(len(estimates) // FEWEST_PEOPLE, MOST_BANDS)
    bands = np.array_split(np.argsort(estimates, kind="stable"), count) if count else []
    return {
        "estimate": [float(estimates[band].mean()) for band in bands],
        "truth": [float(truths[band].mean()) for band in bands],
        "sd": [float(truths[band].std()) for band in bands],
    }
