"""What an interview folder keeps so that it can be measured again: where it came from, and people's corrections."""

from dataclasses import dataclass, fields, replace
from pathlib import Path

from edge.transcripts.passage import Passage
from shared.interview import Interview, Role
from shared.runtime.storage import read_record, write_record

FORMAT_VERSION = 1

SOURCE = "source.json"
CORRECTIONS = "corrections.json"
ORIGINAL = "interview.original.json"  # as Whisper heard it; only beside a corrected interview.json


@dataclass(frozen=True)
class Hints:
    """What the user has said about a recording. None is for what they have not."""

    speakers: int | None = None
    roles: tuple[Role, ...] | None = None
    turns: tuple[Passage, ...] | None = None  # from an RTTM
    tasks: str | None = None  # the name of the task file's copy, which follows from its content
    channels: bool | None = None  # whether to look for a speaker to a channel

    def over(self, earlier: "Hints") -> "Hints":
        """These hints, and the earlier ones that they don't replace."""
        given = {hint.name: value for hint in fields(self) if (value := getattr(self, hint.name)) is not None}
        if self.roles is None and any(given.get(name, old) != old for name, old in _voices(earlier).items()):
            given["roles"] = None  # they were the roles of other voices
        return replace(earlier, **given)


def _voices(hints: Hints) -> dict[str, object]:
    return {"speakers": hints.speakers, "turns": hints.turns, "channels": hints.channels}


@dataclass(frozen=True)
class Source:
    """`key` tells recordings apart by content and name. It is empty for an interview that `edge listen` made."""

    key: str = ""
    path: str | None = None
    subject: str | None = None
    visit: str | None = None
    task: str | None = None
    analysed: str = ""  # when, in UTC
    hints: Hints = Hints()
    channel_turns: tuple[Passage, ...] | None = None  # kept, because the stored audio is mono
    format_version: int = FORMAT_VERSION


@dataclass(frozen=True)
class Corrections:
    """Every transcript that was brought back, oldest first, with roles for speakers. The last is in force."""

    transcripts: tuple[tuple[Passage, ...], ...] = ()
    format_version: int = FORMAT_VERSION


def read_source(folder: Path) -> Source:
    return read_record(folder / SOURCE, Source, FORMAT_VERSION) if (folder / SOURCE).exists() else Source()


def with_task(source: Source, interview: Interview) -> Source:
    """With the task that the file's name gave away, which for `edge listen --input` only the record holds."""
    named = (question.task for question in interview.questions if question.found_by == "file name")
    return replace(source, task=source.task or next(named, None))


def read_corrections(folder: Path) -> tuple[tuple[Passage, ...], ...]:
    path = folder / CORRECTIONS
    return read_record(path, Corrections, FORMAT_VERSION).transcripts if path.exists() else ()


def add_correction(folder: Path, passages: tuple[Passage, ...]) -> None:
    earlier = read_corrections(folder)
    if earlier[-1:] != (passages,):
        write_record(folder / CORRECTIONS, Corrections((*earlier, passages)))
