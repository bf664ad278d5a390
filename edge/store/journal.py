"""One lock for an interview's folder, and changes to several of its files that happen all or not at all.

A change is written in full to a staging folder, whose renaming commits it. Its files then move into place. Whoever
next takes the lock finishes the moves of a run that was killed.
"""

import shutil
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from edge.store.folder import FEATURES, INSIDE, INTERVIEW, RESULT, SOURCE, SPOOL
from shared.runtime.errors import InputError
from shared.runtime.storage import move, private_folder, write_file

LOCK, STAGING, JOURNAL = ".lock", ".staging", ".journal"
_REMOVAL = ".remove"

Files = Mapping[str, bytes | None]  # by name; None removes one


def lock_in(folder: Path, timeout_s: float = -1) -> FileLock:
    """It lies in the folder, so that it holds between sites that share a disk. It goes with its holder's death."""
    return FileLock(folder / LOCK, timeout=timeout_s, mode=0o600)


def is_locked(folder: Path) -> bool:
    try:
        with lock_in(folder, 0):
            return False
    except Timeout:
        return True


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """The sole right to change an interview, whose files agree."""
    with ExitStack() as held:
        if folder.is_dir() and _taken(folder, held) and not is_empty(folder):
            _finish(folder)
            yield
            return
    remove_empty(folder)  # waiting for the lock may have made it again
    raise InputError(f"{folder} is no longer there: it was renamed or removed. Look for the interview again.")


@contextmanager
def claimed(scratch: Path) -> Iterator[None]:
    """The sole right to a scratch folder, which is made if need be, and goes if it is left empty."""
    try:
        with ExitStack() as held:
            while not _taken(private_folder(scratch), held):
                pass
            yield
    finally:
        remove_empty(scratch)


def _taken(folder: Path, held: ExitStack) -> bool:
    """False if the folder went away during the wait."""
    with suppress(FileNotFoundError):
        held.enter_context(lock_in(folder))
        return True
    return False


def is_empty(folder: Path) -> bool:
    return all(item.name == LOCK for item in folder.iterdir())


def settle(folder: Path) -> None:
    """For readers, who otherwise need no lock."""
    if (folder / JOURNAL).exists():
        with locked(folder):
            pass


def settle_all(out: Path) -> None:
    for journal in out.glob(f"*/{JOURNAL}"):
        with suppress(InputError):
            settle(journal.parent)


def commit(folder: Path, files: Files) -> bool:
    """Change these files, under the folder's lock, and say whether any was not so already."""
    changes = {name: content for name, content in files.items() if content != _content(folder / name)}
    if not changes:
        return False
    staging = private_folder(folder / STAGING)
    try:
        for name, content in changes.items():
            write_file(staging / (name + _REMOVAL * (content is None)), content or b"")
        _check_free(folder / FEATURES if FEATURES in changes else None)
        move(staging, folder / JOURNAL)
    finally:
        shutil.rmtree(staging, ignore_errors=True)
    _finish(folder)
    return True


def remove_contents(folder: Path) -> None:
    """All but the lock. The records that say whose it is go last, so that a second try finds what is left."""
    for item in sorted(folder.iterdir(), key=lambda item: item.name in (INTERVIEW, SOURCE, SPOOL, INSIDE)):
        if item.name == INSIDE and item.is_dir():
            remove_contents(item)
        if item.name != LOCK:
            shutil.rmtree(item) if item.is_dir() and not item.is_symlink() else item.unlink()


def remove_empty(folder: Path) -> None:
    """Unless someone holds its lock. Windows removes the lock's file only when it is let go."""
    with suppress(OSError):
        if is_empty(folder):
            with lock_in(folder, 0), suppress(PermissionError):
                if is_empty(folder):
                    (folder / LOCK).unlink()
            folder.rmdir()


def _content(path: Path) -> bytes | None:
    return path.read_bytes() if path.is_file() else None


def _check_free(path: Path | None) -> None:
    """People leave features.csv open in Excel, and Windows then refuses to replace it. Find that out in time."""
    if path and path.exists():
        write_file(path, path.read_bytes())


def _finish(folder: Path) -> None:
    shutil.rmtree(folder / STAGING, ignore_errors=True)
    if (journal := folder / JOURNAL).is_dir():
        for change in sorted(journal.iterdir(), key=lambda change: change.name == RESULT):
            if change.suffix == _REMOVAL:
                (folder / change.stem).unlink(missing_ok=True)
                change.unlink()
            else:
                move(change, folder / change.name)
        journal.rmdir()
