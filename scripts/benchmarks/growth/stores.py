"""Stores of SIMULATED interviews, made of the demo's without hearing it again."""

import os
from dataclasses import dataclass, replace
from pathlib import Path

from edge.interviews.deriving import record_files
from edge.interviews.history import read_history
from edge.scoring.stored import StoredInterview
from edge.speech.audio.files import flac_writer
from edge.speech.audio.tape import to_int16
from edge.store import folder as files
from scripts.benchmarks.features import repeated
from scripts.whole_audio import read_whole
from shared.runtime.storage import as_json

TIMED = "P0-1"  # the folder of the visit that is opened and mended


@dataclass(frozen=True)
class Size:
    visits: int
    copies: int  # of the demo's four minutes, in the timed visit

    def __str__(self) -> str:
        return f"{self.visits} visits, {4 * self.copies} min"


SIZES = (Size(30, 1), Size(300, 1), Size(30, 10))


def write_store(out: Path, demo: StoredInterview, size: Size) -> None:
    """Everyone came twice, a year apart."""
    history = read_history(demo.folder)
    for number in range(size.visits):
        subject, year = f"P{number // 2}", number % 2
        folder, date = out / f"{subject}-{year}", f"{2024 + year}-03-{1 + number // 2 % 28:02}"
        interview = replace(demo.interview, visit=replace(demo.interview.visit, subject=subject, date=date))
        folder.mkdir(parents=True)
        if folder.name == TIMED:
            interview = repeated(interview, size.copies)
            _write_audio(folder, demo, size)
        else:
            os.link(demo.folder / files.AUDIO, folder / files.AUDIO)
        os.link(demo.folder / files.MODEL, folder / files.MODEL)
        os.link(demo.folder / files.REPORT, folder / files.REPORT)
        result = as_json(replace(demo.result, subject=subject, date=date))
        records = record_files(replace(history, heard=interview), interview, demo.features)
        for name, content in {**records, files.RESULT: result}.items():
            if content:
                (folder / name).write_bytes(content)


def _write_audio(folder: Path, demo: StoredInterview, size: Size) -> None:
    """Each copy in each store has a gain of its own, so that no stretch is one that was measured before."""
    sound = read_whole(demo.folder / files.AUDIO)
    with flac_writer(folder / files.AUDIO) as write:
        for copy in range(size.copies):
            write(to_int16(sound * (0.9 - SIZES.index(size) / 5 - copy / 100)))
