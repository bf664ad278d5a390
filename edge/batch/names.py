"""The ways to read one name: as a code alone, or as a code with a date, a visit, a task or a part."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from functools import cache

from shared.language import file_names as words
from shared.language.tasks import PICTURE_WORDS, TASK_WORDS

_GAP = r"[\s_.-]"
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_TIME = r"(?:[T_ -]\d\d(?P<colon>[-_.]?)\d\d(?:(?P=colon)\d\d)?)?"
_MONTHS = words.MONTH.split("|")


def _apart(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![^\W_])(?:{pattern})(?![^\W_])", re.I)


_YEAR_FIRST = _apart(rf"{_YEAR}(?P<mark>[-_.]?)(?P<month>\d\d)(?P=mark)(?P<day>\d\d){_TIME}")
_YEAR_LAST = _apart(rf"(?P<day>\d\d?)(?P<mark>[-_.])(?P<month>\d\d?)(?P=mark){_YEAR}")
_SHORT_YEAR = _apart(r"(?P<day>\d\d)(?P<mark>[-.])(?P<month>\d\d)(?P=mark)(?P<year>\d\d)")
_MONTH_NAMED = _apart(rf"(?P<day>\d\d?){_GAP}?(?P<month>(?a:{words.MONTH}))[a-z]*{_GAP}?{_YEAR}")
_TASK = _apart(rf"(?:task{_GAP})?((?a:{'|'.join(TASK_WORDS)}))")
_VISIT = _apart(rf"(?:{words.VISIT}){_GAP}?0*(\d{{1,2}})|({words.OCCASION})")
_PART = _apart(rf"(?<=.)(?:{words.PART}){_GAP}?(\d)|^part{_GAP}?(\d)")
_FILLER = _apart(words.FILLER)
_COPY = re.compile(r" \(\d\)$")
_V = re.compile(rf"{_GAP}+v0*(\d{{1,2}})$", re.I)
_NAMELESS = re.compile(rf"(?:{words.RECORDER}(?:{_GAP}*\(?\d[\d_ -]*\)?)?|\d{{6}}[_-]\d{{3,4}})?", re.I)


@dataclass(frozen=True)
class Name:
    """What is left as the code, and what the rest said. Only a sheet can vouch for a reading that is not `sure`."""

    code: str
    date: str | None = None
    visit: str | None = None
    tasks: frozenset[str] = frozenset()
    part: int | None = None
    sure: bool = True

    @property
    def is_nameless(self) -> bool:
        """Whether it is a recorder's own name, such as `Recording 1`, or nothing at all."""
        return bool(_NAMELESS.fullmatch(self.code))


@cache
def readings(text: str, date_order: str | None = None) -> tuple[Name, ...]:
    """Every reading, the longest code first."""
    found = [Name(text.strip())]
    steps: tuple[Callable[[Name], Iterator[Name]], ...] = (_task, _task, _visit, _part, _filler, _copy, _v)
    for step in (lambda name: _date(name, date_order), *steps):
        found += [shorter for name in found for shorter in step(name)]
    return tuple(sorted(dict.fromkeys(found), key=lambda name: -len(name.code)))


def guess(text: str, date_order: str | None = None) -> Name:
    """The reading where there is no sheet. In doubt it keeps people apart, which a sheet can put right later."""
    return [name for name in readings(text, date_order) if name.sure][-1]


def _without(name: Name, found: re.Match[str], *, plain: bool) -> Name:
    """Unless the piece is `plain`ly no part of a code, it may be all that tells MC-V01 from MC-V02."""
    rest = replace(name, code=(name.code[: found.start()].rstrip(" _.-") + name.code[found.end() :]).strip(" _.-"))
    return replace(rest, sure=name.sure and (plain or rest.is_nameless or any(map(str.isdigit, rest.code))))


def _date(name: Name, order: str | None) -> Iterator[Name]:
    """A date that reads either way round is not guessed. It still tells one visit from another."""
    forms = (_YEAR_FIRST, _YEAR_LAST, _MONTH_NAMED, _SHORT_YEAR)
    found = next(filter(None, (form.search(name.code) for form in forms)), None)
    if found is None:
        return
    year, day = int(found["year"]), int(found["day"])
    month = int(found["month"]) if found["month"].isdigit() else _MONTHS.index(found["month"].lower()) + 1
    ways = {"dmy": (year, month, day)}
    if found.re is _YEAR_LAST:
        ways["mdy"] = (year, day, month)
    elif found.re is _SHORT_YEAR:
        ways = {"dmy": (2000 + year, month, day), "mdy": (2000 + year, day, month), "ymd": (2000 + day, month, year)}
    days = {}
    for way, numbers in ways.items():
        with suppress(ValueError):  # a code that only looks like a date
            days[way] = date(*numbers).isoformat()
    possible = {days[order]} if order in days else set(days.values())
    rest = _without(name, found, plain=found.re is not _SHORT_YEAR and not found[0][:8].isdigit())
    if possible:
        yield replace(rest, date=possible.pop()) if len(possible) == 1 else replace(rest, visit=found[0])


def _task(name: Name) -> Iterator[Name]:
    if found := _TASK.search(name.code):
        word = found[1].lower()
        task = "cookie" if word in PICTURE_WORDS else TASK_WORDS[word]
        yield replace(_without(name, found, plain=True), tasks=name.tasks | {task})


def _visit(name: Name) -> Iterator[Name]:
    if found := _VISIT.search(name.code):
        yield replace(_without(name, found, plain=True), visit=found[1] or re.sub(_GAP, "", found[2]).lower())


def _part(name: Name) -> Iterator[Name]:
    if found := _PART.search(name.code):
        yield replace(_without(name, found, plain=found[0].lower().startswith("part")), part=int(found[1] or found[2]))


def _filler(name: Name) -> Iterator[Name]:
    """`Recording 1` is not the person numbered 1."""
    if not name.is_nameless and (found := _FILLER.search(name.code)):
        shorter = _without(name, found, plain=False)
        yield from (shorter, *_filler(shorter))


def _copy(name: Name) -> Iterator[Name]:
    """Windows numbers a copy so, but also different files that were given one name."""
    if not name.is_nameless and (found := _COPY.search(name.code)):
        yield replace(_without(name, found, plain=False), sure=False)


def _v(name: Name) -> Iterator[Name]:
    if found := _V.search(name.code):
        yield replace(_without(name, found, plain=found[0] == f"_v{found[1]}"), visit=found[1])
