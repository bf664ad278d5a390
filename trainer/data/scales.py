"""The ranges of the usual cognitive tests, so that no one is given an MMSE of 32."""

import re

SCALES = {"mmse": (0.0, 30.0), "moca": (0.0, 30.0), "aceiii": (0.0, 100.0), "ace3": (0.0, 100.0), "acer": (0.0, 100.0)}


def scale_of(column: str) -> tuple[float, float] | None:
    """Only for the test's own total: a column such as "MMSE change" has another range."""
    return SCALES.get(re.sub(r"[^a-z0-9]|score|total", "", column.lower()))
