"""The recordings and saved interviews among files and folders, with an account of all else."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from edge.batch.corpora import Corpus, find_corpora
from edge.batch.recording import Recording, from_name, readable, was_guessed
from edge.batch.search import Contents, search
from edge.store.folder import AUDIO, INTERVIEW
from edge.store.source import read_source
from shared.interview import read_interview
from shared.runtime.errors import InputError

MOST_NAMED = 10


@dataclass(frozen=True)
class Found:
    recordings: tuple[Recording, ...]
    corpora: tuple[Corpus, ...]
    damaged: tuple[str, ...]  # why each file or folder that can't be used can't
    notices: tuple[str, ...] = ()  # what was passed over, and why


def is_saved(path: Path) -> bool:
    return os.path.isfile(path / INTERVIEW)  # noqa: PTH113 - pathlib raises where it may not look


def find_recordings(paths: Iterable[Path], out: Path | None = None) -> Found:
    """Folders are searched all the way down, but for `out`. A file that is named is taken whatever its suffix."""
    recordings: list[Recording] = []
    corpora, damaged, notices = [], [], []
    for given in paths:
        path = Path(os.path.normpath(given.absolute()))
        if path.is_dir():
            contents = search(path, out)
            if not (contents.media or contents.saved or contents.damaged):
                raise InputError(f"{readable(given)} holds no recordings or interviews. Check the path.")
        elif path.name in (AUDIO, INTERVIEW) and is_saved(path.parent):
            contents = Contents(saved=[path.parent])
        elif path.exists() and not path.is_file():
            contents = Contents(damaged=[f"{readable(path)} is a pipe or a device. Save its sound as a file."])
        else:
            contents = Contents(media=[path])
        found = find_corpora(contents.media, contents.others) if path.is_dir() else []
        placed = {file for corpus in found for file in corpus.files}
        recordings += [recording for corpus in found for recording in corpus.recordings]
        recordings += [from_name(file) for file in contents.media if file not in placed]
        corpora += found
        damaged += contents.damaged
        passed = {"they hold no sound": [file for file in contents.others if file not in placed], **contents.passed}
        passed |= {why: files for corpus in found for why, files in corpus.aside.items()}
        notices += [_passed_over(files, why, path) for why, files in passed.items() if files]
        for folder in contents.saved:
            try:
                recordings.append(_saved_recording(folder))
            except InputError as error:
                damaged.append(str(error))
    return Found(_once_each(recordings), tuple(corpora), tuple(damaged), tuple(notices))


def _passed_over(paths: list[Path], why: str, root: Path) -> str:
    names = ", ".join(readable(path.relative_to(root)) for path in paths[:MOST_NAMED])
    more = f" and {len(paths) - MOST_NAMED:,} more" if len(paths) > MOST_NAMED else ""
    return f"Passed over, as {why}: {names}{more}."


def _saved_recording(folder: Path) -> Recording:
    visit, source = read_interview(folder / INTERVIEW).visit, read_source(folder)
    return Recording(
        folder,
        visit.subject,
        visit.date,
        source.visit,
        source.task,
        part=source.part,
        named_by="name" if was_guessed(source, visit.subject) else "user",
    )


def _once_each(recordings: list[Recording]) -> tuple[Recording, ...]:
    """Where a recording lies beside the interview that was made from it, the recording stands for both."""
    media = {readable(recording.path) for recording in recordings}
    return tuple(
        recording
        for recording in dict.fromkeys(recordings)
        if not (is_saved(recording.path) and read_source(recording.path).path in media)
    )
