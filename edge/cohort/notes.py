"""What a researcher must know about the people who are not simply a row each."""

from collections import Counter
from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass
from enum import Enum
from pathlib import Path

from edge.batch.recording import readable
from shared.interview import subject_key
from shared.table.flow import Step

_UNMATCHED, _DUPLICATES = "Unmatched: interviews with no diagnosis", "Duplicates"


class Cause(Enum):
    """Each has its heading in the listing, and its words in the flow of participants, whose order this is."""

    NO_INTERVIEW = "Unmatched: subjects in the sheet with no interview", "No recording"
    UNCLEAR = "Not clear whose they are", "Not clear whose recording it is"
    UNLISTED = _UNMATCHED, "Not in the sheet of diagnoses"
    UNREADABLE = "Could not be analysed", "The recording could not be analysed"
    DUPLICATE = _DUPLICATES, "One recording under two codes"
    OTHER_KIND = "Of another kind than the rest", "Simulated, or transcribed otherwise than the rest"
    UNDIAGNOSED = _UNMATCHED, "No diagnosis"
    TORN = _DUPLICATES, "The sheet's rows disagree"
    UNDATED = _UNMATCHED, "The diagnosis changes, and the visit has no date"
    DISTANT = _UNMATCHED, "The diagnosis is too far from the visit"
    QUALITY = "Failed the quality checks", "Failed the quality checks"


@dataclass(frozen=True)
class Note:
    cause: Cause
    subject: str
    reason: str = ""
    where: Path | None = None
    left_out: bool = True
    visit: Hashable = None  # tells apart the visits that are lost; None where only a copy is


def listing(notes: Sequence[Note]) -> str:
    lines = []
    for heading in dict.fromkeys(cause.value[0] for cause in Cause):
        own = sorted((note for note in notes if note.cause.value[0] == heading), key=lambda note: note.subject)
        if own:
            lines.append(f"{heading} ({len(own)}):")
            lines += [f"  {_line(note)}" for note in own if note.reason]
            if plain := [note.subject for note in own if not note.reason]:
                lines.append(f"  {', '.join(plain)}")
    return "".join(f"{line}\n" for line in lines)


def _line(note: Note) -> str:
    where = f" ({readable(note.where.name)})" if note.where and note.where.name != note.subject else ""
    head = f"{note.subject}{where}: " if note.subject else ""
    return f"{head}{note.reason.rstrip('.')}. {'Left out' if note.left_out else 'Kept'}."


def flow(notes: Sequence[Note], subjects: Sequence[str], visits: Collection[Hashable]) -> tuple[Step, ...]:
    """`subjects` and `visits` are the rows'. A visit or a person counts once, under the last cause that they met."""
    lost_visits, lost_people, kept = {}, {}, set(map(subject_key, subjects))
    for note in sorted(notes, key=lambda note: list(Cause).index(note.cause)):
        if note.left_out and note.visit is not None and note.visit not in visits:
            lost_visits[note.visit] = note.cause
        if note.left_out and note.subject and subject_key(note.subject) not in kept:
            lost_people[subject_key(note.subject)] = note.cause
    people, counts = Counter(lost_people.values()), Counter(lost_visits.values())
    return (
        Step("In the sheet, or recorded", len(kept) + len(lost_people), len(subjects) + len(lost_visits)),
        *(Step(cause.value[1], people[cause], counts[cause]) for cause in Cause if people[cause] or counts[cause]),
        Step("In the table", len(kept), len(subjects)),
    )
