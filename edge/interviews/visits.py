"""Keep a person's interviews in step: one score for the files of one visit, and reports that show the other visits."""

import logging
import math
from collections.abc import Collection, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from edge import report
from edge.interviews.deriving import own_model, result_files, stored_result
from edge.interviews.embedding import record_digest, score_stored
from edge.interviews.measuring import measured, stored_audio
from edge.scoring.result import KEY_MEASURES, Joint
from edge.scoring.stored import open_interview
from edge.site.preferences import read_site
from edge.store import folder as files
from edge.store.journal import commit, locked
from edge.store.subjects import by_subject, folders_of
from edge.store.visits import Entry, into_visits, read_entry, versions
from shared.interview import Interview, subject_key
from shared.interview.joining import one_after_another
from shared.runtime.errors import InputError, describe
from shared.runtime.storage import as_json, read_record

FORMAT_VERSION = 1
_OTHER_KIND: dict[str, Literal["whisper", "corrected"]] = {"whisper": "corrected", "corrected": "whisper"}


@dataclass(frozen=True)
class KeptFeatures:
    """The features of a visit that has no features.csv of its own. `of` is the digest of its record."""

    of: str
    features: dict[str, float | None]
    format_version: int = FORMAT_VERSION


def kept_features(folders: Sequence[Path], whole: Interview) -> dict[str, float] | None:
    """The features of `whole`, which is these folders' recordings in turn, if they were measured before."""
    with suppress(InputError):
        kept = read_record(folders[0] / files.VISIT_FEATURES, KeptFeatures, FORMAT_VERSION)
        if kept.of == record_digest(whole):
            return {name: math.nan if value is None else value for name, value in kept.features.items()}
    return None


def visit_features(folders: Sequence[Path], whole: Interview) -> dict[str, float]:
    """The same, measured and kept if need be."""
    if (features := kept_features(folders, whole)) is None:
        with stored_audio(folders) as read_audio:
            features = measured(folders, whole, read_audio)[1]
        kept = KeptFeatures(record_digest(whole), dict(features))  # JSON has null for NaN
        with locked(folders[0]):
            commit(folders[0], {files.VISIT_FEATURES: as_json(kept)})
    return features


def bring_in_step(out: Path, subjects: Collection[str] | None = None, *, score_again: bool = False) -> int:
    """Do so for these people in `out`, or for everyone, and count their reports.

    With `score_again`, each is put to its own model again, as a changed case mix needs.
    """
    read_site()  # damaged settings are no reason to remove a report
    everyone = by_subject(out)
    count = 0
    for key in everyone if subjects is None else set(map(subject_key, subjects)):
        own = everyone.get(key, [])
        for visit in _visits(own):
            with suppress(InputError):  # one that is damaged or has gone meanwhile is dealt with when it is redrawn
                _score_visit(visit, own, again=score_again)
        count += sum(_redraw(folder, own) for folder in own)
    return count


def _visits(folders: Sequence[Path]) -> list[list[Path]]:
    """Files of one visit that were measured in different ways stay apart."""
    entries: list[Entry] = []
    for folder in folders:
        with suppress(InputError, OSError):
            entries.append(read_entry(folder))
    latest = [same[0] for same in versions(entries)]
    visits = [[entry.folder] for entry in entries if entry not in latest]
    for visit in into_visits(latest):
        alike = len({replace(entry.recipe, transcript="whisper").to_text() for entry in visit}) == 1
        visits += [[entry.folder for entry in visit]] if alike else [[entry.folder] for entry in visit]
    return visits


def _score_visit(folders: Sequence[Path], among: Sequence[Path], *, again: bool) -> None:
    results = [stored_result(folder) for folder in folders]
    if len(folders) == 1 and not again and not (results[0] and results[0].joint):
        return
    parts = [open_interview(folder) for folder in folders]
    latest = max(folders, key=lambda folder: (folder / files.RESULT).stat().st_mtime_ns)
    model = next(filter(None, map(own_model, [latest, *folders])), None)
    if model is None and any(part.result.model for part in parts):
        return  # format 1 did not keep it
    whole, features, joint = parts[0].interview, parts[0].features, None
    if len(parts) > 1:
        whole = one_after_another([part.interview for part in parts])
        if len({part.interview.recipe.transcript for part in parts}) > 1:  # a mixture is not what any model learnt from
            learnt = model.info.recipe.transcript if model and model.info.recipe else "whisper"
            whole = replace(whole, recipe=replace(whole.recipe, transcript=_OTHER_KIND[learnt]))
        features = visit_features(folders, whole)
        measures = {name: None if math.isnan(features[name]) else features[name] for name in KEY_MEASURES}
        joint = Joint(tuple(folder.name for folder in folders), measures)
    result = replace(score_stored(folders, whole, features, model), joint=joint)
    with ExitStack() as locks:
        for folder in sorted(folders):
            locks.enter_context(locked(folder))
        # Whoever has changed a part or added one since comes here next.
        if [open_interview(folder).interview for folder in folders] != [part.interview for part in parts]:
            return
        if joint and list(folders) not in _visits(folders_of(folders[0].parent, [whole.visit.subject])):
            return
        for part in parts:
            commit(part.folder, result_files(replace(part, result=result), model, among))


def _redraw(folder: Path, among: Sequence[Path]) -> bool:
    """A report that can't be drawn again is removed, as it may show a hidden score or someone else's visit."""
    with suppress(InputError), locked(folder):
        try:
            commit(folder, {files.REPORT: report.render(open_interview(folder), among).encode()})
        except (InputError, OSError) as error:
            (folder / files.REPORT).unlink(missing_ok=True)
            notice = "An out-of-date report could not be drawn again, and was removed. %s"
            logging.getLogger("memvoice").warning(notice, describe(error))
        else:
            return True
    return False
