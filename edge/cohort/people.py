"""Whose each recording is. A person's word comes first, then the sheet's codes, and only then a guess."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from edge.batch.find import is_saved
from edge.batch.known import Known
from edge.batch.names import readings
from edge.batch.namesakes import Origin, origin
from edge.batch.recording import Recording, codes_in, from_name, readable, was_guessed
from edge.cohort.labels import Labels
from edge.cohort.notes import Cause, Note
from edge.store.source import read_source
from edge.store.visits import Entry, grouped
from shared.interview import subject_key


def listed(
    recordings: Sequence[Recording], labels: Labels, known: Known, date_order: str | None, notes: list[Note]
) -> Iterator[Recording]:
    """Those of people in the sheet, under the sheet's reading of their names. No time is spent on the others."""
    longer = {  # MC-V01 in the sheet shows that MC-V02 need not be a visit of MC's
        subject_key(name.code): labels.rows_of(code)[0].subject for code in labels.codes for name in readings(code)[1:]
    }
    for recording in recordings:
        saved = is_saved(recording.path)
        file = read_source(recording.path).file if saved else recording.path
        recording = recording if saved else _as_stored(recording, known)
        rivals = []
        if recording.named_by == "name":
            read = from_name(file, labels.codes, date_order)
            if read.named_by == "sheet":
                recording, rivals = replace(read, path=recording.path), codes_in(file, labels.codes)
                if subject_key(read.subject) != subject_key(readable(file.stem)):
                    rivals += filter(None, [longer.get(subject_key(read.subject))])
        give = "give its code to `edge mend`" if saved else "analyse it alone, and give its code to `edge analyse`"
        if len(rivals) > 1:
            reason = f"its name and folders fit the sheet's {' and '.join(rivals)}; {give} with `subject=`"
            notes.append(Note(Cause.UNCLEAR, recording.subject, reason, recording.path, visit=recording.occasion))
        elif labels.rows_of(recording.subject):
            yield recording
        else:
            reason = labels.why_unmatched(recording.subject)
            if recording.named_by == "name" and (near := _within(file, labels)):
                reason += f"; if it is {near}'s, {give} with `subject={near}`"
            notes.append(Note(Cause.UNLISTED, recording.subject, reason, recording.path, visit=recording.occasion))


def _as_stored(recording: Recording, known: Known) -> Recording:
    """With the code that someone gave its interview. Mending a code can erase the path, so only the content tells."""
    try:
        folder = known.find(recording)[1] if known.sources and recording.named_by == "name" else None
    except OSError:
        return recording
    if folder and (source := known.sources[folder]).subject and not was_guessed(source, source.subject):
        return replace(recording, subject=source.subject, named_by="user")
    return recording


def _within(file: Path, labels: Labels) -> str | None:
    """One of the sheet's codes that is a folder's name, or a part of the file's."""
    pieces = re.split(r"([\W_]+)", readable(file.stem))[:20]
    parts = ("".join(pieces[start : end + 1]) for end in range(0, len(pieces), 2) for start in range(0, end + 1, 2))
    return next(iter([part for part in parts if labels.rows_of(part)] + codes_in(file, labels.codes)), None)


def without_namesakes(entries: Sequence[Entry], notes: list[Note]) -> list[Entry]:
    """Leave out a code that may be two people's: guessed in two collections of files, or held by two stores."""
    kept = []
    for own in grouped(entries, lambda entry: subject_key(entry.visit.subject)):
        given: dict[Origin, set[Origin]] = defaultdict(set)
        guessed: dict[Origin, set[Origin]] = defaultdict(set)
        for entry in own:
            file, code = entry.file if entry.source.has_place else entry.folder, entry.visit.subject
            (guessed if was_guessed(entry.source, code) else given)[origin(entry.folder, code)].add(origin(file, code))
        stores = {*given, *guessed}
        if any(len(guessed[store] - given[store]) > 1 for store in stores):
            advice = "give each its code with `edge mend` and `subject=`, the same one if they are one person"
        elif not set.intersection(*(given[store] | guessed[store] for store in stores)):
            advice = "mend one's code with `edge mend`, or move them into one folder if they are one person"
        else:
            kept += own
            continue
        for entry in own:
            reason = f"the code also comes from elsewhere than {readable(entry.file.parent)}; {advice}"
            notes.append(Note(Cause.UNCLEAR, entry.visit.subject, reason, entry.folder, visit=entry.occasion))
    return kept
