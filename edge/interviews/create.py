"""New interviews, which appear whole or not at all."""

import secrets
import shutil
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from edge.interviews.deriving import record_files, result_files
from edge.interviews.embedding import score_stored
from edge.interviews.hearing import hear
from edge.interviews.history import History
from edge.interviews.visits import bring_in_step
from edge.scoring.stored import StoredInterview
from edge.site.settings import Settings
from edge.speech.listening import OnWords, Stream
from edge.store import folder as files
from edge.store.journal import claimed, commit, lock_in, locked, remove_contents, remove_empty, settle
from edge.store.source import Source, read_source, with_task
from shared.interview import Visit
from shared.runtime.errors import InputError
from shared.runtime.storage import as_json, move, private_folder, write_record


def fill(
    folder: Path,
    stream: Stream,
    visit: Visit,
    settings: Settings,
    source: Source | None = None,
    on_words: OnWords | None = None,
    *,
    live: bool = False,
) -> StoredInterview:
    """Hear, measure and score a stream into a folder that is this caller's alone."""
    source = replace(source or Source(), script=settings.script, analysed=datetime.now(UTC).isoformat())
    heard, features = hear(stream, folder / files.AUDIO, visit, source, settings, on_words, live=live)
    sampled = [event.role for event in heard.log if event.kind == "voice_start" and event.role]
    if late := tuple(role for role in dict.fromkeys(sampled) if visit.present and role not in visit.present):
        heard = replace(heard, visit=replace(visit, present=visit.present + late, consented=visit.consented + late))
    stored = StoredInterview(folder, heard, features, score_stored([folder], heard, features, settings.model))
    with locked(folder):
        commit(
            folder,
            {
                **record_files(History(heard, with_task(source, heard)), heard, features),
                **result_files(stored, settings.model),
            },
        )
    return stored


def copy(saved: Path, folder: Path, key: str) -> None:
    """Fill `folder` with a saved interview's files."""
    settle(saved)
    kept = {file.name: file.read_bytes() for file in saved.iterdir() if file.is_file() and file.name[0] != "."}
    with locked(folder):
        commit(folder, kept | {files.SOURCE: as_json(replace(read_source(saved), key=key))})


def create(out: Path, name: str, subject: str, filling: Callable[[Path], object], key: str = "") -> tuple[Path, bool]:
    """A new folder in `out`, which appears once `filling` has filled it, and whether it is new.

    `key` tells what it is made from: of two runs with one key, the later finds the earlier's work.
    """
    _clear_leftovers(files.place_for_interviews(out))
    scratch = out / f"{files.SCRATCH}{key[:16] or secrets.token_hex(8)}"
    with claimed(scratch):
        if key and (folder := keys_of(out.glob(f"{files.safe_name(name)}*")).get(key)):
            return folder, False
        if not _is_whole(scratch):
            _fill_apart(scratch / files.INSIDE, subject, filling)
        folder = renamed(scratch / files.INSIDE, out, name)  # if that is refused, the work stays for the next run
    bring_in_step(out, {subject})
    return folder, True


def renamed(folder: Path, out: Path, name: str) -> Path:
    """Move a folder to `name` in `out`, with a number if that is taken."""
    for target in files.free_names(out, name):
        try:
            move(folder, target)
        except OSError:
            if target.exists():  # another run took the name first
                continue
            raise
        break
    return target


def _is_whole(scratch: Path) -> bool:
    settle(scratch / files.INSIDE)
    return (scratch / files.INSIDE / files.RESULT).exists()


def _fill_apart(folder: Path, subject: str, filling: Callable[[Path], object]) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    try:
        write_record(private_folder(folder) / files.SOURCE, Source(subject=subject))  # says whose a leftover is
        filling(folder)
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise


def _clear_leftovers(out: Path) -> None:
    """Of runs that were killed. One that is still at work, from this site or another, holds its lock."""
    for scratch in out.glob(f"{files.SCRATCH}*"):
        with suppress(OSError), lock_in(scratch, timeout_s=0):
            if not _is_whole(scratch):
                remove_contents(scratch)
        remove_empty(scratch)


def keys_of(folders: Iterable[Path]) -> dict[str, Path]:
    """The analysed interviews among these, by their recording's key."""
    found = {}
    for folder in folders:
        with suppress(InputError):
            found[read_source(folder).key] = folder
    return found
