"""The work for one recording: what its interview should become, and making it so."""

from dataclasses import dataclass, replace
from pathlib import Path

from edge.batch.annotation import corpus_turns
from edge.batch.find import is_saved
from edge.batch.known import Known, naming
from edge.batch.recording import Recording, readable
from edge.batch.request import Request
from edge.interviews.changes import Change, Correction
from edge.interviews.create import copy, create, fill
from edge.interviews.hearing import own_settings
from edge.interviews.history import History, read_history
from edge.interviews.recoding import Naming
from edge.interviews.revise import Revision, is_due, revise
from edge.speech.audio.files import read_recording
from edge.speech.listening import OnWords
from edge.speech.voices.channels import channel_turns
from edge.store import folder as files
from edge.store.journal import settle
from edge.store.source import Source
from edge.transcripts.formats import read_transcript, read_turns
from edge.transcripts.speakers import parse_roles, with_stated_roles
from edge.transcripts.task_file import read_task_file
from shared.interview import Visit
from shared.interview.edits import Guidance, Passage, Transcript
from shared.runtime.errors import InputError


@dataclass(frozen=True)
class Job:
    """One recording, with the user's files already read and checked. `folder` is its interview, if it has one."""

    recording: Recording
    request: Request
    key: str
    out: Path
    folder: Path | None
    guidance: Guidance
    correction: Correction | None
    naming: Naming | None

    def revision(self, folder: Path) -> Revision:
        """An edit leaves the recipe and the model as they are, unless the user names others."""
        request, settings = self.request, self.request.settings
        changes: tuple[Change, ...] = (request.details, self.guidance, *filter(None, [self.correction]))
        if request.keep_recipe and request.is_an_edit:
            return Revision(changes, naming=self.naming)
        if request.keep_recipe and not settings.model and is_saved(self.recording.path):
            settings = own_settings(read_history(folder))
        return Revision(changes, settings=settings, model=request.settings.model, naming=self.naming)

    def is_due(self, folder: Path) -> bool:
        return is_due(folder, self.revision(folder), any_model=not self.request.rescore)


def make_job(recording: Recording, request: Request, known: Known) -> Job:
    path, out = recording.path, (request.out or files.store()).absolute()
    if not path.exists():
        raise InputError(f"There is no file {path}. Check the path.")
    saved = is_saved(path)
    in_place = saved and (
        request.in_place or request.out is None or out.resolve() in (path.resolve(), *path.resolve().parents)
    )
    key, folder = ("", path) if in_place else known.find(recording)
    if folder:
        settle(folder)
    history = read_history(folder) if folder else None
    return Job(recording, request, key, out, folder, *_told(recording, request, history), naming(recording, history))


def _told(recording: Recording, request: Request, history: History | None) -> tuple[Guidance, Correction | None]:
    """A corpus's annotation is where an interview starts. It never replaces what someone has put right since."""
    if history and history.guidance.turns:
        recording = replace(recording, turns=None)
    if history and any(isinstance(edit, Transcript) for edit in history.edits):
        recording = replace(recording, transcript=None)
    roles = parse_roles(request.roles) if request.roles else None
    correction = turns = None
    if paths := request.transcripts or tuple(
        filter(None, [recording.transcript if request.corpus_transcripts else None])
    ):
        passages = tuple(with_stated_roles(read_transcript(*paths), roles))
        correction, roles = Correction(passages, request.trust_transcript or not request.transcripts), None
    if (
        listed := read_turns(request.rttm)
        if request.rttm
        else recording.turns and corpus_turns(recording.turns, recording.path)
    ):
        stated = with_stated_roles(listed, roles)
        turns, roles = tuple(replace(turn, text="", times=()) for turn in stated), None
    script = (history and request.keep_recipe and history.script) or request.settings.script
    questions = read_task_file(request.tasks, script) if request.tasks else None
    return Guidance(request.settings.speakers, roles, turns, request.channels, questions), correction


def carry_out(job: Job, on_words: OnWords | None = None) -> tuple[Path, bool]:
    """The recording's folder, and whether anything had to be done."""
    recording, folder, is_new = job.recording, job.folder, False
    if folder is None:
        subject, stem = job.request.details.subject or recording.subject, readable(recording.path.stem)
        name = stem if is_saved(recording.path) or recording.subject in stem else f"{recording.subject}_{stem}"

        def filling(scratch: Path) -> None:
            _fill(job, scratch, on_words)

        folder, is_new = create(job.out, name, subject, filling, job.key)
    if not job.is_due(folder):
        return folder, is_new
    revised = revise(folder, job.revision(folder), on_words)
    return revised.stored.folder, is_new or revised.changed


def _fill(job: Job, folder: Path, on_words: OnWords | None) -> None:
    recording, details = job.recording, job.request.details
    if is_saved(recording.path):
        copy(recording.path, folder, job.key)
    else:
        source = Source(
            job.key,
            readable(recording.path),
            named_by_user=bool(details.subject) or recording.named_by == "corpus",
            visit=recording.visit,
            task=recording.task,
            part=recording.part,
            hints=job.guidance,
            channel_turns=tuple(Passage(t.voice, t.start_s, t.end_s) for t in channel_turns(recording.path) or ())
            or None,
        )
        visit = Visit(details.subject or recording.subject, details.date or recording.date)
        fill(folder, read_recording(recording.path), visit, job.request.settings, source, on_words)
    if job.correction:  # a wrong one leaves no folder
        revise(folder, replace(job.revision(folder), changes=(job.guidance, job.correction)))
