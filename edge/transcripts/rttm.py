"""RTTM: who spoke when, without the words."""

from pathlib import Path

from edge.transcripts.passage import Passage, checked
from shared.runtime.errors import InputError
from shared.runtime.text import read_text


def read(path: Path) -> list[Passage]:
    passages, recordings = [], set()
    for number, line in enumerate(read_text(path).splitlines(), 1):
        fields = line.split()
        if not fields or fields[0].upper() != "SPEAKER":
            continue
        try:
            start_s, length_s = (float(field.replace(",", ".")) for field in fields[3:5])
            passage = Passage(fields[7], start_s, start_s + length_s)
        except (ValueError, IndexError):
            raise InputError(
                f"Line {number} of {path} is not RTTM. It should read: "
                "SPEAKER file 1 START LENGTH <NA> <NA> NAME <NA> <NA>"
            ) from None
        passages.append(checked(passage, f"Line {number} of {path}"))
        recordings.add(fields[1])
    if len(recordings) > 1:
        raise InputError(f"{path} covers {len(recordings)} recordings. Keep only this recording's lines.")
    return passages
