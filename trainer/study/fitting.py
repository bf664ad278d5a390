"""`trainer fit`: estimate how well a method does, and export its model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from importlib.resources import files
from pathlib import Path

import numpy as np

from shared.model_file import Model, ModelInfo, open_model, with_info
from shared.runtime.errors import InputError
from shared.table import Table
from trainer.data.families import choose_features
from trainer.methods.registry import AUGMENTED, CONFOUNDS, EXPORTABLE, METHODS, check_method
from trainer.study.carried import carried_by_model, rounded_shares
from trainer.study.conduct import Question, conduct, given
from trainer.study.design import design_study
from trainer.study.listing import Line
from trainer.study.runner import Runner
from trainer.study.screening import class_number, define_screen, score_screen
from trainer.study.site_check import across_sites
from trainer.study.summarising import leading_features
from trainer.study.summary import Summary, TargetSummary

DEMO_COHORT = Path(str(files("trainer") / "demo_data" / "cohort.csv"))
DEFAULTS = ("default", "default-real-only")  # one training gives both
BESIDE = ("paper", *AUGMENTED, "dnn", "logistic", "ridge", "forest", "mean", *CONFOUNDS)
MAX_CAPTION_LENGTH = 80


@dataclass(frozen=True)
class Fit:
    model: Model
    summary: Summary | TargetSummary
    predictions: list[Line]
    scatter: dict[str, np.ndarray]


def fit(
    table: Table,
    *,
    method: str = "default",
    fold: int | None = None,
    features: Sequence[str] = (),
    ignore: Sequence[str] = (),
    positive: Sequence[str] = (),
    sensitivity: float | None = None,
    prevalence: float | None = None,
    captions: Mapping[str, str] | None = None,
    seed: int = 0,
    run: Runner | None = None,
) -> Fit:
    """All five folds' score and a model of everyone. With `fold`, or a given split, the model that was tested."""
    design = design_study(choose_features(table, features, ignore), seed, fold=fold)
    dataset = design.dataset
    method = check_method(method, [name for name in EXPORTABLE if METHODS[name].applies(dataset)])
    wanted = dict.fromkeys((method, *(DEFAULTS if method in DEFAULTS else ()), *BESIDE))
    methods = tuple(name for name in wanted if METHODS[name].applies(dataset))
    screen = define_screen(design, positive, sensitivity, prevalence)
    captions = _checked(captions or {}, dataset.classes)
    asked = {
        "screening": Question(lambda found, _: score_screen(found, method, screen)) if screen else None,
        "sites": across_sites(design, (method,)),
    }
    study = conduct(design, methods, asked, run, screen, export=True)

    final = study.final
    assert final.exported and final.importance is not None
    summary = replace(
        study.summary,
        importance=leading_features(dataset.features, final.importance),
        choice=final.choices[method],
        options=given(method=method, fold=fold, features=features, ignore=ignore),
    )
    info = ModelInfo(
        classes=() if dataset.target else dataset.classes,
        features=dataset.features,
        recipe=table.recipe,
        simulated=table.simulated,
        method=method,
        cohort=final.exported.cohort,
        priors=final.exported.priors,
        thresholds=final.exported.thresholds,
        novelty=final.exported.novelty,
        importance=rounded_shares(final.importance),
        retest=final.exported.retest,
        captions=captions,
        seed=seed,
        data_digest=design.table.digest,
        **carried_by_model(summary, final),
    )
    return Fit(open_model(with_info(final.exported.graph, info), "model"), summary, study.predictions, study.scatter)


def _checked(captions: Mapping[str, str], classes: Sequence[str]) -> dict[str, str]:
    found = {
        classes[class_number(classes, name, "caption")]: " ".join(words.split()) for name, words in captions.items()
    }
    if any(len(words) > MAX_CAPTION_LENGTH for words in found.values()):
        raise InputError(f"A `caption=` may have up to {MAX_CAPTION_LENGTH} characters. Shorten it.")
    return found
