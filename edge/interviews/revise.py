"""Change a stored interview. Its audio is never written to, every edit is kept, and all its files change together."""

import hashlib
import shutil
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from edge.interviews.changes import Change, Correction, facts_recorded, speech_recorded
from edge.interviews.create import renamed
from edge.interviews.deriving import own_model, record_files, result_files, stored_result
from edge.interviews.editing import best_roles, edited, edited_visit, in_force
from edge.interviews.embedding import score_stored
from edge.interviews.hearing import hear, own_settings, replay
from edge.interviews.history import History, Step, read_history
from edge.interviews.measuring import measured, stored_audio
from edge.interviews.recoding import Naming, bears, recoded
from edge.interviews.visits import bring_in_step
from edge.scoring.result import Result
from edge.scoring.score import score
from edge.scoring.stored import StoredInterview, open_interview
from edge.scoring.withholding import MODEL_GONE
from edge.site.installed import find_model
from edge.site.settings import Settings
from edge.speech.listening import OnWords
from edge.store import folder as files
from edge.store import plan
from edge.store.journal import commit, locked, settle
from edge.transcripts.correction import check_agreement
from shared.interview import Interview, read_interview
from shared.interview.edits import Details, Guidance, Roles
from shared.model_file import Model
from shared.runtime.errors import InputError
from shared.runtime.storage import private_folder

_RENAME = ".rename"  # marks a folder whose name still shows a code that was mended


@dataclass(frozen=True)
class Revision:
    changes: tuple[Change, ...] = ()
    undo: bool = False
    settings: Settings | None = None  # measure with this recipe; None keeps the interview's own
    model: Model | None = None  # score with this; None keeps the interview's own
    naming: Naming | None = None


@dataclass(frozen=True)
class Revised:
    stored: StoredInterview  # its folder has a new name if the old one showed a mended code
    changed: bool
    undone: Step = ()


def mend(folder: Path, *changes: Change, model: Model | None = None) -> Revised:
    return revise(folder, Revision(changes, model=model))


def undo(folder: Path, model: Model | None = None) -> Revised:
    """Take back the latest edit, with those that were made together with it. A mended code stays."""
    return revise(folder, Revision(undo=True, model=model))


def rescore(folder: Path, settings: Settings) -> Revised:
    """Score with the model of `settings`, after measuring again if its recipe asks for that."""
    return revise(folder, Revision(settings=settings if settings.model else None, model=settings.model))


def is_due(folder: Path, revision: Revision, *, any_model: bool = False) -> bool:
    """Whether there may be work to do. It takes no lock and loads nothing."""
    settle(folder)
    history, interview, model = read_history(folder), read_interview(folder / files.INTERVIEW), revision.model
    try:
        result = open_interview(folder).result
    except InputError:
        return True
    return bool(
        revision.undo
        or (revision.naming and revision.naming.over(history) != history)
        or any(not isinstance(change, Details | Guidance) for change in revision.changes)
        or facts_recorded(revision.changes, history, interview)
        or _recipe_changes(interview, revision.settings)
        or (model and not any_model and not _is_by(result, model))
        or not all((folder / name).is_file() for name in (files.REPORT, files.SPEAKERS))
        or (folder / _RENAME).exists()
        or (
            any(isinstance(each, Details) and each.subject for each in revision.changes)
            and not history.source.named_by_user
        )
    )


def revise(folder: Path, revision: Revision, on_words: OnWords | None = None) -> Revised:
    folder = folder.resolve()
    if not (folder / files.INTERVIEW).is_file():
        open_interview(folder)  # finishes one that a kill cut short, or says what is wrong
    if not folder.parent.name.startswith(files.SCRATCH):
        files.place_for_interviews(folder.parent)
    with locked(folder):
        before, current = read_history(folder), read_interview(folder / files.INTERVIEW)
        before = revision.naming.over(before) if revision.naming else before
        history, interview, features = _worked_out(folder, before, current, revision, on_words)
        model, result = _scored(folder, interview, current, features, revision)
        old, new = current.visit.subject, interview.visit.subject
        changes = {
            **record_files(history, interview, features),
            **result_files(StoredInterview(folder, interview, features, result), model),
            **({_RENAME: b""} if bears(folder.name, old, new) else {}),
        }
        _clear_leftovers(folder)
        changed = commit(folder, changes)
    if (folder / _RENAME).exists():
        folder = renamed(folder, folder.parent, new)
        (folder / _RENAME).unlink()
    bring_in_step(folder.parent, {old, new})
    return Revised(open_interview(folder), changed, before.steps[-1] if revision.undo else ())


def _worked_out(
    folder: Path, before: History, current: Interview, revision: Revision, on_words: OnWords | None
) -> tuple[History, Interview, dict[str, float]]:
    """Only what the changes reach is done again: hearing, then editing, then measuring."""
    if revision.undo and not before.steps:
        raise InputError("This interview has no edit to take back.")
    history = replace(before, steps=before.steps[:-1]) if revision.undo else before
    step = facts_recorded(revision.changes, history, current)
    stale, guidance = _recipe_changes(current, revision.settings), history.then(step).guidance
    if stale - {"features"} or guidance != before.guidance:
        history = _heard_again(folder, history, guidance, revision.settings or own_settings(history), on_words)
    with stored_audio([folder]) as read_audio:
        is_same = (history.heard, in_force(history.then(step).edits)) == (before.heard, in_force(before.edits))
        interview = current if is_same else edited(history.then(step), read_audio)
        for change in revision.changes:
            if edit := speech_recorded(change, history.then(step), interview):
                step.append(edit)
                interview = edited(history.then(step), read_audio)
                if isinstance(change, Correction) and not change.trusted:
                    check_agreement(history.heard, interview, "The transcript")
        history = history.then(step)
        for change in revision.changes:
            if isinstance(change, Details) and change.subject:
                history = recoded(history, change.subject)
        interview = replace(interview, visit=edited_visit(history))
        if not stale and _measures_alike(interview, current):
            with suppress(InputError):
                recipe = replace(interview.recipe, features=current.recipe.features)
                return history, replace(interview, recipe=recipe), files.read_features(folder)
        return history, *measured([folder], interview, read_audio)


def _measures_alike(first: Interview, second: Interview) -> bool:
    parts = ("words", "segments", "pauses", "questions", "log")
    return all(getattr(first, part) == getattr(second, part) for part in parts)


def _recipe_changes(interview: Interview, settings: Settings | None) -> set[str]:
    if settings is None:
        return set()
    changes = set(interview.recipe.differences(settings.recipe)) - {"transcript"}
    if "script" in changes and any(event.kind == "question" for event in interview.log):
        raise InputError(
            f"The interview has the questions of the script {interview.recipe.script}, not {settings.recipe.script}. "
            "Name that script with `script=`."
        )
    return changes


def _heard_again(
    folder: Path, history: History, guidance: Guidance, settings: Settings, on_words: OnWords | None
) -> History:
    earlier, source = history.heard, replace(history.source, script=settings.script)
    scratch = private_folder(folder / f"{files.SCRATCH}again")
    try:
        guided = replace(source, hints=guidance)
        heard, _ = hear(replay(folder, earlier), scratch / files.AUDIO, earlier.visit, guided, settings, on_words)
    finally:
        shutil.rmtree(scratch)
    # Format 1 kept no record of a swap, so a patient who was not in doubt stays the patient until someone says.
    maybe_swapped = earlier.format_version == 1 and not (earlier.quality.role_doubt or in_force(history.edits))
    disputed = maybe_swapped and best_roles(heard.segments, earlier.segments)[0] != "patient"
    return replace(history, heard=heard, source=source).then([Roles(earlier.segments, confirmed=False)] * disputed)


def _scored(
    folder: Path, interview: Interview, current: Interview, features: dict[str, float], revision: Revision
) -> tuple[Model | None, Result]:
    old, model = stored_result(folder), revision.model or own_model(folder)
    if model or not (old and old.model):
        model = model or find_model(None)
        return model, score_stored([folder], interview, features, model, has_lock=True)
    visit = interview.visit
    if interview == replace(current, visit=replace(current.visit, subject=visit.subject, date=visit.date)):
        return None, replace(old, subject=visit.subject, date=visit.date)
    if old.score and revision.settings is None:
        raise InputError(
            f"The model that scored this interview, {old.model.name}, is not installed, so an edit would lose the "
            "score. Import it again, or name it or another with `model=`."
        )
    result = score(interview, features, None)
    return None, replace(result, withheld=(*result.withheld[:-1], MODEL_GONE), model=old.model)


def _is_by(result: Result, model: Model) -> bool:
    return bool(result.model and result.model.sha256 == hashlib.sha256(model.content).hexdigest())


def _clear_leftovers(folder: Path) -> None:
    """What a killed run left may hold the old code."""
    for left in (*folder.glob(f"{files.SCRATCH}*"), *folder.glob(".*.part")):
        shutil.rmtree(left) if left.is_dir() else left.unlink()
    if (folder / files.SPOOL).exists():
        plan.Claim(folder).release()
