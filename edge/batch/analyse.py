"""One recording to one interview folder, which appears whole or not at all."""

import hashlib
import shutil
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from tempfile import mkdtemp

from filelock import BaseFileLock, FileLock

from edge import report
from edge.batch.find import is_saved
from edge.batch.plan import analysed
from edge.batch.request import Job
from edge.batch.stored import SCRATCH, bring_up_to_date, hear, keep_task_file
from edge.speech.audio import read_blocks, read_channels
from edge.speech.channels import channel_turns
from edge.speech.listener import OnWords
from edge.store import folder as files
from edge.store.source import SOURCE, Source, read_source
from edge.transcripts.passage import Passage
from shared.interview import Visit
from shared.runtime.storage import home, private_folder, replacing, write_record


def lock(kind: str, name: object) -> BaseFileLock:
    """Names share a few thousand lock files, which so neither pile up nor say whose recording was here."""
    share = hashlib.sha256(ascii(str(name)).encode()).hexdigest()[:3]
    return FileLock(private_folder(home() / "locks") / f"{kind}-{share}")


def analyse(job: Job, on_words: OnWords | None = None) -> tuple[Path, bool]:
    """The recording's folder, and whether anything had to be done."""
    folder, name = job.folder, _folder_name(job)
    if folder is None:
        with lock("recording", job.key):
            # Another run may have made it since this one was planned.
            folder = analysed(job.out.glob(f"{files.safe_name(name)}*")).get(job.key)
            if folder is None:
                return _create(job, name, on_words), True
    with lock("folder", folder.resolve()):
        return folder, bring_up_to_date(job, folder, on_words)


def _folder_name(job: Job) -> str:
    subject, stem = job.recording.subject, job.recording.path.stem
    return stem if subject in stem or is_saved(job.recording.path) else f"{subject}_{stem}"


def _create(job: Job, name: str, on_words: OnWords | None) -> Path:
    recording, request, saved = job.recording, job.request, is_saved(job.recording.path)
    visit = Visit(request.subject or recording.subject, request.date or recording.date)
    if saved:
        source = read_source(recording.path)
    else:
        turns = (
            tuple(Passage(t.voice, t.start_s, t.end_s) for t in channel_turns(read_channels(recording.path)) or ())
            or None
        )
        path = str(recording.path).encode(errors="replace").decode()
        source = Source(path=path, visit=recording.visit, task=recording.task, hints=job.hints, channel_turns=turns)
    source = replace(source, key=job.key, subject=visit.subject, analysed=datetime.now(UTC).isoformat())

    prefix = f"{SCRATCH}{job.key[:16]}-"
    for left in job.out.glob(f"{prefix}*"):  # by a run that was killed
        shutil.rmtree(left, ignore_errors=True)
    scratch = Path(mkdtemp(dir=private_folder(job.out), prefix=prefix))
    try:
        write_record(scratch / SOURCE, source)  # first, so that `edge forget` can tell whose this is
        if saved:
            for file in recording.path.iterdir():
                if file.is_file() and file.name != SOURCE:
                    with replacing(scratch / file.name) as copy:
                        shutil.copyfile(file, copy)
        else:
            keep_task_file(job, scratch)
            hear(scratch, read_blocks(recording.path), visit, source, request.settings, scratch, on_words)
        bring_up_to_date(job, scratch, on_words)
        with lock("out", job.out.resolve()):
            folder = files.new_folder(job.out, name)
            folder.rmdir()
            scratch.rename(folder)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
    if visit.date:
        report.refresh(job.out, {visit.subject})  # their later visits now have an earlier one to show
    return folder
