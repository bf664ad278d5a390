"""Bring a stored interview up to date. Its audio is never written to, and what people corrected is kept."""

import shutil
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from edge.batch.plan import Work, work_for
from edge.batch.request import Job
from edge.interviews.process import Outcome, process, remeasure, replay
from edge.scoring.result import read_result
from edge.site.settings import Settings
from edge.speech.listener import OnWords
from edge.speech.listening import Stream
from edge.speech.questions import locate
from edge.speech.tape import taped
from edge.speech.timeline import swap_roles, with_pauses
from edge.store import folder as files
from edge.store.source import ORIGINAL, SOURCE, Source, add_correction, read_corrections, read_source, with_task
from edge.transcripts.correction import check_agreement, check_length, corrected
from edge.transcripts.overlap import Overlaps, shared_s
from edge.transcripts.passage import Passage, passages_of
from edge.transcripts.speakers import with_heard_roles, with_stated_roles
from shared.interview import Interview, Role, Visit, read_interview
from shared.runtime.errors import InputError
from shared.runtime.storage import write_file, write_record

SCRATCH = ".analysing-"


def hear(
    folder: Path, stream: Stream, visit: Visit, source: Source, settings: Settings, home: Path, on_words: OnWords | None
) -> Outcome:
    """Run the pipeline into `folder` with all that is known about the recording. `home` holds its task file."""
    hints, turns = source.hints, source.hints.turns
    if turns is None and source.channel_turns and hints.channels is not False:
        voices = {turn.speaker for turn in source.channel_turns}
        turns = source.channel_turns if hints.speakers in (None, len(voices)) else None
    outcome = process(
        folder,
        stream,
        visit,
        settings,
        on_words=on_words,
        segments=[(turn.start_s, turn.end_s, turn.speaker) for turn in turns] if turns else None,
        file_name=source.task,
        task_file=home / hints.tasks if hints.tasks else None,
        roles=hints.roles,
    )
    if hints.turns:
        check_length(hints.turns, outcome.interview.duration_s, "The file of who spoke when")
    return outcome


def keep_task_file(job: Job, folder: Path) -> None:
    if job.request.tasks and job.hints.tasks:
        write_file(folder / job.hints.tasks, job.request.tasks.read_bytes())


def bring_up_to_date(job: Job, folder: Path, on_words: OnWords | None = None) -> bool:
    """Do what the job asks of the interview in `folder`, and say whether there was anything to do."""
    work, request = work_for(job, folder), job.request
    stored, source = work.stored, work.source
    is_corrected = stored.recipe.transcript == "corrected"
    if not (work.measure or job.transcript):
        return False
    heard = read_interview(folder / ORIGINAL) if is_corrected and (folder / ORIGINAL).exists() else stored
    interview, passages = stored, None
    if job.transcript:
        check_length(job.transcript, stored.duration_s, "The transcript")
    if work.hear:
        keep_task_file(job, folder)
        interview = heard = _heard_again(folder, work, on_words)
        passages = next(reversed(read_corrections(folder)), None) if is_corrected else None
        if is_corrected and not (passages or job.transcript):
            passages = tuple(passages_of(stored.words))
        if passages and job.hints.roles:
            passages = tuple(with_stated_roles(passages, job.hints.roles))
    if job.transcript:
        passages = tuple(with_heard_roles(job.transcript, heard.segments))
    if passages:
        interview = _corrected(folder, heard, passages, work.settings)
    if request.transcripts and not request.trust_transcript:
        check_agreement(heard, interview, "The transcript")
    if work.hear and not job.transcript and source.hints == read_source(folder).hints:
        interview = _same_patient(interview, stored)
    visit = replace(
        stored.visit, subject=request.subject or stored.visit.subject, date=request.date or stored.visit.date
    )
    interview = replace(interview, visit=visit)
    if interview == stored and not work.measure:
        return False

    if passages:
        write_record(folder / ORIGINAL, replace(heard, visit=visit))
        add_correction(folder, passages)
    keep_score(folder)
    remeasure(folder, interview, work.settings.model)
    write_record(folder / SOURCE, replace(source, subject=visit.subject))
    return True


def _heard_again(folder: Path, work: Work, on_words: OnWords | None) -> Interview:
    source = with_task(work.source, work.stored)
    for left in folder.glob(f"{SCRATCH}*"):  # by a run that was killed
        shutil.rmtree(left, ignore_errors=True)
    with TemporaryDirectory(dir=folder, prefix=SCRATCH) as scratch:
        return hear(Path(scratch), replay(folder), work.stored.visit, source, work.settings, folder, on_words).interview


def _corrected(folder: Path, heard: Interview, passages: tuple[Passage, ...], settings: Settings) -> Interview:
    with taped(folder / files.AUDIO) as tape:
        interview = corrected(heard, passages, tape.read_seconds)
    if all(question.found_by == "words" for question in heard.questions) and interview.words != heard.words:
        questions = locate(interview.words, interview.segments, interview.duration_s, settings.script)
        interview = with_pauses(replace(interview, questions=questions))
    return interview


def _same_patient(interview: Interview, earlier: Interview) -> Interview:
    """Someone may have swapped the roles by hand, so a patient who was not in doubt stays the patient."""
    if earlier.quality.role_doubt:
        return interview
    speaking = Overlaps(interview.segments)
    together_s: dict[Role, float] = defaultdict(float)
    for before in earlier.segments:
        for now in speaking.during(before) if before.role == "patient" else ():
            together_s[now.role] += shared_s(before, now)
    role: Role = max(together_s, key=together_s.__getitem__, default="patient")
    return interview if role == "patient" else swap_roles(interview, "patient", role)


def keep_score(folder: Path) -> None:
    """A score that the clinic may have seen stays on record."""
    with suppress(InputError):
        if read_result(folder / files.RESULT).probabilities:
            number = len(list(folder.glob("result.earlier-*.json"))) + 1
            write_file(folder / f"result.earlier-{number}.json", (folder / files.RESULT).read_bytes())
