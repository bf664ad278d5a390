"""`trainer validate`: how a model from elsewhere does on this site's people. It needs only NumPy and onnxruntime."""

import hashlib
from dataclasses import dataclass

import numpy as np

from shared.model_file import Model, Score
from shared.model_file.decision import in_set, is_novel
from shared.table import Table
from trainer.data.splits import people_by_class
from trainer.sites.local import local_dataset, read_local_table
from trainer.sites.shift import Shift, find_shifts
from trainer.study.plan import Split
from trainer.study.records import Trial
from trainer.study.scores import Interval, MethodScore, Predictions

__all__ = ["Validation", "read_local_table", "validate"]

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Validation:
    """`validation.json`. It holds no subject code and no single person's prediction."""

    model: str
    model_sha256: str
    macro_f1: float
    interval: Interval
    chance: float
    at_the_sender: Score
    simulated: bool
    own_training_table: bool
    recipe_checked: bool  # false if the model has a recipe and the table does not
    people: dict[str, int]
    score: MethodScore
    mean_probability: dict[str, float]  # to set beside each class's share of the people
    novel: float  # the share of people whose score would be withheld as unlike the training data
    features: int
    shifts: list[Shift]
    data_digest: str
    format_version: int = FORMAT_VERSION


def validate(model: Model, table: Table) -> Validation:
    """Score a table from `read_local_table`. Nothing is fitted, so everyone in it is a test person."""
    info, dataset = model.info, local_dataset(table, model)
    rows = dataset.rows
    probabilities = model.predict(rows.values)
    trial = Trial({"model": probabilities}, {"model": in_set(probabilities, info.thresholds)})
    everyone = Split(np.arange(0), np.arange(len(rows)), (0,))
    score = Predictions(dataset, [everyone], [trial], crossed=False).score("model")
    stated = np.average(probabilities, axis=0, weights=rows.weights)
    return Validation(
        model=model.name,
        model_sha256=hashlib.sha256(model.content).hexdigest(),
        macro_f1=score.macro_f1,
        interval=score.interval,
        chance=1 / len(score.by_class),
        at_the_sender=Score(info.results.macro_f1, info.results.interval),
        simulated=info.simulated or table.simulated,
        own_training_table=table.digest == info.data_digest,
        recipe_checked=info.recipe is None or table.recipe is not None,
        people=dict(zip(info.classes, people_by_class(rows), strict=True)),
        score=score,
        mean_probability=dict(zip(info.classes, stated.tolist(), strict=True)),
        novel=float(np.average(is_novel(info, rows.values), weights=rows.weights)),
        features=len(info.features),
        shifts=find_shifts(info, rows),
        data_digest=table.digest,
    )
