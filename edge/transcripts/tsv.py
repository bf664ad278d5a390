"""Transcripts as a table: a row for each passage or word, with its start, end, speaker and text."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from edge.transcripts import elan
from edge.transcripts.passage import NAMELESS, Media, Passage, checked
from edge.transcripts.tiers import Tiers
from edge.transcripts.times import read_time, timed_rows
from shared.runtime.errors import InputError
from shared.table.sheet import Sheet, name_key, read_sheet, write_csv

_ELAN_FORMS = ("", " - ss.msec", " - hh:mm:ss.ms", " - msec")
# With the names that Praat's "Down to Table" and ELAN give.
COLUMNS = {
    "start": ("start", "start_s", "start time", "begin", "onset", "tmin", *(f"begin time{f}" for f in _ELAN_FORMS)),
    "end": ("end", "end_s", "stop", "offset", "tmax", *(f"end time{form}" for form in _ELAN_FORMS)),
    "speaker": ("speaker", "role", "tier", "participant"),
    "text": ("text", "word", "words", "utterance", "transcript", "annotation"),
}


def read(path: Path) -> list[Passage]:
    exported = None if path.suffix.lower() == ".xlsx" else elan.read_export(path)
    sheet = exported or read_sheet(path, expect=[name for names in COLUMNS.values() for name in names])
    start, end = _required(sheet, "start"), _required(sheet, "end")
    text, per_second = sheet.find(*COLUMNS["text"]), _per_second(sheet, start, end)
    rows = []
    for row, cells in timed_rows(sheet, start, end):
        span = Passage(NAMELESS, read_time(sheet, row, start) / per_second, read_time(sheet, row, end) / per_second)
        rows.append((sheet.lines[row], checked(span, f"Line {sheet.lines[row]} of {path}"), cells))
    if name_key(sheet.header[start]).startswith("begintime") and not _names_speakers(sheet, text):
        return elan.from_columns(sheet.header, rows, path)
    speaker, participant, tiers = _required(sheet, "speaker"), sheet.find("participant"), Tiers(path)
    passages = []
    for line, span, cells in rows:
        name: str | None = cells[speaker]
        said = "" if text is None else cells[text]
        if name and said and speaker == sheet.find("tier"):
            name = tiers.speaker(repr(name.casefold()), name, "" if participant is None else cells[participant])
        if name is not None:
            passages.append(checked(replace(span, speaker=name, text=said), f"Line {line} of {path}"))
    return passages


def _required(sheet: Sheet, column: str) -> int:
    position = sheet.find(*COLUMNS[column])
    if position is None:
        raise InputError(f"{sheet.source} has no `{column}` column. Its header should be: {', '.join(COLUMNS)}.")
    return position


def _per_second(sheet: Sheet, start: int, end: int) -> int:
    """Times are in milliseconds where ELAN says so, and in ADReSSo's segmentation files."""
    whole = all(cell.isdecimal() for cell in sheet.column(start) + sheet.column(end))
    adresso = whole and sheet.find("begin") == start and sheet.find(*COLUMNS["text"]) is None
    return 1000 if adresso or sheet.find("begin time - msec") == start else 1


def _names_speakers(sheet: Sheet, text: int | None) -> bool:
    """Whether a column says who speaks. In ELAN's column for each tier, "Participant" holds what that person said."""
    speaker = sheet.find(*COLUMNS["speaker"])
    return speaker is not None and (text is not None or speaker != sheet.find("participant"))


def write(path: Path, passages: Sequence[Passage], media: Media) -> None:
    rows = [(said.start_s, said.end_s, said.speaker, said.text) for said in passages]
    # Without the byte-order mark, Excel garbles accents.
    path.write_bytes(write_csv(COLUMNS, rows, separator="\t").encode("utf-8-sig"))
