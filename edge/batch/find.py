"""The recordings and saved interviews among files and folders."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from edge.batch.corpora import Corpus, find_corpus
from edge.batch.recording import MEDIA_SUFFIXES, Recording, from_name
from edge.store.folder import AUDIO, INTERVIEW
from edge.store.plan import unfinished
from edge.store.source import read_source
from shared.interview import read_interview
from shared.runtime.errors import InputError


@dataclass(frozen=True)
class Found:
    recordings: tuple[Recording, ...]
    corpora: tuple[Corpus, ...]
    damaged: tuple[str, ...]  # why each folder that can't be used can't


def is_saved(path: Path) -> bool:
    return (path / INTERVIEW).is_file()


def find_recordings(paths: Iterable[Path], out: Path | None = None) -> Found:
    """Folders are searched all the way down, but for hidden files and `out`. A file that is named is always taken."""
    recordings: list[Recording] = []
    corpora, damaged = [], []
    halted: list[Path]
    for given in paths:
        path = Path(os.path.normpath(given.absolute()))
        if not path.is_dir():
            files, saved, halted = ([], [path.parent], []) if _is_stored_audio(path) else ([path], [], [])
            recordings += map(from_name, files)
        else:
            files, saved, halted = _search(path, out)
            if corpus := find_corpus(files):
                corpora.append(corpus)
                recordings += corpus.recordings
            else:
                media = [file for file in files if file.suffix.lower() in MEDIA_SUFFIXES]
                if not (media or saved or halted):
                    raise InputError(f"{given} holds no recordings or interviews. Check the path.")
                recordings += map(from_name, media)
        damaged += [f"{folder} is not finished. Run `edge recover`." for folder in halted]
        for folder in saved:
            try:
                recordings.append(saved_recording(folder))
            except InputError as error:
                damaged.append(str(error))
    return Found(_once_each(recordings), tuple(corpora), tuple(damaged))


def saved_recording(folder: Path) -> Recording:
    visit, source = read_interview(folder / INTERVIEW).visit, read_source(folder)
    return Recording(folder, visit.subject, visit.date, source.visit, source.task)


def _is_stored_audio(path: Path) -> bool:
    return path.name in (AUDIO, INTERVIEW) and is_saved(path.parent)


def _search(root: Path, out: Path | None) -> tuple[list[Path], list[Path], list[Path]]:
    """The files, saved interviews and unfinished interviews under a folder."""
    files: list[Path] = []
    saved, halted = [], []
    skipped = out.resolve() if out else None
    for name, inner, names in os.walk(root):
        folder = Path(name)
        if INTERVIEW in names:
            saved.append(folder)
            inner.clear()
            continue
        stopped = [path for path in unfinished(folder) if not is_saved(path)]
        halted += stopped
        inner[:] = sorted(
            part
            for part in inner
            if part[0] != "." and folder / part not in stopped and (folder / part).resolve() != skipped
        )
        files += (folder / part for part in sorted(names) if part[0] != ".")
    return files, saved, halted


def _once_each(recordings: list[Recording]) -> tuple[Recording, ...]:
    """Where a recording lies beside the interview that was made from it, the recording stands for both."""
    media = {str(recording.path) for recording in recordings}
    return tuple(
        recording
        for recording in dict.fromkeys(recordings)
        if not (is_saved(recording.path) and read_source(recording.path).path in media)
    )
