"""Dates as people and spreadsheets write them. The order of day and month is never guessed."""

import re
import unicodedata
from datetime import date, datetime, timedelta

from dateutil import parser

from shared.runtime.errors import InputError
from shared.table.cells import is_missing
from shared.table.sheet import Sheet

ORDERS = ("dmy", "mdy", "ymd")
EXCEL_EPOCH = date(1899, 12, 30)

_NUMERIC = re.compile(r"(\d{1,4}) ?([-/. ]) ?(\d{1,2}) ?\2 ?(\d{1,4})\.?(?:[ T,]+\d{1,2}[:.]\d\d.*)?")
_EXCEL_SERIAL = re.compile(r"([1-6]\d{4})(?:[.,]\d+)?")  # 1927 to 2091


def read_dates(sheet: Sheet, position: int, order: str | None = None) -> list[date | None]:
    """A column's dates. One order must serve them all, so a single 13/02/2024 settles 01/02/2024."""
    if order is not None and order not in ORDERS:
        raise InputError(f"`date_order=` is {order!r}. Choose from {', '.join(ORDERS)}.")
    cells = sheet.column(position)
    readings = {cell: _readings(cell) for cell in set(cells) if not is_missing(cell)}
    orders = {order} if order else set(ORDERS)
    for row, cell in enumerate(cells):
        if cell in readings:
            if not readings[cell]:
                raise InputError(f"{sheet.place(row, position)} is not a whole date. Write it as 2024-03-31.")
            orders &= set(readings[cell])
            if not orders:
                raise InputError(
                    f"{sheet.place(row, position)} has its day and month in another order than "
                    f"{'`date_order=` says' if order else 'the dates above it'}. Write the dates as 2024-03-31."
                )
    for row, cell in enumerate(cells):
        if cell in readings and len({readings[cell][way] for way in orders}) > 1:
            raise InputError(
                f"{sheet.place(row, position)} is ambiguous: its day and month can be read either way round. "
                f"Add {' or '.join(f'`date_order={way}`' for way in sorted(orders))}, or write the dates as 2024-03-31."
            )
    return [readings[cell][min(orders)] if cell in readings else None for cell in cells]


def is_date(cell: str) -> bool:
    return not cell.isdigit() and bool(_readings(cell))


def _readings(cell: str) -> dict[str, date]:
    """What the cell means in each order in which it makes sense."""
    text = " ".join(unicodedata.normalize("NFKC", cell).split()).removeprefix("'")
    if serial := _EXCEL_SERIAL.fullmatch(text):
        return dict.fromkeys(ORDERS, EXCEL_EPOCH + timedelta(days=int(serial[1])))
    if numeric := _NUMERIC.fullmatch(text):
        first, mark, second, third = numeric.groups()
        if len(first) == 4:
            return dict.fromkeys(ORDERS, day) if (day := _date(first, second, third)) else {}
        ways = {"dmy": _date(third, second, first), "mdy": _date(third, first, second)}
        if mark == "-" and len(third) <= 2:
            ways["ymd"] = _date(first, second, third)
        return {way: day for way, day in ways.items() if day}
    if not re.search(r"[^\W\d]{3}|^(19|20)\d{6}(T|$)", text):  # the month's name, or 20240331
        return {}
    try:
        # A part that the text lacks is taken from the default, so two defaults give it away.
        days = {
            parser.parse(text, default=datetime(2000 + 4 * shift, 1 + 2 * shift, 1 + shift), ignoretz=True).date()
            for shift in (0, 1)
        }
    except (ValueError, ArithmeticError):
        return {}
    return dict.fromkeys(ORDERS, days.pop()) if len(days) == 1 else {}


def _date(year: str, month: str, day: str) -> date | None:
    try:
        return datetime.strptime(f"{year} {month} {day}", "%Y %m %d" if len(year) == 4 else "%y %m %d").date()
    except ValueError:
        return None
