"""Columns of dates that were typed or exported as plain numbers. Controls are often seen later than patients."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

NEARLY_ALL = 0.95
FEWEST_MONTHS, FEWEST_DAYS = 3, 6

# Where fractions occur too: Excel's days, years, Unix's seconds and milliseconds, and SPSS's seconds.
_CLOCKS = ((36526, 55153), (1990, 2040), (9.4e8, 2.6e9), (9.4e11, 2.6e12), (1.0e10, 1.48e10))
# Years, and with them the month, the day, the minute and the second.
_YEAR_FIRST = tuple((1900 * 100**parts, 2051 * 100**parts - 1) for parts in (0, 1, 2, 4, 5))


def holds_dates(numbers: Floats) -> bool:
    """Of a column's filled cells. Days since 1960 or 1970 are not found: they look like any count."""
    is_whole = bool(np.all(numbers == np.round(numbers)))
    spans = (*_CLOCKS, *_YEAR_FIRST) if is_whole else _CLOCKS
    if any(np.mean(_within(numbers, *span)) > NEARLY_ALL for span in spans):
        return True
    return is_whole and bool(np.median(numbers) > 10_000) and _spells_days(numbers)


def _spells_days(numbers: Floats) -> bool:
    """As 31032024, 03312024, 310324, 033124 or 240331. A spreadsheet drops the leading zero."""
    for year_size, years in ((10_000, (1900, 2050)), (100, (0, 99))):
        front, last = np.divmod(numbers, year_size)
        first, middle = np.divmod(front, 100)
        readings = [(first, middle, last), (middle, first, last)] + [(last, middle, first)] * (year_size == 100)
        for day, month, year in readings:
            fits = _within(day, 1, 31) & _within(month, 1, 12) & _within(year, *years)
            # With a short year, any narrow range near 10,500 would do for the first of a month.
            varies = len(np.unique(month)) >= FEWEST_MONTHS and len(np.unique(day)) >= FEWEST_DAYS
            if np.mean(fits) > NEARLY_ALL and (varies or year_size > 100):
                return True
    return False


def _within(numbers: Floats, least: float, most: float) -> NDArray[np.bool_]:
    return (least <= numbers) & (numbers <= most)
