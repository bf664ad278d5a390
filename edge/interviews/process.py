"""Run the pipeline on a stream, and write the interview folder."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from edge import report
from edge.scoring.result import Result
from edge.scoring.score import score
from edge.site.settings import Settings
from edge.speech import listening
from edge.speech.audio import read_blocks
from edge.speech.listener import OnWords
from edge.speech.listening import Stream, listen, with_log
from edge.speech.setup import Hints, Turn
from edge.speech.tape import taped
from edge.store import folder as files
from edge.transcripts.task_file import read_task_file
from shared.features import meter
from shared.features.catalogue import VERSIONS
from shared.interview import Event, Interview, Role, Visit, read_interview
from shared.model_file import Model
from shared.runtime.storage import write_file, write_record
from shared.runtime.threads import one_blas_thread
from shared.table.sheet import write_csv


@dataclass(frozen=True)
class Outcome:
    folder: Path
    interview: Interview
    features: dict[str, float]
    result: Result


def preload(settings: Settings) -> None:
    listening.preload(settings)
    report.preload()


def process(
    folder: Path,
    stream: Stream,
    visit: Visit,
    settings: Settings,
    *,
    live: bool = False,
    on_words: OnWords | None = None,
    segments: Iterable[tuple[float, float, str]] | None = None,
    file_name: str | None = None,
    task_file: Path | None = None,
    roles: Sequence[Role] | None = None,
) -> Outcome:
    """Measure and score a stream of 16 kHz mono blocks and events, and fill `folder`.

    An event must come before the audio that follows its time. `on_words` gets the transcript as it goes, with roles
    that may yet change; `live` makes that prompter, at some cost, and changes no result. `segments` (start, end,
    voice) stands in for the diariser; a voice that is named as a role keeps it.
    """
    asked = read_task_file(task_file, settings.script, float("inf")) if task_file else ()
    hints = Hints(None if segments is None else [Turn(*part) for part in segments], roles, file_name, asked)
    interview, features = listen(stream, folder / files.AUDIO, visit, settings, hints, on_words, live=live)
    if task_file:
        read_task_file(task_file, settings.script, interview.duration_s)
    return _write(folder, interview, features, settings.model)


def remeasure(folder: Path, interview: Interview, model: Model | None) -> Outcome:
    """Measure, score and report again from an edited record and the folder's audio."""
    interview = replace(interview, recipe=replace(interview.recipe, features=dict(VERSIONS)))
    before = read_interview(folder / files.INTERVIEW).visit.subject
    with one_blas_thread(), taped(folder / files.AUDIO) as tape:
        features = meter.Meter(tape.read_seconds).measure(interview)
    outcome = _write(folder, interview, features, model)
    report.refresh(folder.parent, {before, interview.visit.subject})
    return outcome


def replay(folder: Path) -> Iterator[np.ndarray | Event]:
    """A stored interview as the stream that made it."""
    return with_log(read_blocks(folder / files.AUDIO), read_interview(folder / files.INTERVIEW).log)


def _write(folder: Path, interview: Interview, features: dict[str, float], model: Model | None) -> Outcome:
    """Everything is made before anything is written, so that a failure leaves the folder as it was."""
    result, visit = score(interview, features, model), interview.visit
    described = (visit.subject, visit.age, visit.sex, visit.education, visit.simulated, interview.recipe.to_text())
    texts = {
        files.SPEAKERS: "".join(
            f"SPEAKER audio 1 {part.start_s:.3f} {part.end_s - part.start_s:.3f} <NA> <NA> {part.role} <NA> <NA>\n"
            for part in interview.segments
        ),
        files.FEATURES: write_csv((*files.DESCRIBING, *features), [(*described, *features.values())]),
        files.REPORT: report.render(folder, interview, features, result),
    }
    # First the file that people leave open in Excel, where Windows then refuses to replace it.
    write_file(folder / files.FEATURES, texts.pop(files.FEATURES))
    write_record(folder / files.INTERVIEW, interview)
    for name, text in texts.items():
        write_file(folder / name, text)
    write_record(folder / files.RESULT, result)
    return Outcome(folder, interview, features, result)
