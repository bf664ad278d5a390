"""What there is to do for a recording: nothing, measure it again, or hear it again."""

import hashlib
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from edge.batch.find import is_saved
from edge.batch.recording import Recording
from edge.batch.request import Job, Request, settings_like
from edge.scoring.result import read_result
from edge.site.settings import Settings
from edge.store import folder as files
from edge.store.source import CORRECTIONS, Hints, Source, read_source
from edge.transcripts.formats import read_transcript, read_turns
from edge.transcripts.speakers import parse_roles, with_stated_roles
from edge.transcripts.task_file import read_task_file
from shared.interview import Interview, read_interview
from shared.runtime.errors import InputError
from shared.runtime.storage import digest
from shared.table.sheet import read_sheet


def analysed(folders: Iterable[Path]) -> dict[str, Path]:
    """The finished interviews among these, by their recording's key."""
    found = {}
    for folder in folders:
        with suppress(InputError):
            found[read_source(folder).key] = folder
    return found


def make_job(recording: Recording, request: Request, known: dict[str, Path]) -> Job:
    path, out = recording.path, (request.out or files.store()).absolute()
    if not path.exists():
        raise InputError(f"There is no file {path}. Check the path.")
    saved = is_saved(path)
    in_place = saved and (
        request.in_place or request.out is None or out.resolve() in (path.resolve(), *path.resolve().parents)
    )
    content = [] if in_place else [path / files.AUDIO, path / files.INTERVIEW] if saved else [path]
    named = [*map(digest, content), path.stem, recording.subject]
    key = hashlib.sha256(repr(named).encode()).hexdigest()

    folder = path if in_place else known.get(key)
    # A corpus's annotation is where an interview starts. It never replaces what someone has put right since.
    if folder and read_source(folder).hints.turns:
        recording = replace(recording, turns=None)
    if folder and (folder / CORRECTIONS).exists():
        recording = replace(recording, transcript=None)

    roles = parse_roles(request.roles) if request.roles else None
    paths = request.transcripts or ((recording.transcript,) if request.corpus_transcripts else ())
    transcript = None
    if paths := tuple(filter(None, paths)):
        transcript, roles = tuple(with_stated_roles(read_transcript(*paths), roles)), None
    turns = None
    if source := request.turns or recording.turns:
        stated = with_stated_roles(read_turns(source), roles)
        turns, roles = tuple(replace(turn, text="", times=()) for turn in stated), None
    tasks = None
    if request.tasks:
        read_task_file(request.tasks, request.settings.script, float("inf"))
        tasks = f"tasks-{digest(request.tasks)[:12]}{request.tasks.suffix}"
    hints = Hints(request.settings.speakers, roles, turns, tasks, request.channels)
    return Job(recording, request, key, out, folder, hints, transcript)


@dataclass(frozen=True)
class Work:
    """How a stored interview differs from what is asked."""

    stored: Interview
    source: Source  # with the new hints
    settings: Settings
    hear: bool
    measure: bool


def work_for(job: Job, folder: Path) -> Work:
    stored, source, request = read_interview(folder / files.INTERVIEW), read_source(folder), job.request
    settings = request.settings
    keep = request.keep_recipe and (job.transcript is not None or is_saved(job.recording.path))
    settings = settings_like(stored.recipe, settings) if keep else settings
    changes = set(stored.recipe.differences(settings.recipe)) - {"transcript"}
    if "script" in changes and (keep or any(event.kind == "question" for event in stored.log)):
        raise InputError(
            f"{folder} has the questions of the script {stored.recipe.script}, not {settings.recipe.script}. "
            "Name that script with --script."
        )
    hints = job.hints.over(source.hints)
    hear = bool(changes - {"features"}) or hints != source.hints
    recoded = request.subject not in (None, stored.visit.subject) or request.date not in (None, stored.visit.date)
    measure = hear or recoded or bool(changes) or not _outputs_hold(folder, stored, request)
    return Work(stored, replace(source, hints=hints), replace(settings, speakers=hints.speakers), hear, measure)


def _outputs_hold(folder: Path, stored: Interview, request: Request) -> bool:
    """Whether the folder's other files are whole, of the record's recipe, and scored by the right model."""
    try:
        scorer, features = read_result(folder / files.RESULT).model, read_sheet(folder / files.FEATURES, complete=True)
    except InputError:
        return False
    model = request.settings.model
    if request.rescore and model and (not scorer or scorer.sha256 != hashlib.sha256(model.content).hexdigest()):
        return False
    recipes = [dict(zip(features.header, row, strict=True)).get("recipe") for row in features.rows]
    return recipes == [stored.recipe.to_text()] and all(
        (folder / name).is_file() for name in (files.REPORT, files.SPEAKERS)
    )
