"""Measure a visit's sound again in made-up rooms, with the words and times that it already has."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from edge.cohort.acoustics import draw_room
from edge.interviews.embedding import record_digest
from edge.interviews.measuring import ReadAudio, stored_audio
from edge.store.folder import COPIES
from edge.store.journal import commit, locked
from shared.features.copies import CHANGES, MARK, NAMES, OF_SOUND, to_cell
from shared.features.feature import MISSING
from shared.features.losses import Span
from shared.features.sound import Sound, analyse
from shared.features.speech import Speech, spans_alone
from shared.features.turns import find_turns
from shared.interview import MEASURED_ROLES, Interview, Role
from shared.interview.measured import measured_part
from shared.runtime.errors import InputError
from shared.runtime.storage import as_json, read_record
from shared.runtime.threads import one_blas_thread

FORMAT_VERSION = 1
ENOUGH_S = 45  # of each speaker: a room does much the same to the rest
LONGEST_TURN_S = 10


@dataclass(frozen=True)
class _Kept:
    of: str  # the digest of the visit's record
    cell: str
    format_version: int = FORMAT_VERSION


def kept_copies(folders: Sequence[Path], whole: Interview) -> str | None:
    """The table's cell for `whole`, which is these folders' recordings in turn, if it was measured before."""
    with suppress(InputError):
        kept = read_record(folders[0] / COPIES, _Kept, FORMAT_VERSION)
        if kept.of == record_digest(whole) and kept.cell.startswith(MARK):
            return kept.cell
    return None


def visit_copies(folders: Sequence[Path], whole: Interview, features: dict[str, float]) -> str:
    """Measure that cell, and keep it. It is empty if the sound is gone, which is no reason to lose the row."""
    cell = ""
    with suppress(InputError, OSError):
        with stored_audio(folders) as read_audio, one_blas_thread():
            cell = copies_cell(whole, read_audio, features)
        with locked(folders[0]):
            commit(folders[0], {COPIES: as_json(_Kept(record_digest(whole), cell))})
    return cell


def copies_cell(interview: Interview, read_audio: ReadAudio, features: dict[str, float]) -> str:
    """Each visit gets rooms of its own, seeded by its record, so that a cohort meets many."""
    rng, interview = np.random.default_rng(int(record_digest(interview), 16)), measured_part(interview)
    excerpts = {start_s: end_s for role in MEASURED_ROLES for start_s, end_s in _excerpts(interview, role)}
    speech = [read_audio(*span) for span in _excerpts(interview, "patient")]
    level = float(np.concatenate(speech).std()) if speech else 0.0
    measure = partial(_sound_features, interview, excerpts)
    as_it_was = measure(read_audio)
    copies = [measure(partial(draw_room(change, rng).heard, read_audio, level)) for change in CHANGES]
    # A feature that the excerpts lack tells nothing. One that only a copy lacks was lost to its room.
    moves = np.where(np.isnan(as_it_was), 0, copies - as_it_was)
    return to_cell(np.array([features[name] for name in NAMES]), moves)


def _sound_features(interview: Interview, excerpts: dict[float, float], read_audio: ReadAudio) -> np.ndarray:
    """From the `excerpts` alone, which are ends by their starts."""

    def sound(start_s: float, end_s: float) -> Sound:
        return analyse(read_audio(start_s, excerpts[start_s])) if start_s in excerpts else Sound()

    speech = Speech(interview, sound, meaning=lambda _: np.empty(0))
    return np.array([each.compute(speech) if speech.turns(each.speaker) else MISSING for each in OF_SOUND])


def _excerpts(interview: Interview, role: Role) -> list[Span]:
    """The openings of turns from all through the interview, so that the cost does not grow with its length."""
    openings = [_opening(spans) for spans in spans_alone(interview, role, find_turns(interview, role)) if spans]
    total_s = sum(end_s - start_s for spans in openings for start_s, end_s in spans)
    count = math.ceil(len(openings) * ENOUGH_S / max(total_s, ENOUGH_S))
    return [span for at in np.linspace(0, len(openings) - 1, count).astype(int) for span in openings[at]]


def _opening(spans: Sequence[Span]) -> list[Span]:
    left_s, kept = float(LONGEST_TURN_S), []
    for start_s, end_s in spans:
        if left_s > 0:
            kept.append((start_s, min(end_s, start_s + left_s)))
        left_s -= end_s - start_s
    return kept
