"""Which interviews make one visit. A visit may have been recorded as a file for each task."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from edge.store.folder import INTERVIEW
from edge.store.source import Source, read_source, with_task
from shared.interview import Visit, read_interview, subject_key
from shared.interview.recipe import Recipe


@dataclass(frozen=True)
class Entry:
    """A stored interview without its words, so that thousands fit in memory."""

    folder: Path
    visit: Visit
    source: Source
    recipe: Recipe
    duration_s: float

    @property
    def day(self) -> date | None:
        return self.visit.time.date() if self.visit.time else None

    @property
    def file(self) -> Path:
        return self.source.file if self.source.path else self.folder

    @property
    def occasion(self) -> tuple[str, date | None, str | None]:
        return subject_key(self.visit.subject), self.day, self.source.visit


def read_entry(folder: Path) -> Entry:
    interview = read_interview(folder / INTERVIEW)
    source = with_task(read_source(folder), interview)
    return Entry(folder, interview.visit, source, interview.recipe, interview.duration_s)


def grouped(entries: Iterable[Entry], key: Callable[[Entry], Hashable]) -> list[list[Entry]]:
    groups = defaultdict(list)
    for entry in entries:
        groups[key(entry)].append(entry)
    return list(groups.values())


def versions(entries: Iterable[Entry]) -> list[list[Entry]]:
    """The interviews of each file, the latest first. A file that changes is analysed anew."""
    latest_first = sorted(entries, key=lambda entry: entry.source.analysed, reverse=True)
    return grouped(latest_first, lambda entry: (entry.occasion, entry.file.with_suffix("")))


def into_visits(entries: Sequence[Entry]) -> list[list[Entry]]:
    """A person's task files or parts of one date and visit are one visit. Each whole interview is one of its own."""
    visits = []
    for together in grouped(sorted(entries, key=lambda entry: entry.file), lambda entry: entry.occasion):
        names = [(entry.file.stem.casefold(), entry.source.task) for entry in together]
        for group in grouped(together, lambda entry: entry.file.parent) if len(set(names)) < len(names) else [together]:
            parts = [entry for entry in group if entry.source.task or entry.source.part]
            whole = [[entry] for entry in group if entry not in parts]
            visits += [group] if len(whole) < 2 else [*whole, parts] if parts else whole
    return visits
