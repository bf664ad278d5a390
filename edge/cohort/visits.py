"""Which interviews make one visit, and which repeat another."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from edge.cohort.notes import Note
from edge.report.visits import visit_time
from edge.store.folder import AUDIO, INTERVIEW
from edge.store.source import Source, read_source, with_task
from shared.interview import Visit, read_interview, subject_key
from shared.interview.recipe import Recipe
from shared.runtime.storage import digest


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
        time = visit_time(self.visit)
        return time.date() if time else None

    @property
    def file(self) -> Path:
        return Path(self.source.path or self.folder)

    @property
    def occasion(self) -> tuple[str, date | None, str | None]:
        return subject_key(self.visit.subject), self.day, self.source.visit


def read_entry(folder: Path) -> Entry:
    interview = read_interview(folder / INTERVIEW)
    source = with_task(read_source(folder), interview)
    return Entry(folder, interview.visit, source, interview.recipe, interview.duration_s)


def _grouped(entries: Iterable[Entry], key: Callable[[Entry], Hashable]) -> list[list[Entry]]:
    groups = defaultdict(list)
    for entry in entries:
        groups[key(entry)].append(entry)
    return list(groups.values())


def _standing(entry: Entry) -> tuple[bool, str]:
    return entry.recipe.transcript == "corrected", entry.source.analysed


def without_repeats(entries: Sequence[Entry]) -> tuple[list[Entry], list[Note]]:
    """Each recording once. One that stands under two codes could sit on both sides of a fold, so it goes."""
    notes, distinct = [], []
    for alike in _grouped(entries, lambda entry: entry.duration_s):
        for same in _grouped(alike, lambda entry: digest(entry.folder / AUDIO)) if alike[1:] else [alike]:
            if len({subject_key(entry.visit.subject) for entry in same}) > 1:
                codes = ", ".join(sorted({entry.visit.subject for entry in same}))
                reason = f"the same recording stands under {codes}; remove the wrong one"
                notes += [Note("duplicate", entry.visit.subject, reason, entry.folder) for entry in same]
            else:
                distinct.append(_best(same, _standing, "the same recording as", notes))
    kept = [
        _best(versions, lambda entry: entry.source.analysed, "an earlier version of the file in", notes)
        for versions in _grouped(distinct, lambda entry: (entry.occasion, entry.file.with_suffix("")))
    ]
    return kept, notes


def _best(entries: list[Entry], rank: Callable[[Entry], tuple | str], relation: str, notes: list[Note]) -> Entry:
    best = max(entries, key=rank)
    notes += [
        Note("duplicate", entry.visit.subject, f"{relation} {best.folder.name}", entry.folder)
        for entry in entries
        if entry is not best
    ]
    return best


def into_visits(entries: Sequence[Entry]) -> tuple[list[list[Entry]], list[Note]]:
    """A person's task files of one date and visit number are one visit. Each whole interview is a visit of its own."""
    visits, notes = [], []
    for together in _grouped(sorted(entries, key=lambda entry: entry.file), lambda entry: entry.occasion):
        names = [(entry.file.stem.casefold(), entry.source.task) for entry in together]
        apart = _grouped(together, lambda entry: entry.file.parent) if len(set(names)) < len(names) else [together]
        found = []
        for group in apart:
            whole = [[entry] for entry in group if not entry.source.task]
            parts = [entry for entry in group if entry.source.task]
            found += [group] if len(whole) < 2 else [*whole, parts] if parts else whole
        if len(found) > 1:
            reason = f"{len(found)} visits that no date or number tells apart; each is a row of the same subject"
            notes.append(Note("duplicate", together[0].visit.subject, reason, left_out=False))
        visits += found
    return visits, notes
