"""Interviews and diagnoses to the rows of a training table, all of one recipe."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from edge.batch.find import Found
from edge.batch.known import Known
from edge.batch.request import Request
from edge.batch.run import Analysed, analyse_all
from edge.cohort.choices import Choices, settled
from edge.cohort.diagnoses import Diagnosis
from edge.cohort.join import NoDiagnosis, joined
from edge.cohort.labels import Labels
from edge.cohort.notes import Cause, Note
from edge.cohort.people import listed, without_namesakes
from edge.cohort.repeats import without_repeats
from edge.cohort.row import Job, measure_visits
from edge.store import folder as files
from edge.store.visits import Entry, grouped, into_visits, read_entry
from shared.interview import subject_key
from shared.interview.recipe import Recipe
from shared.runtime.jobs import Compute
from shared.table.describing import tidy_sex

AGE_SLIP_YEARS = 5

Progress = Callable[[Iterable[Analysed], int], Iterable[Analysed]]


@dataclass(frozen=True)
class Row:
    entries: tuple[Entry, ...]
    diagnosis: Diagnosis | None
    features: dict[str, float]
    faults: str = ""  # why no model would score it
    copies: str = ""  # its sound in other rooms


@dataclass(frozen=True)
class Cohort:
    rows: tuple[Row, ...]
    recipe: Recipe
    notes: tuple[Note, ...]
    measured: int  # interviews that were analysed, or measured again, for it
    uncopied: int = 0  # rows whose sound could not be measured in other rooms


def build_cohort(
    found: Found,
    labels: Labels | None,
    choices: Choices,
    compute: Compute | None = None,
    progress: Progress = lambda outcomes, total: outcomes,
) -> Cohort:
    """With no `labels`, every visit is a row, for `edge predict`."""
    notes, known = (
        [Note(Cause.UNREADABLE, "", problem) for problem in found.damaged],
        Known(choices.store or files.store()),
    )
    wanted = list(listed(found.recordings, labels, known, choices.date_order, notes) if labels else found.recordings)
    settings = settled(choices, wanted, known)
    entries, measured = {}, 0
    request = Request(
        settings, choices.store, rescore=False, in_place=True, corpus_transcripts=choices.transcripts == "corrected"
    )
    for outcome in progress(analyse_all(wanted, request, compute), len(wanted)):
        measured += outcome.status == "analysed"
        if outcome.folder:
            entries[outcome.folder] = read_entry(outcome.folder)
        else:
            cause = Cause.UNCLEAR if outcome.is_namesake else Cause.UNREADABLE
            notes.append(Note(cause, outcome.recording.subject, outcome.problem, visit=outcome.recording.occasion))
    if labels:
        recorded = [note.subject for note in notes] + [entry.visit.subject for entry in entries.values()]
        notes += labels.notes(set(map(subject_key, recorded)))

    distinct = without_namesakes(without_repeats([entries[folder] for folder in sorted(entries)], notes), notes)
    kinds = {entry.recipe.transcript for entry in distinct}
    recipe = replace(
        settings.recipe, transcript=choices.transcripts or ("corrected" if kinds == {"corrected"} else "whisper")
    )
    labelled = list(_labelled(_of_one_kind(_visits(distinct, notes), recipe, notes), labels, choices, notes))
    jobs = [Job([entry.folder for entry in visit], recipe, choices.embeddings, choices.rooms) for visit, _ in labelled]
    results = measure_visits(jobs, compute)
    rows = []
    for (visit, diagnosis), result in zip(labelled, results, strict=True):
        if result.features is None:
            notes.append(_note(Cause.UNREADABLE, visit, result.faults[0]))
            continue
        faults = _in_brief(result.faults)
        if faults:
            why = f"{faults} [{diagnosis.label}]" if diagnosis and diagnosis.label else faults
            notes.append(_note(Cause.QUALITY, visit, why, left_out=not choices.keep_failed))
        if choices.keep_failed or not faults:
            failed = _in_brief(result.faults + result.too_little)
            rows.append(Row(tuple(visit), diagnosis, result.features, failed, result.copies))
    return Cohort(tuple(rows), recipe, tuple(notes), measured, sum(choices.rooms and not row.copies for row in rows))


def _in_brief(faults: Sequence[str]) -> str:
    return "; ".join(fault.partition(". ")[0] for fault in faults)


def _note(cause: Cause, visit: Sequence[Entry], reason: str, *, left_out: bool = True) -> Note:
    return Note(cause, visit[0].visit.subject, reason, visit[0].folder, left_out, visit=visit[0].folder)


def _visits(entries: Sequence[Entry], notes: list[Note]) -> Iterator[list[Entry]]:
    for together in grouped(entries, lambda entry: entry.occasion):
        visits = into_visits(together)
        if len(visits) > 1:
            reason = f"{len(visits)} visits that no date or number tells apart; each is a row of the same subject"
            notes.append(Note(Cause.DUPLICATE, together[0].visit.subject, reason, left_out=False))
        yield from visits


def _of_one_kind(visits: Iterable[list[Entry]], recipe: Recipe, notes: list[Note]) -> Iterator[list[Entry]]:
    visits = list(visits)
    any_real = any(not visit[0].visit.simulated for visit in visits)
    for visit in visits:
        if visit[0].visit.simulated and any_real:
            notes.append(_note(Cause.OTHER_KIND, visit, "simulated, among real people"))
        elif recipe.transcript == "corrected" and any(entry.recipe.transcript != "corrected" for entry in visit):
            notes.append(_note(Cause.OTHER_KIND, visit, "its transcript is not corrected"))
        else:
            yield visit


def _labelled(
    visits: Iterable[list[Entry]], labels: Labels | None, choices: Choices, notes: list[Note]
) -> Iterator[tuple[list[Entry], Diagnosis | None]]:
    for visit in visits:
        first, names = visit[0], [entry.file.stem for entry in visit]
        if labels is None:
            yield visit, None
            continue
        try:
            row = joined(
                labels.rows_of(first.visit.subject), first.day, first.source.visit, names, choices.max_gap_days
            )
        except NoDiagnosis as why:
            notes.append(_note(why.cause, visit, str(why)))
            continue
        age = first.visit.age
        if {tidy_sex(first.visit.sex or ""), row.sex} == {"F", "M"} or (
            age and row.age and abs(age - row.age) > AGE_SLIP_YEARS
        ):
            reason = f"its age or sex is not that on line {row.line} of the sheet; check that the code is right"
            notes.append(_note(Cause.UNCLEAR, visit, reason, left_out=False))
        yield visit, row
