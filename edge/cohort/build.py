"""Interviews and diagnoses to the rows of a training table, all of one recipe."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from edge.batch.find import Found, is_saved
from edge.batch.recording import Recording
from edge.batch.request import Request, settings_like
from edge.batch.run import Analysed, analyse_all
from edge.cohort.diagnoses import Diagnosis
from edge.cohort.join import Disagreement, NoDiagnosis, diagnosis_at
from edge.cohort.labels import Labels
from edge.cohort.notes import Kind, Note
from edge.cohort.row import Measured, measure_visit
from edge.cohort.visits import Entry, into_visits, read_entry, without_repeats
from edge.site.installed import find_model
from edge.site.settings import Settings, choose, for_recipe
from edge.store import folder as files
from edge.store.source import read_source
from shared.interview.recipe import Recipe
from shared.interview.script import DEFAULT_SCRIPT
from shared.runtime.errors import InputError
from shared.runtime.jobs import Compute, run_jobs

Progress = Callable[[Iterable[Analysed], int], Iterable[Analysed]]


@dataclass(frozen=True)
class Choices:
    """`transcripts` is by default "corrected" if every interview has been, and otherwise "whisper"."""

    settings: Settings
    follow_interviews: bool = False  # take the Whisper and diariser that most interviews already have
    transcripts: Literal["whisper", "corrected"] | None = None
    keep_failed: bool = False
    store: Path | None = None  # where recordings that are not yet interviews become so


@dataclass(frozen=True)
class Row:
    entries: tuple[Entry, ...]
    diagnosis: Diagnosis | None
    features: dict[str, float]


@dataclass(frozen=True)
class Cohort:
    rows: tuple[Row, ...]
    recipe: Recipe
    notes: tuple[Note, ...]
    measured: int  # interviews that were analysed, or measured again, for it


def cohort_settings(
    model: str | None, whisper: str | None, diariser: str | None, script: Path | None, voice_model: str | None = None
) -> Settings:
    """The site's model scores what is measured again, but binds the recipe only if it is named."""
    if model:
        return choose(model, whisper, diariser, script, voice_model=voice_model)
    return replace(for_recipe(None, None, whisper, diariser, script, voice_model=voice_model), model=find_model(None))


def build_cohort(
    found: Found,
    labels: Labels | None,
    choices: Choices,
    compute: Compute | None = None,
    progress: Progress = lambda outcomes, total: outcomes,
) -> Cohort:
    """With no `labels`, every visit is a row, for `edge predict`."""
    notes = [Note("unreadable", "", problem) for problem in found.damaged]
    wanted = list(_listed(found.recordings, labels, notes))
    settings = _settled(choices, wanted)
    entries, measured = [], 0
    request = Request(
        settings, choices.store, rescore=False, in_place=True, corpus_transcripts=choices.transcripts == "corrected"
    )
    for outcome in progress(analyse_all(wanted, request, compute), len(wanted)):
        measured += outcome.status == "analysed"
        if outcome.folder:
            entries.append(read_entry(outcome.folder))
        else:
            notes.append(Note("unreadable", outcome.recording.subject, outcome.problem))

    entries, repeats = without_repeats(sorted({e.folder: e for e in entries}.values(), key=lambda entry: entry.folder))
    visits, alike = into_visits(entries)
    notes += repeats + alike
    kinds = {entry.recipe.transcript for entry in entries}
    recipe = replace(
        settings.recipe, transcript=choices.transcripts or ("corrected" if kinds == {"corrected"} else "whisper")
    )
    labelled = list(_labelled(_of_one_kind(visits, recipe, notes), labels, notes))
    rows = []
    for (visit, diagnosis), result in zip(labelled, _measure([v for v, _ in labelled], recipe, compute), strict=True):
        first, usable = visit[0], choices.keep_failed or not result.faults
        if result.features is None:
            notes.append(Note("unreadable", first.visit.subject, result.faults[0], first.folder))
            continue
        if result.faults:
            why = "; ".join(fault.partition(". ")[0] for fault in result.faults)
            why += f" [{diagnosis.label}]" if diagnosis else ""
            notes.append(Note("quality", first.visit.subject, why, first.folder, left_out=not usable))
        if usable:
            rows.append(Row(tuple(visit), diagnosis, result.features))
    return Cohort(tuple(rows), recipe, tuple(notes + (labels.notes() if labels else [])), measured)


def _listed(recordings: Sequence[Recording], labels: Labels | None, notes: list[Note]) -> Iterator[Recording]:
    """Those whose subject is in the sheet. No time is spent on the others."""
    for recording in recordings:
        file = Path((is_saved(recording.path) and read_source(recording.path).path) or recording.path)
        if labels is None or labels.rows_of(recording.subject, file):
            yield recording
        else:
            notes.append(Note("unmatched", recording.subject, labels.why_unmatched(recording.subject), recording.path))


def _settled(choices: Choices, recordings: Sequence[Recording]) -> Settings:
    settings, usual = choices.settings, _usual_recipe(recordings, choices.store or files.store())
    if usual and usual.script != settings.recipe.script and settings.script_path == DEFAULT_SCRIPT:
        raise InputError(f"The interviews follow the script {usual.script}. Name its file with --script.")
    return settings_like(usual, settings) if usual and choices.follow_interviews else settings


def _usual_recipe(recordings: Sequence[Recording], store: Path) -> Recipe | None:
    folders = [recording.path for recording in recordings if is_saved(recording.path)]
    if media := {str(recording.path) for recording in recordings if not is_saved(recording.path)}:
        for folder in files.finished(store):
            with suppress(InputError):
                folders += [folder] * (read_source(folder).path in media)
    recipes = [read_entry(folder).recipe for folder in folders]
    counts = Counter((recipe.whisper, recipe.diariser, recipe.script) for recipe in recipes)
    return max(recipes, key=lambda recipe: counts[recipe.whisper, recipe.diariser, recipe.script], default=None)


def _of_one_kind(visits: list[list[Entry]], recipe: Recipe, notes: list[Note]) -> Iterator[list[Entry]]:
    any_real = any(not visit[0].visit.simulated for visit in visits)
    for visit in visits:
        first = visit[0]
        if first.visit.simulated and any_real:
            notes.append(Note("other kind", first.visit.subject, "simulated, among real people", first.folder))
        elif recipe.transcript == "corrected" and any(entry.recipe.transcript != "corrected" for entry in visit):
            notes.append(Note("other kind", first.visit.subject, "its transcript is not corrected", first.folder))
        else:
            yield visit


def _labelled(
    visits: Iterable[list[Entry]], labels: Labels | None, notes: list[Note]
) -> Iterator[tuple[list[Entry], Diagnosis | None]]:
    for visit in visits:
        first = visit[0]
        try:
            rows = labels.rows_of(first.visit.subject, first.file) if labels else None
            yield visit, None if rows is None else diagnosis_at(rows, first.day, first.source.visit)
        except NoDiagnosis as why:
            kind: Kind = "duplicate" if isinstance(why, Disagreement) else "unmatched"
            notes.append(Note(kind, first.visit.subject, str(why), first.folder))


def _measure(visits: Sequence[Sequence[Entry]], recipe: Recipe, compute: Compute | None) -> list[Measured]:
    jobs = [([entry.folder for entry in visit], recipe) for visit in visits]
    results = {index: result for index, job in enumerate(jobs) if (result := measure_visit(job, quick=True))}
    waiting = [index for index in range(len(jobs)) if index not in results]
    for position, result in run_jobs(measure_visit, [jobs[index] for index in waiting], compute) if waiting else ():
        results[waiting[position]] = result or Measured(None, ())
    return [results[index] for index in range(len(jobs))]
