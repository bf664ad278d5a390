"""The interview folder: its files' names, and how they are found."""

import csv
import math
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path

from shared.runtime.errors import InputError
from shared.runtime.places import remember
from shared.runtime.storage import home, private_folder, private_mode

AUDIO = "audio.flac"
INTERVIEW = "interview.json"
SPEAKERS = "speakers.rttm"
FEATURES = "features.csv"
RESULT = "result.json"  # marks a finished interview
REPORT = "report.html"
SOURCE = "source.json"
EDITS = "corrections.json"
ORIGINAL = "interview.original.json"  # what was heard; only beside an interview.json that someone has edited
SPOOL = "spool"  # all that is needed to finish a recording
MODEL = "model.onnx"  # the one that scored it
EARLIER_RESULTS = "result.earlier-*.json"
VISIT_FEATURES = "visit-features.json"
EMBEDDINGS = "embeddings.json"
COPIES = "other-rooms.json"
SCRATCH = ".analysing-"  # begins the name of a folder in which sound is being heard
INSIDE = "interview"  # the new interview within such a folder

DESCRIBING = ("subject", "age", "sex", "education", "simulated", "recipe")  # the columns before the features
_RESERVED_ON_WINDOWS = re.compile(r"con|prn|aux|nul|com\d|lpt\d", re.IGNORECASE)


def store() -> Path:
    """Where interviews go unless another folder is named."""
    return home() / "interviews"


def safe_name(name: str) -> str:
    """A folder name that is plain text on every system."""
    plain = re.sub(r"[^\w-]+", "_", name).strip("_-")[:60] or "interview"
    return f"{plain}_" if _RESERVED_ON_WINDOWS.fullmatch(plain) else plain


def free_names(out: Path, name: str) -> Iterator[Path]:
    """The name, and then the name with a number, where nothing stands in `out` yet."""
    plain = safe_name(name)
    folders = (out / (f"{plain}-{number}" if number > 1 else plain) for number in count(1))
    return (folder for folder in folders if not folder.exists())


def place_for_interviews(out: Path) -> Path:
    """Make `out` if need be, and note it, so that whoever withdraws is found there."""
    try:
        private_folder(out)
    except (FileExistsError, NotADirectoryError):
        raise InputError(f"{out} is a file, or lies under one. Name a folder for `out=`.") from None
    if out.resolve() != store().resolve():
        remember(out)
    return out


def new_folder(out: Path, name: str) -> Path:
    """A new, private folder in `out`. If the name is taken, a number is added."""
    for folder in free_names(place_for_interviews(out), name):
        with suppress(FileExistsError):
            folder.mkdir(mode=private_mode(folder))
            break
    return folder


def finished(out: Path) -> list[Path]:
    return sorted(path.parent for path in out.glob(f"*/{RESULT}") if not path.parent.name.startswith("."))


def read_features(folder: Path) -> dict[str, float]:
    """The stored features, with NaN for the missing."""
    path = folder / FEATURES
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            header, row = csv.reader(file)
        cells = zip(header, row, strict=True)
        return {name: float(cell) if cell else math.nan for name, cell in cells if name not in DESCRIBING}
    except (FileNotFoundError, ValueError, csv.Error):
        raise InputError(f"{path} is missing or damaged. Run `edge analyse` on its folder.") from None
