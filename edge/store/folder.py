"""The interview folder: its files' names, and how they are found."""

import csv
import math
import re
from itertools import count
from pathlib import Path

from shared.runtime.errors import InputError
from shared.runtime.storage import home, private_folder

AUDIO = "audio.flac"
INTERVIEW = "interview.json"
SPEAKERS = "speakers.rttm"
FEATURES = "features.csv"
RESULT = "result.json"  # written last, so it marks a finished interview
REPORT = "report.html"

DESCRIBING = ("subject", "age", "sex", "education", "simulated", "recipe")  # the columns before the features
_RESERVED_ON_WINDOWS = re.compile(r"con|prn|aux|nul|com\d|lpt\d", re.IGNORECASE)


def store() -> Path:
    """Where interviews go unless `--out` says otherwise."""
    return home() / "interviews"


def safe_name(name: str) -> str:
    """A folder name that is plain text on every system."""
    plain = re.sub(r"[^\w-]+", "_", name).strip("_-")[:60] or "interview"
    return f"{plain}_" if _RESERVED_ON_WINDOWS.fullmatch(plain) else plain


def new_folder(out: Path, name: str) -> Path:
    """A new, private folder in `out`. If the name is taken, a number is added."""
    try:
        private_folder(out)
    except (FileExistsError, NotADirectoryError):
        raise InputError(f"{out} is a file, or lies under one. Name a folder for --out.") from None
    numbers = count(1)
    while True:
        number = next(numbers)
        folder = out / (safe_name(name) + (f"-{number}" if number > 1 else ""))
        try:
            folder.mkdir(mode=0o700)
        except FileExistsError:
            continue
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
