"""Recordings with what is known about them, from the files beside each."""

import csv
import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from pyannote.core import Annotation
from pyannote.database.util import load_rttm

_NOISES = re.compile(r"[\[<].*?[\]>]")


@dataclass(frozen=True)
class Reference:
    audio: Path
    text: str | None  # .tsv, or a row of transcripts.tsv
    speakers: Annotation | None  # .rttm
    pauses: np.ndarray | None  # .pauses: rows of start and end
    count: int | None  # .count: the correct words of the fluency list that the file's name gives
    answers: list[tuple[float, float]]  # .tsv: when the patient speaks


def _rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def read_references(folder: Path) -> list[Reference]:
    listing = folder / "transcripts.tsv"
    listed = {Path(row["file"]).stem: row["text"] for row in _rows(listing)} if listing.exists() else {}
    references = []
    for audio in sorted(path for path in folder.rglob("*") if path.suffix in (".flac", ".wav")):
        words, speakers, pauses, count = (
            audio.with_suffix(suffix) for suffix in (".tsv", ".rttm", ".pauses", ".count")
        )
        rows = _rows(words) if words.exists() else []
        text = _NOISES.sub("", " ".join(row["text"] for row in rows)) if words.exists() else None
        references.append(
            Reference(
                audio,
                listed.get(audio.stem, text),
                next(iter(load_rttm(speakers).values())) if speakers.exists() else None,
                np.loadtxt(pauses, ndmin=2) if pauses.exists() else None,
                int(count.read_text(encoding="utf-8")) if count.exists() else None,
                [(float(row["start"]), float(row["end"])) for row in rows if row["speaker"] == "patient"],
            )
        )
    return references
