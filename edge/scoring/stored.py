"""A finished interview, as its folder holds it."""

from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path

from edge.scoring.result import Result, read_result
from edge.store.folder import INTERVIEW, RESULT, read_features
from edge.store.journal import settle
from shared.interview import Interview, read_interview
from shared.runtime.errors import InputError


@dataclass(frozen=True)
class StoredInterview:
    folder: Path
    interview: Interview = field(repr=False)  # a notebook or a log would otherwise show the patient's words
    features: dict[str, float] = field(repr=False)  # NaN where one could not be measured
    result: Result = field(repr=False)


def open_interview(folder: str | PathLike[str]) -> StoredInterview:
    """Read an interview that this or an earlier release stored. Nothing is measured again."""
    folder = Path(folder)
    settle(folder)
    if not (folder / INTERVIEW).is_file():
        raise InputError(f"{folder} is not a finished interview's folder. Check the path, or run `edge recover`.")
    interview = read_interview(folder / INTERVIEW)
    return StoredInterview(folder, interview, read_features(folder), read_result(folder / RESULT))
