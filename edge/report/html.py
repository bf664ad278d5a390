"""Fills the report's templates, and keeps stored reports in step with the store and the site's settings."""

import base64
import hashlib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

import jinja2
from markupsafe import Markup

from edge.report import wording
from edge.report.fluency import fluency_lists
from edge.report.measures import measures
from edge.report.timeline import timeline
from edge.report.transcript import sections
from edge.report.visits import by_subject, earlier_visits, folders_of, read_stored
from edge.scoring.result import KEY_MEASURES, Result
from edge.scoring.speaker_faults import patient_speech
from edge.scoring.withholding import recording_faults
from edge.site.preferences import change_site, percent, read_site
from edge.store.folder import AUDIO, REPORT, finished, store
from shared import __version__
from shared.features.catalogue import BY_NAME
from shared.interview import Interview
from shared.runtime.command import say
from shared.runtime.errors import InputError, describe
from shared.runtime.storage import write_file

TEMPLATES = Path(__file__).parent / "templates"


def render(
    folder: Path,
    interview: Interview,
    features: Mapping[str, float],
    result: Result,
    among: Sequence[Path] | None = None,
) -> str:
    """The report of the interview in `folder`. Where scores are hidden, the page holds no trace of one.

    `among` are the subject's other folders, if the caller has found them already.
    """
    hidden = read_site().hide_scores
    if hidden:
        result = replace(result, probabilities=None, predicted=None, plausible=(), drivers=(), groups={})
    return _template().render(
        interview=interview,
        visit=interview.visit,
        features=features,
        result=result,
        hidden=hidden,
        cautions=wording.cautions(interview, result),
        measures=measures(features, result),
        timeline=timeline(interview),
        fluency=fluency_lists(interview),
        earlier=earlier_visits(folder, interview, among),
        sections=sections(interview),
        patient_words=patient_speech(interview)[0],
    )


def page(folder: Path, among: Sequence[Path] | None = None) -> str:
    """The report of a finished interview, drawn afresh from its files."""
    stored = read_stored(folder)
    return render(folder, stored.interview, stored.features, stored.result, among)


def refresh(out: Path, subjects: Collection[str] | None = None) -> int:
    """Draw again the stored reports of these subjects, or of everyone, and count them.

    A report that can't be drawn again is removed, as it may show a hidden score or someone else's visit.
    """
    read_site()  # damaged settings are no reason to remove a report
    count = 0
    for own in by_subject(finished(out) if subjects is None else folders_of(out, subjects)):
        for folder in own:
            try:
                write_file(folder / REPORT, page(folder, own))
                count += 1
            except (InputError, OSError) as error:
                (folder / REPORT).unlink(missing_ok=True)
                say(f"An out-of-date report could not be drawn again, and was removed. {describe(error)}")
    return count


def hide_scores(hide: bool, out: Path | None = None) -> int:
    """Hide or show scores at this site, and in the reports already in the store and in `out`, which are counted."""
    change_site(hide_scores=hide)
    return sum(refresh(folder) for folder in {store().resolve(), (out or store()).resolve()})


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
        policy=f"default-src 'none'; style-src {_digest(style)}; script-src {_digest(script)}; media-src 'self' file:",
        audio=AUDIO,
        catalogue=BY_NAME,
        key_measures=KEY_MEASURES,
        wording=wording,
        faults=recording_faults,
        version=__version__,
    )
    return environment.get_template("report.html")


def _digest(source: str) -> str:
    """Names the page's own style or script to the browser, which then runs no other."""
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
