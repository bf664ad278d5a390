"""Tables that this site wrote, with a row for each visit."""

from pathlib import Path

from shared.interview import subject_key
from shared.runtime.storage import write_file
from shared.runtime.text import read_text
from shared.table.sheet import read_sheet


def without_subject(table: Path, subject: str) -> None:
    """Take a person's rows out. Every other line stays as it is, with whatever someone has changed in it."""
    sheet, lines = read_sheet(table, expect=["subject"]), read_text(table).split("\n")
    codes = () if (position := sheet.find("subject")) is None else sheet.column(position)
    ends = (*sheet.lines[1:], len(lines) + 1)
    for code, start, end in reversed(list(zip(codes, sheet.lines, ends, strict=False))):
        if subject_key(code) == subject_key(subject):
            del lines[start - 1 : end - 1]
    text = "\n".join(lines).rstrip("\n") + "\n"
    write_file(table, text.encode("ascii" if text.isascii() else "utf-8-sig"))
