"""Tables that this site wrote, with a row for each visit. What someone has changed in one is never lost."""

import hashlib
import logging
from dataclasses import replace
from itertools import count
from pathlib import Path

from shared.interview import subject_key
from shared.runtime.errors import InputError
from shared.runtime.places import remember
from shared.runtime.storage import digest, write_file, write_record
from shared.runtime.text import read_text
from shared.table.flow import Flow, Step, flow_path, read_flow
from shared.table.sheet import read_sheet

WITHDREW = "Withdrew"


def check_unedited(table: Path) -> None:
    flow = read_flow(table)
    if flow and table.exists() and table.stat().st_size and digest(table) not in flow.digests:
        raise InputError(
            f"{table} has been changed since it was written, and the changes would be lost. "
            "Choose another `out=`, or delete it."
        )


def store_table(table: Path, content: bytes, steps: tuple[Step, ...]) -> None:
    """A table with no record beside it may have been edited, so it is kept under another name."""
    check_unedited(table)
    remember(table)
    if table.exists() and not read_flow(table) and table.read_bytes() not in (b"", content):
        names = (table.with_suffix(f".earlier-{number}.csv") for number in count(1))
        earlier = next(name for name in names if not name.exists())
        remember(earlier)
        table.rename(earlier)
        logging.getLogger("memvoice").warning("The table that was there is kept as %s.", earlier)
    _write(table, content, steps)


def _write(table: Path, content: bytes, steps: tuple[Step, ...]) -> None:
    before = [digest(table)] if table.exists() else []
    write_record(flow_path(table), Flow(steps, (hashlib.sha256(content).hexdigest(), *before)))
    write_file(table, content)


def without_subject(table: Path, subject: str) -> None:
    """Take a person's rows out. Every other line stays as it is, with whatever someone has changed in it."""
    sheet, lines = read_sheet(table, expect=["subject"]), read_text(table).split("\n")
    codes = () if (position := sheet.find("subject")) is None else sheet.column(position)
    ends = (*sheet.lines[1:], len(lines) + 1)
    for code, start, end in reversed(list(zip(codes, sheet.lines, ends, strict=False))):
        if subject_key(code) == subject_key(subject):
            del lines[start - 1 : end - 1]
    text = "\n".join(lines).rstrip("\n") + "\n"
    content, flow = text.encode("ascii" if text.isascii() else "utf-8-sig"), read_flow(table)
    if flow and flow.steps and digest(table) in flow.digests:
        visits = sum(subject_key(code) == subject_key(subject) for code in codes)
        _write(table, content, _after_withdrawal(flow.steps, visits))
    else:
        write_file(table, content)


def _after_withdrawal(steps: tuple[Step, ...], visits: int) -> tuple[Step, ...]:
    *earlier, last = steps
    gone = earlier.pop() if earlier and earlier[-1].reason == WITHDREW else Step(WITHDREW, 0, 0)
    return (
        *earlier,
        replace(gone, people=gone.people + bool(visits), visits=gone.visits + visits),
        replace(last, people=last.people - bool(visits), visits=last.visits - visits),
    )
