"""Whose a folder is. There is no index of subjects, so nothing outlives a deleted or mended interview."""

import os
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

import msgspec

from edge.store.folder import INTERVIEW, ORIGINAL, RESULT, SOURCE
from edge.store.journal import JOURNAL, STAGING
from edge.store.plan import PLAN
from shared.interview import subject_key

_RECORDS = (RESULT, INTERVIEW, ORIGINAL, PLAN, SOURCE)


class _Named(msgspec.Struct):
    """The code in any of a folder's records. The rest is passed over unread."""

    subject: str | None = None
    visit: "_Named | str | None" = None


_decoder = msgspec.json.Decoder(_Named)


def _code_in(path: str | Path) -> str | None:
    with suppress(OSError, msgspec.MsgspecError, UnicodeError), open(path, "rb") as file:  # noqa: PTH123
        named = _decoder.decode(file.read())
        return named.visit.subject if isinstance(named.visit, _Named) else named.subject
    return None


def by_subject(out: Path) -> dict[str, list[Path]]:
    """The finished interviews in `out`, by the key of their code."""
    found: dict[str, list[Path]] = {}
    for name in sorted(os.listdir(out)) if out.is_dir() else ():  # noqa: PTH208 - pathlib would treble the time
        if not name.startswith(".") and (code := _code_in(f"{out}{os.sep}{name}{os.sep}{RESULT}")) is not None:
            found.setdefault(subject_key(code), []).append(out / name)
    return found


def folders_of(out: Path, subjects: Collection[str]) -> list[Path]:
    """These people's finished interviews."""
    everyone = by_subject(out)
    return sorted(folder for key in set(map(subject_key, subjects)) for folder in everyone.get(key, ()))


def owner(folder: Path) -> str | None:
    """From the first record that can be read, in a folder that may be unfinished, damaged or half changed."""
    records = (place / name for place in (folder / JOURNAL, folder, folder / STAGING) for name in _RECORDS)
    return next((code for code in map(_code_in, records) if code is not None), None)
