"""Who spoke when, from a corpus's own files. Their slips are common, and a user can't be asked to mend hundreds."""

import logging
from contextlib import suppress
from pathlib import Path

from edge.speech.audio.files import read_blocks
from edge.transcripts.formats import read_turns
from shared.interview import SAMPLE_RATE
from shared.interview.edits import Passage
from shared.language.speaker_names import role_named
from shared.runtime.errors import InputError
from shared.table.sheet import read_sheet


def corpus_turns(path: Path, recording: Path) -> list[Passage]:
    """Where only the interviewer is listed, the rest is the patient's. A file with no times gives none."""
    turns = []
    with suppress(InputError):
        turns = _segmentation(path) if path.suffix.lower() == ".csv" else read_turns(path)
    if not turns:
        logging.getLogger("memvoice").warning("%s gives no times, so the voices are told apart by their sound.", path)
    if not turns or any(role_named(turn.speaker) != "agent" for turn in turns):
        return turns
    from_s, duration_s, rest = 0.0, sum(map(len, read_blocks(recording))) * 1000 // SAMPLE_RATE / 1000, []
    for turn in (*turns, Passage("", duration_s, duration_s)):
        rest += [Passage("patient", from_s, turn.start_s)] * (turn.start_s > from_s)
        from_s = max(from_s, turn.end_s)
    return sorted(turns + rest, key=lambda turn: turn.start_s)


def _segmentation(path: Path) -> list[Passage]:
    """ADReSSo's rows of milliseconds, without those that lack a time or end before they begin."""
    sheet = read_sheet(path, expect=("speaker", "begin", "end"))
    columns = [sheet.column(at) for name in ("speaker", "begin", "end") if (at := sheet.find(name)) is not None]
    turns = []
    for cells in zip(*columns, strict=True):
        with suppress(ValueError):
            speaker, begin, end = cells
            if speaker and 0 <= float(begin) < float(end) < float("inf"):
                turns.append(Passage(speaker, round(float(begin)) / 1000, round(float(end)) / 1000))
    return sorted(turns, key=lambda turn: turn.start_s)
