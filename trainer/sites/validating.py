"""`trainer validate`: how a model from elsewhere does on this site's people. It needs only NumPy and onnxruntime."""

import hashlib
from dataclasses import dataclass
from typing import Any

import numpy as np

from shared.model_file import Figure, Model, Score
from shared.model_file.decision import in_set, is_novel
from shared.model_file.standing import learnt_from, why_no_score
from shared.table import Table
from trainer.data.splits import people_by_class
from trainer.sites.local import local_dataset, local_screen
from trainer.sites.shift import Shift, find_shifts
from trainer.study.intervals import Interval
from trainer.study.plan import Split
from trainer.study.predictions import Predictions
from trainer.study.records import Trial
from trainer.study.scores import MethodScore, TargetScore, beats_guessing, score_classes, score_target
from trainer.study.screening import score_screen
from trainer.study.summary import Screened

FORMAT_VERSION = 2


@dataclass(frozen=True, kw_only=True)
class Checked:
    """`validation.json`, for a model of either kind. It holds no subject code and no single person's prediction."""

    model: str
    model_sha256: str
    interval: Interval
    simulated: bool
    own_training_table: bool
    recipe_checked: bool  # false if the model has a recipe and the table does not
    people: dict[str, int]
    novel: float  # the share of people whose score would be withheld as unlike the training data
    features: int
    shifts: list[Shift]
    data_digest: str
    scores_no_one: str | None = None  # why, if the sender's own tests bar the model
    format_version: int = FORMAT_VERSION


@dataclass(frozen=True, kw_only=True)
class Validation(Checked):
    macro_f1: float
    chance: float
    at_the_sender: Score | None  # None for a model that was untested
    score: MethodScore
    mean_probability: dict[str, float]  # to set beside each class's share of the people
    screening: Screened | None = None  # at the model's own threshold


@dataclass(frozen=True, kw_only=True)
class TargetValidation(Checked):
    target: str
    rmse: float
    mae: float
    at_the_sender: Figure
    score: TargetScore
    mean_rmse: float  # of giving everyone here their own mean
    beats_mean: bool
    reach: float
    coverage: float  # how often a person's 90% interval held their score


def validate(model: Model, table: Table) -> Validation | TargetValidation:
    """Score a table from `read_local_table`. Nothing is fitted, so everyone in it is a test person."""
    info, dataset = model.info, local_dataset(table, model)
    rows = dataset.rows
    outputs = model.predict(rows.values)
    common: dict[str, Any] = {
        "model": model.name,
        "model_sha256": hashlib.sha256(model.content).hexdigest(),
        "simulated": info.simulated or table.simulated,
        "own_training_table": table.digest in info.table_digests or learnt_from(info, rows.values, rows.people),
        "recipe_checked": info.recipe is None or table.recipe is not None,
        "people": dict(zip(dataset.classes, people_by_class(rows), strict=True)),
        "novel": float(np.average(is_novel(info, rows.values), weights=rows.weights)),
        "features": len(info.features),
        "shifts": find_shifts(info, rows),
        "data_digest": table.digest,
        "scores_no_one": why_no_score(info),
    }

    def tested(trial: Trial) -> Predictions:
        return Predictions.of(dataset, [Split(np.arange(0), np.arange(len(rows)), (0,))], [trial], crossed=False)

    if target := info.target:
        mean = np.full_like(outputs, np.average(rows.outcomes, weights=rows.weights))
        found = tested(Trial({"model": outputs, "mean": mean}))
        errors = score_target(found, "model")
        return TargetValidation(
            **common,
            target=target.name,
            rmse=errors.rmse,
            interval=errors.interval,
            mae=errors.mae,
            at_the_sender=target.errors.rmse,
            score=errors,
            mean_rmse=score_target(found, "mean").rmse,
            beats_mean=beats_guessing(found, "model"),
            reach=target.reach,
            coverage=float(np.average(np.abs(found.errors("model")) <= target.reach, weights=found.weights)),
        )
    assert info.results
    threshold, screen = info.screening.threshold if info.screening else None, local_screen(info, rows)
    found = tested(Trial({"model": outputs}, {"model": in_set(outputs, info.thresholds)}, threshold=threshold))
    score = score_classes(found, "model")
    return Validation(
        **common,
        macro_f1=score.macro_f1,
        interval=score.interval,
        chance=1 / len(score.by_class),
        at_the_sender=None if info.untested else Score(info.results.macro_f1, info.results.interval),
        score=score,
        mean_probability=dict(
            zip(info.classes, np.average(outputs, axis=0, weights=rows.weights).tolist(), strict=True)
        ),
        screening=score_screen(found, "model", screen, info.priors) if screen else None,
    )
