"""Where this site has put tables and interviews outside its store, so that `edge forget` can find them.

It holds paths and nothing about anyone.
"""

import hashlib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from shared.runtime.errors import InputError
from shared.runtime.storage import home, private_folder, read_record, write_record

FORMAT_VERSION = 1


@dataclass(frozen=True)
class _Place:
    path: str
    format_version: int = FORMAT_VERSION


def remember(path: Path) -> None:
    """A file for each place, so that two runs at once lose nothing."""
    place = str(path.resolve())
    record = private_folder(home() / "places") / f"{hashlib.sha256(ascii(place).encode()).hexdigest()[:16]}.json"
    if not record.exists():
        write_record(record, _Place(place))


def places() -> list[Path]:
    found = []
    for record in (home() / "places").glob("*.json"):
        with suppress(InputError):
            found.append(Path(read_record(record, _Place, FORMAT_VERSION).path))
    return sorted(found)
