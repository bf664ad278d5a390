"""The report's tables. The page shows each, and each is also written as a CSV file under its name."""

from collections.abc import Mapping, Sequence

from shared.features.catalogue import BY_NAME
from shared.model_file import Figure
from trainer.methods.kinds import BOTH, SCORE_ALONE
from trainer.report.scale import AREA, POINTS, Scale
from trainer.report.titles import TITLES
from trainer.study.scores import Difference, Group, MethodScore
from trainer.study.summary import Comparison, Findings, Screened, Summary, TargetSummary

Sheet = Sequence[Sequence[object]]  # the first line is the header


def sheets(summary: Summary | TargetSummary) -> dict[str, Sheet]:
    """Those that have anything in them."""
    found = _of_a_score(summary) if isinstance(summary, TargetSummary) else _of_classes(summary)
    return {name: lines for name, lines in (found | _common(summary)).items() if len(lines) > 1}


def names_fit(summary: Findings) -> bool:
    """Whether the classes' names can head columns across a printed page."""
    return len(summary.people) <= 6 and len("".join(summary.people)) <= 36


def aligned(sheet: Sheet) -> list[str]:
    """For a terminal."""
    cells = [list(map(str, line)) for line in sheet]
    first, *widths = (max(map(len, column)) for column in zip(*cells, strict=True))
    return ["  ".join([line[0].ljust(first), *map(str.rjust, line[1:], widths)]).rstrip() for line in cells]


def _common(summary: Findings) -> dict[str, Sheet]:
    scale = Scale.of(summary)
    found: dict[str, Sheet] = {
        "table1": summary.table_1 if names_fit(summary) else list(zip(*summary.table_1, strict=True)),
        "flow": [("Step", "People", "Visits"), *summary.flow],
        "groups": _groups(scale, "Group", summary.groups),
        "learning-curve": _groups(
            scale, "People learnt from", {str(n): each for n, each in summary.learning_curve.items()}
        ),
        "left-out": [("Left out", "Features", scale.heading, "Change", "p")]
        + [
            (name, each.features, scale.figure(each.without.figure), *_paired(scale, each.change))
            for name, each in summary.left_out.items()
        ],
        "people-needed": [("Measure", "Margin", "People, cross-validated", "People, testing a finished model")]
        + [
            (each.measure, f"± {scale.factor * each.margin:g}", each.cross_validated, each.in_a_new_test)
            for each in summary.people_needed
        ],
        "importance": [("Feature", "Share of reliance, %", "Meaning")]
        + [
            (name, POINTS.number(share), BY_NAME[name].meaning if name in BY_NAME else "")
            for name, share in summary.importance.items()
        ],
    }
    if sites := summary.sites:
        found["sites"] = _groups(scale, "Site", sites.by_site)
        found["methods-across-sites"] = _groups(
            scale, "Method, over all sites", {TITLES[name]: each for name, each in sites.methods.items()}
        )
    if compared := summary.comparison:
        found["comparison"] = _comparison(compared, summary.method, scale)
    return found


def _of_classes(summary: Summary) -> dict[str, Sheet]:
    own, against = summary.methods[summary.method], {each.against: each for each in summary.differences}
    found: dict[str, Sheet] = {
        "methods": [("Method", "Macro-F1", "Precision", "Recall", "AUC", "Brier", "First row's lead", "p")]
        + [
            (
                TITLES[name],
                POINTS.figure(Figure(score.macro_f1, score.interval)),
                *map(POINTS.number, (score.precision, score.recall)),
                "" if score.auc is None else AREA.number(score.auc),
                f"{score.brier:.2f}",
                *_paired(POINTS, against.get(name)),
            )
            for name, score in summary.methods.items()
        ],
        "confusion": [("True ↓ Predicted →", *summary.people)]
        + [
            (name, *(round(count, 1) for count in line))
            for name, line in zip(summary.people, own.confusion, strict=True)
        ],
        "classes": by_class(own),
    }
    return found | (_screening(summary.screening) if summary.screening else {})


def by_class(score: MethodScore) -> Sheet:
    return [("Class", "Sensitivity", "Specificity", "Precision", "In the plausible set")] + [
        (
            name,
            POINTS.figure(Figure(each.sensitivity, each.sensitivity_interval)),
            POINTS.figure(Figure(each.specificity or 0, each.specificity_interval))
            if each.specificity_interval
            else "-",
            POINTS.number(each.precision),
            "-" if each.coverage is None else POINTS.number(each.coverage),
        )
        for name, each in score.by_class.items()
    ]


def _comparison(compared: Comparison, method: str, scale: Scale) -> Sheet:
    names = {SCORE_ALONE: f"{compared.column} alone", method: "Speech alone", BOTH: "Both"}
    columns: dict[str, list[object]] = {
        "From": [*names.values(), f"Both, less {compared.column} alone", "p"],
        "People": [*(compared.methods[name].people for name in names), "", ""],
        scale.heading: [
            *(scale.figure(compared.methods[name].figure) for name in names),
            *_paired(scale, compared.gain),
        ],
    }
    if compared.auc_gain:
        columns["AUC"] = [*(AREA.number(compared.auc[name]) for name in names), *_paired(AREA, compared.auc_gain)]
    return _columns(columns)


def _screening(screen: Screened) -> dict[str, Sheet]:
    at = f"at a prevalence of {screen.prevalence:.0%}"
    return {
        "screening": [
            (f"Screening for {' or '.join(screen.positive)}", "Estimate"),
            (f"Sensitivity (aiming at {screen.wanted_sensitivity:.0%})", POINTS.figure(screen.sensitivity)),
            ("Specificity", POINTS.figure(screen.specificity)),
            (f"Positive predictive value {at}", POINTS.figure(screen.ppv)),
            (f"Negative predictive value {at}", POINTS.figure(screen.npv)),
            ("Area under the ROC curve", AREA.figure(screen.auc)),
        ],
        "roc": _columns(screen.roc),
        "decision-curve": _columns(screen.decision_curve),
    }


def _of_a_score(summary: TargetSummary) -> dict[str, Sheet]:
    scale, against = Scale.of(summary), {each.against: each for each in summary.differences}
    return {
        "methods": [("Method", "RMSE", "MAE", "Bias", "First row's RMSE less this", "p")]
        + [
            (
                TITLES[name],
                scale.figure(Figure(score.rmse, score.interval)),
                scale.figure(Figure(score.mae, score.mae_interval)),
                scale.number(score.bias),
                *_paired(scale, against.get(name)),
            )
            for name, score in summary.methods.items()
        ],
        "agreement": _columns(summary.agreement),
    }


def _groups(scale: Scale, heading: str, groups: Mapping[str, Group]) -> Sheet:
    classes = scale is POINTS
    return [(heading, "People tested", *["Classes present"] * classes, scale.heading)] + [
        (name, group.people, *[group.classes] * classes, scale.figure(group.figure)) for name, group in groups.items()
    ]


def _paired(scale: Scale, found: Difference | None) -> tuple[str, str]:
    if not found:
        return "", ""
    # A spreadsheet would take a cell that opens with + or - for a formula.
    gap = scale.gap(found).replace("+", "").replace("-", "\N{MINUS SIGN}")
    return gap, "<0.001" if found.p < 0.001 else f"{found.p:.3f}"


def _columns(columns: Mapping[str, Sequence[object]]) -> Sheet:
    return [tuple(columns), *zip(*columns.values(), strict=True)]
