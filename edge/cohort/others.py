"""The sheet's other columns, as far as they can go into a table that will be shared: numbers and categories."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence

from edge.cohort.dates import is_date
from shared.runtime.errors import InputError
from shared.table.cells import is_number
from shared.table.describing import description, is_short
from shared.table.identifying import DATE, IDENTIFIER, PERSONAL, TEST_SCORE, in_words
from shared.table.sheet import Sheet, name_key

RARE = "other"  # stands for a word that only one person has, which could be a name

_BOOKKEEPING = re.compile(r"redcap .*|repeat (instrument|instance)|(.* )?complete|unnamed \d+|")
_HARMLESS = re.compile(
    r"(.* )?(language|tongue|ethnicity|hand|handedness|hearing|apoe|smok\w+|accent|gender|microphone)( .*)?"
)
_PLAIN_ANSWERS = {"yes", "no", "y", "n", "true", "false", "left", "right", "none", "mild", "moderate", "severe"}
_LONG_NUMBER = re.compile(r"\+?(\d[ -]?){6,}|0\d+")  # a hospital's or a telephone's


def other_columns(
    sheet: Sheet, taken: Collection[int], subjects: Sequence[str], carry: Sequence[str]
) -> tuple[dict[str, list[str]], list[str]]:
    """The columns to carry, by name, and the names of those that are left behind."""
    if absent := [name for name in carry if sheet.find(name) is None]:
        raise InputError(f"{sheet.source} has no column {absent[0]!r} to carry. Check its spelling.")
    carried, behind = {}, []
    for position, name in enumerate(sheet.header):
        cells, asked = description(sheet, position), name_key(name) in map(name_key, carry)
        if position in taken or not any(cells) or (_BOOKKEEPING.fullmatch(in_words(name)) and not asked):
            continue
        safe = cells if asked else _made_safe(in_words(name), cells, subjects)
        if safe is None or name in carried:
            behind.append(name)
        else:
            carried[name] = safe
    return carried, behind


def _made_safe(words: str, cells: list[str], subjects: Sequence[str]) -> list[str] | None:
    filled = [cell for cell in cells if cell]
    scores = [re.sub(r" ?/ ?(30|100)$", "", cell) for cell in cells]
    if TEST_SCORE.fullmatch(words) and not DATE.fullmatch(words) and any(map(is_number, scores)):
        return [score if is_number(score) else "" for score in scores]  # "declined" is no score
    if any(pattern.fullmatch(words) for pattern in (IDENTIFIER, DATE, PERSONAL)):
        return None
    if any(map(_LONG_NUMBER.fullmatch, filled)) or any(is_date(cell) for cell in set(filled) if not is_number(cell)):
        return None
    if all(map(is_number, filled)):
        return cells
    people = defaultdict(set)
    for cell, subject in zip(cells, subjects, strict=True):
        people[cell.casefold()].add(subject)
    common = {
        cell
        for cell in filled
        if is_short(cell)
        and (len(people[cell.casefold()]) > 1 or cell.casefold() in _PLAIN_ANSWERS or _HARMLESS.fullmatch(words))
    }
    if sum(cell in common for cell in filled) < 0.75 * len(filled):
        return None
    return [cell if cell in common or not cell else RARE for cell in cells]
