"""All that an interview is, beside its audio: what was heard, and what people have said about it since."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce
from pathlib import Path

from msgspec import structs

from edge.store import folder as files
from edge.store import source as sources
from edge.store.journal import Files
from edge.store.source import Source, read_source, with_task
from edge.transcripts.passage import passages_of, spoken_words
from shared.interview import Interview, read_interview
from shared.interview.edits import Edit, Guidance, Passage, Transcript
from shared.interview.script import Script, read_script
from shared.runtime.storage import as_json, read_record

FORMAT_VERSION = 2

Step = tuple[Edit, ...]  # the edits that were made together, and that one undo takes back


@dataclass(frozen=True)
class _Corrections:
    steps: tuple[Step, ...] = ()  # oldest first
    format_version: int = FORMAT_VERSION


@dataclass(frozen=True)
class _AnyCorrections(_Corrections):
    transcripts: tuple[tuple[Passage, ...], ...] = ()  # all that format 1 holds


@dataclass(frozen=True)
class History:
    heard: Interview
    source: Source
    steps: tuple[Step, ...] = ()

    @property
    def edits(self) -> list[Edit]:
        return [edit for step in self.steps for edit in step]

    @property
    def guidance(self) -> Guidance:
        given = (edit for edit in self.edits if isinstance(edit, Guidance))
        return reduce(lambda earlier, later: later.over(earlier), given, self.source.hints)

    @property
    def script(self) -> Script | None:
        """None if format 1 stored it with a site's own script."""
        script = self.source.script or read_script()
        return script if script.identity == self.heard.recipe.script else None

    def then(self, edits: Sequence[Edit]) -> "History":
        return replace(self, steps=(*self.steps, tuple(edits))) if edits else self

    def as_files(self) -> Files:
        source = replace(self.source, subject=self.heard.visit.subject, format_version=sources.FORMAT_VERSION)
        return {
            files.SOURCE: as_json(source),
            files.EDITS: as_json(_Corrections(self.steps)) if self.steps else None,
            files.ORIGINAL: as_json(self.heard) if self.steps else None,
        }


def read_history(folder: Path) -> History:
    path, current = folder / files.EDITS, read_interview(folder / files.INTERVIEW)
    stored = read_record(path, _AnyCorrections, FORMAT_VERSION) if path.exists() else _AnyCorrections()
    source = with_task(read_source(folder), current)
    if source.format_version == 1:  # it names a copy of the task file, whose times the record has
        timed = tuple(question for question in current.questions if question.found_by == "task file")
        source = replace(source, hints=structs.replace(source.hints, questions=timed or None))
    if stored.steps:
        return History(read_interview(folder / files.ORIGINAL), source, stored.steps)
    if current.recipe.transcript == "corrected":
        return _from_format_1(folder, current, source, stored.transcripts)
    return History(current, source)


def _from_format_1(
    folder: Path, current: Interview, source: Source, transcripts: tuple[tuple[Passage, ...], ...]
) -> History:
    """Format 1 kept a mended code, or roles that were swapped after a correction, in interview.json alone."""
    heard = read_interview(folder / files.ORIGINAL) if (folder / files.ORIGINAL).exists() else current
    last = transcripts[-1] if transcripts else ()
    said = Counter(passage.speaker for passage in last for _ in spoken_words(passage.text))
    if said != Counter(word.role for word in current.words):
        transcripts = (*transcripts, tuple(passages_of(current.words)))
    return History(replace(heard, visit=current.visit), source, tuple((Transcript(each),) for each in transcripts))
