"""The files that follow from an interview: its record, its result and its report."""

import hashlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from edge import report
from edge.interviews.history import History
from edge.scoring.result import Result, read_result
from edge.scoring.stored import StoredInterview
from edge.site.installed import read_installed
from edge.store import folder as files
from edge.store.journal import Files
from shared.exchange.store import installed_names
from shared.interview import Interview
from shared.model_file import Model, open_model
from shared.runtime.errors import InputError
from shared.runtime.storage import as_json
from shared.table.sheet import write_csv


def stored_result(folder: Path) -> Result | None:
    with suppress(InputError):
        return read_result(folder / files.RESULT)
    return None


def own_model(folder: Path) -> Model | None:
    """The model that scored this interview. Format 1 kept no copy, so it may be among those installed."""
    result, copy = stored_result(folder), folder / files.MODEL
    scorer = result.model if result else None
    if copy.is_file():
        content = copy.read_bytes()
        if scorer is None or scorer.sha256 == hashlib.sha256(content).hexdigest():
            return _opened(content, scorer.name if scorer else "model")
    for name in installed_names() if scorer else ():
        with suppress(InputError):
            if scorer and (package := read_installed(name)).manifest.model_sha256 == scorer.sha256:
                return package.model
    return None


@lru_cache(maxsize=2)
def _opened(content: bytes, name: str) -> Model:
    return open_model(content, name)


def record_files(history: History, interview: Interview, features: Mapping[str, float]) -> Files:
    visit = interview.visit
    described = (visit.subject, visit.age, visit.sex, visit.education, visit.simulated, interview.recipe.to_text())
    turns = (
        f"SPEAKER audio 1 {part.start_s:.3f} {part.end_s - part.start_s:.3f} <NA> <NA> {part.role} <NA> <NA>\n"
        for part in interview.segments
    )
    return {
        **history.as_files(),
        files.INTERVIEW: as_json(interview),
        files.SPEAKERS: "".join(turns).encode(),
        files.FEATURES: write_csv((*files.DESCRIBING, *features), [(*described, *features.values())]).encode(),
    }


def result_files(stored: StoredInterview, model: Model | None, among: Sequence[Path] | None = None) -> Files:
    """A score that the clinic may have seen stays on record, under the code that the interview has now."""
    folder, result = stored.folder, stored.result
    changes: dict[str, bytes | None] = {
        files.RESULT: as_json(result),
        files.REPORT: report.render(stored, among).encode(),
    }
    earlier = {path.name: read_result(path) for path in folder.glob(files.EARLIER_RESULTS)}
    if (old := stored_result(folder)) and old.score and old.score != result.score:
        earlier[files.EARLIER_RESULTS.replace("*", str(len(earlier) + 1))] = old
    for name, old in earlier.items():
        if old.subject != result.subject or not (folder / name).exists():
            changes[name] = as_json(replace(old, subject=result.subject, joint=None))
    return changes | ({files.MODEL: model.content} if model else {})
