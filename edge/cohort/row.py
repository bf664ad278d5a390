"""One visit's features. Several task files are measured as if they were one recording."""

import hashlib
import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

import msgspec

from edge.scoring.withholding import recording_faults
from edge.speech.tape import taped
from edge.store.folder import AUDIO, INTERVIEW, read_features
from edge.store.source import ORIGINAL
from edge.transcripts.correction import with_heard_words
from shared.features.meter import Meter
from shared.interview import Interview, Pause, Quality, Question, Segment, Word, read_interview, rounded
from shared.interview.recipe import Recipe
from shared.runtime.errors import InputError, SetupError, describe
from shared.runtime.storage import read_record, write_record
from shared.runtime.threads import one_blas_thread

FORMAT_VERSION = 1
VISIT_FEATURES = "visit-features.json"

Timed = TypeVar("Timed", Word, Segment, Pause, Question)


@dataclass(frozen=True)
class Measured:
    """`features` is None if the visit could not be measured, and `faults` then says why."""

    features: dict[str, float] | None
    faults: tuple[str, ...]


@dataclass(frozen=True)
class _Kept:
    """The features of a visit that has no features.csv of its own. `of` is the digest of its record."""

    of: str
    features: dict[str, float | None]
    format_version: int = FORMAT_VERSION


def measure_visit(job: tuple[Sequence[Path], Recipe], *, quick: bool = False) -> Measured | None:
    """The features of a visit's folders under the cohort's recipe. `quick` gives None rather than measure anything."""
    folders, recipe = job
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
        features = read_features(folders[0]) if [whole] == stored else _features(folders, whole, quick)
        return None if features is None else Measured(features, tuple(recording_faults(whole)))
    except SetupError:
        raise
    except Exception as error:
        return Measured(None, (describe(error),))


def _features(folders: Sequence[Path], whole: Interview, quick: bool) -> dict[str, float] | None:
    path, of = folders[0] / VISIT_FEATURES, hashlib.sha256(msgspec.json.encode(whole)).hexdigest()
    with suppress(InputError):
        if (kept := read_record(path, _Kept, FORMAT_VERSION)).of == of:
            return {name: math.nan if value is None else value for name, value in kept.features.items()}
    if quick:
        return None
    with one_blas_thread(), taped(*(folder / AUDIO for folder in folders)) as tape:
        features = Meter(tape.read_seconds).measure(whole)
    write_record(path, _Kept(of, dict(features)))  # JSON has null for NaN
    return features


def one_after_another(parts: Sequence[Interview]) -> Interview:
    """The record of these recordings played in turn, with the quality of the worst."""
    whole = parts[0]
    for part in parts[1:]:
        by_s = whole.duration_s
        asked = [replace(question, answer_s=rounded(question.answer_s + by_s)) for question in part.questions]
        whole = replace(
            whole,
            duration_s=rounded(by_s + part.duration_s),
            words=whole.words + _later(part.words, by_s),
            segments=whole.segments + _later(part.segments, by_s),
            pauses=whole.pauses + _later(part.pauses, by_s),
            questions=whole.questions + _later(asked, by_s),
            log=whole.log + tuple(replace(event, at_s=rounded(event.at_s + by_s)) for event in part.log),
            quality=_worse(whole.quality, part.quality),
        )
    return whole


def _later(items: Sequence[Timed], by_s: float) -> tuple[Timed, ...]:
    return tuple(
        replace(item, start_s=rounded(item.start_s + by_s), end_s=rounded(item.end_s + by_s)) for item in items
    )


def _worse(first: Quality, second: Quality) -> Quality:
    def least(*values: float | None) -> float | None:
        return min((value for value in values if value is not None), default=None)

    return Quality(
        clipped_share=max(first.clipped_share, second.clipped_share),
        snr_db=least(first.snr_db, second.snr_db),
        lost_s=first.lost_s + second.lost_s,
        english_probability=least(first.english_probability, second.english_probability),
        role_doubt=first.role_doubt or second.role_doubt,
    )
