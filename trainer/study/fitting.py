"""`trainer fit`: estimate how well a method does, and export its model."""

from dataclasses import dataclass, replace
from functools import partial
from importlib.resources import files
from pathlib import Path

import numpy as np

from shared.model_file import FEWEST_PEOPLE, Model, ModelInfo, Results, Score, open_model, with_info
from shared.table import Table
from trainer.data.dataset import Dataset
from trainer.data.splits import FOLDS
from trainer.methods.registry import AUGMENTED, CONFOUNDS, EXPORTABLE, METHODS, check_method
from trainer.study.plan import cross_validation, everyone, one_or_all
from trainer.study.runner import Runner
from trainer.study.scores import Predictions
from trainer.study.summary import Summary, leading_features, summarise

DEMO_COHORT = Path(str(files("trainer") / "demo_data" / "cohort.csv"))
DEFAULTS = ("default", "default-real-only")
BESIDE = ("paper", *AUGMENTED, "dnn", "logistic", "forest", *CONFOUNDS)


@dataclass(frozen=True)
class Fit:
    model: Model
    summary: Summary
    scatter: dict[str, np.ndarray]


def fit(
    table: Table, *, method: str = "default", fold: int | None = None, seed: int = 0, run: Runner | None = None
) -> Fit:
    """With `fold`, the model that was tested on that fold. Without, all five folds' score and a model of everyone."""
    method = check_method(method, EXPORTABLE)
    dataset = Dataset.of(table).checked()
    wanted = dict.fromkeys((method, *(DEFAULTS if method in DEFAULTS else ()), *BESIDE))
    methods = tuple(name for name in wanted if METHODS[name].applies(dataset))
    splits = one_or_all(cross_validation(dataset, seed), fold)
    jobs = [replace(split.job(dataset, methods), illustrate=split is splits[0], export=bool(fold)) for split in splits]
    if fold is None:
        jobs.append(replace(everyone(dataset, seed).job(dataset, (method,)), export=True))
    trials = (run or Runner())([partial(replace, job) for job in jobs])

    design = "five-fold cross-validation" if fold is None else f"the test people of fold {fold} of {FOLDS}"
    found, final = Predictions(dataset, splits, trials[: len(splits)]), trials[-1]
    assert final.exported and final.importance is not None
    summary = replace(
        summarise(table, found, methods, design, seed),
        importance=leading_features(dataset.features, final.importance),
        choice=final.choices[method],
        options={"method": method} | ({"fold": fold} if fold else {}),
    )
    info = ModelInfo(
        classes=dataset.classes,
        features=dataset.features,
        recipe=table.recipe,
        simulated=table.simulated,
        method=method,
        results=results_of(summary),
        cohort=final.exported.cohort,
        priors=final.exported.priors,
        thresholds=final.exported.thresholds,
        novelty=final.exported.novelty,
        importance=tuple(float(f"{share:.4g}") for share in final.importance),
        seed=seed,
        data_digest=table.digest,
    )
    return Fit(open_model(with_info(final.exported.graph, info), "model"), summary, trials[0].scatter)


def results_of(summary: Summary) -> Results:
    """The figures that travel with the model. Those of a class with only a few test people stay behind."""
    own = summary.methods[summary.method]
    tested = dict(zip(summary.people, np.sum(own.confusion, axis=1).round(6), strict=True))
    shown = {name: each for name, each in own.by_class.items() if tested[name] >= FEWEST_PEOPLE}
    scores = {name: Score(each.macro_f1, each.interval) for name, each in summary.methods.items()}
    return Results(
        macro_f1=own.macro_f1,
        interval=own.interval,
        chance=summary.chance,
        people=summary.tested,
        age_and_sex=scores.get("age-sex"),
        paper=scores.get("paper"),
        design=summary.design,
        auc=own.auc if np.isfinite(own.auc) else None,
        calibration_error=own.calibration.error,
        sensitivity={name: shown[name].sensitivity if name in shown else None for name in tested},
        specificity={name: shown[name].specificity if name in shown else None for name in tested},
        coverage={name: shown[name].coverage if name in shown else None for name in tested},
        set_size=own.set_size,
        false_alarms=summary.false_alarms,
    )
