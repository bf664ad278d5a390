"""What is asked of a batch of recordings."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from edge.batch.recording import Recording
from edge.interviews.details import read_details
from edge.site.settings import Settings
from edge.transcripts.speakers import parse_roles
from shared.interview import subject_key
from shared.interview.edits import Details
from shared.runtime.errors import InputError


@dataclass(frozen=True)
class Request:
    settings: Settings
    out: Path | None = None  # by default the site's store; saved interviews then stay where they are
    in_place: bool = False  # saved interviews stay where they are, whatever `out` is
    keep_recipe: bool = False  # nobody named the settings, so they are only the site's defaults
    rescore: bool = True  # whether an interview that another model scored needs doing again
    roles: str | None = None
    rttm: Path | None = None
    tasks: Path | None = None
    channels: bool | None = None
    transcripts: tuple[Path, ...] = ()
    trust_transcript: bool = False
    corpus_transcripts: bool = False  # take a corpus's words, and not only who spoke
    subject: str | None = None
    date: str | None = None

    @property
    def details(self) -> Details:
        return read_details(self.subject, self.date)

    @property
    def is_an_edit(self) -> bool:
        return bool(self.roles or self.rttm or self.tasks or self.transcripts or self.subject or self.date)

    def check(self, recordings: Sequence[Recording]) -> None:
        """Refuse, before any work, what is malformed or can be true of only one of these recordings."""
        for name, given in {"transcript": self.transcripts, "rttm": self.rttm, "tasks": self.tasks}.items():
            if given and len(recordings) != 1:
                raise InputError(
                    f"`{name}=` describes one recording, but there are {len(recordings)}. Name only that one."
                )
        people = {subject_key(recording.subject) for recording in recordings}
        if self.details.subject and len(people) > 1:
            raise InputError(
                f"`subject=` would give one code to recordings of {len(people)} different codes. "
                "Name one person's recording or interview at a time."
            )
        visits = {(subject_key(each.subject), (each.date or "")[:10], each.visit) for each in recordings}
        if self.details.date and len(visits) > 1:
            raise InputError(f"`date=` would give one date to {len(visits)} visits. Name one visit at a time.")
        if self.out and any(path.is_file() for path in (self.out, *self.out.parents)):
            raise InputError(f"{self.out} is a file, or lies under one. Name a folder for `out=`.")
        if self.roles:
            parse_roles(self.roles)
