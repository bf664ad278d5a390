"""`report.html`: one file, with its style and plots inside it."""

from base64 import b64encode

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined

from shared.features.catalogue import BY_NAME
from shared.runtime.storage import as_json
from trainer.generators import GENERATORS
from trainer.report import plots, words
from trainer.report.titles import TITLES
from trainer.study import outputs
from trainer.study.summary import Summary


def render(summary: Summary, scatter: dict[str, np.ndarray]) -> str:
    pictures = {"methods": plots.methods(summary), "calibration": plots.calibration(summary)}
    if set(summary.curves) - {"dnn"}:
        pictures["rounds"] = plots.rounds(summary.curves)
    if set(scatter) & set(GENERATORS):
        pictures["generated"] = plots.generated(scatter, list(summary.people))
    environment = Environment(
        loader=PackageLoader("trainer.report", "."), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    environment.filters.update(points=words.points, span=words.span)
    return environment.get_template("report.html").render(
        summary=summary,
        own=summary.methods[summary.method],
        against={each.against: each for each in summary.differences},
        pictures={name: f"data:image/svg+xml;base64,{b64encode(svg).decode()}" for name, svg in pictures.items()},
        words=words,
        titles=TITLES,
        catalogue=BY_NAME,
        colours=plots.COLOURS,
    )


def files(summary: Summary, scatter: dict[str, np.ndarray]) -> dict[str, bytes | str]:
    return {outputs.REPORT: render(summary, scatter), outputs.RESULTS: as_json(summary)}
