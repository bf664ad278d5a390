"""Table 3: logistic regression on the original, non-zero, RFE and full sets of features."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from shared.features.catalogue import ORIGINAL
from trainer.data.dataset import Dataset
from trainer.data.repeatable import repeatable
from trainer.data.splits import seeded
from trainer.methods.baselines import fit_baseline
from trainer.methods.registry import METHODS
from trainer.methods.selection import eval_split, non_zero, rfe
from trainer.study.plan import Split
from trainer.study.predictions import Predictions
from trainer.study.records import Trial
from trainer.study.scores import MethodScore, score_classes

LEAK = "RFE, leaking"


@dataclass(frozen=True)
class FeatureSet:
    name: str
    features: int  # on average over the folds
    honest: MethodScore
    rfe_outside_folds: float | None  # leaks


def table_3(dataset: Dataset, splits: Sequence[Split], pixels: bool = False) -> list[FeatureSet]:
    """The "Original" lines are there only if the table has the paper's first 78 features."""
    every = METHODS["paper"].columns(dataset)
    sets = {"All": every}
    if set(ORIGINAL) <= set(dataset.features):
        sets = {"Original": every[np.isin(np.array(dataset.features)[every], ORIGINAL)]} | sets
    lines = []
    for name, columns in sets.items():
        rows = dataset.rows.with_values(dataset.rows.values[:, columns])
        trials, counts = [], []
        with repeatable():
            leaked = rfe(rows.take(np.union1d(splits[0].train, splits[0].test))).columns
            for split in splits:
                train, _ = eval_split(rows.take(split.train), split.seed, pixels)
                chosen: dict[str, np.ndarray] = {
                    "": np.arange(len(columns)),
                    "NZ": non_zero(train).columns,
                    "RFE": rfe(train).columns,
                }
                counts.append([len(kept) for kept in chosen.values()])
                trials.append(Trial())
                for step, kept in (chosen | {LEAK: leaked}).items():
                    learn, asked = train.with_values(train.values[:, kept]), rows.values[np.ix_(split.test, kept)]
                    trials[-1].outputs[step] = fit_baseline("linear", learn, seeded(*split.seed)).predict(asked)
        found = Predictions.of(dataset, splits, trials)
        for step, count in zip(("", "NZ", "RFE"), np.mean(counts, axis=0), strict=True):
            leak = score_classes(found, LEAK).macro_f1 if step == "RFE" else None
            lines.append(
                FeatureSet(f"{name} ({step})" if step else name, round(count), score_classes(found, step), leak)
            )
    return lines
