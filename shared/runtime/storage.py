"""Where a site keeps its files, and how they are written: whole or not at all, and for their owner alone."""

import hashlib
import os
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

import msgspec
from platformdirs import user_data_path

from shared.runtime.errors import InputError

Record = TypeVar("Record")

MOVE_WAITS_S = (0.02, 0.05, 0.1, 0.2, 0.5, 1, 1, 1, 2, 2)


def home() -> Path:
    """The site's private store of interviews, installed models and trusted keys."""
    return Path(os.environ.get("MEMVOICE_HOME") or user_data_path("memvoice", appauthor=False))


def private_mode(folder: Path) -> int:
    """The mode with which to make a folder that only the owner can open.

    On Windows 0o700 means "the owner", and what an elevated prompt makes is owned by the administrators, so it would
    lock the user out. A user's profile is private already, so there a folder inherits its rights.
    """
    return 0o777 if sys.platform == "win32" and folder.resolve().is_relative_to(Path.home().resolve()) else 0o700


def private_folder(path: Path) -> Path:
    """Make a folder, and any missing parents, that only the owner can open."""
    for folder in (*reversed(path.parents), path):
        if not folder.is_dir():
            folder.mkdir(mode=private_mode(folder), exist_ok=True)
    return path


def move(source: Path, target: Path) -> None:
    """Rename a file or folder, over any file at `target`. If it raises, `source` is still whole: don't clean it up.

    Windows refuses while anything has either open, as Defender and the indexer have for a moment after each write.
    """
    for wait_s in MOVE_WAITS_S:
        with suppress(PermissionError):
            source.replace(target)
            return
        time.sleep(wait_s)
    try:
        source.replace(target)
    except PermissionError as error:
        advice = "Close this file or folder in other programs, such as Excel, and check that you may change it"
        raise PermissionError(error.errno, advice, str(target)) from None


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield an owner-only scratch file that takes the place of `path` once the block ends without an error."""
    handle, name = tempfile.mkstemp(dir=path.parent, prefix=".", suffix=".part")
    os.close(handle)
    scratch = Path(name)
    try:
        yield scratch
        with scratch.open("r+b") as written:
            os.fsync(written.fileno())
        move(scratch, path)
    finally:
        scratch.unlink(missing_ok=True)


def write_file(path: Path, content: bytes | str) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(content.encode() if isinstance(content, str) else content)


def digest(path: Path) -> str:
    """A file's SHA-256."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def as_json(record: object) -> bytes:
    return msgspec.json.format(msgspec.json.encode(record), indent=1) + b"\n"


def write_record(path: Path, record: object) -> None:
    """Store a dataclass as JSON."""
    write_file(path, as_json(record))


class _Versioned(msgspec.Struct):
    format_version: int


def decode_record(content: bytes | str, kind: type[Record], newest: int, source: object) -> Record:
    """Check JSON against a dataclass that has a `format_version`. `source` names it in errors."""
    try:
        version = msgspec.json.decode(content, type=_Versioned).format_version
        if version > newest:
            raise InputError(f"{source} has format {version}, and this release reads up to {newest}. Upgrade memvoice.")
        return msgspec.json.decode(content, type=kind)
    except (msgspec.MsgspecError, UnicodeError, RecursionError) as error:
        # Validation messages can quote the value, so only the place in the file is passed on.
        place = str(error).rpartition(" - at ")[2] if " - at " in str(error) else "its top level"
        raise InputError(f"{source} is damaged or of another kind (at {place}). Use an intact copy.") from None


def read_record(path: Path, kind: type[Record], newest: int) -> Record:
    if not path.is_file():
        raise InputError(f"There is no file {path}. Check the path.")
    return decode_record(path.read_bytes(), kind, newest, path)
