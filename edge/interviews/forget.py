"""All that the site holds on one person, and its removal."""

import shutil
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from edge.scoring.result import read_result
from edge.store import folder as files
from edge.store.plan import in_use, read_plan, unfinished
from edge.store.source import SOURCE, read_source
from shared.interview import read_interview, subject_key
from shared.runtime.errors import InputError
from shared.runtime.places import places
from shared.table.sheet import read_sheet


@dataclass(frozen=True)
class Holdings:
    """Only `folders` are memvoice's to remove."""

    folders: tuple[Path, ...]
    elsewhere: tuple[Path, ...]  # interviews outside the store: in another study, the code may be another person's
    tables: tuple[Path, ...]
    recordings: tuple[Path, ...]  # the files that were analysed
    unchecked: tuple[Path, ...]  # damaged, or on a disk that is not there


def find_holdings(subject: str, also: Sequence[Path] = ()) -> Holdings:
    """Look in the store and the folders in `also`, and wherever this site has put interviews or a table."""
    key = subject_key(subject)
    if absent := [path for path in also if not path.is_dir()]:
        raise InputError(f"There is no folder {absent[0]}. Check the path.")
    folders, tables, recordings, unchecked = [], [], [], []
    own = [path.resolve() for path in (files.store(), *also)]
    for place in dict.fromkeys([*own, *places()]):
        if place.is_file():
            try:
                tables += [place] * (key in _subjects_in(place))
            except InputError:
                unchecked.append(place)
        elif place.is_dir():
            halted = set(unfinished(place))
            for folder in sorted(path for path in place.iterdir() if path.is_dir()):
                owner = _owner(folder, folder in halted)
                if owner is None and (folder in halted or (folder / files.INTERVIEW).exists()):
                    unchecked.append(folder)
                elif owner is not None and subject_key(owner) == key:
                    folders.append(folder)
                    with suppress(InputError):
                        recordings += [
                            Path(path) for path in [read_source(folder).path] if path and Path(path).exists()
                        ]
    inside = tuple(folder for folder in folders if folder.parent in own)
    outside = tuple(folder for folder in folders if folder.parent not in own)
    return Holdings(inside, outside, tuple(tables), tuple(dict.fromkeys(recordings)), tuple(unchecked))


def _subjects_in(table: Path) -> set[str]:
    sheet = read_sheet(table, expect=["subject"])
    position = sheet.find("subject")
    return set() if position is None else set(map(subject_key, sheet.column(position)))


def _owner(folder: Path, halted: bool) -> str | None:
    """Whose a folder is, from the first of its records that can be read."""
    with suppress(InputError):
        return read_interview(folder / files.INTERVIEW).visit.subject
    with suppress(InputError):
        return read_result(folder / files.RESULT).subject
    with suppress(InputError):
        return read_plan(folder).visit.subject if halted else read_source(folder).subject
    return None


def remove(holdings: Holdings) -> None:
    """Delete the folders. The records that say whose they are go last, so that a second try finds what is left."""
    for folder in holdings.folders:
        if folder in unfinished(folder.parent) and in_use(folder):
            raise InputError(f"{folder} is being recorded. End the interview first.")
    for folder in holdings.folders:
        for item in sorted(folder.iterdir(), key=lambda item: item.name in (files.INTERVIEW, SOURCE)):
            shutil.rmtree(item) if item.is_dir() and not item.is_symlink() else item.unlink()
        folder.unlink() if folder.is_symlink() else folder.rmdir()
