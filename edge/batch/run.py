"""Many recordings at once. One that fails is reported, and the rest go on."""

import copyreg
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from edge.batch.job import Job, carry_out, make_job
from edge.batch.known import Known
from edge.batch.recording import Recording, readable
from edge.batch.request import Request
from edge.interviews.visits import bring_in_step
from edge.speech.listening import OnWords
from edge.store import folder as files
from edge.store.journal import settle_all
from edge.store.visits import read_entry
from shared.model_file import Model, open_model
from shared.runtime.errors import InputError, SetupError, describe
from shared.runtime.jobs import Compute, run_jobs

# A model's onnxruntime session can't be sent to a worker, so the worker opens the model afresh.
copyreg.pickle(Model, lambda model: (open_model, (model.content, model.name)))


@dataclass(frozen=True)
class Analysed:
    """How one recording fared. A "fault" is memvoice's or the machine's, and "bad" input the user's."""

    recording: Recording
    status: Literal["analysed", "done before", "bad", "fault"]
    folder: Path | None = None
    problem: str = ""
    is_namesake: bool = False  # refused, as its code may be someone else's

    def folder_or_error(self) -> Path:
        if self.folder is None:
            raise (InputError if self.status == "bad" else SetupError)(self.problem)
        return self.folder


def analyse_all(
    recordings: Sequence[Recording], request: Request, compute: Compute | None = None, on_words: OnWords | None = None
) -> Iterator[Analysed]:
    """Yield each recording's outcome as it comes. `on_words` gets the transcript, if there is only one to hear."""
    request.check(recordings)
    compute = compute or Compute()
    settle_all(request.out or files.store())
    known = Known(request.out or files.store())
    jobs, recognised = [], []
    for recording in recordings:
        try:
            job = make_job(recording, request, known)
            recognised += [(recording, job.folder)] if job.folder else []
            if job.folder and not job.is_due(job.folder):
                if recording.task or recording.part:  # a run may have been killed before it joined this visit's files
                    bring_in_step(job.folder.parent, {read_entry(job.folder).visit.subject})
                yield Analysed(recording, "done before", job.folder)
            else:
                jobs.append(job)
        except (InputError, OSError) as error:
            yield _failed(recording, error)
    refused = {} if request.subject else known.namesakes([job.recording for job in jobs if not job.folder], recognised)
    yield from (Analysed(recording, "bad", None, problem, is_namesake=True) for recording, problem in refused.items())
    jobs = [job for job in jobs if job.recording not in refused]
    for place in {job.folder.parent if job.folder else job.out for job in jobs} - {files.store()}:
        files.place_for_interviews(place)  # a cluster's workers would note it at their own site
    if len(jobs) == 1 and not compute.scheduler:
        yield _attempt(jobs[0], on_words)
    elif jobs:
        jobs.sort(key=lambda job: -job.recording.path.stat().st_size)  # so that no core waits for a long last one
        for _, outcome in run_jobs(_attempt, jobs, compute):
            if outcome.folder and not outcome.folder.is_dir():
                raise SetupError("The workers wrote to a disk that this machine can't see. Put `out=` on a shared one.")
            if outcome.status == "bad" and compute.scheduler and outcome.problem.startswith("There is no file"):
                outcome = replace(outcome, problem=f"{outcome.problem} The workers must see it at that same path.")
            yield outcome


def _attempt(job: Job, on_words: OnWords | None = None) -> Analysed:
    try:
        folder, changed = carry_out(job, on_words)
    except (SetupError, ModuleNotFoundError):  # no recording will fare better
        raise
    except Exception as error:
        return _failed(job.recording, error)
    return Analysed(job.recording, "analysed" if changed else "done before", folder)


def _failed(recording: Recording, error: Exception) -> Analysed:
    problem = readable(describe(error))
    problem = problem if readable(recording.path) in problem else f"{readable(recording.path)}: {problem}"
    return Analysed(recording, "bad" if isinstance(error, InputError | PermissionError) else "fault", None, problem)
