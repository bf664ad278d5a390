"""A recording on disk, and what its name says about whose it is."""

import re
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from shared.language.tasks import TASK_WORDS

MEDIA_SUFFIXES = frozenset(
    [
        ".wav",
        ".flac",
        ".mp3",
        ".m4a",
        ".aac",
        ".ogg",
        ".oga",
        ".opus",
        ".wma",
        ".aif",
        ".aiff",
        ".caf",
        ".amr",
        ".sph",
        ".w64",
        ".mka",
        ".mp4",
        ".m4v",
        ".mov",
        ".mkv",
        ".webm",
        ".avi",
        ".wmv",
        ".mpg",
        ".mpeg",
        ".mts",
        ".3gp",
    ]
)

_GAP = r"[\s_.-]"
_DATE = re.compile(r"(?<![^\W_])((?:19|20)\d\d)([-_.]?)(\d\d)\2(\d\d)(?:[T_ -]\d\d([-_.]?)\d\d(?:\5\d\d)?)?(?![^\W_])")
_VISIT = re.compile(rf"(?:(?:^|{_GAP}+)(?:visit|session|ses){_GAP}?|{_GAP}+v)0*(\d{{1,2}})$", re.I)
_TASK = re.compile(rf"(?:^|{_GAP}+)(?:task{_GAP})?({'|'.join(TASK_WORDS)})(?![^\W_])", re.I | re.A)
_GROUPS = ("semantic", "category")  # as a folder's name, likelier a group of patients than a task
_NO_ONE = re.compile(r"(new )?(audio|audio_only|video|rec|recording|interview|voice|sound|zoom|untitled)?", re.I)


@dataclass(frozen=True)
class Recording:
    """A media file or a saved interview folder. `turns` and `transcript` are a corpus's own annotation of it."""

    path: Path
    subject: str
    date: str | None = None
    visit: str | None = None  # its number, where visits are numbered
    task: str | None = None  # where the file is one task of a visit
    turns: Path | None = None
    transcript: Path | None = None


def from_name(path: Path) -> Recording:
    """Read `P01_2024-03-31_visit2_animals.wav`, in which all but the code are optional, or `P01/visit2/animals.wav`."""
    subject, day, visit, task = _parts(path.stem)
    # A recorder's own name, such as REC_20240331, is no sign that the files beside it are the same person's.
    if day and not task and _NO_ONE.fullmatch(subject):
        subject = path.stem
    for folder in path.parents[:3]:
        name, its_day, its_visit, its_task = _parts(folder.name)
        if folder.name.casefold() in _GROUPS:
            break
        if not _NO_ONE.fullmatch(name):
            subject = name if _NO_ONE.fullmatch(subject) else subject
            if name.casefold() != subject.casefold():
                break
        day, visit, task = day or its_day, visit or its_visit, task or its_task
    return Recording(path, subject or path.stem, day, visit, task)


def _parts(name: str) -> tuple[str, str | None, str | None, str | None]:
    """What is left of a name, then its date, visit number and task."""
    day = visit = None
    tasks: set[str] = set()
    if found := _DATE.search(name):
        try:
            day = date(int(found[1]), int(found[3]), int(found[4])).isoformat()
            name = name[: found.start()].rstrip(" _.-") + name[found.end() :]
        except ValueError:
            pass  # a code that only looks like a date
    for _ in range(3):
        if found := _VISIT.search(name):
            name, visit = name[: found.start()], found[1]
        elif found := _TASK.search(name):
            name = name[: found.start()] + name[found.end() :]
            tasks.add(TASK_WORDS[found[1].casefold()])
    return name.strip(" _.-"), day, visit, tasks.pop() if len(tasks) == 1 else None
