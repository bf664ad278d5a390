"""A recording on disk, and what its name and folders say about whose it is."""

import datetime
import os
import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from edge.batch.names import Name, guess, readings
from edge.store.source import Source
from shared.interview import Visit, subject_key
from shared.language import file_names as words

MEDIA_SUFFIXES = frozenset(
    f".{suffix}"
    for suffixes in (
        "wav flac mp3 m4a m4b aac ogg oga opus wma aif aiff aifc au caf amr sph w64 mka dss ds2",
        "mp4 m4v mov mkv webm avi wmv mpg mpeg mts 3gp",
    )
    for suffix in suffixes.split()
)
FOLDERS_READ = 3

_CODE = re.compile(
    rf"(?!(?:{words.COLLECTION})[\W_]?\d|(?:19|20)\d\d$)(?:{words.PERSON}|[a-z]{{0,4}}(?:[_-][a-z]{{1,4}})?)"
    r"[ _-]?\d+(?:[_-]?[a-z]{0,2}\d*)?",
    re.I,
)


@dataclass(frozen=True)
class Recording:
    """A media file or a saved interview folder. `turns` and `transcript` are a corpus's own annotation of it."""

    path: Path
    subject: str
    date: str | None = None
    visit: str | None = None  # its number, or a word such as "baseline"
    task: str | None = None  # where the file is one task of a visit
    turns: Path | None = None
    transcript: Path | None = None
    part: int | None = None  # where one interview was recorded as several files
    named_by: Literal["name", "sheet", "corpus", "user"] = "name"

    @property
    def occasion(self) -> tuple[str, datetime.date | None, str | None]:
        """As its interview will have it."""
        time = Visit(self.subject, self.date).time
        return subject_key(self.subject), time.date() if time else None, self.visit


def readable(path: Path | str) -> str:
    """A name that an old system wrote in Latin-1 is no Unicode, and could be neither stored nor shown."""
    return re.sub("[\udc80-\udcff]", lambda byte: os.fsencode(byte[0]).decode("latin-1"), str(path))


def from_name(path: Path, codes: Collection[str] = (), date_order: str | None = None) -> Recording:
    """Read `P01_2024-03-31_visit2_animals.wav`, in which all but the code are optional, or `P01/visit2/animals.wav`.

    `codes` are the keys of a sheet's codes. A reading that gives one of them comes before any other.
    """
    stem, *folders = (read_name(name, codes, date_order) for name in _names(path))
    said, person, fallback = [stem], None if _no_one(stem, codes) else stem.code, readable(path.stem)
    # A recorder's numbered or dated files are as often a clinic's day as one person's visit.
    one_of_many = any(map(str.isdigit, stem.code)) or bool(stem.date and not stem.tasks)
    for folder, name in zip(folders, _names(path)[1:], strict=True):
        if name.casefold() in words.GROUPS:
            break
        listed = subject_key(folder.code) in codes
        if (visit := re.fullmatch(r"v0*(\d{1,2})", name, re.I)) and not listed and (codes or name == f"v{visit[1]}"):
            folder = Name("", visit=visit[1])
        if _no_one(folder, codes):
            if not one_of_many and any(map(str.isdigit, folder.code)):
                one_of_many, fallback = True, name
        elif (listed and _is_take(person, folder, codes)) or (
            person is None and (listed or not one_of_many or _CODE.fullmatch(folder.code))
        ):
            person = folder.code
        elif subject_key(folder.code) != subject_key(person or ""):
            break
        said.append(folder)
    tasks = next((name.tasks for name in said if name.tasks), frozenset())
    return Recording(
        path,
        person or fallback,
        next((name.date for name in said if name.date), None),
        next((name.visit for name in said if name.visit), None),
        min(tasks) if len(tasks) == 1 or tasks == {"cookie", "picture"} else None,
        part=stem.part,
        named_by="sheet" if subject_key(person or fallback) in codes else "name",
    )


def read_name(name: str, codes: Collection[str], date_order: str | None = None) -> Name:
    listed = (each for each in readings(name, date_order) if subject_key(each.code) in codes)
    return next(listed, None) or guess(name, date_order)


def codes_in(path: Path, codes: Collection[str]) -> list[str]:
    """Those that the file's name and its nearest folders' can be read as."""
    found = (read_name(name, codes).code for name in _names(path))
    return list({subject_key(code): code for code in found if subject_key(code) in codes}.values())


def was_guessed(source: Source, subject: str) -> bool:
    """Whether a stored interview has its code from a file's name. Format 1 does not say, but the name then shows it."""
    path = source.file
    if source.named_by_user or not source.key or not source.path:
        return False
    in_name, in_code = (set(re.findall(r"[^\W_]+", subject_key(text))) for text in (path.stem, subject))
    return in_code <= in_name or from_name(path, {subject_key(subject)}).named_by == "sheet"


def _names(path: Path) -> list[str]:
    return [readable(name) for name in (path.stem, *(folder.name for folder in path.parents[:FOLDERS_READ]))]


def _no_one(name: Name, codes: Collection[str]) -> bool:
    return name.is_nameless and subject_key(name.code) not in codes


def _is_take(code: str | None, folder: Name, codes: Collection[str]) -> bool:
    """As in `P07/1.wav`. In `2/7.wav` either could be the person."""
    return bool(re.fullmatch(r"\d", code or "")) and code not in codes and not folder.code.isdigit()
