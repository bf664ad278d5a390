"""A user's file as bytes or as text, within a limit."""

from pathlib import Path

from shared.runtime.errors import InputError

MAX_BYTES = 200_000_000


def read_text(path: Path) -> str:
    """A text file in any encoding that Excel or Notepad saves in Western Europe, with plain line ends."""
    return decode(read_bytes(path), path)


def read_bytes(path: Path) -> bytes:
    if not path.exists() or path.is_dir():
        raise InputError(f"There is no file {path}. Check the path.")
    try:
        size = path.stat().st_size if path.is_file() else MAX_BYTES  # a pipe has no size
        with path.open("rb") as file:
            content = file.read(size + 1) if size <= MAX_BYTES else None
    except PermissionError:
        raise InputError(f"{path} cannot be opened. Close it in other programs, and check who may read it.") from None
    if content is None or len(content) > MAX_BYTES:
        raise InputError(f"{path} is over the limit of {MAX_BYTES // 10**6} MB. Split it.")
    return content


def decode(content: bytes, path: Path) -> str:
    from ftfy import guess_bytes

    unreadable = InputError(f"{path} is damaged, or is not text. Save it again as UTF-8 text (CSV UTF-8 in Excel).")
    try:
        text = guess_bytes(content)[0]
    except UnicodeError:
        raise unreadable from None
    if "\0" in text:
        raise unreadable
    return text.replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n")
