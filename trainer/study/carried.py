"""The part of a study's findings that travels in its model."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from shared.model_file import FEWEST_PEOPLE, Errors, Figure, Results, Score, Screening, Target
from trainer.data.scales import scale_of
from trainer.study.records import Trial
from trainer.study.summary import Summary, TargetSummary


def carried_by_model(summary: Summary | TargetSummary, final: Trial) -> dict[str, Any]:
    """Fields of `ModelInfo`. `final` is the exported model's own trial, whose threshold and reach it keeps."""
    sites = summary.sites.check if summary.sites else None
    if isinstance(summary, TargetSummary):
        assert final.reach is not None
        target = Target(summary.target, float(f"{final.reach:.4g}"), _errors(summary), scale_of(summary.target))
        return {"sites": sites, "results": None, "target": target}
    screening = None
    if (screen := summary.screening) and final.threshold is not None:
        figures = screen.sensitivity, screen.specificity, screen.auc
        screening = Screening(screen.positive, screen.wanted_sensitivity, final.threshold, *figures)
    return {"sites": sites, "results": _results(summary), "screening": screening}


def rounded_shares(importance: NDArray) -> tuple[float, ...]:
    return tuple(float(f"{share:.4g}") for share in importance)


def _errors(summary: TargetSummary) -> Errors:
    own, age = summary.methods[summary.method], summary.methods.get("age")
    return Errors(
        Figure(own.rmse, own.interval),
        Figure(own.mae, own.mae_interval),
        mean_rmse=summary.guessing,
        beats_mean=summary.beats_mean,
        coverage=summary.coverage,
        people=summary.tested,
        design=summary.design,
        age_rmse=age.rmse if age else None,
    )


def _results(summary: Summary) -> Results:
    """The figures of a class with only a few test people stay behind."""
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
        auc=own.auc,
        calibration_error=own.calibration.error,
        sensitivity={name: shown[name].sensitivity if name in shown else None for name in tested},
        specificity={name: shown[name].specificity if name in shown else None for name in tested},
        coverage={name: shown[name].coverage if name in shown else None for name in tested},
        set_size=own.set_size,
        false_alarms=summary.false_alarms,
    )
