"""Fills the report's templates."""

import base64
import hashlib
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from os import PathLike
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from edge.report import wording
from edge.report.course import course
from edge.report.fluency import fluency_lists
from edge.report.measures import measures
from edge.report.timeline import timeline
from edge.report.transcript import sections
from edge.report.visits import other_visits, whole_visit
from edge.scoring.speaker_faults import patient_speech
from edge.scoring.stored import StoredInterview, open_interview
from edge.site.preferences import percent, read_site
from edge.store.folder import AUDIO
from shared import __version__
from shared.interview.measured import measured_part

TEMPLATES = Path(__file__).parent / "templates"
_NO_SCORE: dict[str, Any] = dict.fromkeys(("probabilities", "predicted", "screen", "estimate", "chance"))
_NO_SCORE |= {"plausible": (), "drivers": (), "groups": {}}


def render(stored: StoredInterview, among: Sequence[Path] | None = None, watcher: str | None = None) -> str:
    """The report of an interview's visit. Where scores are hidden, the page holds no trace of one.

    `among` are the subject's folders, if the caller has found them already. `watcher` is a script of the page's own
    server, which blanks the report when a visit starts.
    """
    whole, recordings = whole_visit(stored)
    interview, result, hidden = whole.interview, whole.result, read_site().hide_scores
    if hidden:
        result = replace(result, **_NO_SCORE)
    return _template().render(
        interview=interview,
        visit=interview.visit,
        result=result,
        hidden=hidden,
        cautions=wording.cautions(interview, result),
        measures=measures(whole.features, result),
        timeline=timeline(interview),
        fluency=fluency_lists(measured_part(interview)),
        course=course(replace(whole, result=result), other_visits(whole, among), hidden=hidden),
        sections=sections(interview),
        patient_words=patient_speech(interview)[0],
        recordings=recordings,
        watcher=watcher,
    )


def page(folder: str | PathLike[str], watcher: str | None = None) -> str:
    """The report of a finished interview, drawn afresh from its files."""
    return render(open_interview(folder), watcher=watcher)


def preload() -> None:
    """Compile the templates now, so that the first report is as quick as the rest."""
    environment = _template().environment
    for name in environment.list_templates(["html"]):
        environment.get_template(name)


@cache
def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(percent=percent, number=wording.number, clock=wording.clock, day=wording.day)
    style, script = ((TEMPLATES / name).read_text(encoding="utf-8") for name in ("report.css", "report.js"))
    environment.globals.update(
        style=Markup(style),
        script=Markup(script),
        style_source=_digest(style),
        script_source=_digest(script),
        audio=AUDIO,
        wording=wording,
        version=__version__,
    )
    return environment.get_template("report.html")


def _digest(source: str) -> str:
    """Names the page's own style or script to the browser, which then runs no other."""
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
