"""One visit's features. Several task files are measured as if they were one recording."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from edge.cohort.rooms import kept_copies, visit_copies
from edge.interviews.embedding import kept_embeddings, visit_embeddings
from edge.interviews.visits import kept_features, visit_features
from edge.scoring.speaker_faults import too_little_to_score
from edge.scoring.withholding import recording_faults
from edge.store.folder import INTERVIEW, ORIGINAL, read_features
from edge.transcripts.correction import with_heard_words
from shared.interview import read_interview
from shared.interview.joining import one_after_another
from shared.interview.recipe import Recipe
from shared.runtime.errors import InputError, SetupError, describe
from shared.runtime.jobs import Compute, run_jobs


@dataclass(frozen=True)
class Job:
    folders: Sequence[Path]
    recipe: Recipe
    embeddings: Sequence[str] = ()  # the families to add
    rooms: bool = False  # also measure it in other rooms


@dataclass(frozen=True)
class Measured:
    """`features` is None if the visit could not be measured, and `faults` then says why."""

    features: dict[str, float] | None
    faults: tuple[str, ...]
    too_little: tuple[str, ...] = ()  # no fault, so the visit is a row; but it can't be scored
    copies: str = ""


def measure_visits(jobs: Sequence[Job], compute: Compute | None) -> list[Measured]:
    results = {index: result for index, job in enumerate(jobs) if (result := _measure(job, quick=True))}
    waiting = [index for index in range(len(jobs)) if index not in results]
    if waiting and jobs[0].rooms:
        logging.getLogger("memvoice").info("Visits to measure in other rooms, which is done once: %d.", len(waiting))
    for position, result in run_jobs(_measure, [jobs[index] for index in waiting], compute) if waiting else ():
        results[waiting[position]] = result or Measured(None, ())
    return [results[index] for index in range(len(jobs))]


def _measure(job: Job, *, quick: bool = False) -> Measured | None:
    """The features of a visit's folders under the cohort's recipe. `quick` gives None rather than measure anything."""
    folders, recipe = job.folders, job.recipe
    try:
        stored = [read_interview(folder / INTERVIEW) for folder in folders]
        parts = [
            part
            if part.recipe.transcript == recipe.transcript
            else with_heard_words(part, read_interview(folder / ORIGINAL))
            for folder, part in zip(folders, stored, strict=True)
        ]
        if any(part.recipe != recipe for part in parts):
            raise InputError("It was measured again, with another recipe, while the table was being built")
        whole = one_after_another(parts)
        measure = kept_features if quick else visit_features
        features = read_features(folders[0]) if [whole] == stored else measure(folders, whole)
        embedded = (kept_embeddings if quick else visit_embeddings)(folders, whole, job.embeddings)
        if features is None or embedded is None:
            return None
        copies = kept_copies(folders, whole) if job.rooms else ""
        if copies is None and not quick:
            copies = visit_copies(folders, whole, features)
        if copies is None:
            return None
        return Measured(features | embedded, tuple(recording_faults(whole)), tuple(too_little_to_score(whole)), copies)
    except SetupError:
        raise
    except Exception as error:
        return Measured(None, (describe(error),))
