"""Where an interview came from, and all else that is needed to hear it again."""

from dataclasses import dataclass, field, replace
from pathlib import Path, PureWindowsPath

from edge.store.folder import SOURCE
from shared.interview import Interview
from shared.interview.edits import Guidance, Passage
from shared.interview.script import Script
from shared.runtime.storage import read_record

FORMAT_VERSION = 2


@dataclass(frozen=True)
class Source:
    """`key` tells recordings apart by content and name. It is empty for an interview that was recorded here."""

    key: str = ""
    path: str | None = None  # None also once the file's name holds a code that was mended
    subject: str | None = None
    named_by_user: bool = False  # the code is someone's word, and no guess from the file's name
    visit: str | None = None
    task: str | None = None
    part: int | None = None  # where one interview was recorded as several files
    analysed: str = ""  # when, in UTC
    hints: Guidance = field(default_factory=Guidance)  # as first given; what came later is among the edits
    channel_turns: tuple[Passage, ...] | None = None  # kept, because the stored audio is mono
    script: Script | None = None  # format 1 has none
    format_version: int = FORMAT_VERSION

    @property
    def file(self) -> Path:
        """`path` in its parts, whichever system wrote it: a Windows laptop's interviews may be gathered on Linux."""
        windows = PureWindowsPath(self.path or "")
        return Path(windows.as_posix() if windows.drive else self.path or "")

    @property
    def has_place(self) -> bool:
        """Whether `path` is absolute, on the system that wrote it."""
        return bool(PureWindowsPath(self.path or "").root)


def read_source(folder: Path) -> Source:
    return read_record(folder / SOURCE, Source, FORMAT_VERSION) if (folder / SOURCE).exists() else Source()


def with_task(source: Source, interview: Interview) -> Source:
    """With the task that the file's name gave away, which format 1 may hold in the record alone."""
    named = (question.task for question in interview.questions if question.found_by == "file name")
    return replace(source, task=source.task or next(named, None))
