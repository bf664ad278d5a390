"""`report.html`, one file with its style and plots inside it, and each of its tables and plots as a file."""

from base64 import b64encode

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined

from shared.runtime.storage import as_json
from shared.table.sheet import write_csv
from trainer.generators import GENERATORS
from trainer.report import plots, study_plots, words
from trainer.report.sheets import Sheet, names_fit, sheets
from trainer.report.titles import TITLES
from trainer.study import outputs
from trainer.study.listing import Line
from trainer.study.summary import Summary, TargetSummary

UTF_8 = "\N{BYTE ORDER MARK}"  # without which Excel garbles ± and its like


def files(
    summary: Summary | TargetSummary, scatter: dict[str, np.ndarray], predictions: list[Line] | None = None
) -> dict[str, bytes | str]:
    tables, pictures = sheets(summary), _pictures(summary, scatter)
    found: dict[str, bytes | str] = {
        outputs.REPORT: _page(summary, tables, pictures),
        outputs.RESULTS: as_json(summary),
    }
    found |= {f"{outputs.PARTS}/{name}.csv": UTF_8 + as_csv(sheet, summary.simulated) for name, sheet in tables.items()}
    found |= {f"{outputs.PARTS}/{name}.svg": picture for name, picture in pictures.items()}
    if predictions:
        found[outputs.PREDICTIONS] = write_csv(predictions[0], (line.values() for line in predictions))
    return found


def as_csv(sheet: Sheet, simulated: bool) -> str:
    header, *lines = sheet
    return write_csv([*map(str, header), *["simulated"] * simulated], ([*line, *[True] * simulated] for line in lines))


def _pictures(summary: Summary | TargetSummary, scatter: dict[str, np.ndarray]) -> dict[str, bytes]:
    wanted: dict[str, tuple] = {"methods": (plots.methods, summary)}
    if isinstance(summary, Summary):
        wanted["calibration"] = plots.calibration, summary
        if set(summary.curves) - {"dnn"}:
            wanted["rounds"] = plots.rounds, summary.curves
        if set(scatter) & set(GENERATORS):
            wanted["generated"] = plots.generated, scatter, list(summary.people)
        if screen := summary.screening:
            wanted |= {"roc": (study_plots.roc, screen), "decision-curve": (study_plots.decision_curve, screen)}
    elif summary.agreement["truth"]:
        wanted["agreement"] = study_plots.agreement, summary
    if summary.left_out:
        wanted["left-out"] = study_plots.left_out, summary
    if summary.learning_curve:
        wanted["learning-curve"] = study_plots.learning_curve, summary
    if len(summary.flow) > 2:
        wanted["flow"] = study_plots.flow, summary.flow
    title = "SIMULATED DATA" * summary.simulated
    return {name: plot(*arguments, title=title) for name, (plot, *arguments) in wanted.items()}


def _page(summary: Summary | TargetSummary, tables: dict[str, Sheet], pictures: dict[str, bytes]) -> str:
    environment = Environment(
        loader=PackageLoader("trainer.report", "."), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    return environment.get_template("report.html").render(
        summary=summary,
        own=summary.methods[summary.method],
        of_classes=isinstance(summary, Summary),
        tables=tables,
        numbered=not names_fit(summary),
        pictures={name: f"data:image/svg+xml;base64,{b64encode(svg).decode()}" for name, svg in pictures.items()},
        words=words,
        titles=TITLES,
        parts=outputs.PARTS,
    )
