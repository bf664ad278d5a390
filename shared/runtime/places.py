"""Where this site has written patients' data outside its store, so that `edge forget` can find it.

It holds paths, and nothing about anyone.
"""

import hashlib
import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote_to_bytes

from shared.runtime.errors import InputError
from shared.runtime.storage import as_json, home, private_folder, read_record, write_file

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Place:
    """A folder of interviews or of the trainer's outputs, a table, or an export."""

    path: str
    of: str | None = None  # for an export, the digest of its interview's audio
    disk: str | None = None  # where its disk was mounted
    format_version: int = FORMAT_VERSION

    @property
    def is_on_its_disk(self) -> bool:
        """An unplugged disk can leave an empty folder in its place."""
        return self.disk is None or os.path.ismount(self.disk)


def remember(path: Path, of: str | None = None) -> None:
    """Call it before writing there. Each place has a file of its own, so that two runs at once lose nothing."""
    path = path.resolve()
    disk = next((str(folder) for folder in (path, *path.parents) if os.path.ismount(folder)), None)
    record, content = _record_of(path), as_json(Place(_as_text(str(path)), of, disk and _as_text(disk)))
    if not record.exists() or record.read_bytes() != content:
        private_folder(record.parent)
        write_file(record, content)


def strike_off(path: Path) -> None:
    """For a place that is gone for good."""
    _record_of(path.resolve()).unlink(missing_ok=True)


def places() -> dict[Path, Place]:
    found = {}
    for record in (home() / "places").glob("*.json"):
        with suppress(InputError):
            place = read_record(record, Place, FORMAT_VERSION)
            found[_as_path(place.path)] = place
    return dict(sorted(found.items()))


def _record_of(path: Path) -> Path:
    return home() / "places" / f"{hashlib.sha256(ascii(str(path)).encode()).hexdigest()[:16]}.json"


def _as_text(path: str) -> str:
    """JSON can't hold a name that is not Unicode, and a file URI can."""
    return path if path.isprintable() else Path(path).as_uri()


def _as_path(text: str) -> Path:
    return Path(os.fsdecode(unquote_to_bytes(text.removeprefix("file://"))) if text.startswith("file://") else text)
