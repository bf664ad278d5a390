"""Everyone's diagnoses, from the clinic's sheet or a corpus's own files, looked up by subject."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from edge.batch.corpora import Corpus
from edge.cohort.diagnoses import Diagnosis, SheetOptions, read_diagnoses
from edge.cohort.join import as_number, by_subject, repeated_lines
from edge.cohort.notes import Note
from shared.interview import subject_key
from shared.runtime.errors import InputError
from shared.table.describing import tidy_labels


class Labels:
    def __init__(self, diagnoses: Sequence[Diagnosis]) -> None:
        spelt = tidy_labels([row.label for row in diagnoses])
        self._rows = by_subject(replace(row, label=label) for row, label in zip(diagnoses, spelt, strict=True))
        self._by_number = {as_number(key): rows[0] for key, rows in self._rows.items()}
        self._asked: set[str] = set()

    def rows_of(self, subject: str, file: Path) -> list[Diagnosis]:
        """A person's rows. A sheet may also list recordings, by their whole name."""
        key = next((key for key in map(subject_key, (subject, file.stem)) if key in self._rows), "")
        self._asked.add(key)
        return self._rows.get(key, [])

    def why_unmatched(self, subject: str) -> str:
        number = as_number(subject)
        if number is not None and (row := self._by_number.get(number)):
            return (
                f"not in the sheet, but line {row.line} has {row.subject}, which is what a spreadsheet makes of it. "
                "If they are one person, format the column as text and type the code again"
            )
        return "not in the sheet"

    def notes(self) -> list[Note]:
        """The people whom nobody asked for, and those who are listed twice with one diagnosis."""
        notes = [Note("no interview", rows[0].subject) for key, rows in self._rows.items() if key not in self._asked]
        for rows in self._rows.values():
            if (lines := repeated_lines(rows)) and len({row.label for row in rows} - {""}) == 1:
                reason = f"on lines {', '.join(map(str, lines))} of the sheet, which agree"
                notes.append(Note("duplicate", rows[0].subject, reason, left_out=False))
        return notes


def read_labels(sheets: Iterable[Path], corpora: Sequence[Corpus], options: SheetOptions) -> Labels:
    """The user's sheets, if any, take the place of a corpus's."""
    diagnoses = [row for sheet in sheets for row in read_diagnoses(sheet, options)]
    for corpus in () if diagnoses else corpora:
        diagnoses += [Diagnosis(subject, label) for subject, label in corpus.labels.items()]
        diagnoses += [row for sheet, label in corpus.sheets.items() for row in read_diagnoses(sheet, options, label)]
    if not diagnoses:
        raise InputError("There are no diagnoses to join. Name the clinic's sheet: edge cohort diagnoses.xlsx")
    return Labels(diagnoses)
