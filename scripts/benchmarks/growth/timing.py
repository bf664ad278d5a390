"""Times by what was done and on which input, as a table."""

import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager


class Times:
    def __init__(self, title: str) -> None:
        self.title, self.column = title, ""
        self.cells: dict[str, dict[str, str]] = defaultdict(dict)

    @contextmanager
    def of(self, what: str) -> Iterator[None]:
        start = time.perf_counter()
        yield
        self.cells[what][self.column] = f"{time.perf_counter() - start:.3f}"

    def __str__(self) -> str:
        columns = list(dict.fromkeys(column for row in self.cells.values() for column in row))
        rows = [[what, *(row.get(column, "") for column in columns)] for what, row in self.cells.items()]
        lines = [[self.title, *columns], ["---"] * (len(columns) + 1), *rows]
        return "".join(f"| {' | '.join(line)} |\n" for line in lines)
