"""All that this site has made of one person, wherever it put it."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path

from edge.interviews.recoding import bears
from edge.store import folder as files
from edge.store.journal import is_empty
from edge.store.plan import PLAN
from edge.store.source import read_source
from edge.store.subjects import owner
from shared.interview import subject_key
from shared.runtime.errors import InputError
from shared.runtime.places import places
from shared.runtime.storage import digest
from shared.table.sheet import read_sheet

MOST_NEAR = 8
TRAINER_TABLES = ("predictions*.csv", "earlier/*/predictions*.csv")
TRAINER_SCRATCH = ".unfinished"
_FILE_SUFFIXES = (".csv", ".tsv", ".textgrid", ".cha", ".vtt", ".wav")


@dataclass
class Holdings:
    subject: str
    folders: list[Path] = field(default_factory=list)  # interviews, finished or not
    files: list[Path] = field(default_factory=list)  # exports, and what killed runs left
    tables: list[Path] = field(default_factory=list)  # which hold other people's rows too
    recordings: list[Path] = field(default_factory=list)  # that were analysed: this site did not make them
    unreached: dict[Path, str] = field(default_factory=dict)  # where something of theirs may be, with why
    near: list[str] = field(default_factory=list)  # other codes, which may be this one mistyped

    @property
    def removable(self) -> list[Path]:
        return [*self.folders, *self.files, *self.tables]


def find_holdings(subject: str, also: Sequence[Path] = ()) -> Holdings:
    """Look in the store, in the folders of `also`, and wherever this site has written."""
    if absent := [path for path in also if not path.is_dir()]:
        raise InputError(f"There is no folder {absent[0]}. Check the path.")
    held, codes, noted = Holdings(subject), set(), places()
    named = [path.resolve() for path in (files.store(), *also) if path.is_dir()]
    for path in dict.fromkeys([*named, *noted]):
        place = noted.get(path)
        try:
            if (place and not place.is_on_its_disk) or not (path.exists() or _was_deleted(path)):
                held.unreached[path] = "it is not there; its disk may be unplugged"
            elif path.is_dir():
                tables = (table for pattern in TRAINER_TABLES for table in path.glob(pattern))
                codes |= _search_interviews(path, held) | _search_tables(tables, held)
                _search_leftovers(path, held)
            else:
                codes |= _search_tables([path] * (path.exists() and not (place and place.of)), held)
                _search_leftovers(path.parent, held)
        except OSError as error:
            held.unreached[path] = str(error.strerror).lower()
    sounds = {digest(folder / files.AUDIO) for folder in held.folders if (folder / files.AUDIO).is_file()}
    held.files += [path for path, place in noted.items() if place.of in sounds and path.is_file()]
    held.files += [path / TRAINER_SCRATCH for path in noted if _may_hold(path / TRAINER_SCRATCH, held)]
    held.near = near_matches(subject, codes, loosely=not held.removable)
    return held


def _was_deleted(path: Path) -> bool:
    """A file that is gone from a folder that is still there."""
    return path.suffix.lower() in _FILE_SUFFIXES and path.parent.is_dir()


def _search_interviews(out: Path, held: Holdings) -> set[str]:
    codes = set()
    for folder in sorted(path for path in out.iterdir() if path.is_dir()):
        inside = folder / files.INSIDE if (folder / files.INSIDE).is_dir() else folder
        code = owner(inside)
        if code is None and any((inside / name).exists() for name in (files.INTERVIEW, PLAN)):
            held.unreached[folder] = "it is damaged, so it is not known whose it is"
        elif code is None:
            held.folders += [folder] * _is_husk(folder, held.subject)
        elif subject_key(code) == subject_key(held.subject):
            held.folders.append(folder)
            with suppress(InputError):
                path = Path(read_source(inside).path or "")
                held.recordings += [path] * (path.is_absolute() and path.exists() and path not in held.recordings)
        else:
            codes.add(code)
    return codes


def _is_husk(folder: Path, subject: str) -> bool:
    """What a run leaves that is killed just as it makes or removes a folder: no record, but perhaps the code."""
    if folder.name.startswith(files.SCRATCH):
        return any(_mentions(path, subject) for path in folder.rglob("*.part"))
    return is_empty(folder) and bears(folder.name, subject, "")


def _search_tables(tables: Iterable[Path], held: Holdings) -> set[str]:
    codes: set[str] = set()
    for table in tables:
        try:
            sheet = read_sheet(table, expect=["subject"])
            position = sheet.find("subject")
        except InputError:
            position = None
        if position is not None:
            codes.update(sheet.column(position))
            held.tables += [table] * (subject_key(held.subject) in set(map(subject_key, sheet.column(position))))
        elif _mentions(table, held.subject):
            held.unreached[table] = "it mentions the code, and is no longer a table with a subject column"
    return codes


def _search_leftovers(folder: Path, held: Holdings) -> None:
    """A file is written under a hidden name first, which a killed run leaves behind."""
    left = [path for path in folder.glob(".*.part") if path.is_file() and path not in held.files]
    held.files += [path for path in left if _mentions(path, held.subject)]


def _may_hold(scratch: Path, held: Holdings) -> bool:
    """What a killed trainer leaves has rows without codes, so it goes for anyone who is in a table."""
    inside = [path for path in scratch.rglob("*") if path.is_file()]
    return bool(inside) and (bool(held.tables) or any(_mentions(path, held.subject) for path in inside))


def _mentions(path: Path, subject: str) -> bool:
    code = re.compile(rf"(?<![\w-]){re.escape(subject_key(subject))}(?![\w-])")
    return bool(code.search(subject_key(path.read_text("utf-8", errors="replace"))))


def near_matches(subject: str, codes: Iterable[str], *, loosely: bool) -> list[str]:
    """Codes that differ in marks or leading zeros, or that go on after this one. `loosely` adds slips of a key."""
    key = subject_key(subject)
    others = {subject_key(code): code for code in sorted(codes) if subject_key(code) != key}

    def bare(code: str) -> str:
        return re.sub(r"[\W_]+|(?<!\d)0+(?=\d)", "", re.sub(r"o(?=\d)", "0", code))

    near = [other for other in others if bare(other) == bare(key) or re.match(rf"{re.escape(key)}[\W_]", other)]
    near += get_close_matches(key, list(others), MOST_NEAR, cutoff=0.65) if loosely else []
    return [others[other] for other in dict.fromkeys(near)][:MOST_NEAR]
